"""A genetic algorithm in DEAP, in which only `map` is pysnek's. It evolves strings of bits towards all ones."""

import argparse
import random

from deap import algorithms, base, creator, tools

import pysnek

BITS = 40

creator.create("Fitness", base.Fitness, weights=(1.0,))
creator.create("Individual", list, fitness=creator.Fitness)


def count_ones(individual: list[int]) -> tuple[int]:
    return (sum(individual),)


def evolve(size: int, generations: int, mapper: object) -> list[list[int]]:
    random.seed(1)
    toolbox = base.Toolbox()
    toolbox.register("map", mapper)
    toolbox.register("evaluate", count_ones)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.05)
    toolbox.register("select", tools.selTournament, tournsize=3)
    population = [creator.Individual(random.choices((0, 1), k=BITS)) for _ in range(size)]
    return algorithms.eaSimple(population, toolbox, cxpb=0.5, mutpb=0.2, ngen=generations, verbose=False)[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=2000, help="the size of the population")
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    with pysnek.Pool(backend=options.backend) as pool:
        evolved = evolve(options.n, options.generations, pool.map)
    assert evolved == evolve(options.n, options.generations, map)
    print(f"The best has {max(map(sum, evolved))} ones of {BITS}, as with the builtin map")
