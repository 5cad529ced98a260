"""Pack the changed pages of a firmware image into an update bundle, then apply and verify it as a device would."""
import hashlib
import random
import struct
import zlib

KIND = "library"

PAGE = 256
MAGIC = b"FWUP"
HEADER = struct.Struct("<4sHH16s")
RECORD = struct.Struct("<HBHI")
RAW, DEFLATED = 0, 1


def build_image(rng: random.Random) -> bytes:
    pages = []
    for _ in range(rng.randint(24, 48)):
        roll = rng.random()
        if roll < 0.4:
            pages.append(rng.randbytes(PAGE))
        elif roll < 0.8:
            base, step = rng.randrange(0x08000000, 0x08010000, 4), rng.choice([4, 8, 16])
            pages.append(struct.pack("<64I", *range(base, base + 64 * step, step)))
        else:
            pages.append(b"\xff" * PAGE)
    return b"".join(pages)


def next_release(image: bytes, rng: random.Random) -> bytes:
    patched = bytearray(image)
    for _ in range(rng.randint(6, 18)):
        struct.pack_into("<I", patched, rng.randrange(0, len(image), 4), rng.getrandbits(32))
    return bytes(patched)


def page_digests(image: bytes) -> list[bytes]:
    return [hashlib.blake2s(image[at:at + PAGE], digest_size=8).digest() for at in range(0, len(image), PAGE)]


def make_bundle(installed: list[bytes], image: bytes, version: int) -> bytes:
    records = []
    for number, (old, new) in enumerate(zip(installed, page_digests(image))):
        if old == new:
            continue
        page = image[number * PAGE:(number + 1) * PAGE]
        packed = zlib.compress(page, 6, wbits=9)
        method, payload = (DEFLATED, packed) if len(packed) < PAGE else (RAW, page)
        records.append(RECORD.pack(number, method, len(payload), zlib.crc32(page)) + payload)
    return HEADER.pack(MAGIC, version, len(records), hashlib.sha256(image).digest()[:16]) + b"".join(records)


def apply_bundle(image: bytes, bundle: bytes) -> tuple[bytes, int]:
    magic, _, count, expected = HEADER.unpack_from(bundle)
    if magic != MAGIC:
        raise ValueError("not an update bundle")
    flash = bytearray(image)
    offset = HEADER.size
    for _ in range(count):
        number, method, length, checksum = RECORD.unpack_from(bundle, offset)
        offset += RECORD.size
        payload = bundle[offset:offset + length]
        offset += length
        page = zlib.decompress(payload) if method == DEFLATED else payload
        if zlib.crc32(page) != checksum:
            raise ValueError(f"page {number} is corrupt")
        flash[number * PAGE:(number + 1) * PAGE] = page
    if not hashlib.sha256(flash).digest().startswith(expected):
        raise ValueError("image does not match the bundle")
    return bytes(flash), count


def task(x: int) -> tuple[int, str]:
    rng = random.Random(x)
    image = build_image(rng)
    bundle = make_bundle(page_digests(image), next_release(image, rng), version=x % 65536)
    updated, pages_written = apply_bundle(image, bundle)
    return pages_written, f"{zlib.adler32(updated):08x}"


def inputs(n: int) -> range:
    return range(n)
