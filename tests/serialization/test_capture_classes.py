"""The caller's classes travel to the tasks with their behaviour and state."""

import abc
import collections
import contextlib
import dataclasses
import enum
import functools
import re
import typing


def test_classes(agrees):
    class Shape(abc.ABC):
        sides = 0
        made = []

        def __init__(self, size):
            self.__size = size

        @property
        def size(self):
            return self.__size

        @size.setter
        def size(self, size):
            self.__size = abs(size)

        @abc.abstractmethod
        def area(self): ...

        @staticmethod
        def unit():
            return 1

        @functools.cached_property
        def double(self):
            return 2 * self.area()

    class Named:
        __slots__ = ("name",)

    class Square(Named, Shape):
        sides = 4

        def __init__(self, size):
            super().__init__(size)
            self.name = __class__.__name__

        def area(self):
            return self.size**2

    Square.ONE = Square(1)
    Shape.register(int)

    def use(x):
        square = Square(1)
        square.size = -x
        with contextlib.suppress(TypeError):
            return Shape(1)
        return square.double, square.name, square.unit(), Square.ONE.name, Square.sides, isinstance(1, Shape)

    agrees(use, [2])


def test_registrations_with_standard_abstract_classes(agrees):
    @collections.abc.Sequence.register
    class Bag:
        pass

    agrees(lambda kind: isinstance(Bag(), kind), [collections.abc.Sequence, collections.abc.Sized, collections.abc.Set])


def test_class_creation_does_not_run_again(agrees):
    events = []

    class Meta(type):
        def __new__(cls, name, bases, namespace, **options):
            events.append(f"new {name}")
            return super().__new__(cls, name, bases, namespace, **options)

        def __len__(cls):
            return 7

    class Field:
        def __set_name__(self, owner, name):
            events.append(name)
            self.name = name

        def __get__(self, instance, owner):
            return self.name

    class Base(metaclass=Meta):
        def __init_subclass__(cls, /, tag):
            events.append(tag)

    class Leaf(Base, tag="leaf"):
        field = Field()

    def use(_):
        class Late(Base, tag="late"):
            pass

        return len(Leaf), Leaf().field, events

    agrees(use, [0])


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Point:
    x: int
    y: float = 0.0
    ORIGIN: typing.ClassVar[str] = "origin"


@dataclasses.dataclass
class Route:
    start: Point
    scale: dataclasses.InitVar[int] = 1
    stops: list[Point] = dataclasses.field(default_factory=lambda: [Point(1)], repr=False)
    _: dataclasses.KW_ONLY
    name: str = "route"

    def __post_init__(self, scale):
        self.name *= scale


@dataclasses.dataclass
class Tour(Route):
    days: int = 1

    def __repr__(self):
        return "tour"


def test_dataclasses(agrees):
    names = {Point(1): "one"}

    def use(x):
        route = Route(Point(x, 2), 2, name="r")
        with contextlib.suppress(dataclasses.FrozenInstanceError):
            route.start.x = 0
        moved = dataclasses.replace(route.start, y=5)
        fields = [(field.name, field.type) for field in dataclasses.fields(Point)]
        return route, repr(route), dataclasses.asdict(route), moved > route.start, names.get(Point(x)), fields

    agrees(use, [1, 2])
    agrees(lambda x: (tour := Tour(Point(x), days=x), repr(tour), Point.ORIGIN), [3])


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"
    CRIMSON = "r"

    @property
    def loud(self):
        return self.value.upper()


class Planet(enum.Enum):
    EARTH = (6, 2)

    def __init__(self, mass, radius):
        self.density = mass / radius


class Level(enum.IntEnum):
    LOW = enum.auto()
    HIGH = enum.auto()


class Access(enum.Flag):
    READ = 1
    WRITE = 2


def test_enums(agrees):
    weights = {Colour.RED: 1, Colour.GREEN: 2}
    agrees(lambda x: (Colour(x), Colour(x).loud, weights[Colour(x)], list(Colour), Colour.CRIMSON.name), ["r", "g"])
    agrees(lambda _: (Planet.EARTH.density, Level.HIGH + 1, repr(Level(1)), Access.READ | Access.WRITE), [0])
    agrees(lambda member: (member, str(member)), [Colour.RED, Level.LOW, Access(3), Access(0), re.IGNORECASE])


def test_named_tuples_and_typing(agrees):
    Pair = collections.namedtuple("Pair", "left right", defaults=[9])
    Item = typing.TypeVar("Item")

    class Span(typing.NamedTuple):
        start: int
        end: int = 10

        def length(self):
            return self.end - self.start

    class Stack(typing.Generic[Item]):
        def __init__(self, *items: Item):
            self.items = items

    class Sized(typing.Protocol):
        def size(self) -> int: ...

    class Record(typing.TypedDict):
        name: str

    @functools.total_ordering
    class Rank(Sized):
        def __lt__(self, other):
            return True

    first = Pair(1, [2])
    agrees(lambda x: (Pair(x), first._replace(left=x), Span(x), Span(x).length()), [1])
    agrees(lambda x: (Stack[int](x).items, Record(name=x), Rank() >= Rank()), [1])


def test_subclasses_of_builtin_types(agrees):
    class Bag(dict):
        def __missing__(self, key):
            return self.fallback

    class Metres(float):
        pass

    class Failure(Exception):
        pass

    bag, failure = Bag(a=Metres(1.5)), Failure("why", 2)
    bag.fallback = bag
    agrees(lambda _: (bag["a"], type(bag["a"]), bag["b"] is bag, failure.args), [0])
