"""Each call has one dict of locals, which keeps what exec() adds."""

import sys

run = exec


def defines(source):
    before = sorted(locals())
    run(source)
    exec("twice = solve(solve(1))")
    return before, eval("twice"), locals()["solve"](5), "solve" in vars(), "twice" in dir()


print(defines("def solve(n): return n + 1"), defines("solve = abs"))


def variables_win():
    number = 1
    exec("number = 2; other = 3")
    names = locals()
    yield number, names["number"], names["other"], names is locals()
    del number
    yield sorted(locals())
    exec("other += 1")
    yield eval("other")


first, second = variables_win(), variables_win()
print(next(first), list(second), list(first), first.__name__)


def recurse(depth, default=0):
    exec(f"mine = {depth}")
    return (recurse(depth - 1) if depth else default) + eval("mine")


print(recurse(300), recurse.__defaults__)


def closure(shared):
    def inner():
        exec("extra = shared + 1")
        return shared, eval("extra")

    return inner


print(closure(4)())


class Box:
    def __init__(self):
        exec("import math as m")
        self.root = eval("m.sqrt(4)")
        super().__init__()


print(Box().root)

own = {"__builtins__": {"abs": lambda number: "mine", "extra": 5, "sum": lambda items: "summed"}}
print(eval("(lambda: (abs(-1), extra, sum(n for n in (1, 2))))()", own))
try:
    eval("(lambda: len)()", own)
except NameError as error:
    print(error)


# A caller's variables that are still to be assigned do not show what an earlier call left in their place.
def callers_variables():
    import sys

    return sorted(sys._getframe(1).f_locals.items())


def assigns_late(x):
    for early in range(x):
        pass
    print(callers_variables())
    late = later = 5
    print(callers_variables())


def after_another_call():
    (lambda a, b, c, d: a)(1, 2, "stale", 4)
    assigns_late(2)


after_another_call()


def callers_variables():
    return dict(sys._getframe(1).f_locals)


def litter():
    first, second, third = "stale", "stale", "stale"
    return first + second + third


def skipping(assigns):
    if assigns:
        skipped = 1
    for never in ():
        pass
    return callers_variables()


for assigns in (False, True):
    litter()
    print(skipping(assigns))
