"""An integer loop that takes the same path for every input: the best case for a GPU."""

KIND = "uniform"


def task(seed):
    state = seed
    for step in range(6400):
        state = (state * 31 + step) % 1000003
    return state


def inputs(n):
    return range(n)
