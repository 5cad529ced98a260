"""A Monte Carlo model: how many doctors keep the wait at a walk-in clinic short? Each task simulates one day."""

import argparse
import heapq
import random
from dataclasses import dataclass
from functools import partial

import numpy as np

import pysnek

OPEN_MINUTES, MINUTES_BETWEEN_ARRIVALS, URGENT_SHARE = 480, 6.0, 0.15


@dataclass(order=True)
class Patient:
    can_wait: bool
    arrival: float
    minutes_needed: float


def arrivals() -> list[Patient]:
    """The last comes first."""
    patients, now = [], 0.0
    while (now := now + random.expovariate(1 / MINUTES_BETWEEN_ARRIVALS)) < OPEN_MINUTES:
        is_urgent = random.random() < URGENT_SHARE
        patients.append(Patient(not is_urgent, now, random.triangular(5, 45 if is_urgent else 25)))
    return patients[::-1]


def longest_wait(doctors: int, day: int) -> float:
    coming, waiting, free_at, longest = arrivals(), [], [0.0] * doctors, 0.0
    while coming or waiting:
        now = heapq.heappop(free_at)
        while coming and (coming[-1].arrival <= now or not waiting):
            heapq.heappush(waiting, coming.pop())
        patient = heapq.heappop(waiting)
        start = max(now, patient.arrival)
        longest = max(longest, start - patient.arrival)
        heapq.heappush(free_at, start + patient.minutes_needed)
    return longest


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=20_000, help="days for each number of doctors")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    # The random numbers depend on the day alone, so each staffing meets the same patients.
    staffings = range(3, 7)
    models = [partial(longest_wait, doctors) for doctors in staffings]
    waits = pysnek.run_many(models, range(options.n), seed=1, backend=options.backend).to_numpy()
    for doctors, row in zip(staffings, waits, strict=True):
        print(f"{doctors} doctors: on 19 days in 20, nobody waits more than {np.percentile(row, 95):.0f} minutes")
