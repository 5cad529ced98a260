"""Dicts and their views."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


d = dict([(1, 2), [3, 4], "ab"], z=0)
d.update({5: 6}, y=1)
d.update((k, k) for k in (7, 8))
d |= [(9, 9)]
print(d, d.get(1), d.get(0), d.get(0, 5), d.pop(3), d.pop(3, None), d.popitem(), d.setdefault(1), d.setdefault(2))
print(d | {1: 0}, dict.fromkeys("ab"), dict.fromkeys(range(2), 0), dict(zip("ab", "cd")), dict(a=1), d.copy() == d)
print({1: "a", 1.0: "b", True: "c"}, {(1, (2, 3)): 1}[1, (2, 3)], {frozenset([1]): 2}[frozenset([1.0])])
print({1: 2, 3: 4} == {3: 4, 1: 2}, {1: [2]} != {1: [3]}, {2**70: 1}[2.0**70], {-1: 1, -2: 2}, {None: 1}[None])
d = {1: 2, 3: 4}
keys, values, items = d.keys(), d.values(), d.items()
d[5] = 6
print(keys, values, items, len(keys), 1 in keys, 4 in values, (1, 2) in items, (1, 3) in items, 1 in items)
print(list(reversed(d)), list(reversed(values)), list(reversed(items)), bool({}.keys()), keys.isdisjoint([2]))
print(keys & {1, 2}, keys | [7], keys - [1], keys ^ {1, 9}, {1, 2} & keys, [1, 2] - keys, items & {(1, 2)})
print(keys == {1, 3, 5}, {1, 3, 5} == keys, keys < {1, 3, 5, 7}, keys >= {1}, keys != [1], items == d.items())
print(dict(keys.mapping))
d[0] = d
d[1] = values
print(d)


class Source:
    def keys(self):
        return "ab"

    def __getitem__(self, key):
        return key * 2


class Echo(dict):
    def __missing__(self, key):
        return key


print(dict(Source()), {**Source()}, Echo(a=1)["b"], Echo().get(1), Echo({1: 2}), type(Echo.fromkeys("a")).__name__)


def grow(d):
    for key in d:
        d[key + 1] = 0


show(lambda: {}[1], lambda: {}[1, 2], lambda: {}.pop("a"), lambda: {}.popitem(), lambda: {[]: 1}, lambda: grow({1: 1}))
show(
    lambda: dict([1]), lambda: dict([(1, 2, 3)]), lambda: dict(1), lambda: {} < {}, lambda: {} | [], lambda: hash(keys)
)
show(lambda: {}.__delitem__(1), lambda: {(1, []): 1}, lambda: [] in {})


def rename(d):
    for key in d:
        d[key + 10] = d.pop(key)


show(lambda: rename(dict.fromkeys((1, 2))))
