"""Registered codecs and error handlers, and views of several dimensions."""

import codecs


def search(name):
    if name == "back_wards":
        return codecs.CodecInfo(
            lambda text, errors="strict": (text[::-1].encode(), len(text)),
            lambda data, errors="strict": (bytes(data).decode()[::-1], len(data)),
        )


codecs.register(search)
print("abc".encode("back-wards"), b"abc".decode("back_wards"), codecs.encode("xy", "back_wards"))
codecs.register_error("count", lambda error: (f"<{error.end - error.start}>", error.end))
print("a\u00e9\u00e9b".encode("ascii", "count"), b"a\xffb".decode("utf-8", "count"))

data = bytearray(range(12))
grid = memoryview(data).cast("B", (2, 3, 2))
grid[1, 0, -1] = 99
print(len(grid), grid.shape, grid.strides, grid.nbytes, grid[0, 2, 1], grid.tolist(), bytes(grid), grid.cast("B")[7])
for key in (0, (0, 3, 0), (0, 0, 0, 0)):
    try:
        grid[key]
    except (NotImplementedError, IndexError, TypeError) as error:
        print(type(error).__name__, error)
grid.release()
print(grid == grid, grid == data)

written = __import__("io").BytesIO()
print("é", file=codecs.getwriter("utf-8")(written), flush=True)
print(written.getvalue())
