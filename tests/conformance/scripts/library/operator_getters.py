"""operator."""

import operator
from operator import attrgetter, itemgetter, methodcaller


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


print(
    itemgetter(1)("abc"), itemgetter(0, -1)("abc"), itemgetter(1, "a"), sorted([(1, "b"), (2, "a")], key=itemgetter(1))
)
print(
    attrgetter("start")(range(3)),
    attrgetter("stop.real", "step")(range(3)),
    attrgetter("a.b"),
    methodcaller("upper")("a"),
)
print(operator.add(1, 2), operator.index(True), operator.contains([1], 1), operator.length_hint(iter([1, 2])))
show(lambda: operator.index(1.5), lambda: attrgetter(1))
