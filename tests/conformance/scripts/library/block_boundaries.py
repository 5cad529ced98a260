"""Digests, checksums, decompression and sampling, at the sizes where they start a new block or change method."""

import hashlib
import random
import zlib

rng = random.Random(5)
for size in 0, 1, 63, 64, 65, 71, 72, 128, 129, 135, 136, 168, 400:
    data = rng.randbytes(size)
    digests = [hashlib.new(name, data).hexdigest()[-8:] for name in ("sha3_256", "sha3_512", "blake2b", "blake2s")]
    print(digests, hashlib.shake_128(data).hexdigest(size)[-8:], hashlib.blake2s(data, key=data[:9]).hexdigest()[:8])
    print(zlib.crc32(data, size), zlib.adler32(data), zlib.adler32(bytearray(data), 2**32 - 1))
print(zlib.adler32(b"\xff" * 20000), zlib.adler32(b"a", -1))

for text in "", "0aFf", "0a Ff", "0g", "G0", "0", "@`", ":/", "ab" * 1500, "ab" * 1100 + "x0":
    try:
        print(zlib.crc32(bytes.fromhex(text)))
    except ValueError as error:
        print(error)

for data in b"a" * 2500, bytes(rng.choices(b"etaoin ", k=150)) * 16:
    packed = zlib.compress(data)
    reader = zlib.decompressobj()
    pieces = [reader.decompress(packed[start : start + 3]) for start in range(0, len(packed), 3)]
    print(zlib.decompress(packed) == data, b"".join(pieces) == data, reader.eof)
for packed in b"\x03\x02\x00", b"\x1b\x03\x00", b"K\x04>\x00", b"K\x04":
    try:
        print(zlib.decompress(packed, -15))
    except zlib.error as error:
        print(error)

for size in 0, 1, 21, 22, 85, 86, 1000:
    for count in 0, 1, 5, 6, 21, 22:
        if count <= size:
            print(rng.sample(list(range(size)), count), rng.sample(range(9, 9 - 3 * size, -3), k=count))
print(rng.sample(range(2**50), 2), rng.sample(tuple("aab"), 3), rng.random())

# Skewed counts make Huffman codes that must be shortened, and little memory makes many blocks.
skewed = bytes(rng.choices(range(14), [2**power for power in range(14)], k=1500))
for data in b"", b"ab", b"x" * 600, rng.randbytes(300), skewed:
    for level, memory in (1, 8), (3, 1), (4, 1), (6, 8), (9, 9):
        writer = zlib.compressobj(level, zlib.DEFLATED, 15, memory)
        packed = writer.compress(data) + writer.flush(zlib.Z_SYNC_FLUSH) + writer.compress(data[:99]) + writer.flush()
        print(len(packed), zlib.crc32(packed), zlib.crc32(zlib.compress(data, level)))
