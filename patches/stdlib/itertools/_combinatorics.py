"""The combinatoric iterators. For speed, each tracks the indexes of the first items, and varies the last in loops."""

from __future__ import annotations

from _runtime import Iterable, Iterator, as_index, iterator_class, relabel


def _product(pools: list[tuple]) -> Iterator[tuple]:
    if not pools:
        yield ()
    if not pools or not all(pools):
        return
    last = pools.pop()
    if len(pools) == 1:
        for first in pools[0]:
            for item in last:
                yield first, item
        return
    indexes, row = [0] * len(pools), [pool[0] for pool in pools]
    while True:
        prefix = tuple(row)
        for item in last:
            yield prefix + (item,)
        for place in range(len(pools) - 1, -1, -1):
            index = indexes[place] = (indexes[place] + 1) % len(pools[place])
            row[place] = pools[place][index]
            if index:
                break
        else:
            return


@iterator_class
class product:
    __module__ = "itertools"

    def __new__(cls, *iterables: Iterable, repeat: int = 1) -> Iterator[tuple]:
        if as_index(repeat) < 0:
            raise ValueError("repeat argument cannot be negative")
        return relabel(_product([tuple(iterable) for iterable in iterables] * repeat), cls)


def _combinations(pool: tuple, size: int, gap: int) -> Iterator[tuple]:
    """Yields combinations in which each index exceeds the one before it by at least `gap`."""
    if not size:
        yield ()
    slack = len(pool) - 1 - gap * (size - 1)
    if not size or slack < 0:
        return
    if size == 1:
        for item in pool:
            yield (item,)
        return
    indexes, count = [place * gap for place in range(size - 2)], len(pool)
    while True:
        prefix = tuple([pool[index] for index in indexes])
        for earlier in range(indexes[-1] + gap if indexes else 0, count - gap):
            item = pool[earlier]
            for index in range(earlier + gap, count):
                yield prefix + (item, pool[index]) if prefix else (item, pool[index])
        place = size - 3
        while place >= 0 and indexes[place] == place * gap + slack:
            place -= 1
        if place < 0:
            return
        indexes[place] += 1
        for later in range(place + 1, size - 2):
            indexes[later] = indexes[later - 1] + gap


def _checked_size(size: int) -> int:
    if as_index(size) < 0:
        raise ValueError("r must be non-negative")
    return as_index(size)


@iterator_class
class combinations:
    __module__ = "itertools"

    def __new__(cls, iterable: Iterable, r: int) -> Iterator[tuple]:
        return relabel(_combinations(tuple(iterable), _checked_size(r), 1), cls)


@iterator_class
class combinations_with_replacement:
    __module__ = "itertools"

    def __new__(cls, iterable: Iterable, r: int) -> Iterator[tuple]:
        return relabel(_combinations(tuple(iterable), _checked_size(r), 0), cls)


def _permutations(unused: list, size: int) -> Iterator[tuple]:
    if not size:
        yield ()
    if not 0 < size <= len(unused):
        return
    # `row` holds the items taken out of `unused`, and `indexes` where each was.
    row, indexes, index = [], [], 0
    while True:
        if len(unused) == 3 == size - len(row):
            prefix, (a, b, c) = tuple(row), unused
            for ending in (a, b, c), (a, c, b), (b, a, c), (b, c, a), (c, a, b), (c, b, a):
                yield prefix + ending
        elif size == 1:
            for item in unused:
                yield (item,)
        elif len(row) == size - 2:
            prefix = tuple(row)
            for place in range(len(unused)):
                earlier = unused.pop(place)
                if len(prefix) == 1:
                    first = prefix[0]
                    for item in unused:
                        yield first, earlier, item
                else:
                    for item in unused:
                        yield prefix + (earlier, item) if prefix else (earlier, item)
                unused.insert(place, earlier)
        elif index < len(unused):
            row.append(unused.pop(index))
            indexes.append(index)
            index = 0
            continue
        if not row:
            return
        index = indexes.pop()
        unused.insert(index, row.pop())
        index += 1


@iterator_class
class permutations:
    __module__ = "itertools"

    def __new__(cls, iterable: Iterable, r: int | None = None) -> Iterator[tuple]:
        pool = list(iterable)
        if r is not None and not isinstance(r, int):
            raise TypeError("Expected int as r")
        return relabel(_permutations(pool, len(pool) if r is None else _checked_size(r)), cls)
