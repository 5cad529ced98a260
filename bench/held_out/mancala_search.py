"""Choose a move in a game of Kalah with an alpha-beta search."""
import random
from collections.abc import Iterator
from typing import NamedTuple

KIND = "objects"

STORES = (6, 13)
DEPTH = 4


class Position(NamedTuple):
    pits: tuple[int, ...]
    player: int

    def moves(self) -> Iterator[int]:
        first = 7 * self.player
        for pit in reversed(range(first, first + 6)):
            if self.pits[pit]:
                yield pit

    def finished(self) -> bool:
        return not any(self.pits[:6]) or not any(self.pits[7:13])

    def play(self, pit: int) -> "Position":
        pits = list(self.pits)
        store = STORES[self.player]
        seeds, pits[pit] = pits[pit], 0
        while seeds:
            pit = (pit + 1) % 14
            if pit != STORES[1 - self.player]:
                pits[pit] += 1
                seeds -= 1
        if store - 6 <= pit < store and pits[pit] == 1 and pits[12 - pit]:
            pits[store] += 1 + pits[12 - pit]
            pits[pit] = pits[12 - pit] = 0
        return Position(tuple(pits), self.player if pit == store else 1 - self.player)


class Engine:
    def __init__(self) -> None:
        self.nodes = 0

    def search(self, position: Position, depth: int, alpha: int, beta: int) -> tuple[int, int]:
        self.nodes += 1
        if position.finished():
            return sum(position.pits[:7]) - sum(position.pits[7:]), -1
        if depth == 0:
            return position.pits[6] - position.pits[13], -1
        best = -1
        for move in position.moves():
            score, _ = self.search(position.play(move), depth - 1, alpha, beta)
            if position.player == 0 and score > alpha:
                alpha, best = score, move
            elif position.player == 1 and score < beta:
                beta, best = score, move
            if alpha >= beta:
                break
        return (alpha if position.player == 0 else beta), best


def task(x: int) -> tuple[int, int, int]:
    rng = random.Random(x)
    position = Position((4, 4, 4, 4, 4, 4, 0) * 2, 0)
    for _ in range(rng.randint(8, 16)):
        if position.finished():
            break
        position = position.play(rng.choice(list(position.moves())))
    engine = Engine()
    score, move = engine.search(position, DEPTH, -100, 100)
    return move, score, engine.nodes


def inputs(n: int) -> range:
    return range(n)
