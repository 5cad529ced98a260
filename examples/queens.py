"""Counts the ways to place N queens. One task starts alone, and fans out over the first rows of the board."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pysnek

# The columns, and the two kinds of diagonal, that are attacked in the next row: a bit for each.
Board = tuple[int, int, int]


def next_boards(size: int, board: Board) -> list[Board]:
    columns, left, right = board
    free = [1 << column for column in range(size) if not (columns | left | right) >> column & 1]
    return [(columns | bit, (left | bit) << 1, (right | bit) >> 1) for bit in free]


def boards_after(size: int, board: Board, rows: int) -> list[Board]:
    boards = [board]
    for _ in range(rows):
        boards = [later for earlier in boards for later in next_boards(size, earlier)]
    return boards


def count_alone(size: int, board: Board) -> int:
    """It keeps its own stack, so that lanes at different depths still run the same instructions."""
    everything, solutions, stack = (1 << size) - 1, 0, [board]
    while stack:
        columns, left, right = stack.pop()
        solutions += columns == everything
        free = everything & ~(columns | left | right)
        while free:
            bit = free & -free
            free ^= bit
            stack.append((columns | bit, (left | bit) << 1, (right | bit) >> 1))
    return solutions


def count(size: int, levels: tuple[int, ...], board: Board = (0, 0, 0)) -> int:
    """Each level of subtasks fills so many rows."""
    if not levels:
        return count_alone(size, board)
    with ProcessPoolExecutor() as pool:
        return sum(pool.map(partial(count, size, levels[1:]), boards_after(size, board, levels[0])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=12)
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    levels = (2, 2) if options.size >= 4 else ()
    results = pysnek.run_many(count, [(options.size, levels)], star=True, backend=options.backend)
    print(f"{results.values()[0]:,} solutions, in {results.timings['total']:.2f} s on {results.backend}")


if __name__ == "__main__":
    main()
