"""A buffer cannot be resized while a memoryview of it is in use, and can as soon as the last one has gone."""

import array
import io
import struct

CHANGES = [
    "data.append(1)",
    "data.insert(0, 1)",
    "data.extend(b'ab')",
    "data.extend(iter([1, 2]))",
    "data.extend(b'')",
    "data.pop()",
    "data.remove(3)",
    "data.clear()",
    "data.reverse()",
    "data += b'x'",
    "data *= 2",
    "data *= 1",
    "data[:2] = b'abc'",
    "data[:2] = b'ab'",
    "data[0] = 9",
    "del data[0]",
    "del data[:2]",
    "del data[::2]",
    "del data[2:2]",
]


class Packet(bytearray):
    pass


def attempt(change, data):
    try:
        exec(change, {"data": data})
    except BufferError as error:
        return str(error), bytes(data)
    return bytes(data)


for cls in (bytearray, Packet):
    for change in CHANGES:
        data = cls(range(6))
        with memoryview(data) as view:
            print(change, attempt(change, data), view.tolist())
        print(attempt(change, data))


def grows(data):
    try:
        data.append(0)
    except BufferError as error:
        return str(error)
    return len(data)


def lifetimes(data):
    print(bytes(memoryview(data)[:1]), grows(data))
    view = memoryview(data)
    print(grows(data))
    del view
    print(grows(data))
    with memoryview(data) as whole:
        kept = {"parts": [whole[1:].toreadonly(), memoryview(whole).cast("B")]}
    print(grows(data), kept["parts"].pop().release(), grows(data), kept.clear(), grows(data))
    items = iter(memoryview(data))
    print(next(items), grows(data))
    items = None
    print(struct.unpack_from("B", data), struct.pack_into("B", data, 0, 7), memoryview(b"") == data, grows(data))
    other = memoryview(bytearray(2))
    print(grows(data), len(other))


lifetimes(bytearray(4))
lifetimes(array.array("h", [1, 2]))

# A parser that falls back on copying while its caller holds a view.
buffer, held = bytearray(b"one two three four "), []
while (end := buffer.find(b" ")) > 0:
    held.append(memoryview(buffer)[:end] if len(held) % 2 else bytes(memoryview(buffer)[:end]))
    try:
        del buffer[: end + 1]
    except BufferError:
        buffer = buffer[end + 1 :]
print([bytes(word) for word in held])

file = io.BytesIO(b"abc")
file.seek(3)
with file.getbuffer() as view:
    try:
        file.write(b"d")
    except BufferError as error:
        print(error, file.tell())
print(file.write(b"e"), file.getvalue())

# An operation that is long enough to pause.
large = bytearray(3000)
with memoryview(large):
    print(attempt("data.extend([1] * 3000)", large)[0], attempt("data *= 3", large)[0])
memoryview(large)
print(len(attempt("data.extend([1] * 3000)", large)))
