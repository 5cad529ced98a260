"""sorted(), and the sort for keys that Python code compares or that have no total order.

It is Timsort with the merge policy of Powersort, and makes exactly the comparisons that CPython makes. It sorts the
indices of the keys, which it calls places.
"""

FIRST_GALLOP = 7  # A merge starts to gallop once one run has won this many times in a row.


@body
def sorted(iterable: Iterable, /, *, key: Callable | None = None, reverse: bool = False) -> list:
    items = list(iterable)
    sort_by_keys(items, None if key is None else [key(item) for item in items], reverse)
    return items


@body
def sort_by_keys(items: list, keys: list | None, reverse: bool, /) -> None:
    keys = items if keys is None else keys
    direction = -1 if reverse else 1
    order = sorted_places(list(range(len(items)))[::direction], keys)
    items[:] = [items[place] for place in order[::direction]]


def sorted_places(places: list[int], keys: list) -> list[int]:
    count, halvings = len(places), len(places).bit_length() - 6
    if halvings <= 0:
        return next_run(places, keys, 0, count) if count > 1 else places
    shortest, merger = -(-count >> halvings), run_merger(keys)
    runs, powers, start = merger.runs, [], 0
    while start < count:
        run = next_run(places, keys, start, shortest)
        if runs:
            power = boundary_power(2 * start - len(runs[-1]), 2 * start + len(run), count)
            while powers and powers[-1] > power:
                powers.pop()
                merger.merge(len(runs) - 2)
            powers.append(power)
        runs.append(run)
        start += len(run)
    while len(runs) > 1:
        merger.merge(len(runs) - (3 if len(runs) > 2 and len(runs[-3]) < len(runs[-1]) else 2))
    return runs[0]


def boundary_power(left: int, right: int, count: int) -> int:
    """Returns Powersort's priority for the boundary between two runs.

    That is the first binary digit in which their midpoints differ, as fractions of the list's length. `left` and
    `right` are twice the midpoints.
    """
    power = 0
    while (left << power) // count == (right << power) // count:
        power += 1
    return power


def next_run(places: list[int], keys: list, start: int, shortest: int) -> list[int]:
    """Returns the run that begins at `start`, in ascending order.

    A run is ascending or strictly descending. One that is shorter than `shortest` is extended by binary insertion.
    """
    count, end = len(places), start + 2
    if end > count:
        return places[start:]
    ascending = not keys[places[start + 1]] < keys[places[start]]
    while end < count and (not keys[places[end]] < keys[places[end - 1]]) is ascending:
        end += 1
    run = places[start:end] if ascending else places[start:end][::-1]
    for place in places[end : start + shortest]:
        key, low, high = keys[place], 0, len(run)
        while low < high:
            middle = (low + high) >> 1
            if key < keys[run[middle]]:
                high = middle
            else:
                low = middle + 1
        run.insert(low, place)
    return run


class run_merger:
    __slots__ = ("keys", "runs", "threshold")

    def __init__(self, keys: list) -> None:
        self.keys, self.runs, self.threshold = keys, [], FIRST_GALLOP

    def gallop(self, place: int, run: list[int], start: int, stop: int, from_end: bool, after_equals: bool) -> int:
        """Finds where the key of `place` belongs in run[start:stop], by an exponential and then a binary search."""
        keys, key = self.keys, self.keys[place]

        def precedes(index: int) -> bool:
            return not key < keys[run[index]] if after_equals else keys[run[index]] < key

        origin, near, far = stop - 1 if from_end else start, 0, 1
        if precedes(origin):
            while origin + far < stop and precedes(origin + far):
                near, far = far, 2 * far + 1
            low, high = origin + near + 1, min(origin + far, stop)
        else:
            while origin - far >= start and not precedes(origin - far):
                near, far = far, 2 * far + 1
            low, high = max(origin - far + 1, start), origin - near
        while low < high:
            if precedes(middle := (low + high) >> 1):
                low = middle + 1
            else:
                high = middle
        return high

    def merge(self, number: int) -> None:
        """Merges the run of this number with the next one.

        Items that are already in place at either end are skipped.
        """
        left, right = self.runs[number], self.runs.pop(number + 1)
        start = self.gallop(right[0], left, 0, len(left), False, True)
        stop = start < len(left) and self.gallop(left[-1], right, 0, len(right), True, False)
        if stop:
            merge = self.merge_upwards if len(left) - start <= stop else self.merge_downwards
            left[start:] = merge(left[start:], right[:stop])
        left += right[stop:]

    def merge_upwards(self, left: list[int], right: list[int]) -> list[int]:
        """Merges two runs from their starts. right[0] must be the least item of both, and left[-1] the greatest."""
        keys, merged, i, j, last, end = self.keys, right[:1], 0, 1, len(left) - 1, len(right)
        while i < last and j < end:
            # `streak` counts the consecutive items taken from `left`, or from `right` if it is negative.
            streak, threshold = 0, self.threshold
            while i < last and j < end and -threshold < streak < threshold:
                if keys[right[j]] < keys[left[i]]:
                    merged.append(right[j])
                    j, streak = j + 1, streak - 1 if streak < 0 else -1
                else:
                    merged.append(left[i])
                    i, streak = i + 1, streak + 1 if streak > 0 else 1
            threshold += 1
            while i < last and j < end:
                self.threshold = threshold = max(threshold - 1, 1)
                left_wins = self.gallop(right[j], left, i, last + 1, False, True) - i
                merged += left[i : i + left_wins]
                if (i := i + left_wins) >= last:
                    break
                merged.append(right[j])
                if (j := j + 1) == end:
                    break
                right_wins = self.gallop(left[i], right, j, end, False, False) - j
                merged += right[j : j + right_wins]
                if (j := j + right_wins) == end:
                    break
                merged.append(left[i])
                if (i := i + 1) < last and max(left_wins, right_wins) < FIRST_GALLOP:
                    self.threshold += 1
                    break
        return merged + right[j:] + left[i:]

    def merge_downwards(self, left: list[int], right: list[int]) -> list[int]:
        """Like merge_upwards(), but it merges from the ends of the runs, so `merged` is built in reverse."""
        keys, merged = self.keys, [left.pop()]
        while left and len(right) > 1:
            streak, threshold = 0, self.threshold
            while left and len(right) > 1 and -threshold < streak < threshold:
                if keys[right[-1]] < keys[left[-1]]:
                    merged.append(left.pop())
                    streak = streak + 1 if streak > 0 else 1
                else:
                    merged.append(right.pop())
                    streak = streak - 1 if streak < 0 else -1
            threshold += 1
            while left and len(right) > 1:
                self.threshold = threshold = max(threshold - 1, 1)
                left_wins = move_tail(left, self.gallop(right[-1], left, 0, len(left), True, True), merged)
                if not left:
                    break
                merged.append(right.pop())
                if len(right) == 1:
                    break
                right_wins = move_tail(right, self.gallop(left[-1], right, 0, len(right), True, False), merged)
                if len(right) <= 1:
                    break
                merged.append(left.pop())
                if left and max(left_wins, right_wins) < FIRST_GALLOP:
                    self.threshold += 1
                    break
        return right + left + merged[::-1]


def move_tail(run: list[int], start: int, backwards: list[int]) -> int:
    tail = run[start:]
    del run[start:]
    backwards += tail[::-1]
    return len(tail)
