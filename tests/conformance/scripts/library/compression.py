import gzip
import random
import zlib

source = random.Random(4)
words = [source.randbytes(source.randrange(1, 7)) for _ in range(30)]
samples = [b"", b"a", b"hello, hello, hello", bytes(700), source.randbytes(90), b"".join(source.choices(words, k=150))]
for data in samples:
    for level in (0, 1, -1, 9):
        packed = zlib.compress(data, level)
        print(level, len(packed), zlib.crc32(packed), zlib.adler32(packed))
    print(zlib.decompress(packed) == data)

text = samples[2]
for wbits in (-15, 9, 31):
    packed = zlib.compress(text, wbits=wbits)
    print(packed.hex(), zlib.decompress(packed, wbits))
print(gzip.decompress(gzip.compress(text, mtime=0)))

compressor, decompressor = zlib.compressobj(), zlib.decompressobj()
packed = compressor.compress(b"first ") + compressor.flush(zlib.Z_FULL_FLUSH) + compressor.compress(text)
packed += compressor.flush() + b"rest"
print(packed.hex(), b"".join(decompressor.decompress(bytes([byte])) for byte in packed))
print(decompressor.eof, decompressor.unused_data)

decompressor, packed = zlib.decompressobj(), zlib.compress(text)
while not decompressor.eof:
    print(decompressor.decompress(packed, 8))
    packed = decompressor.unconsumed_tail

for broken in (b"", b"nonsense", zlib.compress(text)[:-1], zlib.compress(text)[:-1] + b"?", b"x\x9c\x07"):
    try:
        zlib.decompress(broken)
    except zlib.error as error:
        print(error)

# What comes after a flush refers back to what came before it, unless the flush was a full one.
for level, memory_level in (1, 8), (3, 1), (6, 8), (6, 2), (9, 9):
    for mode in zlib.Z_SYNC_FLUSH, zlib.Z_FULL_FLUSH:
        compressor, pieces = zlib.compressobj(level, memLevel=memory_level), []
        for data in (text, b"!", text, b"", samples[5], samples[5][::2] + text):
            pieces.append(compressor.compress(data) + compressor.flush(mode))
        pieces += compressor.flush(mode), compressor.flush()
        print(level, memory_level, mode, [len(piece) for piece in pieces], zlib.crc32(b"".join(pieces)))
