"""Solve a Sudoku by always filling the cell with the fewest candidates, backtracking on dead ends."""

import random

KIND = "objects"

DIGITS = frozenset(range(1, 10))


class DeadEnd(Exception):
    """Some empty cell has no digit left."""


class Puzzle:
    def __init__(self, clues):
        self.cells = {}
        self.rows, self.cols, self.boxes = ([set() for _ in range(9)] for _ in range(3))
        self.blank = [(r, c) for r in range(9) for c in range(9) if (r, c) not in clues]
        self.guesses = 0
        for cell, digit in clues.items():
            self[cell] = digit

    def units(self, cell):
        r, c = cell
        return self.rows[r], self.cols[c], self.boxes[r // 3 * 3 + c // 3]

    def __setitem__(self, cell, digit):
        self.cells[cell] = digit
        for unit in self.units(cell):
            unit.add(digit)

    def __delitem__(self, cell):
        digit = self.cells.pop(cell)
        for unit in self.units(cell):
            unit.remove(digit)

    def tightest(self):
        best = None
        for cell in self.blank:
            if cell not in self.cells:
                options = DIGITS.difference(*self.units(cell))
                if best is None or len(options) < len(best[1]):
                    best = cell, options
                    if len(options) <= 1:
                        break
        return best

    def solve(self):
        if len(self.cells) == 81:
            return
        cell, options = self.tightest()
        self.guesses += len(options) > 1
        for digit in sorted(options):
            self[cell] = digit
            try:
                return self.solve()
            except DeadEnd:
                del self[cell]
        raise DeadEnd(cell)


def make_clues(seed, count):
    rng = random.Random(seed)
    digits = rng.sample(range(1, 10), 9)
    rows = [band * 3 + r for band in rng.sample(range(3), 3) for r in rng.sample(range(3), 3)]
    shown = (divmod(i, 9) for i in rng.sample(range(81), count))
    return {(r, c): digits[(rows[r] * 3 + rows[r] // 3 + c) % 9] for r, c in shown}


def task(x):
    puzzle = Puzzle(make_clues(*x))
    puzzle.solve()
    return "".join(str(puzzle.cells[i, i]) for i in range(9)), puzzle.guesses


def inputs(n):
    return [(seed, 38 + seed % 7) for seed in range(n)]
