"""Work out how the youngest members of a village pedigree are related."""
import random

KIND = "objects"


class Person:
    __slots__ = ("number", "parents", "generation")

    def __init__(self, number, parents=()):
        self.number = number
        self.parents = parents
        self.generation = 1 + max((p.generation for p in parents), default=0)

    def ancestors(self, depth=0):
        yield self.number, depth
        for parent in self.parents:
            yield from parent.ancestors(depth + 1)


class Pedigree:
    def __init__(self):
        self.people = []
        self._memo = {}

    def add(self, *parents):
        person = Person(len(self.people), parents)
        self.people.append(person)
        return person

    def kinship(self, a, b):
        if a.number < b.number:
            a, b = b, a
        key = (a.number, b.number)
        if key not in self._memo:
            if a is b:
                value = 0.5 * (1 + self.kinship(*a.parents)) if a.parents else 0.5
            else:
                value = sum(self.kinship(p, b) for p in a.parents) / 2
            self._memo[key] = value
        return self._memo[key]


def relation(a, b):
    mine, theirs = dict(a.ancestors()), dict(b.ancestors())
    shared = mine.keys() & theirs.keys()
    if not shared:
        return "unrelated"
    match min(max(mine[k], theirs[k]) for k in shared):
        case 1:
            return "sibling" if set(a.parents) == set(b.parents) else "half sibling"
        case 2:
            return "first cousin"
        case _:
            return "distant cousin"


def task(seed):
    rng = random.Random(seed)
    tree = Pedigree()
    level = [tree.add() for _ in range(10)]
    for _ in range(3):
        level = [tree.add(*rng.sample(level, 2)) for _ in range(9)]

    subject, *others = level
    tally = {}
    for other in others:
        label = relation(subject, other)
        tally[label] = tally.get(label, 0) + 1
    total = sum(tree.kinship(a, b) for a in level for b in level if a is not b)
    return max(sorted(tally), key=tally.get), len(tally), subject.generation, total


def inputs(n):
    return [1837 + 3 * i for i in range(n)]
