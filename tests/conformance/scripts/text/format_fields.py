"""The fields of str.format() and of the % operator."""


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


class Thing:
    size = [1, {"k": 2}]

    def __format__(self, spec):
        return f"<{spec}>"

    def __str__(self):
        return "thing"

    def __repr__(self):
        return "Thing(é)"

    def __index__(self):
        return 65

    def __bytes__(self):
        return b"raw"


class Defaults(dict):
    def __missing__(self, key):
        return key.upper()


thing = Thing()
show(
    lambda: "{} {:>4} {!r}".format(1, 2.5, "a"),
    lambda: "{1}{0}{1}".format("a", "b"),
    lambda: "{{{a}}} {b:.1f}".format(a=1, b=2),
    lambda: "{:{}.{}f}".format(1.25, 6, 1),
    lambda: "{0.size[1][k]} {0:x} {0!s:.2} {0!a}".format(thing),
    lambda: "{a}{b}".format_map(Defaults(a=1)),
    lambda: "{}".format([thing]),
    lambda: "{[a:b]}".format({"a:b": 1}),
)
show(
    lambda: "{".format(),
    lambda: "}".format(),
    lambda: "{0".format(1),
    lambda: "{} {0}".format(1),
    lambda: "{0} {}".format(1),
    lambda: "{1}".format(1),
    lambda: "{a}".format(),
    lambda: "{!x}".format(1),
    lambda: "{!rr}".format(1),
    lambda: "{0.}".format(1),
    lambda: "{0[0]x}".format([1]),
    lambda: "{:{:{}}}".format(1, 2, 3),
    lambda: "{}".format_map({}),
    lambda: "{:{}".format(1),
)
show(
    lambda: format(None, "5"),
    lambda: format([1]),
    lambda: format(1, 5),
    lambda: format(1, "."),
    lambda: format(1, ",_"),
    lambda: format(1, "dd"),
    lambda: format(thing, "é"),
    lambda: format(int),
    lambda: ascii([thing, "λ"]),
    lambda: f"{thing!a:>14} {True} {True:2} {None}",
)
show(
    lambda: "%s %r %a %d %x %.1f %c" % ((thing,) * 7),
    lambda: "%s" % thing,
    lambda: "%s" % [thing],
    lambda: "%s" % ((1, 2),),
    lambda: "%(a)s %(b)5s %%" % Defaults(a=thing),
    lambda: "%*.*f|%-*d|" % (7, 2, 1.005, 3, 1),
    lambda: "%c%c" % (955, "a"),
    lambda: "%ld" % 1.9,
    lambda: "none" % {},
    lambda: "none" % [],
)
show(
    lambda: "%s %s" % (1,),
    lambda: "%s" % (1, 2),
    lambda: "none" % 1,
    lambda: "%" % (),
    lambda: "%y" % 1,
    lambda: "%(a)s" % 1,
    lambda: "%(a)s" % {},
    lambda: "%(a" % {},
    lambda: "%d" % "a",
    lambda: "%x" % 1.5,
    lambda: "%f" % None,
    lambda: "%c" % "ab",
    lambda: "%c" % -1,
    lambda: "%*d" % ("a", 1),
    lambda: "%d" % Defaults(),
)
show(
    lambda: b"%s %b %5d %r %c" % (b"a", thing, 1, "é", 65),
    lambda: bytearray(b"%(a)s") % {b"a": b"x"},
    lambda: b"%s" % "a",
    lambda: b"%c" % 256,
)
