"""Corners of classes, descriptors and function attributes."""

import dataclasses
import sys


def attempt(action, *arguments):
    try:
        print(action(*arguments))
    except Exception as error:
        print(type(error).__name__, error)


class Base:
    def name(self):
        return "base"


class Child(Base):
    def name(self):
        parent = super
        return parent().name() + " of child"

    def lost(self):
        parent = super
        del self
        parent()


attempt(Child().name)
attempt(Child().lost)
attempt(lambda value: super(), 1)
attempt(super, 1, 2)
Child.above = super(Child)
print(Child().above.name())


class Open:
    def __init__(self):
        self.log = ["open"]

    def close(self):
        self.__class__ = Closed


class Closed(Open):
    def seal(self):
        self.stamp, self.reason = 1, "done"


door = Open()
door.close()
door.seal()
print(type(door).__name__, vars(door))


class cached(property):
    """Of the class."""


class Owner:
    @cached
    def size(self):
        """Of the getter."""


print(cached.__doc__, Owner.size.__doc__, cached(len, doc="Given.").__doc__)


class Pretender:
    def __init__(self, *bases):
        self.__bases__ = bases


root = Pretender()
print(issubclass(Pretender(root), root), issubclass(root, Pretender()), issubclass(Pretender(int), int))
attempt(isinstance, 1, 2)


def documented(first=1):
    """Text."""


del documented.__doc__, documented.__defaults__
print(documented.__doc__, documented.__defaults__)
attempt(setattr, documented, "__dict__", 1)
attempt(object().__format__, 1)
print((7).__sizeof__(), sys.getsizeof(7), (1, 2).__sizeof__(), sys.getsizeof((1, 2)))
print(OSError(2, "gone", "old", None, "new"))


@dataclasses.dataclass
class Point:
    x: int
    label: str = "origin"


print(Point.__doc__, Point(1).__doc__)


def delegate():
    print(repr(sys.exception()))
    try:
        yield 1
    except KeyError:
        yield 2
    print(repr(sys.exception()))


def handler():
    try:
        raise ValueError("handled")
    except ValueError:
        yield from delegate()
        print(repr(sys.exception()))


print([(item, sys.exception()) for item in handler()])
running = handler()
print(next(running), running.gi_yieldfrom.__name__, running.throw(KeyError), sys.exception())
running.close()
print(sys.exception())


class Labelled(list):
    def __new__(cls, items, label=None):
        return super().__new__(cls)


print(Labelled([1], label="one"))


class Referable:
    pass


class Slotted:
    __slots__ = ()


print(Referable().__weakref__, hasattr(Slotted(), "__weakref__"), dir(Referable)[-2:])
print(["__dict__" in dir(each) for each in (Referable(), Slotted(), 1, object, type)])
print([hasattr(type("Derived", (base,), {}), "__weakref__") for base in (list, tuple, int, KeyError)])
print(type(reversed([])).__name__, type(reversed(())).__name__, str.upper.__objclass__)


class Reflecting(str):
    def __rmod__(self, other):
        return NotImplemented if other == "%s?" else "reflected"


class Slotted:
    __slots__ = ("field",)


class Mixin: ...


print(
    "%s" % Reflecting("a"),
    "%s?" % Reflecting("a"),
    "%s" % type("Plain", (str,), {})("a"),
    "%s".__mod__(Reflecting("a")),
)
for bases in [(Mixin, list), (Mixin, Slotted), (Slotted, Mixin), (Mixin, KeyError), (KeyError, OSError), (Mixin,), ()]:
    print(type("Derived", bases, {}).__base__.__name__, object.__base__)
