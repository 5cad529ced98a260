import codecs
import contextlib
import io
import os
import sys


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


text = io.StringIO("one\ntwo\r\nthree")
print(
    text.readline(),
    text.tell(),
    text.read(2),
    text.readlines(),
    text.write("!"),
    text.seek(1),
    text.write("NE"),
    repr(text.getvalue()),
)
print(
    text.seek(20), text.write("x"), repr(text.getvalue()), text.truncate(3), text.seek(0), list(text), text.seek(0, 2)
)
for newline in (None, "", "\r", "\r\n"):
    print(io.StringIO("a\nb\r\nc\rd", newline).readlines())
for action in (
    lambda: text.write(b""),
    lambda: text.seek(-1),
    lambda: text.seek(1, 1),
    text.close,
    text.read,
    lambda: io.StringIO(1),
):
    attempt(action)
with io.BytesIO(b"ab\ncd") as data:
    print(
        data.readline(),
        data.read(1),
        data.seek(-1, 2),
        data.write(b"XYZ"),
        data.seek(9),
        data.write(bytearray(1)),
        data.getvalue(),
    )
    print(data.seek(0), data.readinto(room := bytearray(4)), room, data.truncate(5), data.getvalue(), data.readline(1))
    attempt(lambda: data.write(""))
attempt(data.getvalue)
wrapper = io.TextIOWrapper(io.BytesIO("é\r\nb".encode()), "utf-8")
print(list(wrapper), isinstance(wrapper, io.IOBase), io.BufferedReader(io.BytesIO(b"x\ny")).readlines())
with contextlib.redirect_stdout(io.StringIO()) as captured:
    print(1, 2, sep="-")
    sys.stdout.write("3")
print(
    repr(captured.getvalue()),
    codecs.encode("Hello", "rot13"),
    codecs.decode("6869", "hex"),
    codecs.decode(b"a\\n", "unicode_escape"),
)
path = os.path
print(
    path.join("a", "/b", "c.tar.gz"),
    path.split("/a/b/"),
    path.splitext("x/c.tar.gz"),
    path.normpath("a//b/../c/."),
    path.basename("a/b"),
)
print(
    path.commonpath(["/a/b", "/a/c"]),
    path.relpath("/a/b", "/a/c"),
    path.isabs("a"),
    os.sep,
    os.getenv("NO_SUCH_VARIABLE", 1),
)
attempt(lambda: os.fspath(1))
print([sys.getsizeof(value) for value in (0, 2**40, 1.0, "abc", "€", b"ab", (1, 2), [], None)], sys.version_info[:2])
for name in "hex", "base64", "base_64", "zlib_codec":
    print(codecs.lookup(name).name, codecs.decode(codecs.encode(b"some bytes" * 9, name), name))
print(codecs.encode(b"a", "base64"), codecs.getencoder("rot_13")("abc"), codecs.decode("6162", "hex"))
