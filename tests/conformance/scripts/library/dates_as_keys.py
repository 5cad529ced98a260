"""Dates, times and spans in sorts, heaps, searches, tuples, dicts and sets."""

import bisect
import heapq
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta, timezone

EAST = timezone(timedelta(hours=3))


class Backwards(date):
    def __lt__(self, other):
        return date.__gt__(self, other)

    def __eq__(self, other):
        return self.month == other.month

    def __hash__(self):
        return self.month


def attempt(function, *args):
    try:
        return function(*args)
    except TypeError as error:
        return error


numbers = [n * 37 % 11 for n in range(70)]
for make in (
    lambda n: date(2024, 1 + n, 3),
    lambda n: Backwards(2024, 1 + n // 2, 1 + n),
    lambda n: datetime(2024, 2, 3, n, fold=n % 2),
    lambda n: datetime(2024, 2, 3, n, tzinfo=EAST),
    lambda n: datetime(2024, 2, 3, n, tzinfo=EAST if n % 2 else UTC),
    lambda n: datetime(2024, 2, 3, n, tzinfo=None if n % 2 else UTC),
    lambda n: datetime(2024, 2, 1 + n) if n % 2 else date(2024, 2, 2 + n),
    lambda n: date(1, 1, 1 + n) if n % 2 else n + 2,
    lambda n: time(n, tzinfo=EAST if n > 7 else UTC),
    lambda n: timedelta(days=(n - 5) * 10**8),
    lambda n: timedelta(hours=n - 5),
):
    items = list(map(make, numbers))
    print(list(Counter(items).values()), len(set(items)), len({(item, 1) for item in items}), items.count(make(3)))
    print(items.index(make(4)), (make(2), 1) == (make(2), 1), hash((make(5),)) == hash((make(5),)), make(9) in items)
    print(dict.fromkeys(items, 1).get(make(6)), {item: 1 for item in items}.keys() == set(items))
    if isinstance(ordered := attempt(sorted, items), TypeError):
        continue
    heapq.heapify(heap := [(item, place) for place, item in enumerate(items)])
    print(ordered[::23], min(items), max(items), bisect.bisect(ordered, make(4)), heapq.heappop(heap), heap[0])
    print((make(1), 0) <= (make(2), 0), [make(3)] > [make(2)], sorted(items, reverse=True)[0])

print(attempt(sorted, [datetime(2024, 1, 1), datetime(2024, 1, 1, tzinfo=UTC)]))
print({datetime(2024, 1, 1, 3, tzinfo=EAST): 1}[datetime(2024, 1, 1, tzinfo=UTC)], timedelta(0) in [time(0)])
