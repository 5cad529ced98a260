# The start of each program that random_programs.py writes: the values that its functions are given, and their classes.
import collections
import dataclasses
import functools
import math

MASK, LIMIT, TABLE, SHARED = 2**64 - 1, 5, (3, 1, 4, 1, 5), {0: 7, "a": 2.5}
COUNTER, SCALE, LOG, KEPT = 0, 3, [], [2, 7, 1]
Pair = collections.namedtuple("Pair", "x y")


class Point:
    unit = 2

    def __init__(self, x, y=1):
        self.x, self.y = x, y

    def __repr__(self):
        return f"{type(self).__name__}({getattr(self, 'x', None)!r}, {self.y!r})"

    def __add__(self, other):
        return Point(self.x + other.x, self.y) if isinstance(other, Point) else NotImplemented

    def __radd__(self, other):
        return Point(other, self.x)

    def __eq__(self, other):
        return self.x == other.x if isinstance(other, Point) else NotImplemented

    def __lt__(self, other):
        return self.y < other.y

    def __getitem__(self, index):
        return (self.x, self.y)[index]

    def __setitem__(self, index, value):
        self.x, self.y = (self.x, value) if index else (value, self.y)

    def scaled(self, factor=2, *, shift=0):
        return self.x * factor + shift

    @property
    def total(self):
        return self.x + self.y

    @total.setter
    def total(self, value):
        self.y = value - self.x

    @classmethod
    def make(cls, x):
        return cls(x)

    @staticmethod
    def half(x):
        return x / 2


class Derived(Point):
    unit = 0.5

    def __init__(self, x, y=0):
        super().__init__(x, y)
        self.z = x

    def __bool__(self):
        return self.x > 0

    def __contains__(self, item):
        return item == self.x

    def __call__(self, x):
        return self.x - x

    def __iter__(self):
        yield self.y
        yield self.x

    def scaled(self, factor=3, *, shift=1):
        return super().scaled(factor, shift=shift) - 1


class Slotted:
    __slots__ = ("x", "y")
    unit, total, scaled, half = 1, Point.total, Point.scaled, staticmethod(abs)
    __init__, __repr__, __getitem__, make = Point.__init__, Point.__repr__, Point.__getitem__, Point.make


@dataclasses.dataclass(order=True, repr=False)
class Record(Point):
    x: float
    y: float = 4


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left <= 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Quiet:
    def __enter__(self):
        return 3

    def __exit__(self, cls, error, trace):
        LOG.append(cls and cls.__name__)
        return cls is not KeyError


class Stack(list):
    pass


ORIGIN = Point(0, 2)


def note(value):
    LOG.append(repr(value))
    return value


def double(x):
    return x + x


def gather(first, *rest, last=0, **named):
    return first + len(rest) + last + len(named)


def split(x):
    return x, x - 1


def depth(n):
    return 0 if n <= 0 else 1 + depth(n - 1)


def adder(amount):
    def add(x):
        nonlocal amount
        amount += 1
        return x + amount

    return add


def doubled(items):
    for item in items:
        yield item + item


def numbered(items):
    number = 0
    for item in items:
        yield number, item
        number += 1


def echo(x):
    for _ in range(4):
        x = (yield x) or x + 1


def chained(first, second):
    yield from (item for item in first)  # CPython would close `first` itself as soon as this generator is dropped.
    yield (yield from echo(second))


def with_dict(point):
    point.extra = 5
    return point


def arguments_for(number):
    """The first few are alike, as a sample's inputs often are. The rest have ever more odd types and values."""
    state = number * 7919 + 1

    def pick(usual, odd):
        nonlocal state
        state = (state * 1103515245 + 12345) % 2**31
        choices = odd if (state >> 20) % 32 < number - 3 else usual
        return choices[(state >> 8) % len(choices)]

    large = [2**31, -(2**31), 2**53 + 1, 2**61 - 1, 2**62 - 1, -(2**62), 2**62, MASK, 2**64, 2**127, -(2**70), True]
    floats = [0.0, -0.0, 1e-300, -1e300, 5e-324, 1e75, 1e-75, 1e18, 2.0**62, math.inf, -math.inf, 7, False, 2**65]
    sequences = [(), (1.5, 2), range(3), range(5, 0, -2), b"abc", bytearray(b"xy"), Pair(1, 2), TABLE, KEPT, [True]]
    mappings = [collections.Counter([1, 1]), collections.defaultdict(int), {(1, 2): 3, -1: 0, 2**61: 1}, SHARED, {}]
    objects = [Derived(-1, 2), Derived(1.5), Slotted(2, 3), Record(1), with_dict(Point(4)), ORIGIN, Pair(3, 4), None]
    functions = [abs, float, adder(1), Derived(2), Point(3).scaled, functools.partial(gather, 1), Point.half, gather]
    return (
        pick([1, 2, 3, 7, 12], [0, -1, -9, 64, *large]),
        pick([1, 2, 5], [0, -3, 63, 10**9 + 7, *large]),
        pick([0.5, 1.25, -3.75], floats),
        pick([[3, 1, 2], [4, 0, 5, 9]], [*sequences, collections.deque([1, 2]), {1: 2}, {4, 1}, Derived(1), "ab"]),
        pick([[1, 2, 3]], [[], [0.5, 1e300, 2], [2**62, 1], Stack([4, 5]), KEPT, collections.deque([3])]),
        pick([{0: 1, 1: 2, "a": 3}], mappings),
        pick([Point(1, 2), Point(3, 1)], objects),
        pick([double], functions),
        pick(["ab", "abc", "b"], ["", "é1", "€a", "12", "a" * 300, "inf", b"ab"]),
    )


def report(function, number):
    arguments = arguments_for(number)
    try:
        result = function(*arguments)
    except Exception as error:
        result = type(error).__name__
    return repr((result, LOG, arguments[4:7], KEPT, SHARED, ORIGIN, COUNTER))
