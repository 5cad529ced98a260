"""Summarise a tablet batch's dissolution test from the instrument's CSV export and compare it with the reference."""
import csv
import io
import math
import random
import statistics
from collections import defaultdict

KIND = "library"

MINUTES = [10, 20, 30, 45]
REFERENCE = {10: 45.0, 20: 70.0, 30: 83.0, 45: 93.0}
FIELDS = ["vessel", "minute", "released", "comment"]


def instrument_export(rng: random.Random) -> str:
    buffer = io.StringIO()
    writer = csv.DictWriter(buffer, FIELDS)
    writer.writeheader()
    batch_rate = rng.uniform(0.04, 0.085)
    for vessel in range(1, rng.choice([6, 6, 12]) + 1):
        rate = batch_rate * rng.gauss(1, 0.06)
        for minute in MINUTES:
            released = 100 * (1 - math.exp(-rate * minute)) + rng.gauss(0, 0.8)
            comment = "air bubble, reading void" if vessel % 3 == 0 and rng.random() < 0.1 else ""
            writer.writerow({"vessel": f"V{vessel}", "minute": minute, "released": f"{released:.2f}",
                             "comment": comment})
    return buffer.getvalue()


def load_readings(export: str) -> dict[int, list[float]]:
    readings = defaultdict(list)
    for row in csv.DictReader(io.StringIO(export)):
        if "void" not in row["comment"]:
            readings[int(row["minute"])].append(float(row["released"]))
    return readings


def similarity_factor(profile: dict[int, float]) -> float:
    mean_square = statistics.fmean((profile[minute] - REFERENCE[minute]) ** 2 for minute in MINUTES)
    return 50 * math.log10(100 / math.sqrt(1 + mean_square))


def task(x: int) -> tuple[str, float, float, float]:
    readings = load_readings(instrument_export(random.Random(x)))
    profile = {minute: statistics.mean(values) for minute, values in readings.items()}
    worst_variation = max(statistics.stdev(values) / profile[minute] for minute, values in readings.items())
    remaining = [math.log(max(100 - statistics.median(readings[minute]), 0.1)) for minute in MINUTES]
    half_life = -math.log(2) / statistics.linear_regression(MINUTES, remaining).slope
    similarity = similarity_factor(profile)
    if similarity < 50:
        verdict = "not equivalent"
    elif worst_variation > 0.07 or min(readings[45]) < 85:
        verdict = "retest"
    else:
        verdict = "release"
    return verdict, round(similarity, 2), round(worst_variation, 4), round(half_life, 2)


def inputs(n: int) -> range:
    return range(240000, 240000 + n)
