"""iter, next, enumerate, zip, reversed, map and filter."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Squares:
    def __len__(self):
        return 4

    def __getitem__(self, index):
        if index >= 4:
            raise IndexError
        return index * index


class Countdown:
    def __init__(self):
        self.left = 3

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


class Launch:
    def __iter__(self):
        return Countdown()


SOURCES = (
    lambda: [1, 2],
    lambda: "a€",
    lambda: {1: 2, 3: 4}.items(),
    lambda: {5},
    lambda: range(3),
    lambda: b"ab",
    Squares,
    Launch,
)
SOURCES += (
    lambda: iter((1, 2, 3)),
    lambda: (x for x in "xyz"),
    lambda: zip("ab", "cd"),
    lambda: enumerate("ab"),
    lambda: reversed([1, 2]),
)
for source in SOURCES:
    print(list(enumerate(source(), 1)), list(zip(source(), source())), list(zip(source(), "abc", source())))
    print(
        list(map(repr, source())),
        list(filter(None, source())),
        next(iter(source())),
        [(i, x) for i, x in enumerate(source())],
    )
it = iter(range(7))
print(
    list(zip(it, it)), next(it, "end"), list(zip()), list(enumerate("a", start=2**70)), list(enumerate("ab", start=1))
)
print(list(reversed(Squares())), 9 in Squares(), 5 in Launch(), list(reversed("abc")), list(iter([1, 2, 3].pop, 1)))
print(list(map(pow, [2, 3], [2, 2])), list(map(max, "ab", "ba", "aa")), list(filter(lambda x: x % 2, range(5))))
for it in (iter([1, 2]), iter("ab"), iter({1: 2, 2: 3}), iter({1, 2}), iter(range(2)), reversed((1, 2))):
    print(it.__length_hint__(), next(it), it.__length_hint__(), iter(it) is it, it.__next__(), next(it, None))
items = [1]
it = iter(items)
print(list(it), items.append(2), list(it), next((x for x in ()), "empty"), next(map(str, ()), "empty"))
print(
    [
        type(it).__name__
        for it in (
            iter([]),
            zip(iter(Launch()).__next__ for _ in ()),
            enumerate(Launch()),
            map(str, ""),
            iter(Squares()),
        )
    ]
)
print(isinstance(zip(Launch()), zip), zip(Launch()).__next__(), enumerate(Launch()).__next__())
show(
    lambda: iter(1), lambda: next([]), lambda: next(iter([])), lambda: reversed(1), lambda: map(str, 1), lambda: 1 in 1
)
show(lambda: enumerate([], "a"), lambda: iter(1, 2), lambda: map(str), lambda: list(zip("ab", "cd", strict=True)))
show(lambda: list(zip("ab", "a", strict=True)), lambda: list(zip("a", "a", "ab", strict=True)))
