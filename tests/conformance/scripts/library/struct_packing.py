import random
import struct


def attempt(function, *args, **keywords):
    try:
        print(function(*args, **keywords))
    except Exception as problem:
        print(type(problem).__name__, problem)


rng = random.Random(5)
for _ in range(300):
    fields = [
        rng.choice(["", "", "", "0", "2", "3"]) + rng.choice("xcbB?hHiIlLqQefdsp").replace("p", "1p") for _ in range(3)
    ]
    layout = rng.choice(["", "@", "=", "<", ">", "!"]) + " ".join(fields)
    values = struct.unpack(layout, rng.randbytes(struct.calcsize(layout)))
    print(layout, values, struct.pack(layout, *[0.0 if value != value else value for value in values]))
for _ in range(200):
    number = rng.uniform(-1, 1) * 2.0 ** rng.choice([rng.randrange(-28, 18), rng.randrange(-152, 131)])
    for layout in ("<e", ">f", "f"):
        attempt(struct.pack, layout, number)
print(struct.pack("<3e2f", 65519.9, 2.0**-25, float("nan"), float("-inf"), -0.0), struct.calcsize("bPnN0l"))
for code in "bBhHiIlLqQ":
    bits = 8 * struct.calcsize(code)
    for number in (-(2 ** (bits - 1)) - 1, -(2 ** (bits - 1)), 2 ** (bits - 1), 2**bits - 1, 2**bits):
        attempt(struct.pack, code, number)


class Seven:
    def __index__(self):
        return 7


for arguments in [("i", 1.5), ("d", "x"), ("c", b"ab"), ("2s", "ab"), ("2i", 1), ("z",), ("3",), ("<n", 1), (5,)]:
    attempt(struct.pack, *arguments)
attempt(struct.pack, b">hf?4s4p", Seven(), Seven(), [0], bytearray(b"ab"), b"abcdef")
attempt(struct.calcsize, "99999999999999999999b")
attempt(struct.unpack, "i", b"abc")
attempt(struct.unpack, "i", "abcd")
header, buffer = struct.Struct("<HB"), bytearray(8)
for offset in (2, -3, 6, -2, -9):
    attempt(header.pack_into, buffer, offset, 513, 3)
    attempt(header.unpack_from, memoryview(buffer), offset=offset)
attempt(header.pack_into, b"abc", 0, 1, 2)
header.pack_into(memoryview(buffer)[1:], 0, 1, 2)
print(buffer, header.size, header.format, list(header.iter_unpack(header.pack(1, 2) * 2)), header.unpack(b"abc"))
attempt(struct.iter_unpack, "h", b"abc")
