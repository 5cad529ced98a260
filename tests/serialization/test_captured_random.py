"""Each task has its own stream of a generator that was seeded before it began."""

import copy
import pickle
import random

import pytest

import pysnek
from pysnek._image import programs

RNG = random.Random()


class Dice(random.Random):
    sides = 10**9

    def roll(self):
        return self.randint(1, self.sides)


@pytest.fixture(autouse=True)
def seeded():
    RNG.seed(42)


def first_numbers(count, seed=42):
    generator = random.Random(seed)
    return [generator.random() for _ in range(count)]


def draw(_):
    return [RNG.random() for _ in range(3)]


def all_differ(*calls):
    numbers = [number for values in calls for value in values for number in value]
    return len(set(numbers)) == len(numbers)


def test_the_first_task_continues_and_the_others_differ(run):
    RNG.random()
    values = run(draw, range(300)).values()
    assert values[0] == first_numbers(4)[1:]
    assert all_differ(values)
    assert 0.45 < sum(value[0] for value in values) / 300 < 0.55


def test_subclasses_bound_methods_and_a_spare_normal(run):
    dice = Dice(1)
    rolls = run(lambda _: dice.roll(), range(50)).values()
    assert (rolls[0], len(set(rolls))) == (Dice(1).roll(), 50)
    RNG.gauss()
    normals = run(RNG.gauss, [0] * 50).values()
    assert (normals[0], len(set(normals))) == (RNG.gauss(), 50)


class Congruential(random.Random):
    def seed(self, number):
        self.number = number % 2**48

    def random(self):
        self.number = (self.number * 25214903917 + 11) % 2**48
        return self.number / 2**48


def test_a_subclass_with_an_algorithm_of_its_own(run):
    own, expected = Congruential(3), Congruential(3).random()
    first, second = (run(lambda _: [own.random(), own.uniform(0, 1)], range(50)).values() for _ in range(2))
    assert first[0][0] == expected and all_differ(first, second)
    assert run(lambda n: (own.seed(n), own.random())[1], [3] * 3).values() == [expected] * 3


def test_later_calls_get_new_streams_from_the_same_image(run, monkeypatch):
    first = run(draw, range(20)).values()
    monkeypatch.setattr(programs, "_Builder", None)
    assert all_differ(first, run(draw, range(20)).values(), run(draw, [0]).values(), run(draw, [0]).values())


def test_the_callers_own_numbers_are_not_disturbed(run):
    drawn = [RNG.random()]
    first = run(draw, range(5)).values()
    drawn.append(RNG.random())
    assert all_differ(first, run(draw, range(5)).values())
    assert drawn + [RNG.random() for _ in range(1000)] == first_numbers(1002)


def test_reseeding_restoring_and_rerunning_repeat(run):
    first, saved, second = run(draw, range(9)).values(), RNG.getstate(), run(draw, range(9))
    assert second.rerun(4).value == second[4].value
    RNG.setstate(saved)
    assert run(draw, range(9)).values() == second.values()
    RNG.seed(42)
    assert run(draw, range(18), backend="cpu").values() == first + second.values()


def test_generators_are_counted_apart(run):
    other, first = random.Random(7), run(draw, range(9)).values()
    both = run(lambda _: [other.random(), *draw(0)], range(9)).values()
    assert both[0][0] == first_numbers(1, 7)[0]
    assert all_differ(first, both)


def test_programs_of_a_list_that_share_a_generator(run):
    assert all_differ(run([draw, lambda n: draw(n)], range(5)).values())


def test_each_top_level_has_a_first_task(run):
    source = "import random\nRNG = random.Random(42)\ndef f(_): return RNG.random()"
    values = run([source, source], range(9), entry="f").values()
    assert (values[:9], values[0], len(set(values))) == (values[9:], first_numbers(1)[0], 9)
    assert run([source, source], range(2), entry="f", pairwise=True).values() == first_numbers(1) * 2


def make_generator():
    global RNG
    RNG = random.Random(5)


def draw_from_module(_):
    return [random.random() for _ in range(3)]


@pytest.mark.parametrize(
    ("initializer", "function"),
    [(make_generator, draw), (lambda: RNG.seed(5), draw), (lambda: random.seed(5), draw_from_module)],
)
def test_a_generator_that_an_initializer_makes_or_seeds(backend, initializer, function):
    def batches():
        with pysnek.Pool(initializer=initializer, backend=backend) as pool:
            return pool.map(function, range(20)) + list(pool.imap(function, range(20))) + [pool.apply(function, [0])]

    values = batches()
    assert values[0] == first_numbers(3, 5)
    assert all_differ(values)
    assert batches() == values


def test_a_pools_batches_take_the_streams_that_one_call_would(run, backend):
    with pysnek.Pool(backend=backend) as pool:
        pool.map(abs, range(3))
        values = pool.map(draw, range(4)) + list(pool.imap(draw, range(4))) + [pool.apply_async(draw, [0]).get()]
    RNG.seed(42)
    assert values == run(draw, range(9)).values()


def restored(generator):
    made = random.Random()
    made.setstate(generator.getstate())
    return made


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, restored, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_is_exact(run, duplicate):
    assert run(lambda _: [duplicate(RNG).random(), RNG.random()], range(3)).values() == [first_numbers(1) * 2] * 3


def test_an_input_and_a_generator_that_the_task_seeds_are_exact(run):
    assert run(lambda given: given.random(), [RNG] * 3).values() == first_numbers(1) * 3
    assert run(lambda n: (RNG.seed(n), RNG.random())[1], [42] * 3).values() == first_numbers(1) * 3


def test_a_saved_state_replays_the_tasks_own_stream(run):
    def replay(_):
        state, numbers = RNG.getstate(), draw(0)
        RNG.setstate(state)
        assert draw(0) == numbers
        return numbers

    assert all_differ(run(replay, range(9)).values())


def test_subtasks_have_streams_of_their_own(run):
    def fan_out(_):
        from concurrent.futures import ProcessPoolExecutor

        return list(ProcessPoolExecutor().map(draw, range(5)))

    assert all_differ(*run(fan_out, range(3)).values())
