"""Decode a pump's hidden wear state from its vibration readings with the Viterbi algorithm."""
import random

KIND = "numeric"

TRANSITION = [
    [0.93, 0.05, 0.015, 0.005],
    [0.02, 0.89, 0.08, 0.01],
    [0.01, 0.02, 0.87, 0.10],
    [0.20, 0.01, 0.01, 0.78],
]
EMISSION = [
    [0.62, 0.25, 0.08, 0.04, 0.01],
    [0.21, 0.46, 0.23, 0.07, 0.03],
    [0.05, 0.16, 0.41, 0.29, 0.09],
    [0.02, 0.03, 0.11, 0.27, 0.57],
]
STATES = range(len(TRANSITION))


def viterbi(readings):
    prob = [EMISSION[s][readings[0]] / len(STATES) for s in STATES]
    back = []
    for reading in readings[1:]:
        row, pointers = [], []
        for s in STATES:
            best, best_from = -1.0, 0
            for prev in STATES:
                p = prob[prev] * TRANSITION[prev][s]
                if p > best:
                    best, best_from = p, prev
            row.append(best * EMISSION[s][reading])
            pointers.append(best_from)
        scale = max(row)
        prob = [p / scale for p in row]
        back.append(pointers)
    path = [prob.index(max(prob))]
    for pointers in reversed(back):
        path.append(pointers[path[-1]])
    return path[::-1]


def task(pump):
    rng = random.Random(pump)
    state, truth, readings = 0, [], []
    for _ in range(rng.randrange(80, 140)):
        state = rng.choices(STATES, TRANSITION[state])[0]
        truth.append(state)
        readings.append(rng.choices(range(5), EMISSION[state])[0])
    path = viterbi(readings)
    correct = sum(a == b for a, b in zip(path, truth))
    first_failure = path.index(3) if 3 in path else -1
    return [len(path), correct, first_failure, path[-1]]


def inputs(n):
    return range(n)
