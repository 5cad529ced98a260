"""Finds out whether a program runs faster with all of a GPU's warps at once, or with half of them at a time.

More warps hide more latency, but their heaps and frames also push each other out of the caches. Which effect wins
depends on the program, by up to a factor of two either way, so the first full slices try both.
"""

_TRIALS = 3
_MARGIN = 1.05


class Crowding:
    def __init__(self) -> None:
        self._samples: dict[int, list[tuple[int, float]]] = {1: [], 2: []}

    def shifts(self) -> int:
        """In how many shifts the warps should run in the next slice."""
        together, apart = self._samples[1], self._samples[2]
        if len(apart) < _TRIALS:
            return 1 if len(together) <= len(apart) else 2
        return 2 if self._speed(2) > _MARGIN * self._speed(1) else 1

    def record(self, shifts: int, steps: int, seconds: float) -> None:
        """Takes note of a slice in which every lane had work throughout."""
        if len(self._samples[shifts]) < _TRIALS:
            self._samples[shifts].append((steps, seconds))

    def _speed(self, shifts: int) -> float:
        samples = self._samples[shifts]
        return sum(steps for steps, _ in samples) / sum(seconds for _, seconds in samples)
