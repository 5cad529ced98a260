"""Random changes to the containers that keep room at their fronts, or are stored in parts."""

import csv
import io
import random
from collections import OrderedDict, deque

rng = random.Random(1)


def near_an_end(size):
    return rng.choice([0, 0, 1, 2, -1, -2, size - 1, size, rng.randrange(size + 1)])


table = OrderedDict()
for turn in range(400):
    key, choice = rng.randrange(6 if turn < 100 else 40), rng.randrange(6)
    if choice < 2 or key not in table:
        table[key] = turn
    elif choice < 5:
        table.move_to_end(key, last=choice == 2)
    else:
        table.popitem(last=key % 2)
    if turn % 25 == 0:
        print(list(table.items()), list(reversed(table)), all(key in table for key in table))

queue = deque(range(90))
for turn in range(200):
    place, choice = near_an_end(len(queue)), rng.randrange(5)
    try:
        if choice < 2:
            queue.insert(place, -turn)
        elif choice == 2:
            del queue[place]
        elif choice == 3:
            queue.remove(queue[place])
        else:
            queue.rotate(place)
            print(queue.index(queue[place], -60, 95), turn in queue, end=" ")
    except (IndexError, ValueError) as error:
        print(error)
print(queue)

data = bytearray(range(50))
for turn in range(150):
    size, choice = rng.randrange(9), rng.randrange(6)
    if choice == 0:
        del data[:size]
    elif choice == 1:
        data[:size] = b"ab"
    elif choice == 2:
        data += bytes([turn]) * size
    elif choice == 3 and data:
        data[-1] = data.pop(0) if len(data) > 1 else 0
    elif choice == 4 and len(data) < 20:
        data[1:2] = data
    if turn % 10 == 0:
        print(data.hex(), data.find(b"ab"), data == bytes(data), data.decode("latin-1").encode("latin-1") == data)

for newline in ("\n", "", None, "\r\n"):
    file = io.StringIO("one\r\ntwo\rthree\n" * 40, newline)
    for turn in range(60):
        choice = rng.randrange(8)
        if choice < 3:
            file.write(rng.choice(["x", "\u20ac\n", "y\r\n"]) * rng.choice([1, 3, 200]))
        elif choice == 3:
            file.seek(rng.choice([0, 255, 256, rng.randrange(1500)]))
        elif choice == 4:
            print(ascii(file.readline(rng.choice([-1, 4]))[-9:]), file.tell(), end=" ")
        elif choice == 5:
            print(ascii(file.read(300)[-9:]), end=" ")
        elif choice == 6:
            file.seek(0, 2)
        else:
            file.truncate(rng.choice([512, rng.randrange(1500)]))
    print(ascii(file.getvalue()))

for options in ({}, {"escapechar": "\\"}, {"skipinitialspace": True, "strict": True}, {"doublequote": False}):
    for turn in range(25):
        pieces = ['"', '""', ",", '","', " ", "\\", "a", "b" * 70, "\n"]
        text = "".join(rng.choices(pieces, k=rng.randrange(12)))
        try:
            print(list(csv.reader(text.splitlines(True), **options)))
        except csv.Error as error:
            print(error)

members = frozenset(range(20))
print(hash(members), hash(members), hash(members | {20}), hash(members - {0}), hash(members ^ members))
