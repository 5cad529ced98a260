"""The value of a StopIteration: which iterators pass it on, and what `yield from` takes it to be."""

import itertools as it


def returning(count):
    yield from range(1, count + 1)
    return count, "done"


class Stopping:
    def __init__(self, count):
        self.items = list(range(count, 0, -1))

    def __iter__(self):
        return self

    def __next__(self):
        if not self.items:
            raise StopIteration("own")
        return self.items.pop()


def delegating(iterator):
    yield "result", (yield from iterator)


def drain(iterator):
    items = []
    while True:
        try:
            items.append(next(iterator))
        except StopIteration as stop:
            return items, stop.value, stop.args


MAKERS = [
    lambda source: map(abs, source),
    lambda source: map(max, source, range(9)),
    lambda source: map(max, range(9), source, range(9)),
    lambda source: filter(None, source),
    lambda source: filter(abs, map(abs, source)),
    lambda source: enumerate(source),
    lambda source: zip(source),
    lambda source: zip(source, range(9)),
    lambda source: zip(range(9), source),
    lambda source: zip(source, strict=True),
    lambda source: (item for item in source),
    lambda source: it.accumulate(source),
    lambda source: it.batched(source, 2),
    lambda source: it.chain(source, [7]),
    lambda source: it.chain.from_iterable(zip(source)),
    lambda source: it.compress(source, it.repeat(1)),
    lambda source: it.compress(range(9), source),
    lambda source: it.dropwhile(callable, source),
    lambda source: it.takewhile(abs, source),
    lambda source: it.filterfalse(callable, source),
    lambda source: it.starmap(abs, zip(source)),
    lambda source: it.islice(source, 5),
    lambda source: it.islice(map(abs, source), 1, None, 2),
    lambda source: it.islice(it.cycle(source), 4),
    lambda source: it.pairwise(source),
    lambda source: it.tee(source)[1],
    lambda source: it.zip_longest(source, "abcd"),
    lambda source: it.zip_longest(source, "a", "b"),
    lambda source: map(len, it.groupby(source)),
]
for number, make in enumerate(MAKERS):
    for source in (returning, Stopping):
        for count in (0, 3):
            iterator = make(source(count))
            print(number, drain(iterator), drain(iterator), list(delegating(make(source(count))))[-1])
            print([item for item in make(source(count))], next(make(source(count)), "default"))  # noqa: C416


class Raising:
    def __init__(self, stop):
        self.stop = stop

    def __iter__(self):
        return self

    def __next__(self):
        raise self.stop


class Done(StopIteration):
    def __init__(self, value):
        super().__init__("done")
        self.value = value


def changed(stop, **attributes):
    for name, value in attributes.items():
        setattr(stop, name, value)
    return stop


for stop in (
    changed(StopIteration(1), value=2),
    changed(StopIteration(1), value=None),
    changed(StopIteration(), value=(3, 4)),
    changed(StopIteration(1), args=(5,)),
    changed(StopIteration(1), other=6),
    Done(7),
    changed(Done(8), other=9),
):
    print(stop.value, stop.args, list(delegating(Raising(stop))), list(delegating(map(abs, Raising(stop)))))

error = changed(OSError(2, "gone"), args=("context", 2, "gone"))
print(error.errno, error.strerror, error.args, changed(SystemExit(3), args=()).code)
print(vars(changed(ValueError(1), args=(2,))), AttributeError("plain").obj, AttributeError("given", obj=1).obj)
