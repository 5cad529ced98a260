"""A generator that was never stored is closed as soon as its loop or builtin abandons it."""

import array
import contextlib
import csv
import functools
import gc
import io
import itertools
import math
import operator
import sys


def walk(name):
    try:
        yield from range(5)
    finally:
        print(name, "closed", end="; ")


@contextlib.contextmanager
def noted(name):
    try:
        yield
    finally:
        print(name, "left", end="; ")


def managed():
    with noted("manager"):
        yield 1
        yield 2


def delegating():
    yield from walk("delegate")


def looping():
    for item in walk("inner loop"):
        yield item


def passed_on():
    return walk("passed on")


def catching():
    try:
        yield 1
    except GeneratorExit:
        print("told", end="; ")
        raise


class Walker:
    def __iter__(self):
        try:
            yield 1
        finally:
            print("__iter__ closed", end="; ")


def returning():
    for outer in walk("outer"):
        for inner in enumerate(walk("inner")):
            return outer, inner


def raising():
    for _ in walk("raising"):
        raise KeyError


for make in (lambda: walk("plain"), managed, delegating, looping, passed_on, catching, Walker):
    for _ in make():
        break
    print("after break")
for _ in zip(range(2), walk("zipped")):
    pass
print("after zip")
for _ in (item * 2 for item in walk("expression")):
    if True:
        break
else:
    print("never")
print("after an expression")
print(returning())
try:
    raising()
except KeyError:
    print("handled")

print(next(walk("next")))
print(next(walk("default"), None))
print(any(walk("any")))
print(all(walk("all")))
print(any(item > 1 for item in walk("inlined")))
print(2 in walk("in"))
print(list(itertools.islice(walk("islice"), 2)))
print(dict(zip("ab", walk("dict"))))
print(next(map(str, walk("map"))))
print(sum(itertools.takewhile(lambda item: item < 3, walk("takewhile"))))


def stored():
    kept = walk("stored")
    for _ in kept:
        break
    print(next(kept), any(kept), "still open")

    def same():
        return kept

    for _ in same():
        break
    print(next(same()), "still open")
    kept = None
    gc.collect()
    print("after collecting")


stored()


def keep(generator):
    global saved
    saved = generator
    return generator


for _ in keep(walk("saved")):
    break
print(next(saved), list(saved))

# The size of the heap does not delay it.
ballast, closed = [[number] for number in range(3000)], []


def counted():
    try:
        yield 1
    finally:
        closed.append(1)


for number in range(300):
    for _ in counted():
        break
    next(counted())
    assert len(closed) == 2 * number + 2


def mixed(name):
    try:
        yield from (1, "a", 2, 3)
    finally:
        print(name, "closed", end="; ")


def fail_on_text(item):
    try:
        return {1: 1}[item]
    except KeyError:
        return item + 1


def unpack_two(source):
    first, second = source()


def stored_while_raising():
    kept = mixed("kept")
    next(kept)
    try:
        sum(map(abs, ["a"]))
    except TypeError:
        print("handled", end="; ")
    print(next(kept), end="; ")
    kept.close()


print()
gc.collect()
for abandon in (
    lambda: sum(mixed("sum")),
    lambda: max(mixed("max")),
    lambda: min(mixed("key"), key=fail_on_text),
    lambda: list(map(abs, mixed("map"))),
    lambda: all(map(abs, mixed("all"))),
    lambda: 5 in map(abs, mixed("in")),
    lambda: dict(mixed("dict")),
    lambda: bytes(mixed("bytes")),
    lambda: unpack_two(lambda: mixed("unpacking")),
    lambda: unpack_two(lambda: enumerate(mixed("wrapped unpacking"))),
    lambda: print({1}.isdisjoint(mixed("isdisjoint")), end="; "),
    stored_while_raising,
    lambda: functools.reduce(operator.add, mixed("reduce")),
    lambda: math.fsum(mixed("fsum")),
    lambda: math.prod(mixed("prod"), start=1.0),
    lambda: list(csv.reader(mixed("reader"))),
    lambda: next(csv.reader(mixed("first row"))),
    lambda: [row for row in csv.reader(mixed("rows"))],
    lambda: csv.writer(io.StringIO()).writerows(mixed("writer")),
    lambda: io.StringIO().writelines(mixed("writelines")),
    lambda: sys.stdout.writelines(mixed("stdout")),
    lambda: array.array("i").extend(mixed("array")),
    lambda: list(itertools.accumulate(mixed("accumulate"))),
    lambda: next(itertools.starmap(pow, mixed("starmap"))),
):
    try:
        abandon()
    except (TypeError, ValueError, csv.Error) as error:
        print(type(error).__name__, repr(error.__context__), end="; ")
    print("after")


def wrapping(source):
    yield from source


inner = walk("wrapped")
for _ in wrapping(inner):
    break
print(list(inner))
inner = (number for number in range(3))
print(next(wrapping(inner)), list(inner))
inner = walk("dropped wrapper")
wrapper = wrapping(inner)
next(wrapper)
del wrapper
gc.collect()
print(list(inner))
inner = iter([1, 2, 3])
print(next(wrapping(inner)), list(inner))
