# Loops, try and with, and every way out of them.
import sys


def loops():
    for n in range(6):
        if n == 1:
            continue
        elif n == 4:
            break
        print(n)
    else:
        print("never")
    while n:
        n -= 1
        for m in ():
            pass
        else:
            if n % 2:
                continue
        print("even", n)
    else:
        print("done")
    while True:
        n += 1
        if n > 2:
            break
    while 0:
        print("never")
    else:
        return n


print(loops())


class Manager:
    def __init__(self, name, swallows=False):
        self.name, self.swallows = name, swallows

    def __enter__(self):
        print("enter", self.name)
        return self.name, 1

    def __exit__(self, cls, error, trace):
        print("exit", self.name, cls, repr(error), trace is None, repr(sys.exception()))
        if self.swallows == "raise":
            raise KeyError("exit")
        return self.swallows


ACTIONS = ["pass", "break", "continue", "return n", "raise ValueError(n)"]
SHAPES = [
    "try: {0}\n  finally: print('final', repr(sys.exception())); n += 10; {1}",
    "try: {0}\n  except ValueError as e: print('caught', e); {1}\n  else: print('else')\n  finally: print('final')",
    "try: 1 / 0\n  except TypeError: pass\n  except (KeyError, ArithmeticError):\n   try: {0}\n   finally: {1}",
    "try:\n   with Manager('a'), Manager('b', n): {0}\n  finally:\n   for m in 'a': {1}",
    "try:\n   try: {0}\n   finally: print('inner')\n  finally:\n   try: {1}\n   finally: print('last')",
    "with Manager('a', True):\n   with Manager('b', 'raise'): {0}\n  {1}",
]
for shape in SHAPES:
    for first in ACTIONS:
        for second in ACTIONS:
            exec(f"def run():\n for n in range(2):\n  {shape.format(first, second)}\n  print('on')\n return 'end'")
            try:
                print(first, second, run())
            except Exception as error:
                print(first, second, repr(error), repr(error.__context__))
            assert sys.exception() is None

with (
    Manager("a") as (name, number),
    Manager("b") as other,
):
    print(name, number, other)
with (Manager("c")) as c, (Manager("d")):  # fmt: skip
    pass
with Manager("e", True) as (too, many, names):
    print("never")


class OnlyEnters:
    def __enter__(self):
        pass


for manager in (1, OnlyEnters()):
    try:
        with manager:
            pass
    except TypeError as error:
        print(error)


def chained(how):
    try:
        raise KeyError("first")
    except KeyError as error:
        if how == "from":
            raise ValueError from error
        if how == "none":
            raise ValueError from None
        if how == "bare":
            try:
                raise TypeError
            except TypeError:
                pass
            raise
        if how == "return":
            return error
        raise how


for how in ("from", "none", "bare", "return", ValueError, 1):
    try:
        print(repr(chained(how)))
    except Exception as error:
        print(repr(error), repr(error.__cause__), repr(error.__context__), error.__suppress_context__)
try:
    try:
        1 / 0
    except 1:
        pass
except TypeError as error:
    print(error)


def lines():
    return (
        [1]
        .copy()
        .index(2)
    )  # fmt: skip


try:
    lines()
except ValueError as error:
    print(error.__traceback__.tb_lineno, error.__traceback__.tb_next.tb_lineno)
