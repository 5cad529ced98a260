"""Random pickles, damaged compressed streams, and digests of every short length."""

import binascii
import hashlib
import io
import pickle
import zlib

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


def value(depth, made):
    kind = draw(12 if depth else 6)
    if kind < 2:
        return pick([1, -1]) * 2 ** pick([0, 7, 8, 15, 16, 31, 32, 39, 62, 63, 64, 2031]) + draw(3) - 1
    if kind == 2:
        return pick([None, True, False, 0.0, -1.5, 1e300, float("inf"), ()])
    if kind == 3 and made:
        return pick(made)
    if kind < 6:
        text = f"{len(made)}:" + pick("aé☕\U0001f600") * pick([0, 1, 63, 126, 254])
        made.append(text if kind == 4 else text.encode())
    elif kind == 6:
        made.append(pick([set, frozenset])([draw(50) for _ in range(1 + draw(5))]))
    else:
        items = [value(depth - 1, made) for _ in range(draw(6))]
        made.append(items if kind < 9 else tuple(items) if kind < 11 else dict(enumerate(items)))
    return made[-1]


def show_pickle(given):
    data = pickle.dumps(given, pick([4, 5]))
    copy = pickle.loads(data)
    pickle.dump(given, stream := io.BytesIO(), -2)
    print(zlib.crc32(stream.getvalue()), end=" ")
    print(len(data), zlib.crc32(data), copy == given, zlib.crc32(pickle.dumps(copy)))


for _ in range(80):
    show_pickle(value(3, []))
for count in 1000, 1001:
    show_pickle([list(range(count)), dict.fromkeys(range(count)), set(range(count))])
show_pickle([b"a" * 65535, 1, b"b" * 65536, "é" * 32768])
for size in range(65520, 65530):
    show_pickle([b"c" * size, (1,), None, "end"])
for data in (
    b"]K\x01a(a.",
    b"(K\x01u.",
    b"h\0.",
    b"\x94.",
    b"\x8c\x01\xff.",
    b"}]Ns.",
    b"\x80\x06N.",
    b"\x8a\0.",
    b"Ne.",
):
    print(type(attempt(pickle.loads, data)))

for _ in range(120):
    data = b"".join([pick([b"a", b"the ", b"quick ", bytes([draw(256)])]) for _ in range(pick([0, 3, 20, 300]))])
    packed = bytearray(zlib.compress(data, pick([0, 1, 6, 9])))
    print(zlib.decompress(bytes(packed)) == data, end=" ")
    stream, step = zlib.decompressobj(), 1 + draw(40)
    print(b"".join([stream.decompress(packed[at : at + step]) for at in range(0, len(packed), step)]) == data, end=" ")
    packed[2 + draw(min(len(packed) - 2, pick([4, 40, 400])))] ^= 1 << draw(8)
    result = attempt(zlib.decompress, bytes(packed[: pick([None, None, None, draw(50)])]))
    print(result if type(result) is tuple else len(result))
data = bytes([draw(7) for _ in range(3000)]) * 3
print([zlib.decompress(zlib.compress(data, level)) == data for level in (0, 6)])

for name in "md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3_256", "blake2b", "blake2s":
    digest = b""
    for size in range(140):
        digest = hashlib.new(name, (digest + bytes(range(100, 240)))[:size]).digest()
    print(binascii.hexlify(digest), binascii.hexlify(bytearray(digest[:3])), binascii.hexlify(b""), digest.hex())
