"""defaultdict, OrderedDict and Counter."""

from collections import Counter, OrderedDict, defaultdict, deque


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for factory in (int, list, set, dict, float, str, deque):
    d = defaultdict(factory)
    print(d[1], d[1] is d[1], d.get(2), len(d), dict(d))
d = defaultdict(lambda: defaultdict(int))
d["a"]["b"] += 1
print(d["a"], defaultdict(list, {1: [2]}, a=[]), defaultdict(int, a=1) | {2: 3}, defaultdict(int).copy(), defaultdict())
show(lambda: defaultdict()[1], lambda: defaultdict(1))

o = OrderedDict(a=1, b=2, c=3)
o.move_to_end("a")
o.move_to_end("c", last=False)
print(o, o == dict(o), o == OrderedDict(sorted(o.items())), list(reversed(o)), o | {"z": 0}, o.copy(), OrderedDict())
print(o.popitem(), o.popitem(last=False), o.setdefault("k", 5), o.pop("k"), OrderedDict.fromkeys("ab"))
show(lambda: OrderedDict().popitem(), lambda: o.move_to_end("q"), lambda: o.pop("q"))

c, e = Counter("abracadabra"), Counter(a=1, z=2, b=5)
print(c, c["q"], c.most_common(2), c.total(), "".join(c.elements()), Counter(), Counter(x % 2 for x in range(5)))
print(
    c + e,
    c - e,
    c | e,
    c & e,
    -Counter(a=-1),
    +Counter(a=0),
    c == c.copy(),
    Counter(a=0) == Counter(),
    c > Counter("a"),
)
c.update("aq", z=1)
c.subtract({"r": 5})
c["new"] += 1
del c["absent"]
print(c)
c += e
c -= Counter("aa")
c |= Counter(y=1)
c &= Counter(a=2, y=3)
print(c)

many = Counter(number * number % 211 // 2 for number in range(999))
print([many.most_common(count)[-8:] for count in (-1, 0, 1, 2, 9, 60, 999)])
