import sys


def attempt(function, *arguments):
    try:
        print(repr(function(*arguments)))
    except BaseException as error:
        print(repr(error), repr(error.__context__))


def echo():
    received = yield
    while received != "stop":
        try:
            received = [received, (yield received), received][1]
        except KeyError:
            received = yield "caught"
    return "result"


def outer():
    print((yield from echo()))
    yield from [1, 2]
    yield 1, *"ab"
    try:
        yield from echo()
    finally:
        print("closing")


generator = outer()
for value in (None, "a", "b"):
    attempt(generator.send, value)
attempt(generator.throw, KeyError())
for value in ("stop", None, None, None):
    attempt(generator.send, value)
attempt(generator.close)
attempt(next, generator)


def handling():
    try:
        raise KeyError("inner")
    except KeyError:
        yield repr(sys.exception())
        try:
            yield repr(sys.exception())
        except ValueError:
            yield from [repr(sys.exception())]
        yield repr(sys.exception())
        raise


generator = handling()
print(next(generator), sys.exception())
try:
    raise TypeError("outer")
except TypeError:
    print(next(generator), repr(sys.exception()))
print(generator.throw(ValueError("thrown")), sys.exception(), next(generator))
attempt(next, generator)
generator = handling()
next(generator)
attempt(generator.throw, OSError("thrown"))
print(sys.exception())


def final():
    try:
        return (yield 1)
    finally:
        yield 2


def leaks():
    yield next(iter([]))


def never():
    return
    yield


generator = final()
print(next(generator), generator.send("value"))
attempt(next, generator)
attempt(list, leaks())
print(list(never()), list((lambda: (yield 1))()), [f() for f in [(lambda: n) for n in (yield_ for yield_ in "ab")]])


def collects():
    print([n for n in (yield)], {(yield): (yield)}, max((yield), (yield)))


generator = collects()
for value in (None, "ab", 1, 2, 3, 4):
    attempt(generator.send, value)


def watching():
    try:
        yield
    except KeyError:
        yield watched.gi_running, watched.gi_suspended


def delegating():
    yield from watching()


watched = delegating()
next(watched)
print(watched.throw(KeyError), watched.gi_running)


def delegating_to(source):
    result = yield from source
    yield "result", result


for source in ([1, 2], (n for n in [1, 2]), map(abs, [1, 2])):
    outer = delegating_to(source)
    next(outer)
    try:
        print(outer.throw(StopIteration("thrown")))
    except RuntimeError as error:
        print(repr(error), repr(error.__cause__))
