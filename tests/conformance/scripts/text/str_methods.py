"""The operators and methods of str, with their errors."""


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


class Index:
    def __index__(self):
        return 1


class Name(str):
    pass


class Upper:
    def __getitem__(self, code):
        if code == 98:
            raise LookupError
        return chr(code).upper()


show(
    lambda: "abc"[3],
    lambda: "abc"["a"],
    lambda: "abc"[10**30],
    lambda: "abc"[Index()],
    lambda: "abc"[Index() :],
    lambda: "abc"[True],
    lambda: "aλc"[::-1],
    lambda: "aλc"[::2],
    lambda: "abc"[::0],
    lambda: "abc"[1.0:],
    lambda: "a" + 1,
    lambda: "a" * 1.5,
    lambda: "a" * 10**30,
    lambda: 2 * "aλ",
    lambda: "ab" * Index(),
    lambda: "a" * -1,
    lambda: 1 in "a",
    lambda: "a" < 1,
)
show(
    lambda: str(),
    lambda: str(b"a"),
    lambda: str(b"\xc3\xa9", "utf-8"),
    lambda: str(object=5),
    lambda: str(b"\xff", errors="replace"),
    lambda: str("a", "utf-8"),
    lambda: str(5, "utf-8"),
    lambda: ((repr("'"), repr("'\""), repr("\0\t\x7f\xa0é\u200b\U0001f600\ud800\\"))),
)
show(
    lambda: chr(-1),
    lambda: chr(0x110000),
    lambda: chr("a"),
    lambda: ord("ab"),
    lambda: ord(1),
    lambda: ord(b"a"),
    lambda: ord(chr(0x10FFFF)),
)
show(
    lambda: "a".find(1),
    lambda: "a".index("b"),
    lambda: "a".find("a", "b"),
    lambda: "aba".find("a", Index()),
    lambda: "a".startswith(1),
    lambda: "a".endswith(("b", 1)),
    lambda: "abc".startswith(("x", "b"), 1),
    lambda: "a".replace(1, "b"),
    lambda: "a".removeprefix(1),
)
show(
    lambda: "a b".split(""),
    lambda: "a".split(1),
    lambda: " a  b c ".split(maxsplit=1),
    lambda: "a,b,c".rsplit(sep=",", maxsplit=1),
    lambda: "a\r\nb\x0bc\u2028".splitlines(keepends=True),
    lambda: "a\nb".splitlines(1),
    lambda: "a".partition(""),
    lambda: "a".strip(1),
)
show(
    lambda: "-".join("abc"),
    lambda: "λ".join(str(n) for n in range(3)),
    lambda: "".join([]),
    lambda: "".join(["a", 1]),
    lambda: "".join(5),
    lambda: ",".join({"a": 1, "b": 2}),
    lambda: "+".join([Name("a"), "b"]),
)
show(
    lambda: "a".center(4, "ab"),
    lambda: "a".ljust(4, 1),
    lambda: "a".center("b"),
    lambda: "a\tb".expandtabs(tabsize=3),
    lambda: "-5".zfill(4),
)
show(
    lambda: (
        (
            "ΟΔΟΣ ΣΑΣ.".lower(),
            "straße ﬁ ŉ".upper(),
            "ǆa ßb".title(),
            "İ".lower(),
            "ẞς".casefold(),
            "ÿµ".upper(),
            "ǅaΣ".swapcase(),
        )
    )
)
show(
    lambda: "abc".translate(str.maketrans("ab", "xλ", "c")),
    lambda: "abc".translate({97: "long", 98: None}),
    lambda: "abc".translate(Upper()),
    lambda: "a".translate({97: 1.5}),
    lambda: "a".translate({97: -1}),
    lambda: str.maketrans({"a": 1, 2: None}),
    lambda: str.maketrans("a", "bc"),
    lambda: str.maketrans("a"),
    lambda: str.maketrans({"ab": 1}),
)
show(
    lambda: (
        (
            Name("ab").upper(),
            Name("ab") + "c",
            "c" + Name("ab"),
            Name("ab")[0],
            len(Name("ab")),
            Name("a") in "ab",
            "a,b".split(Name(",")),
            Name("%d") % 1,
            Name("{}").format(1),
            type(str(Name("a"))).__name__,
            {"a": 1}[Name("a")],
            f"{Name('a'):>3}",
        )
    )
)

long_text = "".join("wé"[n % 2] * (n * n % 41) + " \t\x1c\xa0\x85"[n % 5] * (n % 7 * n % 37) for n in range(400))
print(hash(tuple(map(len, long_text.split()))), long_text.split()[::50], [*map(len, long_text.split(None, 100)[-2:])])
