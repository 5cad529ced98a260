from collections import OrderedDict, deque


class Point:
    __match_args__ = ("x", "y")
    ORIGIN = "origin"

    def __init__(self, x, y):
        self.x, self.y = x, y


def classify(subject):
    match subject:
        case None | True:
            return "singleton"
        case 0 | -1 | 2.5 | 1 + 2j | "ab" | b"c":
            return "literal"
        case Point.ORIGIN:
            return "value"
        case []:
            return "empty"
        case [x]:
            return "one", x
        case (1, x) | (x, 1) as whole:
            return "has one", x, whole
        case [x, y] if x == y:
            return "twins"
        case [[a, *_], *middle, (b)]:
            return "nested", a, middle, b
        case first, *rest:
            return "many", first, rest
        case {"kind": "pair", "items": [a, b], **others}:
            return "pair", a, b, others
        case {1: one, Point.ORIGIN: _}:
            return "keys", one
        case {}:
            return "mapping"
        case Point(0, y=0):
            return "at the origin"
        case Point(x, Point(y=y)):
            return "points", x, y
        case Point(z=_):
            return "never"
        case Point():
            return "point"
        case int(n) | float(n) if n > 10:
            return "large", n
        case str() | bytes():
            return "text"
        case other:
            return "other", other


for subject in (
    *(None, True, False, 1, -1, 2.5, 1 + 2j, "ab", b"c", "origin", "xy", 11, 12.0, {5}),
    *([], (7,), [1, 5], (5, 1), [3, 3], [[1, 2], 3, 4, 5], range(5, 8), deque([4]), ["ab", 2]),
    *({"kind": "pair", "items": (1, 2), "z": 3}, {1: 2, "origin": 3}, OrderedDict(a=1)),
    *(Point(0, 0), Point(1, Point(2, 3)), Point(1, 2)),
):
    print(classify(subject))

x = "untouched"
match 1, 2:
    case x, 3:
        pass
    case _, y if not y:
        pass
print(x, y)
match n := 3:
    case 1:
        print("never")


class Wrong:
    __match_args__ = ["x"]


for subject, pattern in (
    ("Point(1, 2)", "Point(a, b, c)"),
    ("Point(1, 2)", "Point(a, x=b)"),
    ("Wrong()", "Wrong(a)"),
    ("1", "int(a, b)"),
    ("1", "object(a)"),
    ("1", "classify()"),
    ("{'origin': 1, 2: 3}", "{Point.ORIGIN: a, 'origin': b}"),
):
    try:
        exec(f"match {subject}:\n case {pattern}: pass")
    except (TypeError, ValueError) as error:
        print(repr(error))

for subject in (range(10**12), list(range(50)), (1, 2, 3), [1, 2], range(1)):
    match subject:
        case [first, *_, before, last]:
            print(first, before, last)
        case [*_, 2]:
            print("ends with two")
        case [*_]:
            print("any")
