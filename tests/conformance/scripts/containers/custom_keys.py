"""Items whose hashing, comparison and repr are Python code, also when that changes the container."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Key:
    def __init__(self, number, effect=None):
        self.number, self.effect = number, effect

    def __hash__(self):
        return self.number % 3

    def __eq__(self, other):
        if self.effect:
            self.effect()
        return isinstance(other, Key) and self.number == other.number

    def __lt__(self, other):
        return self.number < other.number

    def __repr__(self):
        return f"K{self.number}"


d = {Key(n): n for n in range(12)}
d[Key(3)] = "three"
del d[Key(4)]
print(d, d[Key(5)], Key(4) in d, d.get(Key(99), 0), d.pop(Key(6)), d.setdefault(Key(7)), 1 in d, d == dict(d))
print({(Key(1), 2): 3}[Key(1), 2], hash((Key(2), (1, 2))), (Key(0), 0) in d.items(), Key(0) in d.keys())
s = {Key(n) for n in range(6)}
t = frozenset(Key(n) for n in range(4, 8))
print([sorted(r) for r in (s | t, s & t, s - t, t ^ s)], s == set(s), s <= t, s.isdisjoint(t), Key(1) in s)
s ^= t
s.discard(Key(0))
s.remove(Key(1))
s &= {Key(2), Key(7)}
print(sorted(s), [Key(1)] == [Key(1)], (Key(1),) < (Key(2),), [Key(1), Key(2)].index(Key(2)), [Key(1)].count(Key(1)))
show(lambda: d[Key(50)], lambda: s.remove(Key(50)), lambda: [Key(1)].remove(Key(2)), lambda: max([Key(1), Key(2)]))

d = {}
d[Key(0, d.clear)] = 1
print(Key(3) in d, d)
items = []
items += [Key(0, items.clear), Key(1)]
print(Key(1) in items, items)
items = [3, 1, 2]
show(
    lambda: items.sort(key=lambda x: items.append(x) or x),
    lambda: items,
    lambda: items.sort(key=lambda x: 1 // 0),
    lambda: items,
)


class Plain:
    pass


class Unhashable:
    def __eq__(self, other):
        return True


p = Plain()
print(
    {p: 1, Plain: 2, len: 3}[p],
    p in [Plain(), p],
    [p] == [Plain()],
    {items.append: 1}[items.append],
    5 in [Unhashable()],
)
show(lambda: {Unhashable()}, lambda: hash((Unhashable(),)))
