"""Heat spreads round a ring, with an interpreter for each cell. They share an array, and keep in step by barriers."""

import argparse

import numpy as np

import pysnek

CELL = """
from pysnek.device import allreduce, barrier, count, index

def spread(rounds):
    me = index()
    for _ in range(rounds):
        warmth = (ring[me - 1] + ring[me] + ring[(me + 1) % count()]) / 3
        barrier()
        ring[me] = warmth
        barrier()
    return allreduce(ring[me], max)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=10_000, help="how many cells")
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    ring = np.zeros(options.n)
    ring[0] = 100
    expected = ring.copy()
    for _ in range(options.rounds):
        expected = (np.roll(expected, 1) + expected + np.roll(expected, -1)) / 3
    with pysnek.Interpreters(options.n, options.backend) as cells:
        cells.bind("ring", ring, writable=True)
        cells.exec(CELL).values()
        hottest = cells.eval(f"spread({options.rounds})").values()[0]
    verdict = "agrees with" if (ring == expected).all() and hottest == expected.max() else "differs from"
    print(f"The hottest cell is at {hottest:.2f}, and the ring {verdict} NumPy")


if __name__ == "__main__":
    main()
