# Precedence, short circuits, order of evaluation and folding.
def note(value):
    print("note", value)
    return value


def attempt(function):
    try:
        print(function())
    except Exception as error:
        print(type(error).__name__, error)


def operators(a, b, c):
    print(a + b * c, a - b - c, a * b // c, a**b**c % 97, -(a**b), -a * b, a**-b, ~a + 1, +a, --a, a / b / c)
    print(a | b & c, a ^ b | c, a << b + c, a >> 1 << 1, a & b == b, not a == b, not a in (b, c), a < b | c)
    print(1 + a, 1 - a, 2 * a, 12 / a, 12 // a, 13 % a, 3 & a, 8 | a, 3 ^ a, 1 << a, 64 >> a, 2**a, "ab" * a, [0] * a)
    print(a if b else c if a else b, a or b and c, (a or b) and c, not a or b, 0 and a or c, a and 0 and b)


operators(2, 3, 2)
print(
    2**10, 2**-1, 2**200, 1 << 70, 7 // -2, 7 % -2, -(2**62), 1.5 * 2, True + True, ~5, -True, (1, (2, -3)), 10**30 // 7
)
for function in (lambda: 1 / 0, lambda: 1 % 0, lambda: 1 << -1, lambda: 2.0**5000, lambda: 1 @ 2, lambda: 1.0 & 1):
    attempt(function)
attempt(lambda: "a" + 1)
attempt(lambda: 1 + None)
attempt(lambda: 1 < "a")
print([0, 0.0, -0.0, False, 1, 1.0, True, (0,), (0.0,), (False,)])

print(note(1) < note(2) < note(3), note(2) < note(1) < note(3), note(1) == note(1) != note(2) in note([2]))
print(note(0) and note(1), note(0) or note("") or note(3), note(1) if note(0) else note(2))
print({note(1): note(2), note(3): note(4)}, note([5])[note(0)], note("abcd")[note(1) : note(4) : note(2)])
note(print)(note(1), *note([2]), sep=note("-"), **note({"end": "!\n"}))


def conditions(a, b, c):
    results = []
    if a and b or c:
        results.append(1)
    if not (a or b) and not c:
        results.append(2)
    if a < b <= c:
        results.append(3)
    if not a < b <= c:
        results.append(4)
    if (b if a else c) or a is b is not None:
        results.append(5)
    if a not in [b, 2] and c in {0, 1}:
        results.append(6)
    if 0 <= a < 1 or None is c:
        results.append(7)
    return results


for bits in range(8):
    print(conditions(bits & 1, bits >> 1 & 1, bits >> 2))
nan = float("nan")
print([1 if not nan < 1 else 0, 1 if nan >= 1 else 0, 1 if nan != nan else 0, 1 if not nan == nan else 0])


def in_place(x, y):
    x = y or x
    y = x + y + x * y
    x = [x, y, x]
    y = {y: y}
    y = 0 < len(y) < len(x)
    x = [each for each in x]
    print(x, y)
    x = 1
    print(x + (x := 10), x, (x := 2) + (x := 3), [x, x := 4, x], x < (x := 5) < x + 1)
    x += (x := 100)
    y = [0, 0]
    y[x := 0], z = x, x
    print(x, y, z)
    while (x := x + 1) < 3:
        print(x)
    if (y := x * 2) and (z := y + 1) > 2:
        print(y, z)


in_place(1, 0)


class Keys:
    def __getitem__(self, key):
        return key

    def __matmul__(self, other):
        return "matmul"

    def __radd__(self, other):
        return "radd"

    def __imul__(self, other):
        return "imul"


keys, pair = Keys(), (1, 2)
print(keys[:], keys[1:], keys[::2], keys[1:2, ::-1], keys[...,], keys[*pair], keys[*pair, 3], keys[()], keys[n := 1])
print(keys @ 1, 1 + keys)
keys *= 2
print(keys)
