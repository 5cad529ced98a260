"""Sets and frozensets."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


a, b = set(range(6)), frozenset(range(4, 9))
print(a | b, b | a, a & b, a - b, b - a, a ^ b, set(), frozenset(), a.copy(), frozenset(b) is b)
print(a.union([9], (10,)), a.intersection(range(3), [1, 2]), a.difference([0], {1: 0}), b.symmetric_difference([1, 4]))
print(a.union(x for x in [20]), b.intersection(iter([4])), b.difference(iter([4])), a.symmetric_difference(iter([0])))
print(a <= a, a < a, {1} < a, a > {1}, a >= b, a == frozenset(a), a != b, a.issubset(range(9)), a.issuperset(iter([1])))
print(a.isdisjoint([9]), a.isdisjoint(b), {1} in {frozenset([1])}, hash(b), hash(frozenset()), hash((b, 1)))
print({frozenset([frozenset([1])])} == {frozenset([frozenset([1])])}, set(x % 3 for x in range(9)))
a |= {10}
a &= set(range(1, 20))
a -= {2}
a ^= {3, 30}
a.discard(99)
a.remove(1)
print(a, a.pop(), a.clear(), a)


class Bag(set):
    pass


class Frozen(frozenset):
    pass


print(Bag([1]), Bag(), [Frozen([2])], Bag([1]) | {2}, {2} | Bag([1]), Bag([1]) == {1}, hash(Frozen([2])))


def grow(members):
    for member in members:
        members.add(member + 1)


show(lambda: set().pop(), lambda: set().remove(1), lambda: {[]}, lambda: {1} | [1], lambda: {1} < [1], lambda: set(1))
show(lambda: grow({1}), lambda: hash({1}), lambda: {1}[0], lambda: {1}.union(1), lambda: reversed({1}))
