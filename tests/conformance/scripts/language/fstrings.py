# The formatter would rewrite the very forms that this tests.
# fmt: off
name, width, number, table = "é", 8, 3.14159, {"key": [1, 2]}
print(f"", f"a", f"{name}", f"{name!r} {name!s} {name!a}", f"{{}} {{{width}}}", f"{number:.2f}|{number:{width}.{2}f}|")
print(f"{name!r:>{width}}", f"{width:#x}", f"{width:{'0'}{4}}", f"{width:}", f"{width, width}", f"{*table,}")
print(f"{table["key"][0]} {f"{f"{width}"}"}", f"{"\n".join("ab")!r}", f"{ {1: 2}[1] }", f"{(lambda: 1)()}")
print(f"{width=} {name = } {number=:.1f} {name=!s} {width + 1 = :>4} {width==8} {width!=8} {width<=8=}")
print(f"{(size := 3)} {size} {width:=5}", f"{'a' if width else 'b'}", rf"\n{width}\t", f"\t{width}\x41")
print("a" f"{width}" "b" "{c}" f"d{width}" f"")
print(f"""{
    width  # a comment
    + 1
} "quoted" {name
!r}""")
print(eval("f'" + "{width}-" * 100 + "'"))


class Shown:
    def __format__(self, spec):
        print("format", repr(spec))
        return spec.upper()

    def __repr__(self):
        return "repr"

    def __str__(self):
        return "str"


shown = Shown()
print(f"{shown} {shown:a b:c!} {shown!r} {shown!s:>5} {shown:{shown:x}y} {shown=}")


def order():
    x = 1
    return f"{x}{(x := 2)}{x}{x:{(x := 3)}}"


def suspended():
    print(f"a{(yield 1)}b{(yield 2):>3}c")


print(order())
generator = suspended()
print(next(generator), generator.send("x"))
try:
    generator.send("y")
except StopIteration:
    pass
