"""What bytes, bytearray and memoryview have that str lacks."""


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


class Index:
    def __index__(self):
        return 2


class Packet(bytearray):
    pass


def changed(change):
    array = bytearray(b"abcdef")
    return change(array), array


show(
    lambda: bytes(),
    lambda: bytes(3),
    lambda: bytes(Index()),
    lambda: bytes([1, Index()]),
    lambda: bytes(range(3)),
    lambda: bytes(n for n in (1, 2)),
    lambda: bytes("é", "utf-8"),
    lambda: bytearray(b"a'"),
    lambda: bytes(bytearray(2)),
    lambda: bytearray("a", encoding="ascii"),
    lambda: bytes(Packet(b"ab")),
    lambda: Packet(b"ab"),
)
show(
    lambda: bytes(-1),
    lambda: bytes([256]),
    lambda: bytearray([256]),
    lambda: bytes(["a"]),
    lambda: bytes("a"),
    lambda: bytes(1.5),
    lambda: bytearray(None),
    lambda: bytes(1, "ascii"),
    lambda: hash(bytearray()),
)
show(
    lambda: b"abc"[1],
    lambda: b"a"[1],
    lambda: b"a"["a"],
    lambda: bytearray()[0],
    lambda: 97 in b"a",
    lambda: Index() in b"\2",
    lambda: 256 in b"a",
    lambda: "a" in b"a",
    lambda: b"a" + bytearray(b"b"),
    lambda: bytearray(b"a") + b"b",
    lambda: b"a" + "b",
    lambda: b"a" == bytearray(b"a"),
    lambda: b"a" == "a",
    lambda: list(b"ab"),
    lambda: b"abc".find(99),
    lambda: b"a".find("a"),
    lambda: b"a".split("a"),
    lambda: b",".join([b"a", "b"]),
)
show(
    lambda: b"\1\2\xff".hex(),
    lambda: b"abcde".hex(":", 2),
    lambda: b"abcde".hex(b" ", -2),
    lambda: bytes.fromhex("01 fF"),
    lambda: bytearray.fromhex("0g"),
    lambda: b"abc".translate(bytes.maketrans(b"a", b"x"), b"c"),
    lambda: b"abc".translate(None, delete=b"b"),
    lambda: b"a".translate(b"a"),
)
for change in [
    lambda a: a.append(33),
    lambda a: a.append(300),
    lambda a: a.extend(a),
    lambda a: a.extend(range(3)),
    lambda a: a.extend(1),
    lambda a: a.insert(-1, Index()),
    lambda a: a.pop(),
    lambda a: a.pop(9),
    lambda a: a.remove(98),
    lambda a: a.remove(0),
    lambda a: a.reverse(),
    lambda a: a.clear(),
    lambda a: a.copy() is a,
    lambda a: a.__iadd__(memoryview(b"x")) is a,
    lambda a: a.__imul__(2) is a,
    lambda a: a.__setitem__(Index(), Index()),
    lambda a: a.__setitem__(0, "a"),
    lambda a: a.__setitem__(slice(1, 2), a),
    lambda a: a.__setitem__(slice(4, 1), [1]),
    lambda a: a.__setitem__(slice(None, None, -2), iter(b"xyz")),
    lambda a: a.__setitem__(slice(None, None, 2), b"x"),
    lambda a: a.__setitem__(slice(2), 5),
    lambda a: a.__delitem__(-1),
    lambda a: a.__delitem__(slice(None, None, -2)),
    lambda a: a.__delitem__(slice(1, 4)),
]:
    show(lambda: changed(change))
view = memoryview(b"abcdef")
show(
    lambda: (
        (
            len(view),
            view[-1],
            bytes(view[1:4]),
            view[::-2].tolist(),
            view == b"abcdef",
            view.readonly,
            view[2:].hex(),
            list(view[:2]),
            str(view, "ascii"),
        )
    ),
    lambda: (
        (
            b"x" + view,
            b"-".join([view, b"x"]),
            view[:1] in b"a",
            b"cab".find(view[:2]),
            b"ab".startswith(view[:1]),
            b"bab".split(view[:1]),
        )
    ),
    lambda: view[6],
    lambda: view.__setitem__(0, 1),
    lambda: memoryview("a"),
    lambda: changed(lambda a: memoryview(a)[1:].__setitem__(slice(0, 2), b"XY")),
)
