"""Finds out whether a program runs faster with all of a GPU's warps at once, or with half of them at a time.

More warps hide more latency, but their heaps and frames also push each other out of the caches. Which effect wins
depends on the program, by up to a factor of two either way, so the first full slices try both. Tasks go through
phases, which can pass for a difference; so the closer the two come, the longer the trial, which then costs little.

Compiled code has so many registers that fewer of its warps fit anyway. Its trial is between keeping the warps of each
thread block in step, so that they share the fetching of instructions, and letting each run by itself.

A few programs are slower compiled, since the interpreter runs more warps. So if its slices came near the winner's, it
has a last trial.
"""

from pysnek._devices.machine import ALL_WARPS, Occupancy

_HALF, _IN_STEP = Occupancy(shifts=2), Occupancy(keeps_blocks_in_step=True)
_MIN_TRIALS, _MAX_TRIALS = 2, 12
_CLEAR_DIFFERENCE = 1.0  # divided by the number of trials
_NEAR_FOR_THE_INTERPRETER = 0.85  # a share of the winner's speed


class OccupancyTuner:
    def __init__(self, interpreter: "OccupancyTuner | None" = None) -> None:
        """A tuner for compiled code is given the interpreter's."""
        self._begin_trial(*((ALL_WARPS, _HALF) if interpreter is None else (_IN_STEP, ALL_WARPS)))
        self._interpreter = interpreter
        self._code: object = None
        self._for_code: OccupancyTuner | None = None

    def _begin_trial(self, best: Occupancy, rival: Occupancy) -> None:
        self.best, self._rival, self._is_decided = best, rival, False
        self._samples: dict[Occupancy, list[tuple[int, float]]] = {best: [], rival: []}

    def for_code(self, code: object) -> "OccupancyTuner":
        """Compiled code has a trial of its own."""
        if code is not None and code is not self._code:
            self._code, self._for_code = code, OccupancyTuner(self)
        return self if code is None or self._for_code is None else self._for_code

    @property
    def may_prefer_interpreter(self) -> bool:
        """Whether it has beaten the compiled code, or is on trial against that."""
        return (self.best if self._is_decided else self._rival).interprets

    def next_trial(self) -> Occupancy:
        """For a slice that can be measured. Any other should use `best`."""
        return self.best if self._is_decided else min(self._samples, key=lambda each: len(self._samples[each]))

    def record(self, occupancy: Occupancy, steps: int, seconds: float) -> None:
        """Takes note of a slice in which every lane had work throughout."""
        if self._is_decided or occupancy not in self._samples:
            return
        self._samples[occupancy].append((steps, seconds))
        if (trials := min(map(len, self._samples.values()))) < _MIN_TRIALS or occupancy != self._rival:
            return
        slower, self.best = sorted(self._samples, key=self._speed)
        is_clear = self._speed(self.best) > self._speed(slower) * (1 + _CLEAR_DIFFERENCE / trials)
        self._is_decided = is_clear or trials >= _MAX_TRIALS
        if not self._is_decided or (interpreter := self._interpreter) is None:
            return
        self._interpreter = None
        if interpreter._speed(interpreter.best) > _NEAR_FOR_THE_INTERPRETER * self._speed(self.best):
            self._begin_trial(self.best, interpreter.best._replace(interprets=True))

    def _speed(self, occupancy: Occupancy) -> float:
        """It is 0 if there has been no such slice."""
        samples = self._samples[occupancy]
        return sum(steps for steps, _ in samples) / (sum(seconds for _, seconds in samples) or 1)
