"""Which methods an operator asks, and in what order, for each pair of many kinds of operand."""

import enum
import operator

asked = []


def recording(name, bases, answer, methods):
    def method(which):
        return lambda self, other: asked.append(f"{name}.{which}") or answer

    return type(name, bases, {f"__{which}__": method(which) for which in methods.split()} | {"__hash__": None})


class Suit(enum.Enum):
    HEARTS, SPADES = 1, 2


class Level(enum.IntEnum):
    LOW = 1


Plain = type("Plain", (), {})
Declining = recording("Declining", (), NotImplemented, "add radd iadd eq ne")
Forward = recording("Forward", (), "forward", "add eq")
MAKERS = [
    *(lambda: 1, lambda: 1.5, lambda: "a", lambda: None, lambda: [1], lambda: (1,), lambda: int, Plain),
    *(lambda: Suit.HEARTS, lambda: Suit.SPADES, lambda: Level.LOW, lambda: [Forward()], Declining, Forward),
    recording("Heir", (Forward,), "heir", "radd ne"),
    recording("Reflected", (), "reflected", "radd ne"),
    recording("InPlace", (), NotImplemented, "iadd add"),
    recording("Number", (int,), "number", "radd ne"),
    recording("Items", (list,), NotImplemented, "radd eq"),
]

for operate in (operator.eq, operator.ne, operator.add, operator.iadd):
    for make_left in MAKERS:
        row = []
        for make_right in MAKERS:
            left, right = make_left(), make_right()
            if operate in (operator.add, operator.iadd) and isinstance(left, list | tuple | str):
                continue
            try:
                result = operate(left, right)
            except TypeError:
                result = "TypeError"
            row.append(" ".join([str(result), *asked]))
            asked.clear()
        print(operate.__name__, type(left).__name__, *row, sep=" | ")

# Each augmented assignment finds its own method, or the plain one, and names itself if both decline.
for name in "add sub mul truediv floordiv mod and or xor lshift rshift pow matmul".split():
    for answer, methods in [("own", f"i{name} {name}"), ("plain", name), (NotImplemented, f"i{name} {name} r{name}")]:
        try:
            result = getattr(operator, f"i{name}")(recording("Left", (), answer, methods)(), Plain())
        except TypeError as error:
            result = error
        print(result, *asked)
        asked.clear()

# The methods decline what the operators call unequal.
VALUES = 1, 1.5, "a", b"a", None, [1], (1,), {1}, {1: 1}, range(1), len, int, Plain(), Suit.HEARTS
for left in VALUES:
    print([(left == right, left != right) for right in VALUES])
    print([(type(left).__eq__(left, right), type(left).__ne__(left, right)) for right in VALUES])


def lone_starred_comes_last():
    numbers = iter([1, 2, 3])
    print(*numbers, end=f" and {next(numbers, None)}\n")
    numbers = iter([1, 2, 3])
    print(*numbers, **{"end": f" and {next(numbers, None)}\n"})
    numbers = iter([1, 2, 3])
    print(*numbers, end=f" and {(numbers := 5)}\n")
    numbers = iter([1, 2, 3])
    print(0, *numbers, end=f" and {next(numbers, None)}\n")


lone_starred_comes_last()


def percent_converts_each_item_in_turn():
    stack = [1, 2, 3, 4]
    print("%s %s" % (stack, stack.pop()), "%-12r|%%%5.1a" % (stack, stack.pop()), "%s %d" % (stack, stack.pop()))
    print("%s %s" % ((name := "a"), (name := name + "b")), "%s" % (stack,), "%s%s" % (*stack, stack.append(0)))
    directives = [f"%{flag}{width}{cut}{kind}" for flag in ("", "-", "0", "+ #", "0-") for width in ("", "7", "1000")
                  for cut in ("", ".", ".0", ".002", ".1000") for kind in "sra"]  # fmt: skip
    for form in [*directives, "%%%s%%", "é%s€", "%", "%s%", "%s%s", "", "%5%%s", "%(a)s", "%*s", "%ls"]:
        for source in (f"{form + '|%s'!r} % (value, str(1))", "(form + '|%s') % (value, str(1))"):
            try:
                print(len(text := eval(source, {"value": "héllo", "form": form})), text.strip(), text[-3:])
            except (TypeError, ValueError) as error:
                print(error)


percent_converts_each_item_in_turn()
