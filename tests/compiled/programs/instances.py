# Instances that a class's own __new__ makes, and classes that then turn out to differ from the sample's.
import abc
import dataclasses
import functools
import re
from collections import namedtuple
from datetime import timedelta
from fractions import Fraction

SAMPLED = 4
VARIANTS = 12
Point = namedtuple("Point", "x y")
PAIR = re.compile(r"(?P<key>\w+)=(\d+)?")


class Made(abc.ABC):  # noqa: B024
    def __new__(cls, number):
        made = object.__new__(cls)
        made.number = number
        return made


class Initialized(Made):
    def __init__(self, number):
        self.number += number


class Abstract(Made):
    @abc.abstractmethod
    def size(self): ...


class Finalized(Made):
    def __del__(self):
        print("gone")


class Foreign(Initialized):
    def __new__(cls, number):
        return Initialized(number)


def check_classes_with_their_own_new(variant):
    cls, total = [Made, Initialized, Made, Initialized, Abstract, Finalized, Foreign][variant % 7], 0
    for turn in range(30):
        if turn == 20 and variant == 7:
            Made.__init__ = lambda self, number: setattr(self, "number", -1)
        if turn == 20 and variant == 9:
            Made.__abstractmethods__ = frozenset({"size"})
        total += cls(turn).number
    return total


def check_values_of_the_library(variant):
    points = [Point(Fraction(turn, variant % 5 + 1), timedelta(hours=turn)) for turn in range(20)]
    made = Point._make([1, 2, 3][: 2 + (variant == 6)])
    return str(sum(point.x for point in points)), points[-1].y.seconds, tuple(made)


def check_groups_of_a_match(variant):
    group = [0, "key", 2, 1, "absent", 3, None, True][variant % 8]
    return [(found["key"], found[group]) for found in PAIR.finditer("a=1 bc= d=23 " * 5)]


@dataclasses.dataclass(frozen=True)
class Frozen:
    first: int
    second: int
    third: int = 3


@dataclasses.dataclass(frozen=True, slots=True)
class FrozenSlots:
    first: int
    second: int


class Watched(Frozen):
    second = property(lambda self: -1, lambda self, value: print("set", value))


def check_frozen_instances(variant):
    made = [[Frozen, FrozenSlots, Frozen, Watched][variant % 4](turn, variant) for turn in range(20)]
    for each in made[variant:]:
        if variant == 6:
            vars(each)
        object.__setattr__(each, "first", each.first + 1)
    return repr(made), [list(getattr(each, "__dict__", "")) for each in made[:2]]


@functools.lru_cache(4)
def cached_square(number):
    return number * number


def check_counts_of_a_cache(variant):
    return sum(cached_square(turn % (variant + 1)) for turn in range(30)), tuple(cached_square.cache_info())
