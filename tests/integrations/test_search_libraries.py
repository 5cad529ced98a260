"""SciPy's optimizers and DEAP, with only their `map` replaced."""

import functools
import operator
import random

import pytest

import pysnek


@pytest.fixture
def pool(backend):
    with pysnek.Pool(backend=backend) as made:
        yield made


@pytest.fixture
def optimize():
    return pytest.importorskip("scipy.optimize")


def cost(x, centre):
    return abs(x[0] - centre) + abs(x[1])


def test_differential_evolution(pool, optimize):
    settings = {"args": (1,), "updating": "deferred", "maxiter": 3, "polish": False, "seed": 1}
    ours, theirs = (optimize.differential_evolution(cost, [(0, 2)] * 2, workers=w, **settings) for w in (pool.map, map))
    assert ours.x.tolist() == theirs.x.tolist()


def test_an_error_of_pysneks_is_not_hidden(pool, optimize):
    lines = (line for line in "12")
    for function, error in ((lambda x: next(lines), pysnek.CaptureError), (lambda x: iter(x), pysnek.ResultError)):
        with pytest.raises(error):
            optimize.differential_evolution(function, [(0, 2)], workers=pool.map, updating="deferred")


@pytest.mark.filterwarnings("ignore:A class named")
def test_genetic_programming(pool):
    pytest.importorskip("deap")
    from deap import algorithms, base, creator, gp, tools

    parts = gp.PrimitiveSet("main", 1)
    parts.addPrimitive(operator.add, 2)
    parts.addPrimitive(lambda a, b: a * b % 101, 2, name="times")
    parts.addEphemeralConstant("digit", functools.partial(random.randint, 0, 9))
    creator.create("Error", base.Fitness, weights=(-1,))
    creator.create("Tree", gp.PrimitiveTree, fitness=creator.Error)
    toolbox, grow = base.Toolbox(), functools.partial(gp.genFull, pset=parts, min_=1, max_=2)
    toolbox.register("compile", gp.compile, pset=parts)
    toolbox.register("evaluate", lambda tree: (sum(abs(toolbox.compile(tree)(x) - x * x) for x in range(5)),))
    toolbox.register("select", tools.selTournament, tournsize=2)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("mutate", gp.mutUniform, expr=grow, pset=parts)

    def evolve(mapping):
        random.seed(1)
        toolbox.register("map", mapping)
        trees, _ = algorithms.eaSimple([creator.Tree(grow()) for _ in range(20)], toolbox, 0.5, 0.2, 2, verbose=False)
        return [(str(tree), tree.fitness.values) for tree in trees]

    assert evolve(pool.map) == evolve(map)
