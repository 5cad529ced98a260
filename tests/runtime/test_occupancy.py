"""The tuner finds the faster way to run a GPU's warps, and stops trying once that is clear."""

import pytest

from pysnek._devices.machine import Occupancy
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


@pytest.mark.parametrize("speeds", [(100, 200), (200, 100)])
def test_compiled_code_has_its_own_trial(speeds):
    in_step, apart = ways = Occupancy(keeps_blocks_in_step=True), Occupancy()
    speed, interpreter = dict(zip(ways, speeds, strict=True)), OccupancyTuner()
    tuner = interpreter.for_code(object())
    assert (tuner.best, interpreter.for_code(None).best) == (in_step, apart)
    for _ in range(4):
        tuner.record(tuner.next_trial(), speed[tuner.next_trial()], 0.03)
    assert tuner.next_trial() == tuner.best == max(ways, key=speed.get)


@pytest.mark.parametrize(("interpreted", "trials", "wins"), [(50, 0, False), (95, 12, False), (130, 37, True)])
def test_the_interpreter_is_tried_against_compiled_code_only_if_it_came_near(interpreted, trials, wins):
    (interpreter := OccupancyTuner()).record(Occupancy(), interpreted, 0.03)
    tuner, tried = interpreter.for_code(object()), 0
    for _ in range(45):
        occupancy = tuner.next_trial()
        tuner.record(
            occupancy, interpreted if occupancy.interprets else 100 if occupancy.keeps_blocks_in_step else 25, 0.03
        )
        tried += occupancy.interprets
    assert (tried, tuner.best.interprets, tuner.may_prefer_interpreter) == (trials, wins, wins)
