import functools
import sys
from functools import cache, cached_property, cmp_to_key, lru_cache, partial, reduce, singledispatch, total_ordering


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


@cache
def fibonacci(n):
    "The n-th."
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(fibonacci(300), fibonacci.cache_info(), fibonacci.__name__, fibonacci.__doc__, fibonacci.__wrapped__(5))
print(fibonacci(1.0), fibonacci(True), fibonacci(n=3), fibonacci.cache_info(), sys.getrecursionlimit())
fibonacci.cache_clear()
print(fibonacci.cache_info(), fibonacci.cache_parameters())
attempt(lambda: fibonacci([]))
attempt(lambda: fibonacci(1, 2))
for size in (None, 0, 1, 3):
    for typed in (False, True):

        @lru_cache(size, typed)
        def add(a, b=1, *, c=0):
            return a + b + c

        print(
            [add(i * i % 5, 2) for i in range(12)], add(1), add(1, 2.0), add(1, b=2), add(1, 2, c=3), add.cache_info()
        )


class Grid:
    @lru_cache
    def paths(self, x, y):
        return 1 if x * y == 0 else self.paths(x - 1, y) + self.paths(x, y - 1)

    @cached_property
    def area(self):
        print("computing")
        return 6

    double = functools.partialmethod(paths, 2)

    @functools.singledispatchmethod
    def show(self, value):
        return "any"

    @show.register
    def _(self, value: int):
        return "int"


grid = Grid()
print(grid.paths(12, 12), Grid.paths.cache_info(), grid.area, grid.area, grid.double(2), grid.show(1), grid.show(""))
print(reduce(lambda a, b: a * b, range(1, 9)), reduce(max, [], 4), reduce(str.__add__, iter("abc")))
attempt(lambda: reduce(max, []))
attempt(lambda: reduce(max, 3))
binary = partial(int, base=2)
print(binary("101"), binary("11", base=3), binary, partial(partial(max, 1), 2).args, binary.keywords)
attempt(lambda: partial(3))
print(sorted(["3", "30", "34", "9"], key=cmp_to_key(lambda a, b: int(b + a) - int(a + b))))


@total_ordering
class Version:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __lt__(self, other):
        return self.n < other.n


print(Version(1) >= Version(2), Version(1) <= Version(1), Version(3) > Version(2))
from collections.abc import Mapping, Sequence


@singledispatch
def kind(value):
    return "other"


kind.register(Sequence, lambda value: "sequence")
kind.register(Mapping, lambda value: "mapping")


@kind.register
def _(value: int | float):
    return "number"


print([kind(value) for value in (1, 2.0, True, [], "", {}, None)])
