import copy
from dataclasses import dataclass
from enum import *


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Color(Enum):
    RED = 1
    GREEN = auto()
    BLUE = auto()
    CRIMSON = 1

    def describe(self):
        return self.name.lower(), self.value

    @classmethod
    def favourite(cls):
        return cls.BLUE


print(list(Color), Color.CRIMSON, Color(2), Color["BLUE"], len(Color), Color, type(Color), f"{Color.RED:>12}")
print(Color.RED.describe(), Color.favourite(), Color.RED in Color, 1 in Color, 9 in Color, list(reversed(Color)))
print(Color.__members__, {Color.RED: 1}[Color(1)], Color.RED == 1, copy.deepcopy([Color.RED])[0] is Color.RED)
for action in (
    lambda: Color(9),
    lambda: Color["X"],
    lambda: Color.X,
    lambda: Color.RED < Color.BLUE,
    lambda: setattr(Color, "RED", 2),
    lambda: setattr(Color.RED, "value", 2),
    lambda: unique(Color),
    lambda: Color([]),
):
    attempt(action)


class Planet(Enum):
    EARTH = (5.97e24, 6.37e6)
    MARS = (6.42e23, 3.39e6)

    def __init__(self, mass, radius):
        self.mass, self.radius = mass, radius

    @property
    def gravity(self):
        return round(6.67e-11 * self.mass / self.radius**2, 2)


print([(planet, planet.gravity) for planet in Planet], Planet((6.42e23, 3.39e6)), Planet(6.42e23, 3.39e6))


class Level(IntEnum):
    LOW = 1
    HIGH = 10


print(
    Level.LOW, repr(Level.LOW), Level.HIGH + 1, f"{Level.HIGH:03d}", sorted([Level.HIGH, 3, Level.LOW]), "ab"[Level.LOW]
)
print(type(Level.LOW.value), {1: "one"}[Level.LOW], "%d %s" % (Level.LOW, Level.HIGH))


class Mode(StrEnum):
    READ = auto()
    WRITE = "w"


class Mixed(str, Enum):
    A = "a"

    @classmethod
    def _missing_(cls, value):
        return cls.A if value == "A" else None


print(Mode.READ, repr(Mode.WRITE), Mode("w").upper(), Mixed.A, f"{Mixed.A}", Mixed.A == "a", Mixed("A"), Mixed.A + "b")


class Access(Flag):
    R = auto()
    W = auto()
    X = auto()
    RW = 3


class Bits(IntFlag):
    NONE = 0
    A = 1
    B = 4


both = Access.R | Access.X
print(
    both,
    repr(both),
    list(both),
    Access.R in both,
    ~both,
    Access(0),
    repr(Access(0)),
    list(Access),
    Access(7),
    len(both),
)
print(
    repr(Bits.A | 8),
    Bits.A | Bits.B,
    repr(~Bits.A),
    repr(Bits(0)),
    repr(Bits(8)),
    repr(4 & Bits.B),
    repr(Bits.A ^ Bits.A),
)
attempt(lambda: Access(8))
attempt(lambda: Access.R | 1)


class Combined(Flag):
    A = auto()
    B = auto()
    BOTH = A | B


print(repr(Combined.BOTH))
print(
    list(Enum("Animal", "ant bee")),
    list(IntEnum("N", {"a": 3})),
    list(Flag("F", ["x", "y"])),
    list(Enum("P", [("q", 0)])),
)


class Coordinate(bytes, Enum):
    def __new__(cls, value, label):
        made = bytes.__new__(cls, [value])
        made._value_, made.label = value, label
        return made

    X = (0, "across")
    Y = (1, "up")


print(Coordinate.X, Coordinate(1).label, Coordinate.Y.value)


class Named(Enum):
    name = 1
    value = 2
    helper = nonmember(5)


print(Named.name, Named.value.name, Named.name.value, Named.helper)


@dataclass
class Size:
    width: int


class Paper(Size, Enum):
    A4 = 210


print(repr(Paper.A4), Paper.A4.width)
try:

    class More(Color):
        PINK = 5
except TypeError as error:
    print(error)
try:

    class Twice(Enum):
        A = 1
        A = 2
except TypeError as error:
    print(error)
match Color.GREEN:
    case Color.RED:
        print("red")
    case Color.GREEN:
        print("green")
