def note(value):
    print("note", value)
    return value


def attempt(source):
    try:
        exec(source)
    except Exception as error:
        print(type(error).__name__, error)


class Box:
    def __repr__(self):
        return "box"


def parallel():
    a, b, c = 1, 2, 3
    a, b = b, a
    a, b, c = c, a, b
    print(a, b, c)
    a, b = b, a + b
    a, b = a + 1, b + 1
    a, a = 1, 2
    b, c = a, a
    print(a, b, c)
    items, i = [0, 1, 2], 0
    i, items[i] = 1, 9
    items[i], i = 8, 2
    items[0], items[i] = items[i], items[0]
    print(items, i)
    a, b = note(b), note(a)
    a, (b, c) = c, (a, b)
    [a, b] = [b, c]
    print(a, b, c)
    try:
        a, b = 50, 1 / 0
    except ZeroDivisionError:
        print(a, b)
    a = (a, b) = c = (4, 5)
    print(a, b, c)
    b, a = c
    c, a = c
    print(a, b, c)
    node = head = Box()
    node.next = node = Box()
    node, node.value = head, 5
    print(head.next is not head, head.value)
    a, b = (b := 7), b
    print(a, b)


parallel()
a, *b = "abc"
*c, d = range(3)
e, *f, g = iter([1, 2])
(h, [i, *j]), k = (1, "xyz"), 2
() = [] = ""
(m,) = {5: 6}
print(a, b, c, d, e, f, g, h, i, j, k, m)
for source in ("a, b = 1", "a, b = [1]", "a, b = 1, 2, 3", "a, b = iter(int, 1)", "a, *b, c = [1]", "a, *b = None"):
    attempt(source)

box, table = Box(), {}
note(box).x = note(table)[note("k")] = note(1)
note(box).x += note(2)
note(table)[note("k")] *= note(5)
print(box.x, table)
for box.x, table["k"] in [(1, 2)]:
    print(box.x, table)
n = 100
n += 1; n -= 2; n *= 3; n //= 2; n %= 100; n **= 2; n <<= 2; n >>= 1; n |= 3; n &= 255; n ^= 9; n /= 4  # fmt: skip
shared = alias = [1]
shared += (2,)
shared *= 2
shared[1:3] += [7]
print(n, alias)
del shared[0], shared[1:], box.x, (a, [b])
print(shared, hasattr(box, "x"), "a" in globals(), "b" in globals())
attempt("del missing")
attempt("assert 1 > 2")
attempt("assert [], ('why', 1)")
assert n, note("never")

count: int = 1
later: "text"
(skipped): int = 2
box.y: note("evaluated") = 3
print(__annotations__, "later" in globals())


class Fields:
    a: int
    __b: str = "b"
    if True:
        c: list = []


def annotated(a: int, /, b: "b" = 1, *c: str, d: float, **e: bytes) -> None:
    local: undefined = 1
    unset: int
    return unset


print(Fields.__annotations__, sorted(annotated.__annotations__.items(), key=str), (lambda: 0).__annotations__)
attempt("annotated(1, d=2)")
space = {}
exec(
    "from __future__ import annotations\n"
    'a: dict[str,list[ int ]]|None\nb: "text"\nc: x.y[..., -1]\n'
    "def f(p: Callable[[A, B], C]) -> tuple[\n  int,\n  str,\n]: pass",
    space,
)
print(space["__annotations__"], space["f"].__annotations__)

for size in (2, 3, 64, 65):
    for items in (list(range(size)), tuple(range(size))):
        first, *middle, last = items
        *most, final = items
        (*whole,) = items
        print(first, middle, last, most[-1], final, whole == list(items), whole is items)
