"""Reformat a script of one-line SQL queries and fingerprint them with their literals removed."""

import re

KIND = "text"

CLAUSES = {"select", "from", "where", "join", "group", "order", "having", "limit"}
KEYWORDS = CLAUSES | {"and", "or", "on", "as", "by", "in", "like", "desc", "not", "null", "is"}
TOKEN = re.compile(
    r"""
    (?P<string>'(?:[^']|'')*')
  | (?P<number>\d+(?:\.\d+)?)
  | (?P<word>[A-Za-z_][\w.]*)
  | (?P<symbol><=|>=|<>|[-+*/=<>(),])
    """,
    re.VERBOSE,
)
QUERIES = [
    "select id,name , city from ships where tonnage>={a} and flag in ('NO','DK') order by name limit {b}",
    "Select p.name,count(*) as calls from ports p join visits v on v.port=p.id where v.year={a} group by p.name",
    "SELECT * from crew where surname like 'O''B%' or (rank={b} and left_on is not null) order by hired desc",
    "select hold,sum(kg)/{b}.5 as load from cargo where voyage<>{a} group by hold having sum(kg)>{b}00",
    "select  v.id from visits v join ships s on s.id=v.ship where s.name='Star {a}' and v.berth<={b}",
]


def tidy(query):
    lines, shape = [], []
    for match in TOKEN.finditer(query):
        text = match.group()
        lowered = text.lower()
        shape.append("?" if match.lastgroup in ("string", "number") else lowered)
        if lowered in CLAUSES:
            lines.append(text.upper().rjust(6))
        elif lowered in ("and", "or"):
            lines.append(f"{text.upper():>8}")
        else:
            glue = "" if text in ",)" or lines[-1].endswith(("(", "count", "sum")) else " "
            lines[-1] += glue + (text.upper() if lowered in KEYWORDS else text)
    return "\n".join(lines) + ";", " ".join(shape)


def task(x):
    start, count = x
    script = [QUERIES[(start + i * i) % len(QUERIES)].format(a=start + i, b=start % 89 + i) for i in range(count)]
    pretty, shapes = zip(*map(tidy, script))
    output = "\n\n".join(pretty)
    return len(output), output.count("\n") + 1, len(set(shapes)), pretty[-1]


def inputs(n):
    return [(1000 + i, 10 + i % 7) for i in range(n)]
