"""Draw a user's identicon as a PNG in memory, then read the chunks back and verify them."""

import base64
import colorsys
import hashlib
import io
import struct
import zlib

KIND = "library"

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.Struct(">IIBBBBB")
CELLS, SCALE = 9, 4


def chunk(tag, data=b""):
    return struct.pack(">I4s", len(data), tag) + data + struct.pack(">I", zlib.crc32(tag + data))


def draw(name):
    digest = hashlib.sha256(name.casefold().encode()).digest()
    hue, bits = struct.unpack_from("<HQ", digest)
    ink = bytes(int(channel * 255) for channel in colorsys.hls_to_rgb(hue / 65536, 0.45, 0.7))
    side = CELLS * SCALE
    pixels = bytearray()
    for y in range(side):
        pixels.append(0)  # no filter on this scanline
        for x in range(side):
            column = min(x, side - 1 - x) // SCALE
            pixels.append(bits >> (y // SCALE * 5 + column) & 1)
    return b"".join([
        SIGNATURE,
        chunk(b"IHDR", HEADER.pack(side, side, 8, 3, 0, 0, 0)),
        chunk(b"PLTE", b"\xf0\xf0\xf0" + ink),
        chunk(b"tEXt", b"Author\0" + name.encode("latin-1")),
        chunk(b"IDAT", zlib.compress(pixels)),
        chunk(b"IEND"),
    ])


def read_chunks(png):
    stream = io.BytesIO(png)
    if stream.read(8) != SIGNATURE:
        raise ValueError("not a PNG")
    while head := stream.read(8):
        length, tag = struct.unpack(">I4s", head)
        data = stream.read(length)
        if int.from_bytes(stream.read(4), "big") != zlib.crc32(tag + data):
            raise ValueError(f"damaged {tag!r} chunk")
        yield tag.decode("ascii"), data


def task(name):
    chunks = dict(read_chunks(draw(name)))
    width, height, *_ = HEADER.unpack(chunks["IHDR"])
    pixels = zlib.decompress(chunks["IDAT"])
    tag = base64.urlsafe_b64encode(hashlib.md5(pixels).digest()[:9]).decode()
    return "#" + chunks["PLTE"][3:].hex(), round(pixels.count(1) / (width * height), 3), tag


def inputs(n):
    names = ["Amara", "björn", "chen", "Dara", "élodie", "farid", "Greta"]
    return [f"{names[i % len(names)]}_{i}" for i in range(n)]
