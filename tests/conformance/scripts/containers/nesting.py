"""Deep and cyclic containers, and subclasses of the builtin ones."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def nest(depth, wrap, core):
    for _ in range(depth):
        core = wrap(core)
    return core


for wrap in (lambda x: [x], lambda x: (0, x), lambda x: {1: x}, lambda x: frozenset([x])):
    print(nest(12, wrap, 1), nest(12, wrap, 1) == nest(12, wrap, 1), nest(12, wrap, 1) != nest(12, wrap, 2))
print(hash(nest(20, lambda x: (x, 1), 0)), nest(20, lambda x: [x], 1) < nest(20, lambda x: [x], 2))
a, b = [1], [1]
a.append(a)
b.append(b)
t = ([],)
t[0].append(t)
print(a, t, a == a, [a, a])
try:
    a == b
except RecursionError:
    print("RecursionError")


class Stack(list):
    def top(self):
        return self[-1]


class Pair(tuple):
    def __new__(cls, *items):
        return super().__new__(cls, items)


class Odd(list):
    def __len__(self):
        return 0

    def __iter__(self):
        return iter("odd")

    def __getitem__(self, index):
        return super().__getitem__(index) * 2


s = Stack("ab")
s += "c"
s *= 2
s.sort(reverse=True)
print(s, s.top(), type(s).__name__, s[:2], s + s, [0] + s, s == list(s), list(reversed(s)), "a" in s)
print(Pair(1, 2), {(1, 2): 3}[Pair(1, 2)], Pair(1, 2) < (1, 3), Pair(1) + Pair(2), sorted([Pair(2), Pair(1)]))
print(bool(Odd([1])), list(Odd([1])), Odd([1])[0], Odd([1]), len(Odd([1])))
