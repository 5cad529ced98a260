"""A copy of an iterator goes on from the same place."""

import collections
import copy
import functools
import pickle

for source in ([1, 2, 3], (1, 2, 3), "a\u00e9c", b"abc", range(9, 0, -3), {1, 2, 3}, {1: 2, 3: 4}.items()):
    for make in (iter, enumerate, lambda items: zip(items, iter("wxyz")), reversed):
        if make is reversed and isinstance(source, set):
            continue
        original = make(source)
        next(original)
        print(list(copy.deepcopy(original)), list(pickle.loads(pickle.dumps(original))), list(original))
        print(list(copy.deepcopy(original)))

growing = [1]
twin = copy.copy(iter(growing))
growing.append(2)
print(list(twin))


class Tagged(collections.deque):
    __slots__ = ("tag",)


queue = Tagged([1])
queue.tag = "kept"
print(copy.deepcopy(queue).tag)
try:
    functools.reduce(max, (item for item in ()))
except TypeError as error:
    print(error)
