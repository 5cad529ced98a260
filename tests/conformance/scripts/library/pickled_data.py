"""Pickles of builtin data have CPython's bytes, and read back as what was written."""

import collections
import io
import pickle
import zlib

shared, text = [1], "".join(["some", " text"])
cycle = [0]
cycle.append((cycle, 1))
VALUES = [None, True, False, 2.5, "", "é☕", "\ud800", b"", b"ab", "x" * 256, b"y" * 256, (), [], {}, {1: 2}, [[]]]
VALUES += [0, 255, 256, 65535, 65536, -1, 2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**63, -(2**63), 2**2100]
VALUES += [tuple(range(count)) for count in range(1, 6)] + [[shared, shared, text, {text: shared, "k": (text,)}]]
VALUES += [[[n] for n in range(260)] * 2, list(range(1500)), {3}, collections.OrderedDict(a=1), [1, 2j], "z" * 70000]
for value in VALUES:
    for protocol in 3, 4, 5, -1:
        data = pickle.dumps(value, protocol)
        print(len(data), zlib.crc32(data), pickle.loads(data) == value, end=" ")
    print()

first, second = pickle.loads(pickle.dumps([shared, shared]))
loop, inner = pickle.loads(pickle.dumps(cycle)), pickle.loads(pickle.dumps(cycle[1]))
print(first is second, loop[1][0] is loop, inner[0][1] is inner)
pickle.dump(VALUES[:5], stream := io.BytesIO())
print(pickle.load(io.BytesIO(stream.getvalue())), pickle.loads(stream.getvalue() + b"more", encoding="utf-8"))
for data in pickle.dumps([1, 2])[:-1], b"\x80\x04", b"":
    try:
        pickle.loads(data)
    except (EOFError, pickle.UnpicklingError):
        print("refused")
