"""NumPy's random generators follow the rule for `random`: see "Random generators" in docs/capture.md."""

import copy

import numpy as np
import pytest
from numpy.random import default_rng, rand

import pysnek

MAKERS = [
    default_rng,
    np.random.RandomState,
    lambda seed: np.random.Generator(np.random.Philox(seed)),
    lambda seed: np.random.Generator(np.random.SFC64(seed)),
    lambda seed: np.random.Generator(np.random.MT19937(seed)),
]


@pytest.mark.parametrize("make", MAKERS)
def test_tasks_have_their_own_streams_of_a_captured_generator(make, run):
    def draws(generator):
        return run(lambda _: generator.random(), range(20)).values()

    generator, twin = make(7), make(7)
    first, second = draws(generator), draws(generator)
    assert first[0] == copy.deepcopy(twin).random() and len({*first, *second}) == 40
    assert draws(make(7)) == first
    assert generator.random(700).tolist() == twin.random(700).tolist()


def test_seeding_again_repeats_the_streams(run):
    legacy, generator = np.random.RandomState(1), default_rng(1)
    saved, normal = generator.bit_generator.state, generator.normal

    def draws():
        return run(lambda _: (legacy.rand(), normal()), range(3)).values()

    first = draws()
    legacy.seed(1)
    generator.bit_generator.state = saved
    assert draws() == first != draws()


@pytest.mark.parametrize("make", MAKERS)
def test_a_generator_is_exact_as_an_input_and_as_a_result(make, run):
    def draw(generator):
        return generator.normal(size=3).tolist(), generator.choice(5), generator

    given = [make(seed) for seed in range(3)]
    for ours, theirs in zip(run(draw, given).values(), map(draw, given), strict=True):
        assert ours[:2] == theirs[:2] and type(ours[2]) is type(theirs[2])
        assert draw(ours[2])[:2] == draw(theirs[2])[:2]


def test_seed_sequences_travel(run):
    def draw(sequence):
        return default_rng(sequence).random(), sequence.spawn(1)[0]

    children = np.random.SeedSequence(5).spawn(3)
    assert repr(run(draw, children).values()) == repr(list(map(draw, children)))


def test_unseeded_generators_follow_the_seed_of_the_call(run):
    def draw(_):
        return (
            np.random.random(),
            rand(),
            default_rng().random(),
            default_rng().random(),
            np.random.RandomState().rand(),
        )

    np.random.seed(0)
    first = run(draw, range(20), seed=1).values()
    assert len({number for numbers in first for number in numbers}) == 100
    assert run(draw, range(20), seed=1).values() == first != run(draw, range(20), seed=2).values()


def test_an_initializer_may_seed_the_module(backend):
    with pysnek.Pool(initializer=np.random.seed, initargs=(3,), backend=backend) as pool:
        numbers = pool.map(lambda _: np.random.random(), range(10))
    assert numbers[0] == np.random.RandomState(3).random() and len(set(numbers)) == 10


def test_a_state_that_would_stand_still_does_not_hang(run):
    def draw(name):
        bits = getattr(np.random, name)(0)
        zeros = {"key": np.zeros(624, "u4"), "pos": 0, "state": 0, "inc": 0}
        bits.state = bits.state | {"state": zeros}
        return np.random.RandomState(bits).normal()

    twister, congruential = run(draw, ["MT19937", "PCG64"])
    assert type(twister.value) is float and "must be odd" in str(congruential.error)


@pytest.mark.parametrize("draw", ["np.random.rand()", "np.random.default_rng().random()"])
def test_a_top_level_that_draws_follows_the_seed_of_the_call(draw, run):
    source = f"import numpy as np\nnumber = {draw}\ndef read(_): return number"
    first, second, again = (run(source, [0], entry="read", seed=seed).values() for seed in (1, 2, 1))
    assert first == again != second
