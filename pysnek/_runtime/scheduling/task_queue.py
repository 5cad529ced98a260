"""The tasks of a batch that no device has started or been offered."""

import bisect


class TaskQueue:
    """It is one range at first. What a device is offered and does not take comes back, and may leave several."""

    def __init__(self, count: int) -> None:
        self._ranges, self.end = [range(count)], count
        self.count = count

    @property
    def first(self) -> int:
        return self._ranges[0].start if self._ranges else self.end

    @property
    def earliest(self) -> range:
        return self._ranges[0] if self._ranges else range(0)

    @property
    def longest(self) -> range:
        return max(self._ranges, key=len, default=range(0))

    def __contains__(self, task: int) -> bool:
        return any(task in held for held in self._ranges)

    def take(self, tasks: range) -> None:
        """They must all be in the queue."""
        if tasks:
            place = bisect.bisect(self._ranges, tasks.start, key=lambda held: held.start) - 1
            held = self._ranges[place]
            self._ranges[place : place + 1] = filter(
                None, [range(held.start, tasks.start), range(tasks.stop, held.stop)]
            )
            self.count -= len(tasks)

    def give_back(self, tasks: range) -> None:
        if not tasks:
            return
        self.count += len(tasks)
        ranges, place = self._ranges, bisect.bisect(self._ranges, tasks.start, key=lambda held: held.start)
        if place < len(ranges) and ranges[place].start == tasks.stop:
            tasks = range(tasks.start, ranges.pop(place).stop)
        if place and ranges[place - 1].stop == tasks.start:
            tasks = range(ranges.pop(place := place - 1).start, tasks.stop)
        ranges.insert(place, tasks)

    def drop_last(self) -> None:
        """Drops the tasks after the last one that has been taken, so that the batch ends there and has no gaps."""
        if self._ranges and self._ranges[-1].stop == self.end:
            dropped = self._ranges.pop()
            self.count, self.end = self.count - len(dropped), dropped.start
