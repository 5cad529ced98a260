"""Behaviour that CPython's modules owe to being written in C."""

import binascii
import csv
import datetime
import decimal
import enum
import functools
import hashlib
import io
import operator
import struct
import zlib


class Operation(enum.Enum):
    ADD, REDUCE, DIGEST, LARGEST = operator.add, functools.reduce, hashlib.md5, max

    def helper(self): ...


class Tools:
    digest, wide, hexlify, compress = hashlib.sha256, hashlib.blake2s, binascii.hexlify, zlib.compress
    each = struct.iter_unpack


tools = Tools()
print([member.name for member in Operation], Operation.ADD.value(1, 2))
print(tools.digest(b"a").hexdigest(), tools.wide(b"a").hexdigest(), tools.hexlify(b"a"), tools.compress(b"a"))
print(list(tools.each("B", b"ab")), zlib.compress(b"abc", wbits=8))
print(hashlib.blake2b.MAX_KEY_SIZE, hashlib.blake2s.SALT_SIZE, hashlib.blake2b.PERSON_SIZE)

for name in "blake2b", "blake2s", "sha3_256", "sha3_512", "shake_128":
    for key in b"", b"key":
        running = hashlib.new(name) if "blake" not in name else getattr(hashlib, name)(key=key)
        length, digests = (200,) if "shake" in name else (), b""
        for size in 0, 64, 8, 56, 8, 32, 300:
            earlier = running.copy()
            running.update(bytes(size))
            digests += running.digest(*length) + earlier.digest(*length)
        print(name, hashlib.md5(digests).hexdigest())


class Colour(str, enum.Enum):
    RED = "red"


for quoting in csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL:
    csv.writer(sheet := io.StringIO(), quoting=quoting).writerow([Colour.RED, 1])
    print(repr(sheet.getvalue()))

for cache in functools.cache, functools.lru_cache(8), functools.lru_cache(8, typed=True):
    for function in lambda *given: repr(given), lambda first, second=2: repr(first), lambda only: repr(only):
        cached = cache(function)
        print([cached(number) for number in (1, 1.0, True, 5, decimal.Decimal("5.00"), (1,))], cached.cache_info())

with decimal.localcontext(traps=[], flags=[decimal.Rounded]) as context:
    print(decimal.Decimal(1) / 0, context.flags[decimal.Rounded], context.flags[decimal.Inexact])

moment = datetime.datetime(999, 1, 2, 3, 4, 5)
for letter in "YjdeHIpPaBFTy":
    print([moment.strftime(f"%{options}{letter}|") for options in "4 06 _5 -3 - _ 0 ^ # ^9 12".split()])
print(moment.strftime("%Ey %Od %Q 100%"))
for text in "10:30:15 +01:00", "10:30 +0100", "10:30:15 Z":
    print(repr(datetime.datetime.fromisoformat("2020-01-01 " + text)))
