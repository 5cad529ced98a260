"""Allocate pupils to schools by deferred acceptance and count who got which choice."""
import random
from dataclasses import dataclass, field
from typing import Callable

KIND = "objects"


@dataclass(frozen=True)
class Pupil:
    number: int
    home: tuple[int, int]
    score: int
    sibling_at: str | None
    choices: tuple[str, ...]


@dataclass
class School:
    places: int
    priority: Callable
    held: list = field(default_factory=list)

    def consider(self, pupil):
        """Hold the application; return whoever that pushes out, if anyone."""
        self.held.append(pupil)
        if len(self.held) > self.places:
            self.held.sort(key=self.priority)
            return self.held.pop()
        return None


def catchment(name, x, y):
    def priority(pupil):
        px, py = pupil.home
        return pupil.sibling_at != name, abs(px - x) + abs(py - y), pupil.number
    return priority


def task(year):
    rng = random.Random(year)
    schools = {name: School(rng.randint(6, 11), catchment(name, rng.randrange(50), rng.randrange(50)))
               for name in ("Ashgrove", "Beacon", "Castle", "Dell")}
    schools["Grammar"] = School(6, lambda p: (-p.score, p.number))
    pupils = []
    for number in range(45):
        choices = tuple(rng.sample(list(schools), 3))
        sibling = choices[0] if rng.random() < 0.2 else None
        pupils.append(Pupil(number, (rng.randrange(50), rng.randrange(50)), rng.randint(70, 140), sibling, choices))

    remaining = {pupil: iter(pupil.choices) for pupil in pupils}
    waiting, unplaced = pupils[:], []
    while waiting:
        pupil = waiting.pop()
        try:
            name = next(remaining[pupil])
        except StopIteration:
            unplaced.append(pupil.number)
            continue
        if bumped := schools[name].consider(pupil):
            waiting.append(bumped)
    got = [p.choices.index(name) for name, school in schools.items() for p in school.held]
    return [got.count(rank) for rank in range(3)], sorted(unplaced)


def inputs(n):
    return range(2000, 2000 + n)
