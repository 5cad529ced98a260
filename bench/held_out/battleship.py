"""Play a game of Battleship with a hunt-and-target strategy and report how it went."""

import random

KIND = "objects"

FLEET = {"carrier": 5, "battleship": 4, "cruiser": 3, "submarine": 3, "destroyer": 2}


class Ship:
    def __init__(self, name, cells):
        self.name = name
        self.cells = frozenset(cells)
        self.hits = set()

    @property
    def sunk(self):
        return self.hits == self.cells


class Board:
    def __init__(self, size, rng):
        self.size = size
        self.ships = []
        self.at = {}
        for name, length in FLEET.items():
            self._place(name, length, rng)

    def __contains__(self, cell):
        return all(0 <= v < self.size for v in cell)

    def _place(self, name, length, rng):
        while True:
            x, y = rng.randrange(self.size), rng.randrange(self.size)
            dx, dy = rng.choice([(1, 0), (0, 1)])
            cells = [(x + dx * i, y + dy * i) for i in range(length)]
            if cells[-1] in self and self.at.keys().isdisjoint(cells):
                ship = Ship(name, cells)
                self.ships.append(ship)
                self.at.update(dict.fromkeys(cells, ship))
                return

    def fire(self, cell):
        ship = self.at.get(cell)
        if ship is not None:
            ship.hits.add(cell)
        return ship


def admiral(board, rng):
    """Yield cells to shoot at; the caller sends back whether each was a hit."""
    hunt = [(x, y) for x in range(board.size) for y in range(board.size) if (x + y) % 2]
    rng.shuffle(hunt)
    leads, tried = [], set()
    while leads or hunt:
        cell = (leads or hunt).pop()
        if cell in tried or cell not in board:
            continue
        tried.add(cell)
        if (yield cell):
            x, y = cell
            leads += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def task(x):
    seed, size = x
    rng = random.Random(seed)
    board = Board(size, rng)
    player = admiral(board, rng)
    shots, sunk, hit = 0, [], None
    while not all(ship.sunk for ship in board.ships):
        ship = board.fire(player.send(hit))
        shots += 1
        hit = ship is not None
        if hit and ship.sunk:
            sunk.append(ship.name)
    return shots, sunk[0], sunk[-1]


def inputs(n):
    return [(i, 11 + i % 5) for i in range(n)]
