"""Score a swimming gala from the timing system's CSV export."""
import csv
import io
import random
import statistics
from bisect import bisect_left
from collections import defaultdict
from itertools import groupby
from operator import itemgetter

KIND = "library"

CLUBS = ["Otters", "Marlins", "Harbour, East", "Penguins", "Seals", "Barracudas"]
EVENTS = {"50 free": 2900, "100 back": 7200, "100 breast": 8100, "200 medley": 15800}
POINTS = [7, 5, 4, 3, 2, 1]
GRADES = ["gold", "silver", "bronze", "none"]
GRADE_LIMITS = [0.97, 1.0, 1.04]


def clock(hundredths):
    minutes, rest = divmod(hundredths, 6000)
    return f"{minutes}:{rest / 100:05.2f}"


def hundredths(text):
    minutes, seconds = text.split(":")
    return int(minutes) * 6000 + round(float(seconds) * 100)


def export(rng):
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(["event", "lane", "club", "watch1", "watch2", "watch3", "status"])
    for event, par in EVENTS.items():
        for lane, club in enumerate(rng.sample(CLUBS, len(CLUBS)), 1):
            actual = int(par * rng.uniform(0.94, 1.1))
            watches = [clock(actual + rng.randint(-12, 12)) for _ in range(3)]
            if rng.random() < 0.1:
                watches[2] = ""
            writer.writerow([event, lane, club, *watches, "DQ" if rng.random() < 0.06 else ""])
    return buffer.getvalue()


def finishers(text):
    for row in csv.DictReader(io.StringIO(text)):
        if row["status"] != "DQ":
            readings = itemgetter("watch1", "watch2", "watch3")(row)
            row["time"] = statistics.median_high(hundredths(r) for r in readings if r)
            yield row


def task(gala):
    rows = sorted(finishers(export(random.Random(gala))), key=itemgetter("event", "time"))
    scores = defaultdict(float)
    badges = dict.fromkeys(GRADES, 0)
    ratios = []
    for event, swimmers in groupby(rows, key=itemgetter("event")):
        place = 0
        for time, tied in groupby(swimmers, key=itemgetter("time")):
            clubs = [row["club"] for row in tied]
            ratio = time / EVENTS[event]
            for club in clubs:
                scores[club] += statistics.fmean(POINTS[place:place + len(clubs)])
                badges[GRADES[bisect_left(GRADE_LIMITS, ratio)]] += 1
                ratios.append(ratio)
            place += len(clubs)
    winner, points = max(scores.items(), key=itemgetter(1))
    return winner, points, badges["gold"], round(statistics.stdev(ratios), 4)


def inputs(n):
    return range(n)
