"""List the coming runs of a cron expression and see how many fall in office hours elsewhere."""

import calendar
from bisect import bisect_left
from collections import Counter
from datetime import UTC, datetime, time, timedelta, timezone
from itertools import islice, pairwise, product

KIND = "library"

OFFICE = timezone(timedelta(hours=5, minutes=30))


def parse_field(field, low, high):
    values = set()
    for part in field.split(","):
        span, _, step = part.partition("/")
        if span == "*":
            first, last = low, high
        else:
            first, _, last = span.partition("-")
            first, last = int(first), int(last or first)
        values.update(range(first, last + 1, int(step or 1)))
    return sorted(values)


def runs(expression, start):
    limits = [(0, 59), (0, 23), (1, 31), (1, 12), (0, 6)]
    minutes, hours, days, months, weekdays = (parse_field(f, *lim) for f, lim in zip(expression.split(), limits))
    times = [time(h, m) for h, m in product(hours, minutes)]
    day = start.date()
    skip = bisect_left(times, start.time())
    while True:
        if day.month in months and day.day in days and day.isoweekday() % 7 in weekdays:
            for moment in times[skip:]:
                yield datetime.combine(day, moment, tzinfo=UTC)
        day += timedelta(days=1)
        skip = 0


def task(x):
    expression, since = x
    coming = list(islice(runs(expression, datetime.fromisoformat(since)), 150))
    local = [run.astimezone(OFFICE) for run in coming]
    staffed = sum(9 <= t.hour < 17 and t.weekday() < calendar.SATURDAY for t in local)
    weekday, _ = Counter(t.weekday() for t in local).most_common(1)[0]
    gap = max(b - a for a, b in pairwise(coming))
    return coming[0].isoformat(), local[-1].strftime("%Y-%m-%d %H:%M %z"), staffed, weekday, str(gap)


def inputs(n):
    patterns = ["{m} */{h} * * 1-5", "{m} 2,14 * * *", "*/20 {h} 1-15 * *", "0,30 {h}-9 * * 0,6", "{m} {h} * * *"]
    epoch = datetime(2023, 1, 1)
    return [
        (patterns[i % 5].format(m=i % 59, h=2 + i % 7), (epoch + timedelta(minutes=17 * i)).isoformat())
        for i in range(n)
    ]
