# Tasks change what compiled code takes for constant, in the middle of a loop that relies on it.
import builtins
import collections
import math
import sys
import weakref

SAMPLED = 1
VARIANTS = 26
RATE, SMALL, LARGE, NAMES, MEMBERS = 3, [1, 2, 3], list(range(50_000)), {"a": 1, "b": 2}, {1, 2}
BYTES, QUEUE = bytearray(b"abc"), collections.deque([1, 2])


class Base:
    offset = 1

    def size(self, factor=2, *, shift=1):
        return self.width * factor + shift + self.offset

    @property
    def area(self):
        return self.width**2

    @area.setter
    def area(self, value):
        self.width = value


class Shape(Base):
    def __init__(self, width):
        self.width = width

    def size(self):
        return super().size() + 1

    def __add__(self, other):
        return self.width + other

    def __len__(self):
        return self.width


class Other(Shape):
    offset = 100


class Noisy:
    def __del__(self):
        print("finalized")


def make_counter():
    count = 0

    def get():
        return count

    def bump():
        nonlocal count
        count += 5

    return get, bump


def helper(x, *, y=1):
    return x + y


def replacement(x, *, y=1):
    return -x


SHAPE, (get, bump) = Shape(4), make_counter()
CHANGES = [
    lambda shape: None,
    lambda shape: globals().update(RATE=0.5),
    lambda shape: globals().__setitem__("len", lambda _: -1),
    lambda shape: setattr(builtins, "abs", lambda _: -2),
    lambda shape: setattr(math, "floor", math.ceil),
    lambda shape: setattr(Base, "offset", 7),
    lambda shape: setattr(Base, "size", lambda self: 0),
    lambda shape: delattr(Shape, "size"),
    lambda shape: setattr(Shape, "__getattribute__", lambda self, name: 1),
    lambda shape: setattr(Shape, "width", property(lambda self: 11, lambda self, value: None)),
    lambda shape: setattr(Shape, "__init__", lambda self, width: setattr(self, "width", 9)),
    lambda shape: setattr(shape, "__class__", Other),
    lambda shape: setattr(SHAPE, "__class__", Other),
    lambda shape: setattr(SHAPE, "width", 6),
    lambda shape: vars(shape).update(size=lambda: 5, offset=3, width=8),
    lambda shape: setattr(Base.size, "__defaults__", (10,)),
    lambda shape: Base.size.__kwdefaults__.update(shift=50),
    lambda shape: setattr(helper, "__code__", replacement.__code__),
    lambda shape: bump(),
    lambda shape: (SMALL.insert(0, 9), NAMES.pop("a"), MEMBERS.add(3)),
    lambda shape: (BYTES.reverse(), QUEUE.appendleft(7)),
    lambda shape: LARGE.__setitem__(5, -5),
    lambda shape: (Noisy(), weakref.ref(shape)),
    lambda shape: globals().pop("RATE"),
    lambda shape: setattr(Shape, "__add__", lambda self, other: NotImplemented),
    lambda shape: sys.setrecursionlimit(len([0] * 5)),
]


def readings(shape):
    shape.area = Shape(3).width
    return (
        (RATE, len(SMALL), abs(-4), math.floor(2.5), get(), helper(1), helper(1, y=2), LARGE[5], BYTES[0], QUEUE[0]),
        (
            shape.size(),
            SHAPE.size(),
            shape.area,
            shape + 1,
            Base.offset,
            isinstance(shape, Other),
            type(SHAPE).__name__,
        ),
        (
            [x for x in SMALL],
            [x for x in enumerate(SMALL)],
            NAMES.get("a"),
            [x for x in NAMES],
            3 in MEMBERS,
            not shape,
        ),
    )


def check_between_calls(variant):
    shape = Shape(2)
    for turn in range(5):
        print(readings(shape))
        if turn == 2:
            CHANGES[variant](shape)


def check_by_a_native(variant):
    """No frame or branch comes between the change and the next use."""
    shape = Shape(2)
    targets = [
        (shape, "other", 1),
        (shape, "__class__", Other),
        (Base, "offset", 7),
        (math, "pi", 3),
        (SHAPE, "width", 6),
    ]
    target, name, value = targets[variant % len(targets)]
    tables = [{}, globals(), NAMES, vars(math)]
    lists = [[0] * 6, SMALL, LARGE]
    before = shape.offset, math.pi, SHAPE.width, RATE, NAMES["a"], SMALL[1], LARGE[1]
    setattr(target, name, value)
    after = shape.offset, math.pi, SHAPE.width
    tables[variant % 4].update(RATE=4, a=5, pi=6)
    lists[variant % 3][1] = -1
    return before, after, RATE, NAMES["a"], math.pi, SMALL[1], LARGE[1]


def check_by_an_instruction(variant):
    shape = Shape(2)
    target = [Shape(1), Base, shape, SHAPE][variant % 4]
    table = [{"RATE": 1}, globals(), NAMES][variant % 3]
    before = shape.offset + SHAPE.offset + RATE + len(NAMES)
    target.offset = 20
    table["RATE"] = 30
    return before, shape.offset + SHAPE.offset + RATE + len(NAMES)
