import base64
import binascii
import hashlib
import random


def attempt(function, *args, **keywords):
    try:
        print(function(*args, **keywords))
    except Exception as problem:
        print(type(problem).__name__, problem)


rng = random.Random(11)
for name in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512"):
    running = hashlib.new(name)
    for length in (0, 1, 55, 56, 63, 64, 111, 112, 127, 128, 700):
        running.update(memoryview(data := rng.randbytes(length)))
        print(getattr(hashlib, name)(data).hexdigest(), running.copy().digest())
    print(running.name, running.digest_size, running.block_size, hashlib.pbkdf2_hmac(name, b"key" * 30, b"salt", 3, 40))
attempt(hashlib.md5, "text")
attempt(hashlib.sha1().update, 5)
attempt(hashlib.new, "unheard")

for length in range(8):
    data = rng.randbytes(length)
    for name in ("b64", "urlsafe_b64", "b32", "b16", "b32hex"):
        encoded = getattr(base64, name + "encode")(data)
        print(encoded, getattr(base64, name + "decode")(encoded.decode()) == data)
    line = binascii.b2a_uu(data, backtick=length % 2)
    print(
        line,
        binascii.a2b_uu(line),
        binascii.crc32(data, length),
        binascii.crc_hqx(data, 9),
        binascii.hexlify(data, "-"),
    )
print(base64.decodebytes(lines := base64.encodebytes(bytes(range(70)))), lines)
for _ in range(200):
    text = "".join(rng.choices("AbQ9+/==\n", k=rng.randrange(8)))
    attempt(binascii.a2b_base64, text)
    attempt(binascii.a2b_base64, text, strict_mode=True)
for digits in ("0aFf", "0a1", "0 1a", "\u00e9", 5):
    attempt(binascii.unhexlify, digits)
attempt(base64.b64encode, "text")

for name in ("sha3_256", "blake2b", "blake2s"):
    made = hashlib.new(name)
    made.update(bytes(range(129)))
    print(made.copy().hexdigest(), made.digest_size, made.block_size)
print(hashlib.shake_128(b"a").hexdigest(170)[-20:])
print(hashlib.blake2b(b"a", digest_size=8, key=b"k", salt=b"s", person=b"p").hexdigest())
for constructor in hashlib.blake2b, hashlib.blake2s:
    for length in 0, 64, 128, 129, 1023, 1024, 1025, 2049:
        data, keyed = bytes(index % 251 for index in range(length)), constructor(key=b"k")
        keyed.update(data[:70]), keyed.update(data[70:])
        print(constructor(data).hexdigest(), keyed.hexdigest())
