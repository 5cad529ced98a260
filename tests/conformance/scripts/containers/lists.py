"""Lists and tuples: methods, operators and their errors."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Two:
    def __index__(self):
        return 2


a = [3, 1, 2]
a.append(4)
a.extend((5, 6))
a.extend(x for x in "ab")
a.insert(-100, 0)
a.insert(100, 9)
a.insert(Two(), "two")
print(a, a.pop(), a.pop(0), a.pop(Two()), a.index(5), a.count(2.0), a.copy() is a)
a.remove("two")
a.reverse()
a += a
a *= 2
print(a, len(a), a[Two()], a[: Two()], a[True], [0] * Two(), Two() * (1,), [1, 2] * -1)
a[1:] = iter("xyz")
a[:: Two()] = range(2)
del a[Two()]
a[1:1] = a
a[::-1] = a
print(a, list(reversed(a)), tuple(a), list({1: 2}.items()), list("añ€"), list(b"ab"), tuple(range(5, 0, -2)))
a.__init__("new")
print(a, a.clear(), a, (1,), (), (1, 2) + (3,), (1, 2).index(2, -1), [1, 2, 1].index(1, 1, 10**30))
print([1, 2] < [1, 3], (1, "a") < (1, "b"), [1] == [1.0], (1, 2) >= (1,), [] != (), [[1]] <= [[1], 0])
nan = float("nan")
print([nan] == [nan], nan in [nan], (nan, 1) < (nan, 2), 1 in [True], "a" in ["b", "a"], "ab" in ["a" + "b"[:1]])
show(lambda: [].pop(), lambda: [1].pop(1), lambda: [1][1], lambda: ()[0], lambda: [1]["a"], lambda: (1,)[1.0])
show(lambda: [1].index("x"), lambda: (1,).index(2), lambda: [1].remove(2), lambda: [1][::0], lambda: [1]["a":])
show(lambda: [1] + (2,), lambda: (1,) + [2], lambda: [1] * 1.5, lambda: [1] < ["a"], lambda: [1] < (1,))
show(lambda: list(1), lambda: tuple(None), lambda: [].extend(1), lambda: [1][10**30], lambda: hash([]))
show(lambda: [1].__setitem__(1, 0), lambda: [1].__delitem__(-2), lambda: [1].__setitem__(slice(None), 1))
show(lambda: [1, 2, 3].__setitem__(slice(None, None, 2), [1]), lambda: [1].insert("a", 1), lambda: [1] * 10**30)
