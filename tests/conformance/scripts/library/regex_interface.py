import re


def attempt(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as problem:
        print(type(problem).__name__, problem)


pattern = re.compile(r"(?P<word>[a-z]+)(?:-(?P<number>\d+))?(!)?", re.I | re.M)
found = pattern.search(">> Item-42 and more", pos=1, endpos=15)
print(pattern, pattern.pattern, pattern.flags, pattern.groups, dict(pattern.groupindex))
print(found, found.group(), found.group(1, "number", 3), found["word"], found.groups(), found.groups(default=0))
print(found.groupdict(), found.span("number"), found.start(3), found.end(), found.regs, bool(found))
print(found.pos, found.endpos, found.lastindex, found.lastgroup, found.re is pattern, found.string, found[True])
print(found.expand(r"\g<number>:\1\3\t\101\-"), isinstance(found, re.Match), re.Pattern[str], re.Match)
print(pattern == re.compile(pattern.pattern, re.M | re.I), pattern == re.compile("a"), re.compile(pattern) is pattern)
print(re.I, repr(re.I | re.X), int(re.S), re.NOFLAG, re.compile(b"a", re.S), re.compile("(?ax)a"))
for key in (4, -1, "other", 1.5, None):
    attempt(found.group, key)

print([match.span() for match in re.finditer(r"\b|\w+", "to be")], list(re.finditer("x", "")))
print(re.findall(r"(\w)=(\d)?", "a=1 b="), re.findall(r"(a)|b", "ab"), re.findall("", "ab"))
print(re.split(r"\W+", "a, b; c."), re.split(r"(,)|;", "a,b;c", maxsplit=1), re.split("", "ab"), re.split("x*", "axb"))
print(re.sub("x*", "-", "abxd"), re.subn("a", "bb", "banana", count=2), re.sub("a", "b", "aa", -1))
print(re.sub(r"\d+", lambda match: str(int(match[0]) * 2), "3 and 21"), re.subn("a", lambda _: None, "banana", 2))
print(re.sub(rb"(\d)", rb"<\1>", bytearray(b"a1")), re.findall(rb"\w+", memoryview(b"ab \xe9c")), re.match(b".", b"\0"))
print(re.escape("a.b c_d-\u00e9\n"), re.escape(b"1+1"), re.fullmatch("a|ab", "ab"), re.match("$", "\n"))
print(
    re.match(
        r"""(?x) (\d+)  # whole
    \. [ #]* \ (\d*)""",
        "3.# 14",
    ).groups()
)
attempt(re.findall, r"(?i)stra\u00dfe|\N{GREEK SMALL LETTER SIGMA}|[k-s]", "STRA\u1e9eE \u03a3\u03c2 \u212a\u017f")
attempt(re.findall, r"\d+|\s", "\u0663\u0664\u2003x\x1c")
attempt(re.findall, r"(?i)(\w)\1", "aA \u00e9\u00c9 bc")
print(len(re.match(r"(?:a|b)*?c", "ab" * 3000 + "c")[0]), re.match("(" * 40 + "a" + ")" * 40, "a").lastindex)
print(re.match(r"(?:(a)|b){3}+c", "abac").groups(), re.match("a*+a", "aa"), re.match("(?>a|ab)c", "abc"))


class Text(str):
    pass


print(re.match(Text("a+"), Text("aab")).group(), re.sub("a", Text("b"), Text("aa")))
scanner = pattern.scanner("ab cd")
print(scanner.match(), scanner.search(), scanner.search(), scanner.search())
print(re.Scanner([(r"\d+", lambda _, token: int(token)), (r"\s+", None), (r"\+", "plus")]).scan("1 + 22 ?"))

for template in (r"\2", r"\g<x>", r"\g<1", r"\g", r"\g<>", r"\g<a b>", r"\q", "\\", r"\400", r"\g<7>", 3, b"x"):
    attempt(re.sub, "(a)", template, "a")
for source in ("(?<=a+)", r"(a\1)", "(?P<1>a)", "(?P<a>a)(?P<a>b)", "a{3,2}", r"[\d-z]", r"\x4", "a(?i)", "a\n(b", 1):
    attempt(re.compile, source)
for source in ("(?(2)a)", "(a)(?(1)a|b|c)", "(?-a:x)", "(?i-i:x)", "(?L)", "(?au)", r"\U00110000", "a{99999999999}"):
    attempt(re.compile, source)
attempt(re.compile, "a", re.L)
attempt(re.compile, b"a", re.U)
attempt(re.compile, pattern, re.I)
attempt(re.match, "a", b"a")
attempt(re.match, b"a", "a")
attempt(re.finditer, "a", None)
attempt(pattern.match, "a", "b")
attempt(re.sub, "a", lambda _: 1, "ba")
attempt(re.Match)
try:
    re.compile("ab\nc)")
except re.error as problem:
    print(problem.msg, problem.pos, problem.lineno, problem.colno, repr(problem.pattern))
