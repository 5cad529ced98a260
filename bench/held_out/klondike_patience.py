"""Play a deal of Klondike patience with a greedy strategy and see how far it gets."""
import random
from typing import NamedTuple

KIND = "objects"


class Card(NamedTuple):
    rank: int
    suit: str

    @property
    def red(self):
        return self.suit in "HD"


DECK = [Card(rank, suit) for suit in "SHDC" for rank in range(1, 14)]


class Column:
    def __init__(self, cards):
        self.hidden = cards[:-1]
        self.shown = cards[-1:]

    def accepts(self, card):
        if not self.shown:
            return card.rank == 13
        top = self.shown[-1]
        return top.rank == card.rank + 1 and top.red != card.red

    def take(self, count):
        cards = self.shown[-count:]
        del self.shown[-count:]
        if not self.shown and self.hidden:
            self.shown.append(self.hidden.pop())
        return cards


class Game:
    def __init__(self, seed):
        cards = DECK.copy()
        random.Random(seed).shuffle(cards)
        self.columns = [Column([cards.pop() for _ in range(size)]) for size in range(1, 8)]
        self.stock = cards
        self.foundations = dict.fromkeys("SHDC", 0)

    def send_home(self, card):
        if self.foundations[card.suit] + 1 != card.rank:
            return False
        self.foundations[card.suit] = card.rank
        return True

    def place_for(self, card):
        return next((column for column in self.columns if column.accepts(card)), None)

    def play_table(self):
        for column in self.columns:
            if not column.shown:
                continue
            if self.send_home(column.shown[-1]):
                column.take(1)
                return True
            base = column.shown[0]
            if base.rank == 13 and not column.hidden:
                continue
            if target := self.place_for(base):
                target.shown.extend(column.take(len(column.shown)))
                return True
        return False

    def play_stock(self):
        # Turning three at a time, only every third card can be reached.
        for card in self.stock[2::3] + self.stock[-1:]:
            if not self.send_home(card):
                target = self.place_for(card)
                if target is None:
                    continue
                target.shown.append(card)
            self.stock.remove(card)
            return True
        return False


def task(deal):
    game = Game(deal)
    moves = 0
    while game.play_table() or game.play_stock():
        moves += 1
    hidden = sum(len(column.hidden) for column in game.columns)
    return sum(game.foundations.values()), hidden, moves


def inputs(n):
    return range(1, n + 1)
