"""Every iterator of itertools."""

from itertools import *


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(
    list(islice(count(2, 3), 4)),
    count(),
    count(1.5, 2),
    list(islice(cycle("ab"), 5)),
    list(repeat(1, 2)),
    repeat("a", 2),
)
print(
    list(accumulate([1, 2, 3])),
    list(accumulate([1, 2], max, initial=5)),
    list(batched("abcde", 2)),
    list(pairwise("abc")),
)
print(list(chain("ab", [1])), list(chain.from_iterable(x for x in ["ab", "c"])), list(compress("abc", [1, 0, 1])))
print(
    list(dropwhile(bool, [1, 0, 1])),
    list(takewhile(bool, [1, 0, 1])),
    list(filterfalse(None, [1, 0])),
    list(starmap(pow, [(2, 3)])),
)
print([(k, list(g)) for k, g in groupby("aabccc")], [k for k, _ in groupby(range(7), lambda n: n // 3)])
print([list(g) for _, g in list(groupby("aab"))], [next(g) for _, g in groupby("aabba")], list(groupby([])))
for bounds in ((0,), (3,), (None,), (2, None), (1, 8, 3), (5, 2), (0, 20, 4)):
    source = iter(range(10))
    print(list(islice(source, *bounds)), next(source, None))
a, b = tee(x for x in "abc")
print(next(a), list(b), list(a), list(zip_longest("abc", [1], iter(()), fillvalue=0)), list(zip_longest()))
for pool in ("", "a", "abcd"):
    for size in range(6):
        for rows in (
            combinations(pool, size),
            combinations_with_replacement(pool, size),
            permutations(pool, size),
            product(pool[:2], repeat=size),
        ):
            print(" ".join("".join(row) or "-" for row in rows))
print(
    list(product([1, 2], "ab", [None])),
    len(list(permutations(range(5)))),
    type(chain()).__name__,
    isinstance(chain(), chain),
)
show(
    lambda: islice([], -1),
    lambda: islice([], 0, 1, 0),
    lambda: combinations("a", -1),
    lambda: batched("a", 0),
    lambda: count("a"),
)
show(lambda: cycle(1), lambda: next(chain(1)), lambda: tee([], -1), lambda: product(repeat=-1))

for length in range(6):
    pool = "abcde"[:length]
    for size in range(length + 2):
        for choose in (permutations, combinations, combinations_with_replacement):
            print(length, size, hash(tuple(choose(range(length), size))), sum(1 for _ in choose(pool, size)))
    rest = iter(pool)
    print(list(zip_longest(pool, "xyz")), list(zip_longest(rest, rest)))
    rest = iter(pool)
    print(list(islice(rest, 2)), list(rest), list(product(pool, range(2))))


class Tally(count):
    def __init__(self, start):
        self.label = "tally"


class Echo(repeat):
    def __next__(self):
        return super().__next__() * 2


numbers, twice, endless = count(5, 2), repeat("x", 2), repeat(None)
print(next(numbers), numbers, next(twice), twice, twice.__length_hint__(), list(twice), twice, list(twice))
print(next(endless), endless, next(tally := Tally(3)), tally, tally.label, list(Echo(4, 2)), iter(numbers) is numbers)
for number in numbers:
    if number > 10:
        print(numbers, next(numbers))
        break
left, right = tee(range(4))
print(next(left), list(left.__copy__()), list(tee(left)[1]), list(right), list(right), list(right.__copy__()))
for size in range(7):
    print(hash(tuple(permutations(range(5), size))), list(permutations("abc", size))[-2:])
