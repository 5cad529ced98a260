"""Places where a program replaces part of the language's own machinery."""

import builtins
import functools
import math
import operator
import sys


def attempt(action):
    try:
        print(repr(action()))
    except BaseException as error:
        print(type(error).__name__, error.args)


attempt(lambda: eval("abs(-1)", {"__builtins__": {}}))
attempt(lambda: eval("twice(x)", {"__builtins__": {"twice": lambda n: 2 * n}, "x": 4}))
attempt(lambda: eval("1 + y", {"__builtins__": None}, {"y": 2}))
exec("z: int = 1\ndel z\nw = 2", scope := {"__builtins__": {"int": int}})
print(sorted(scope))
originals = builtins.__import__, builtins.__build_class__
builtins.__import__, builtins.__build_class__ = lambda name, *rest: name, lambda body, name: name
import anything


class Nothing: ...


builtins.__import__, builtins.__build_class__ = originals
print(anything, Nothing)


class OptedOut:
    __bool__ = __add__ = None
    add, close = operator.add, math.isclose

    def __index__(self):
        return 2


class Members(set):
    pass


print(OptedOut().add(1, 2), OptedOut().close(1, 1), OptedOut() * bytearray(b"a"), Members([1]) in {frozenset([1])})
for action in (lambda: not OptedOut(), lambda: OptedOut() + 1, sys.exit, lambda: sys.exit(3), lambda: __import__("")):
    attempt(action)


@functools.cache
def depth(n):
    return n and 1 + depth(n - 1)


print(depth(400), sys.getrecursionlimit())


# An import statement calls the __import__ of the builtins that its code was given.
for source in (
    "import math",
    "from math import pi as math",
    "def load():\n    import math\n    return math\nmath = load()",
):
    for given in ({}, {"__import__": lambda name, *rest: type(name, (), {"pi": 3})}, {"__import__": __import__}):
        try:
            exec(source, scope := {"__builtins__": given})
            print(getattr(scope["math"], "pi", scope["math"]))
        except ImportError as error:
            print(error)
