"""namedtuple, ChainMap and the User classes."""

import collections.abc
from collections import ChainMap, UserDict, UserList, UserString, namedtuple


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


Point = namedtuple("Point", "x, y", defaults=[0])
p = Point(1, y=2)
x, y = p
print(p, p.x, p[1], Point(5), p._replace(x=3), p._asdict(), Point._make([7, 8]), Point._fields, Point._field_defaults)
print(
    p == (1, 2), hash(p), {p: 1}[1, 2], Point.__doc__, Point.__module__, namedtuple("T", "a def a", rename=True)._fields
)
show(
    lambda: Point(),
    lambda: Point._make([1]),
    lambda: p._replace(z=1),
    lambda: namedtuple("T", "a a"),
    lambda: namedtuple("T", "_a"),
)

chain = ChainMap({"a": 1}, {"a": 2, "b": 3})
child = chain.new_child()
child["c"] = 4
print(chain["a"], chain.get("z"), len(child), list(child), child, child.parents, dict(child), chain | {"q": 1})
show(lambda: chain["z"], lambda: chain.pop("b"))


class Upper(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)


u = Upper(a=1)
u.update(b=2)
print(u, len(u), "A" in u, u.copy(), u | {"c": 3}, list(u.items()), u == {"A": 1, "B": 2})
items = UserList([3, 1])
items.append(2)
items.sort()
print(items, type(items[:1]).__name__, items + [4], items * 2, items == UserList([1, 2, 3]), list(items), items.pop())
text = UserString("a b")
print(
    repr(text.upper()),
    type(text[0]).__name__,
    text + "c",
    text.split(),
    UserString("a") in text,
    text == "a b",
    len(text),
)
print(isinstance(collections.deque(), collections.abc.MutableSequence), isinstance(u, collections.abc.Mapping))
