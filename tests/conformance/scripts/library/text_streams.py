"""TextIOWrapper in every kind of encoding, and the in-memory streams under it."""

import array
import gzip
import io
import sys

TEXT = "first\r\nsec\xf6nd\rthird\n" * 2 + "last"

for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1", "cp1252":
    for newline in None, "", "\n", "\r\n":
        stream = io.TextIOWrapper(io.BytesIO(TEXT.encode(encoding)), encoding, newline=newline)
        lines = list(stream)
        print(encoding, repr(newline), len(lines), lines[:3], lines[-1], stream.newlines)
    raw = io.BytesIO()
    stream = io.TextIOWrapper(raw, encoding)
    stream.write("a\n")
    stream.write("\xe9\n")
    stream.seek(0)
    first, place = stream.readline(), stream.tell()
    rest = stream.read()
    stream.seek(place)
    print(first, rest, stream.read() == rest)
    stream.seek(0, 2)
    stream.write("end")
    stream.flush()
    print(raw.getvalue())
    appended = io.BytesIO(raw.getvalue())
    appended.seek(0, 2)
    stream = io.TextIOWrapper(appended, encoding)
    stream.write("more")
    print(stream.detach().getvalue().decode(encoding))

print(io.TextIOWrapper(io.BytesIO(b"\xfe\xff\0a\0\n\0b"), "utf-16").readlines())

stream, places = io.TextIOWrapper(io.BytesIO("\xe9t\xe9\n".encode().center(106) * 100), "utf-8"), []
while stream.readline():
    places.append(stream.tell())
print(places)

# Each of these characters and line endings lies across the end of a piece that is decoded.
for ending in "\u20ac\n", "\U0001f600", "\r\n", "\rx":
    for newline in None, "":
        stream = io.TextIOWrapper(io.BytesIO(("a" * 8191 + ending + "z").encode()), "utf-8", newline=newline)
        print([line[-4:] for line in stream])
print(io.TextIOWrapper(io.BytesIO(b"whole\ncut \xc3"), "utf-8").readline())
stream = io.TextIOWrapper(raw := io.BytesIO(b"one\ntwo\n"))
print(stream.readline(), stream.write("X"), stream.flush(), raw.getvalue())
print(io.BytesIO(bytes(range(16))).readinto(numbers := array.array("q", [1, 2])), numbers)

sys.stdout.flush()
for byte in "\xe9\u20ac\U0001f600\n".encode():
    sys.stdout.buffer.write(bytes([byte]))
sys.stdout.buffer.flush()

for hint in range(-1, 8):
    print(io.StringIO("ab\ncd\nef\n").readlines(hint), io.BytesIO(b"\nb\ncd\nef\n").readlines(hint))
for text in "", "a", "a\n", "a\r\nb", "\r\n\r\n\r", "\n\r\r\n":
    print([io.StringIO(text, newline).newlines for newline in (None, "", "\n")])

with gzip.open(raw := io.BytesIO(), "wt") as stream:
    stream.write("abc")
print(raw.getvalue()[10:])

shared = b"abcdef"
raw = io.BytesIO(shared)
raw.write(b"X")
before = raw.getvalue()
raw.truncate(4)
raw.getbuffer()[2] = 89
print(shared, before, raw.getvalue())
view = raw.getbuffer()
raw.getvalue()
view[0] = 90
print(raw.getvalue())

stream = io.StringIO("a\nb\nc\nd")
numbered = enumerate(stream)
print(next(numbered), stream.tell(), stream.readline(), list(numbered), iter(stream) is stream)
print(stream.write("e\nf"), stream.seek(4), list(numbered), stream.seek(0), next(zip("x", stream)), stream.close())
try:
    next(numbered)
except ValueError as error:
    print(error)
