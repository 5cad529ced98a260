"""len, hash, min, max, sum, any and all."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(min(3, 1, 2), max(1, 2.5), min(1, 1.0), max(1.0, 1), max("abc"), min({3: 0, 2: 1}), max([(1, 2), (1, 3)]))
print(min([], default=5), max(x for x in range(4)), min("bb", "a", key=len), max([1, -3], key=abs), min([2], key=None))
for items in (
    [0.1] * 10,
    [1, 2.5, True, 1e100, 1.0, -1e100],
    [2**62 - 1, 2**62 - 1, 5],
    [1e308, 1e308],
    [],
    [-0.0],
    [0, 0.1, 0.2, 0.3],
):
    print(sum(items), sum(x for x in items), sum(items, 0.5), sum(iter(items), start=-0.0))
print(sum([[1], [2]], []), sum(range(1000)), sum({1: 2}.values()), sum(x > 1 for x in range(5)))
print(
    any([]), all([]), any([0, "", 3]), all([1, []]), any(x > 1 for x in range(3)), all(x for x in "ab"), all(range(3))
)
print([hash(x) for x in (0, -1, 2**61 - 1, -(2**61), 1.5, True, (), (1, 2), (-1, (2.5, None)), 10**30)])


def having(**methods):
    return type("Thing", (), {f"__{name}__": lambda self, result=result: result for name, result in methods.items()})()


show(lambda: min([]), lambda: max(), lambda: min(1), lambda: max(1, "a"), lambda: min(1, 2, default=0))
show(lambda: sum(["a"]), lambda: sum([], ""), lambda: sum([], b""), lambda: sum(1), lambda: any(1), lambda: len(1))
show(
    lambda: len(having(len=3)), lambda: len(having(len=-1)), lambda: len(having(len="a")), lambda: any([having(len=0)])
)
show(
    lambda: hash(having(hash=-1)),
    lambda: hash(having(hash=2**62)),
    lambda: hash(having(hash=2**80)),
    lambda: hash(having(hash="a")),
)
show(lambda: repr(having(repr=1)), lambda: repr([having(repr="it")]))

import array  # noqa: E402
import collections  # noqa: E402

wrapped_around = collections.deque([0.1] * 7, 5)
wrapped_around.append(3)
for items in wrapped_around, array.array("h", [3, -1, 2]), collections.deque(), array.array("d"):
    print(
        sum(items), sum(items, 0.5), min(items, default=None), max(items, default=None), max(items, key=abs, default=0)
    )
