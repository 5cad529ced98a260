# Displays, starred forms and comprehensions.
def attempt(function):
    try:
        print(function())
    except Exception as error:
        print(type(error).__name__, error)


a, b = [1, 2], {"x": 1}
print((), (1,), [], {}, [*a], (*a,), [0, *a, *range(2), 3], (*a, *"xy"), {*a, 3, *a}, {**b, "y": 2, **{"x": 3}})
print({100, 20, 3, 64, 8, 16}, {8, 0}, {a[0], 9, 17, 25}, [n for n in {64, 32, 16, 8, 0, 128}], {1, 1.0, True})
attempt(lambda: [*1])
attempt(lambda: {*1})
attempt(lambda: {**a})
attempt(lambda: {[]: 1})
attempt(lambda: [x for x in 1])
attempt(lambda: (x for x in 1))


def fresh():
    return [1, 2, 3, 4, 5, 6, 7, 8, 9], {1, 2, 3}


fresh()[0].append(0), fresh()[1].add(0)
print(fresh())
n = 1
many = ", ".join(f"n + {i}" for i in range(600))
print(sum(eval(f"[{many}]")), len(eval(f"({many})")), len(eval(f"{{{many}}}")), eval(f"max({many})"))
print(len(eval("{" + ", ".join(f"{i}: n" for i in range(600)) + "}")), eval("n" + " + n" * 600))
print(len(eval("dict(" + ", ".join(f"k{i}=n" for i in range(300)) + ")")), eval("[" * 90 + "n" + "]" * 90) != [])

x = "outer"
print([x for x in range(3)], {x % 2 for x in range(5)}, {x: x * x for x in range(3)}, list(x for x in a), x)
print([(x, y) for x in range(4) if x if x != 2 for y in range(x) if y != 1], [[y for y in range(x)] for x in range(3)])
print([x for x in x], [x for x in [[1], [2, 3]] for x in x], [(p, q) for p, *q in ["abc"]], [0 for b["k"] in a], b)
print([f() for f in [lambda: x for x in range(3)]], [f() for f in [lambda x=x: x for x in range(3)]])
print([last := x for x in range(3)], last, any((seen := x) > 1 for x in range(5)), seen)


def inside(x, items):
    doubled = [x * 2 for x in items]
    closures = [[lambda: (x, y) for y in range(2)] for x in range(2)]
    total = 0
    sums = [total := total + item for item in items]
    lazy = (x + item for item in items)
    x, items = 100, None
    print(doubled, [f() for row in closures for f in row], sums, total, list(lazy))
    print([eval("x + z") for z in range(2)], sorted(locals()))
    attempt(lambda: [1 for p in [1] for q in q])


inside(1, [1, 2])


class Body:
    size = 3
    x = "class"
    squares = [n * n for n in range(size)]
    names = [x for _ in range(1)]
    lazy = list(x for _ in range(size))
    getters = [lambda: n for n in range(2)]


print(Body.squares, Body.names, Body.lazy, Body.getters[0](), hasattr(Body, "n"))
print(sum(x for x in range(5)), max((x for x in a), default=0), "-".join(str(x) for x in a), all(x for x in []))
print((x for x in a).__qualname__, next((lambda: 0) for x in a).__qualname__)


class Hashed:
    def __init__(self, number):
        self.number = number
        order.append(f"e{number}")

    def __hash__(self):
        order.append(f"h{self.number}")
        return self.number


for count in (1, 2, 15, 16, 17, 18, 20, 30, 31, 32, 33, 36):
    for unpacked in (None, 0, 2):
        for item, star in (("Hashed({})", "*()"), ("Hashed({}): order.append('v')", "**{}")):
            order, items = [], [item.format(number) for number in range(count)]
            if unpacked is not None:
                items.insert(unpacked, star)
            print(len(eval("{" + ", ".join(items) + "}")), *order)


def reassigning(key):
    return {key: 1, (key := key + 1): key, key + 1: (key := 0)}, {key, (key := 5)}


print(reassigning(1))
