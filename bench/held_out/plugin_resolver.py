"""Choose compatible plugin versions by backtracking, or say which plugin is in conflict."""
import random
from typing import NamedTuple

KIND = "objects"

NAMES = ["editor", "themes", "lint", "git", "spell", "search", "syntax", "icons", "net", "core"]


class Requirement(NamedTuple):
    name: str
    low: int
    high: int

    def allows(self, version):
        return self.low <= version <= self.high


class Conflict(Exception):
    def __init__(self, name):
        super().__init__(f"no usable version of {name}")
        self.name = name


class Resolver:
    def __init__(self, index):
        self.index = index
        self.attempts = 0

    def candidates(self, req):
        yield from (v for v in sorted(self.index[req.name], reverse=True) if req.allows(v))

    def resolve(self, pending, chosen):
        if not pending:
            return chosen
        req, *rest = pending
        if req.name in chosen:
            if not req.allows(chosen[req.name]):
                raise Conflict(req.name)
            return self.resolve(rest, chosen)
        culprit = req.name
        for version in self.candidates(req):
            if self.attempts >= 200:
                break
            self.attempts += 1
            try:
                return self.resolve(self.index[req.name][version] + rest, {**chosen, req.name: version})
            except Conflict as err:
                culprit = err.name
        raise Conflict(culprit)


def task(seed):
    rng = random.Random(seed)
    index = {name: {} for name in NAMES}
    for i, name in enumerate(NAMES):
        later = NAMES[i + 1:]
        for version in range(1, 6):
            needs = rng.sample(later, min(len(later), rng.randint(1, 3)))
            index[name][version] = [Requirement(d, low := rng.randint(1, 4), low + rng.randint(0, 2)) for d in needs]
    resolver = Resolver(index)
    try:
        chosen = resolver.resolve([Requirement(name, 1, 5) for name in NAMES[:3]], {})
    except Conflict as err:
        return str(err), resolver.attempts
    return sorted(chosen.items()), resolver.attempts


def inputs(n):
    return range(n)
