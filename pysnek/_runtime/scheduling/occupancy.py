"""Finds out whether a program runs faster with all of a GPU's warps at once, or with half of them at a time.

More warps hide more latency, but their heaps and frames also push each other out of the caches. Which effect wins
depends on the program, by up to a factor of two either way, so the first full slices try both. Tasks go through
phases, which can pass for a difference; so the closer the two come, the longer the trial, which then costs little.
"""

_MIN_TRIALS, _MAX_TRIALS = 2, 12
_CLEAR_DIFFERENCE = 1.0  # divided by the number of trials


class OccupancyTuner:
    def __init__(self) -> None:
        self._samples: dict[int, list[tuple[int, float]]] = {1: [], 2: []}
        self._choice = 0
        self._code: object = None
        self._for_code: OccupancyTuner | None = None

    def for_code(self, code: object) -> "OccupancyTuner":
        """Compiled code has a trial of its own."""
        if code is not None and code is not self._code:
            self._code, self._for_code = code, OccupancyTuner()
        return self if code is None or self._for_code is None else self._for_code

    def shifts(self) -> int:
        """In how many shifts the warps should run in the next slice."""
        return self._choice or (1 if len(self._samples[1]) <= len(self._samples[2]) else 2)

    def record(self, shifts: int, steps: int, seconds: float) -> None:
        """Takes note of a slice in which every lane had work throughout."""
        if self._choice:
            return
        self._samples[shifts].append((steps, seconds))
        trials = len(self._samples[2])
        if shifts == 2 and trials >= _MIN_TRIALS:
            slower, faster = sorted(self._samples, key=self._speed)
            if trials == _MAX_TRIALS or self._speed(faster) > self._speed(slower) * (1 + _CLEAR_DIFFERENCE / trials):
                self._choice = faster

    def _speed(self, shifts: int) -> float:
        samples = self._samples[shifts]
        return sum(steps for steps, _ in samples) / sum(seconds for _, seconds in samples)
