"""Replay an editing session on a list of slides, with undo, redo and grouped commands."""

import random

KIND = "objects"


class NothingToDo(Exception):
    pass


class Insert:
    def __init__(self, index, title):
        self.index, self.title = index, title

    def apply(self, deck):
        deck.insert(self.index, self.title)

    def revert(self, deck):
        del deck[self.index]


class Delete:
    def __init__(self, index):
        self.index, self.removed = index, None

    def apply(self, deck):
        self.removed = deck.pop(self.index)

    def revert(self, deck):
        deck.insert(self.index, self.removed)


class Group:
    def __init__(self, *commands):
        self.commands = commands

    def apply(self, deck):
        for command in self.commands:
            command.apply(deck)

    def revert(self, deck):
        for command in reversed(self.commands):
            command.revert(deck)


class Editor:
    def __init__(self):
        self.deck, self.done, self.undone = [], [], []

    def run(self, command):
        command.apply(self.deck)
        self.done.append(command)
        self.undone.clear()

    def undo(self):
        if not self.done:
            raise NothingToDo("undo")
        self.undone.append(self.done.pop())
        self.undone[-1].revert(self.deck)

    def redo(self):
        if not self.undone:
            raise NothingToDo("redo")
        self.done.append(self.undone.pop())
        self.done[-1].apply(self.deck)


def task(seed):
    rng = random.Random(seed)
    editor = Editor()
    beeps = 0
    for step in range(300):
        action = rng.choice(["add", "add", "delete", "move", "undo", "undo", "redo"])
        size = len(editor.deck)
        try:
            if action in ("undo", "redo"):
                getattr(editor, action)()
            elif action == "add" or not size:
                editor.run(Insert(rng.randint(0, size), f"slide {step}"))
            else:
                i = rng.randrange(size)
                editor.run(Delete(i) if action == "delete" else Group(Delete(i), Insert(0, editor.deck[i])))
        except NothingToDo:
            beeps += 1
    return len(editor.deck), len(editor.done), beeps, editor.deck[:3]


def inputs(n):
    return [7000 + i for i in range(n)]
