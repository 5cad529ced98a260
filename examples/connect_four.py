"""Game rollouts: rates each opening move of Connect Four by playing random games from it to the end."""

import argparse
import itertools
import random
from functools import partial

import pysnek

COLUMNS, ROWS = 7, 6
DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)


class Board:
    def __init__(self) -> None:
        self.owners: dict[tuple[int, int], int] = {}
        self.heights = [0] * COLUMNS

    def open_columns(self) -> list[int]:
        return [column for column, height in enumerate(self.heights) if height < ROWS]

    def drop(self, column: int, player: int) -> bool:
        """Says whether the move wins."""
        row = self.heights[column]
        self.heights[column] += 1
        self.owners[column, row] = player
        return any(self._run(column, row, x, y) + self._run(column, row, -x, -y) >= 3 for x, y in DIRECTIONS)

    def _run(self, column: int, row: int, x: int, y: int) -> int:
        length, player = 0, self.owners[column, row]
        while self.owners.get((column + (length + 1) * x, row + (length + 1) * y)) == player:
            length += 1
        return length


def rollout(opening: int, game: int) -> float:
    """The first player's score."""
    board, players = Board(), itertools.cycle((0, 1))
    board.drop(opening, next(players))
    while columns := board.open_columns():
        if board.drop(random.choice(columns), player := next(players)):
            return 1.0 - player
    return 0.5


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=20_000, help="games for each opening")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    openings = [partial(rollout, column) for column in range(COLUMNS)]
    scores = pysnek.run_many(openings, range(options.n), seed=1, backend=options.backend).to_numpy().mean(axis=1)
    print(" ".join(f"{score:.3f}" for score in scores))
    print(f"The best opening is column {scores.argmax() + 1}")
