"""The tuner finds the faster way to run a GPU's warps, and stops trying once that is clear."""

import pytest

from pysnek._runtime.scheduling.occupancy import OccupancyTuner


def trials_until_decided(tuner, speed_of_half):
    tried = []
    for _ in range(40):
        tried.append(occupancy := tuner.next_trial())
        tuner.record(occupancy, int(1000 * (speed_of_half if occupancy.shifts == 2 else 1)), 0.03)
    return sum(each != tuner.best for each in tried)


@pytest.mark.parametrize(("speed_of_half", "shifts", "trials"), [(2, 2, 2), (0.5, 1, 2), (1.3, 2, 4), (0.99, 1, 12)])
def test_a_closer_race_takes_longer(speed_of_half, shifts, trials):
    tuner = OccupancyTuner()
    assert (trials_until_decided(tuner, speed_of_half), tuner.best.shifts) == (trials, shifts)


def test_compiled_code_has_its_own_trial_and_starts_in_step():
    interpreter, code = OccupancyTuner(), object()
    trials_until_decided(interpreter, 2)
    assert interpreter.for_code(None) is interpreter and not interpreter.best.keeps_blocks_in_step
    assert interpreter.for_code(code).best.keeps_blocks_in_step
    trials_until_decided(interpreter.for_code(code), 2)
    assert interpreter.for_code(code).best == interpreter.best
