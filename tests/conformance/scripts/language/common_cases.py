"""The edges of the cases that the core does in shorter ways."""

import collections
import heapq
import random


def attempt(function, *args, **keywords):
    try:
        return function(*args, **keywords)
    except Exception as error:
        return type(error).__name__, str(error)


def keywords():
    def f(a, b=2, c=3):
        return a, b, c

    def g(a, /, b):
        return a, b

    class Point:
        def __init__(self, x, y=0):
            self.x, self.y = x, y

        def moved(self, dx, dy=1):
            return self.x + dx, self.y + dy

    print(f(1, b=5), f(a=1), f(1, c=9), f(a=1, b=2, c=0), f(b=1, a=2), g(1, b=2), Point(1, y=2).moved(dx=1))
    for call in (lambda: g(a=1, b=2), lambda: f(1, a=2), lambda: f(b=2), lambda: f(1, 2, 3, c=4)):
        print(attempt(call)[0])


def delegation():
    def inner(n):
        received = yield n
        if n:
            received = (yield from inner(n - 1)), received
        return received

    def outer():
        yield (yield from inner(2))
        spent = inner(0)
        yield from spent
        yield (yield from spent)

    print(list(outer()))
    running = outer()
    print(next(running), running.send("a"), next(running), running.send("b"))


def containers():
    table, members, queue = {}, set(), collections.deque(maxlen=5)
    for n in range(-40, 40):
        key = (n % 7 - 3, "k" + str(n % 3)) if n % 2 else n
        table[key] = table.get(key, 0) + 1
        members.add((n % 5 - 2, -1))
        queue.append(n)
        if n % 3 == 0:
            members.discard((0, -1))
            del table[key]
            queue.popleft()
    print(table, members, queue, queue[-1], queue[1], bool(queue), (-2, -1) in members, (-1, -2) in members)
    print([(k, v) for k, v in table.items()][:3], sum(table.values()), max(table.values()))
    print([(a, b) for a, b in zip("abc", [1, 2])], [(a, b) for a, b in zip([1], "xy")])
    print(min({3: 0, 1: 0}), max([1.5, -0.0]), min([0.0, -0.0]), max([1, 2.5]), attempt(min, {}))
    try:
        for key in table:
            table[key, 1] = 0
    except RuntimeError as error:
        print(error)
    heap = []
    for item in [(1, (2, 3), 5), (1, (2, 3), 4), (1.0, (2, 2.5), 0), (0.5, ()), (1, (2,))]:
        heapq.heappush(heap, item)
    print([heapq.heappop(heap) for _ in range(5)], sorted([("ab", 1), ("a", 2), ("ab", 0), ("\xff", 0), ("€", 0)]))


def text():
    for s in ("", "a", ",", " a\x1cb\xa0c ", "0123456,89abcdef,,ghi\0jklmnopq,", "-12", "12\xb2", "€,1", "9" * 19, "-"):
        print(s.split(), s.split(","), s.partition(","), s.strip(), s.rstrip(",\0"), s.replace(",", "<>"))
        print(s.find(","), s.find(",", 8), "\0" in s, "," in s, s[3:17], s[-9:], s[5:2], s.endswith(("2", ",")))
        print(s.isdigit(), s.isalnum(), s.isspace(), attempt(int, s), s.replace("a", ""), "a" <= s[:1] <= "z")
    print(ord("\xff"), chr(255), chr(256), attempt(chr, -1), int(-2.5), int(2.0**62), attempt(int, float("nan")))


def numbers():
    edges = [0, 3, 2**62 - 1, 2**62, 2**64 - 1, 2**64, 2**127, 2**128 - 1, -(2**64)]
    for a in edges:
        print([(a + b, a * b, a & b, a | b, a ^ b, b and a % b) for b in edges], a << 63, a << 64, a >> 127, a**2)
    z = complex(1.5, -2)
    print(z * z + 1, 2 - z, z * 1e300 * 1e300, z + True, z + 2**70, abs(z), complex(3), complex(imag=2), -0.0 + 0j)
    print(sum(x / 7 for x in range(100)), sum(x for x in [1e100, 1.0, -1e100, True]), (1e200) ** 1, 1e-30**2)
    draws = random.Random(5)
    print([draws.randint(-3, 2**k) for k in (0, 31, 32, 40)], draws.uniform(0, 1e-45), draws.choice([1, 2, 3]))


def classes():
    Pair = collections.namedtuple("Pair", "a b", defaults=[0])

    class Sized:
        def __len__(self):
            return 0

    class Table(dict):
        def __init__(self, n):
            self[n] = self.n = n

    print(Pair(1), Pair(b=2, a=1), Table(2), Table(n=3).n, not Sized(), not object(), not 0.0, type(Table) is type)
    Pair.__new__ = lambda cls, a: "replaced"
    print(Pair(1), isinstance(True, (str, int)), isinstance(1, ()), attempt(isinstance, 1, (str, 2))[0])


for part in (keywords, delegation, containers, text, numbers, classes):
    part()
