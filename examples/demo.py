"""Plays many games of Pig, a dice game, with pysnek and with CPython, and prints both times."""

import argparse
import random
import statistics
import time
from dataclasses import dataclass

import pysnek

GOAL = 100
LARGEST_SAMPLE = 5000


@dataclass
class Player:
    holds_at: int
    score: int = 0

    def take_turn(self, dice: random.Random) -> None:
        """Rolls until the turn's total is worth keeping. A one loses it."""
        total = 0
        while total < self.holds_at and self.score + total < GOAL:
            roll = dice.randint(1, 6)
            if roll == 1:
                return
            total += roll
        self.score += total


def bold_player_wins(seed: int) -> bool:
    dice, bold, timid = random.Random(seed), Player(holds_at=20), Player(holds_at=10)
    players = [bold, timid] if seed % 2 else [timid, bold]
    while True:
        for player in players:
            player.take_turn(dice)
            if player.score >= GOAL:
                return player is bold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    parser.add_argument("--tasks", type=int, help="default: a million on a GPU, 50,000 on the CPU")
    options = parser.parse_args()

    started = time.perf_counter()
    backend = pysnek.run_many(bold_player_wins, [0], backend=options.backend).backend
    startup = time.perf_counter() - started
    seeds = range(options.tasks or (1_000_000 if backend == "cuda" else 50_000))

    started = time.perf_counter()
    wins = pysnek.run_many(bold_player_wins, seeds, backend=options.backend).values()
    ours = time.perf_counter() - started

    sample = seeds[:LARGEST_SAMPLE]
    started = time.perf_counter()
    expected = [bold_player_wins(seed) for seed in sample]
    theirs = (time.perf_counter() - started) * len(seeds) / len(sample)
    if wins[: len(sample)] != expected:
        raise SystemExit("pysnek's answers differ from CPython's")

    print(f"In {len(seeds):,} games of Pig, holding at 20 beats holding at 10 in {statistics.fmean(wins):.1%}.")
    print(f"pysnek on {backend:<9} {ours:8.3f} s  (after {startup:.2f} s to start)")
    print(f"CPython on one core {theirs:8.3f} s  (scaled from {len(sample):,} games, with equal answers)")
    print(f"pysnek ran at {theirs / ours:.1f} times the speed.")


if __name__ == "__main__":
    main()
