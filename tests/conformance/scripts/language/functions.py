def attempt(function):
    try:
        print(function())
    except TypeError as error:
        print(error)


def every(a, b=2, /, c=3, *rest, d, e=5, **more):
    """The docstring."""
    return a, b, c, rest, d, e, more


print(every(1, d=4), every(1, 2, 3, 4, 5, d=6, a=7), every(*[1, 2], *"ab", d=1, **{"e": 2}, f=3), every(d=1, *(2,)))
print(
    every.__doc__, every.__defaults__, every.__kwdefaults__, every.__code__.co_varnames, every.__code__.co_firstlineno
)
attempt(lambda: every(*1))
attempt(lambda: every(0, *1))
attempt(lambda: every(**1))
attempt(lambda: every(1, d=1, **{"d": 2}))
attempt(lambda: every(1, **{"d": 2}, d=1))
attempt(lambda: every(1, **{1: 2}))
attempt(lambda: print(*None))
print(
    (lambda: 1)(), (lambda a, /, b=1, *c, d=2, **e: (a, b, c, d, e))(0), (lambda *, k: k)(k=1), (lambda: lambda: 2)()()
)


class Mapping:
    def keys(self):
        return ["d"]

    def __getitem__(self, key):
        return key * 2


print(every(0, **Mapping()), {**Mapping()})


def tag(label):
    print("make", label)

    def decorate(target):
        print("apply", label)
        return target

    return decorate


@tag(1)
@[tag(2)][0]
def decorated(value=print("default")):
    "a" "b"  # fmt: skip


def not_documented():
    f"text"


print(decorated.__doc__, decorated.__code__.co_firstlineno, not_documented.__doc__, decorated())


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **keywords):
        return {"given": keywords}

    def __new__(cls, name, bases, namespace, **keywords):
        print(name, [key for key in namespace])
        return super().__new__(cls, name, bases, namespace)


class Base:
    def describe(self, suffix=""):
        return "base" + suffix

    @classmethod
    def make(cls):
        return cls.__name__

    @property
    def size(self):
        return 1


@tag(3)
class Derived(*[Base], metaclass=Meta, **{"option": 1}):
    "About it."

    __hidden = 1

    def describe(self):
        again = lambda: self
        return super().describe() + super().describe(suffix="!") + __class__.__name__ + str(again() is self)

    @classmethod
    def make(cls):
        return [super().make() for _ in range(1)]

    @property
    def size(self):
        return super().size + super(Derived, self).size

    def __private(self, __value=2):
        self.__stored = __value + self.__hidden
        return vars(self)

    class __Inner:
        __deep = __dunder__ = 1


print(
    Derived().describe(), Derived.make(), Derived().size, Derived()._Derived__private(), Derived.given, Derived.__doc__
)
print(Derived._Derived__Inner.__qualname__, Derived._Derived__Inner._Inner__deep, Derived._Derived__private.__name__)

import sys

for name in ("made", "made.inner"):
    sys.modules[name] = type(sys)(name)
sys.modules["made"].inner = sys.modules["made.inner"]

import math as m, made.inner
import made.inner as inner
from math import (
    floor,
    ceil as up,
)

print(m.floor is floor, up(1.5), made.inner is inner)
names = {}
exec("from bisect import *", names)
print("bisect_left" in names)
try:
    from math import nothing
except ImportError as error:
    print(str(error).split(" (")[0])
