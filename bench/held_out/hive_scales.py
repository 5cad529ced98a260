"""Read a beekeeper's CSV of hive weights and write a JSON summary of the honey flow."""

import csv
import io
import json
import random
import statistics as st
from contextlib import suppress
from itertools import groupby, pairwise
from operator import itemgetter

KIND = "library"

HIVES = ["Orchard, east", "Orchard, west", 'The "Palace"', "Heather bank"]
NOTES = ["", "", "", "queen seen", "added super, calm", "wet day"]


def export(seed):
    rng = random.Random(seed)
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["week", "hive", "kg", "note"])
    weights = {hive: rng.uniform(22, 35) for hive in HIVES}
    for week in range(18, 32):
        for hive in HIVES:
            weights[hive] += rng.triangular(-1.5, 4, 1)
            missed = week % 3 == 0 and rng.random() < 0.2
            writer.writerow([week, hive, "n/a" if missed else f"{weights[hive]:.1f}", rng.choice(NOTES)])
    return out.getvalue()


def load(text):
    for row in csv.DictReader(io.StringIO(text)):
        with suppress(ValueError):
            yield row | {"week": int(row["week"]), "kg": float(row["kg"])}


def task(seed):
    rows = sorted(load(export(seed)), key=itemgetter("hive", "week"))
    report = []
    for hive, group in groupby(rows, key=itemgetter("hive")):
        weeks, kilos = zip(*map(itemgetter("week", "kg"), group))
        gains = [after - before for before, after in pairwise(kilos)]
        report.append({
            "hive": hive,
            "kg_per_week": round(st.linear_regression(weeks, kilos).slope, 3),
            "spread": round(st.stdev(gains), 3),
            "upper_quartile": round(st.quantiles(gains)[2], 3),
        })
    return json.dumps({"readings": len(rows), "best": max(report, key=itemgetter("kg_per_week"))}, sort_keys=True)


def inputs(n):
    return list(range(1, n + 1))
