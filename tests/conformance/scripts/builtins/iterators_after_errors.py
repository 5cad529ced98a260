"""Which iterators go on after an exception has passed through them or their source has ended, and from where."""

import csv
import io
from itertools import *


class Flaky:
    """Raises in place of each multiple of three, and goes on."""

    def __init__(self, count=8):
        self.numbers = iter(range(1, count))

    def __iter__(self):
        return self

    def __next__(self):
        number = next(self.numbers)
        if number % 3 == 0:
            raise ValueError(number)
        return number


class Pausing(Flaky):
    """Ends in place of each multiple of three, and then has more, like a file that grows."""

    def __next__(self):
        number = next(self.numbers)
        if number % 3 == 0:
            raise StopIteration
        return number


class Rewinding:
    """Starts again whenever iter() is called on it."""

    def __iter__(self):
        self.numbers = iter(range(1, 7))
        return self

    def __next__(self):
        return next(self.numbers)


class Indexed:
    def __init__(self):
        self.failed = set()

    def __len__(self):
        return 4

    def __getitem__(self, index):
        if index == 2 and index not in self.failed:
            self.failed.add(index)
            raise ValueError(index)
        return "abcd"[index]


def picky(number, *others):
    if number == 2:
        raise ValueError("two")
    if number == 5:
        raise StopIteration
    return number


def drain(items):
    seen = []
    for _ in range(12):
        try:
            seen.append(next(items))
        except StopIteration:
            seen.append(".")
        except (ValueError, TypeError) as error:
            seen.append(type(error).__name__[0])
    return seen


def drain_by_loops(items):
    seen = []
    for _ in range(6):
        try:
            for item in items:
                seen.append(item)
                if len(seen) > 12:
                    break
        except (ValueError, TypeError):
            seen.append("!")
    return seen


class Mapped(map):
    pass


MAKERS = [
    lambda source: map(picky, source()),
    lambda source: Mapped(picky, source()),
    lambda source: map(picky, source(), source()),
    lambda source: map(picky, source(), count(), source()),
    lambda source: map(picky, map(abs, source())),
    lambda source: filter(picky, source()),
    lambda source: filter(None, source()),
    lambda source: enumerate(source(), 10),
    lambda source: zip(source()),
    lambda source: zip(source(), "abcdefgh"),
    lambda source: zip("abcdefgh", source()),
    lambda source: zip("abcdefgh", source(), count()),
    lambda source: zip(source(), source(), strict=True),
    lambda source: zip(source(), source(), source(), strict=True),
    lambda source: iter(iter(source()).__next__, 7),
    lambda source: accumulate(source()),
    lambda source: accumulate(source(), lambda total, number: total + 1 // (number != 2 or int("x")), initial=0),
    lambda source: batched(source(), 2),
    lambda source: chain(source(), "ab", source()),
    lambda source: chain("a", 5, source()),
    lambda source: chain.from_iterable(map(str, source())),
    lambda source: compress(source(), cycle([1, 1, 0])),
    lambda source: compress("abcdefgh", source()),
    lambda source: cycle(source()),
    lambda source: dropwhile(lambda number: number < 4 and picky(number), source()),
    lambda source: takewhile(lambda number: number != 5 and picky(number), source()),
    lambda source: filterfalse(lambda number: not picky(number), source()),
    lambda source: starmap(picky, zip(source())),
    lambda source: islice(source(), 6),
    lambda source: islice(source(), 1, None, 2),
    lambda source: pairwise(source()),
    lambda source: tee(source())[1],
    lambda source: zip_longest(source(), "ab"),
    lambda source: zip_longest(source(), "ab", "c"),
    lambda source: map(lambda pair: pair[0], groupby(source(), lambda number: number // 2)),
    lambda source: map(lambda pair: pair[0], groupby(source(), lambda number: number == 5 or picky(number))),
    lambda source: map(lambda pair: drain(pair[1])[:5], groupby(source(), lambda number: number // 5)),
    lambda source: csv.reader(map(str, source())),
    lambda source: iter(Indexed()),
    lambda source: reversed(Indexed()),
]
for number, make in enumerate(MAKERS):
    for source in (Flaky, Pausing, Rewinding, lambda: [1, 2, 3, 4, 5, 6], lambda: (n for n in range(1, 7))):
        print(number, drain(make(source)), drain_by_loops(make(source)))

print(min(Rewinding()), max(Rewinding()), sum(Rewinding()), max(Rewinding(), key=abs))
file = io.StringIO("a\nb\n")
lines = enumerate(filter(None, map(str.strip, file)))
print(list(lines), list(lines), file.seek(0), list(lines))
