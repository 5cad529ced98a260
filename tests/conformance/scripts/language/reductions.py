# Generator expressions that the compiler turns into loops must behave as the generators would.
def attempt(function, *arguments):
    try:
        print(repr(function(*arguments)))
    except Exception as error:
        print(repr(error), repr(error.__cause__))


def note(value):
    print("note", value)
    return value


class Adds:
    def __radd__(self, other):
        return ("added to", other)


for items in (
    *([], [3, 1, 2], [0, 0], [True, True], [0.1] * 10, [1, 0.1, 2, 0.2, True, 0.3], [1e100, 1.0, -1e100], [-0.0]),
    *([2**62 - 1, 1, 2**70], [1e308, 1e308, 1.0], [1e-300, 1e-290], [0.1, 0.2, 1j], [0.5, 2**70], [1, 1.0], [1.0, 1]),
    *(["b", "a"], [1, None], [[1], []], [float("nan"), 1], 5),
):
    attempt(lambda: sum(item for item in items))
    attempt(lambda: (min(item for item in items), max(item for item in items)))
    attempt(lambda: (any(item for item in items), all(item for item in items)))
    attempt(lambda: (list(item for item in items), tuple(item for item in items), sorted(item for item in items)))
attempt(lambda: sum(item for item in [0.1, 0.2, 0.3, Adds()]))
print(any(note(n) for n in range(5)), all(note(a + b) < 2 for a in range(3) if a for b in range(3)))
print(sorted((note(n) for n in range(2)), key=note(abs)), sorted((n for n in range(3)), reverse=True, key=lambda n: n))


def nested(rows, x):
    x = sum(max(x for x in row) * x for row in rows if any(x for x in row))
    rows = "".join(str(sum(1 for _ in row)) for row in rows)
    closures = list(lambda: n for n in range(2))
    while all(x > limit for limit in (0, 5)):
        x -= 4
    return x, rows, [f() for f in closures], any((last := n) > 1 for n in range(4)), last


print(nested([[1, 2], [0], [3]], 2))
empty = iter(())
attempt(lambda: sum(next(empty) for _ in "a"))
attempt(lambda: list(next(empty) for _ in "a"))
attempt(lambda: sum(n for n in next(empty)))


def suspended():
    yield sum(n / 10 for n in (yield))


generator = suspended()
print(next(generator), generator.send([1, 2, 3]))
for name in ("sum", "min", "max", "any", "all"):
    for items in ("", "ab"):
        print(eval(f"{name}(n * 2 for n in {items!r})", {name: lambda items: (next(items, None), [*items])}))


name = "global"


def reads_its_own_frame(name):
    print(list(eval(text) for text in ["name"]), sorted("name" in locals() for _ in "a"))
    print(
        max(
            eval(text)  # on a later line than the call
            for text in ["name"]
        )
    )


reads_its_own_frame("local")


LAZY = """
def outer(offset, unbound=False):
    if unbound:
        late = 1
    shared = 10
    def inner(scale):
        seen = 0
        plain = NAME(note(n * scale + offset) for n in count())
        closing = NAME((lambda: n + shared + scale)() + NAME(m + n + scale for m in count())[0] for n in count())
        return plain, closing, NAME((seen := n + scale) for n in count()), seen
    return inner(2), [NAME(n + k for n in count()) for k in range(2)], NAME(n if n < 9 else late for n in count())
print(outer(1), NAME(n for n in count()))
"""
for name in ("sum", "min", "max", "any", "all", "list", "tuple", "sorted"):
    given = {name: lambda items: [next(items), next(items)], "note": note, "count": lambda: iter(range(10**15))}
    exec(LAZY.replace("NAME", name), given)
print(eval("sorted((1 / n for n in [0]), key=abs)", {"sorted": lambda items, key: type(items).__name__}))


class Stops:
    def stop(self, *others):
        raise StopIteration("from the consumer")

    __radd__ = __lt__ = __gt__ = __bool__ = stop


stops = [Stops(), Stops()]
attempt(lambda: sum(item for item in stops))
attempt(lambda: min(item for item in stops))
attempt(lambda: max(item for _ in "a" for item in stops))
attempt(lambda: any(item for item in stops))
attempt(lambda: all(item for item in stops))
attempt(lambda: sum(1 for item in stops if item))
attempt(lambda: sum(sum(item for item in stops) for _ in "a"))
