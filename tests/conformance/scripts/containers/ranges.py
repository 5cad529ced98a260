"""Ranges of any size, and slice objects."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for r in (
    range(5),
    range(2, 20, 3),
    range(10, 0, -3),
    range(0),
    range(2**70, 2**70 + 9, 4),
    range(2**62, 2**62 - 5, -2),
):
    print(r, len(r), bool(r), list(r), list(reversed(r)), r[::-1], r[1:], hash(r), r == r[:], 4 in r, 4.0 in r)
huge = range(0, 10**30, 7)
print(huge[-1], huge[10**20], 7 * 10**25 in huge, huge.index(49), huge.count(5), huge.start, huge.stop, huge.step)
print(range(0) == range(5, 5), range(1, 2) == range(1, 3, 9), range(3) != range(4), range(True, 3), range(3).index(2.0))
show(lambda: range(1, 2, 0), lambda: range(1.5), lambda: range(), lambda: range(3)[3], lambda: range(3)["a"])
show(lambda: len(huge), lambda: range(3).index(5), lambda: range(1) < range(2))
s = slice(1, None, -2)
print(s, slice(3), s.start, s.stop, s.step, s.indices(10), s == slice(1, None, -2), slice(1, 2) < slice(1, 3), hash(s))
show(lambda: s.indices(-1), lambda: slice(0, 1, 0).indices(1), lambda: slice(None).indices(10**30))
