"""Check a traveller's passport stamps against the 90-days-in-180 rule."""
import random
from bisect import bisect_left, bisect_right
from datetime import date, datetime, timedelta, timezone

KIND = "library"

DAY = timedelta(days=1)
WINDOW = timedelta(days=179)
BORDERS = [timezone(timedelta(hours=h)) for h in (0, 1, 2)]


def crossings(traveller):
    rng = random.Random(traveller)
    moment = datetime(2021, 1, 1, tzinfo=timezone.utc) + rng.randrange(700) * DAY
    for _ in range(12):
        entry = moment + timedelta(days=rng.randint(5, 45), minutes=rng.randrange(1440))
        moment = entry + timedelta(days=rng.randint(2, 32), hours=rng.randrange(24))
        yield (entry.astimezone(rng.choice(BORDERS)).isoformat(),
               moment.astimezone(rng.choice(BORDERS)).strftime("%Y-%m-%d %H:%M"))


def days_used(present: list[date], on: date) -> int:
    return bisect_right(present, on) - bisect_left(present, on - WINDOW)


def task(traveller):
    present = []
    for entered, left in crossings(traveller):
        day = datetime.fromisoformat(entered).date()
        last = datetime.strptime(left, "%Y-%m-%d %H:%M").date()
        while day <= last:
            present.append(day)
            day += DAY

    overstays = [d for d in present if days_used(present, d) > 90]
    working_days = sum(d.weekday() < 5 for d in present)

    # First Saturday with a clear month's allowance.
    trip = present[-1] + DAY
    while trip.isoweekday() != 6 or days_used(present, trip) > 60:
        trip += DAY
    return len(present), len(overstays), working_days, trip.isoformat()


def inputs(n):
    return [f"P{i:08d}" for i in range(n)]
