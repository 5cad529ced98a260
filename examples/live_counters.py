"""Players that keep their own state between rounds: each learns which of three slot machines pays best."""

import argparse

import numpy as np

import pysnek

PLAYER = """
import random

ODDS = 0.2, 0.5, 0.8
wins, plays = [0, 0, 0], [0, 0, 0]

def favourite():
    return max(range(3), key=lambda machine: (wins[machine] + 1) / (plays[machine] + 2))

def play(curiosity):
    for _ in range(10):
        machine = random.randrange(3) if random.random() < curiosity else favourite()
        plays[machine] += 1
        wins[machine] += random.random() < ODDS[machine]
    return favourite()
"""
ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=10_000, help="how many players")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    with pysnek.Interpreters(options.n, options.backend, seed=1) as players:
        players.exec(PLAYER).values()
        for number in range(1, ROUNDS + 1):
            favourites = players.call("play", np.linspace(0, 1, options.n)).to_numpy()
            print(f"round {number}: {(favourites == 2).mean():.0%} prefer the best machine")
        [rounds] = set(players.eval("sum(plays) // 10").values())
        print(f"{len(players):,} players have played {rounds} rounds")


if __name__ == "__main__":
    main()
