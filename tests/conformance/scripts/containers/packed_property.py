"""Random operations on arrays, memoryviews, deques and ranges, with bounds of every size."""

import struct
from array import array
from collections import deque

state = globals().get("SEED", 12345)


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[draw(len(choices))]


def attempt(action, *args, **keywords):
    try:
        return action(*args, **keywords)
    except Exception as error:
        return type(error).__name__, str(error)


def bound():
    return pick([None, None, draw(25) - 12, draw(25) - 12, draw(7) - 3, pick([2**31, 2**61, 2**70]) * pick([1, -1])])


def cut():
    return slice(bound(), bound(), pick([None, None, 1, -1, 2, -3, 0, 2**15, -(2**40), 2**62]))


class Row(array):
    pass


for _ in range(150):
    numbers = range(pick([0, 5, -(2**60), 2**61]), pick([0, 20, -9, 2**60]), pick([1, -1, 3, -(2**31), 2**59]))
    print(attempt(lambda: numbers[cut()]), attempt(cut().indices, pick([0, 7, 2**40, 2**62 - 1, 2**64, -1])))

for _ in range(150):
    code = pick("bBhHiIqQfd")
    items = pick([array, array, Row])(code, [draw(100) for _ in range(draw(9))])
    print(attempt(lambda: items[cut()]), len(items), attempt(items.pop), attempt(items.pop, draw(12) - 6), items)
    with memoryview(items) as whole:
        key = slice(bound(), bound(), pick([None, 1, -1, 2, -3, 2**40]))
        with whole[key] as part, part[:: pick([1, -1, 2])] as view:
            print(len(view), view.tobytes(), bytes(view), attempt(view.__getitem__, draw(8) - 4), end=" ")
            print(attempt(view.__setitem__, draw(4) - 2, pick([1, 2.5, -1, 300, 2**40, True, "a"])), items, end=" ")
            print(attempt(items.pop)[0] if items else None)
    print(attempt(len, view), attempt(view.tobytes), attempt(lambda: view[:1]), attempt(items.append, 1))
view = memoryview(b"abcdef")
print(bytes(view[:: 2**62]), view[1:].tobytes("C"), attempt(view[1:].__setitem__, 0, 1), attempt(lambda: view[::0]))

for _ in range(60):
    buffer, layout = bytearray(b"x" * draw(14)), pick(["<Hb", ">if", "2s?", "", "bxh"])
    values = {"<Hb": (513, -2), ">if": (7, 0.5), "2s?": (bytearray(b"pqr"), []), "": (), "bxh": (1, 2)}[layout]
    print(attempt(struct.pack_into, layout, buffer, draw(16) - 5, *values), buffer)

for _ in range(60):
    queue = deque(range(draw(40)), pick([None, None, 9]))
    for _ in range(4):
        for _ in range(draw(4)):
            pick([queue.append, queue.appendleft])(pick([50, "a", 2.5, (1,)]))
        queue.rotate(pick([draw(100) - 50, 0, 1, -(2**61), True]))
    print(queue, [item in queue for item in (0, 5.0, 50, "a", (1,), None)])


class Header(struct.Struct):
    def pack(self, *values):
        return b"#" + super().pack(*values)


for layout in struct.Struct("<Hb"), Header(b">Hb"):
    buffer = bytearray(5)
    print(layout.pack(513, -2), attempt(layout.pack, 1), attempt(layout.pack, -1, 0), layout.unpack(b"abc"))
    print(layout.pack_into(buffer, 1, 7, 8), layout.pack_into(memoryview(buffer), -3, 1, 2), buffer)
    print(layout.unpack_from(buffer, offset=2), layout.unpack_from(buffer, -4), attempt(layout.unpack_from, buffer, 3))

items = array("h", [1, 2])
items.extend((3, True))
print(attempt(items.extend, [5, 2**20, 6]), list(items), tuple(memoryview(items)[::2]), list(deque(items, 2)))
for item in items:
    if item < 3:
        items.append(9)
del items[5:2], items[-2:]
print(items)
