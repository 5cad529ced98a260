import json
import random
from collections import Counter, OrderedDict, namedtuple


def attempt(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except json.JSONDecodeError as problem:
        print(ascii(problem), problem.pos, problem.lineno, problem.colno)
    except RecursionError:
        print("too deep")
    except Exception as problem:
        print(type(problem).__name__, problem)


rng = random.Random(3)
LEAVES = [None, True, False, 0, -7, 999999999, -(2**70), 0.1, -1e300, 2.5e-7, float("inf"), float("nan")]


def text():
    return "".join(
        rng.choices('abcdefgh "\\/\n\x01\x7f\u00e9' + rng.choice(["", "\u20ac\U0001f600"]), k=rng.randrange(12))
    )


def value(depth):
    roll = rng.random()
    if roll < 0.4 or depth > 3:
        return rng.choice(LEAVES) if rng.random() < 0.6 else text()
    items = [value(depth + 1) for _ in range(rng.randrange(4))]
    return items if roll < 0.7 else {text(): item for item in items}


OPTIONS = [{}, {"indent": 2}, {"sort_keys": True, "separators": (",", ":")}, {"ensure_ascii": False, "indent": "\t"}]
for _ in range(120):
    document = json.dumps(value(0), **rng.choice(OPTIONS))
    print(ascii(document))
    attempt(json.loads, document)
    place = rng.randrange(len(document))
    attempt(
        json.loads,
        document[:place] + rng.choice(['"', "\\", "x", ":", "1", "{", "e", ".", "-"]) + document[place + 1 :],
    )
    attempt(json.loads, document[:place])

for document in [
    "",
    " 1 ",
    "01",
    "1.",
    "1e+",
    "-",
    "-0",
    "-0.0",
    "1E2",
    "[1,]",
    '{"a":1,}',
    "{1:2}",
    "[}",
    "nul",
    "\ufeff1",
]:
    attempt(json.loads, document)
for document in [r'"\ud83d\ude00\ud83d\u0041"', r'"\u12"', r'"\ud83d\uzzzz"', '{"a":1,"b":2,"a":3}', b'"\xc3\xa9"', 5]:
    attempt(json.loads, document)
attempt(json.loads, "[" * 20000)
attempt(json.loads, str(list(range(100))))
attempt(json.loads, "[1]".encode("utf-16"))
attempt(json.loads, '"a\tb"', strict=False)
attempt(json.loads, '{"a": [1, 2.50, NaN, {}]}', parse_float=str, parse_int=float, parse_constant=len, object_hook=list)
attempt(json.loads, '{"a": [1, -2.50, -Infinity], "a": {}}', object_pairs_hook=tuple)
attempt(json.JSONDecoder().raw_decode, "x [1] y", 2)


class Sets(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


class Number(int):
    def __repr__(self):
        return "?"


loop = []
loop.append({"self": loop})
attempt(json.dumps, {1: (), 2.5: {}, True: [[]], None: Number(4)}, indent=0)
attempt(json.dumps, [namedtuple("Point", "x y")(1, 2), Counter("bab"), OrderedDict(z=1, a=2)], sort_keys=True)
attempt(json.dumps, {"s": {3, 1}}, cls=Sets, indent=1)
attempt(json.dumps, [1j], cls=Sets)
attempt(json.dumps, [1j, b"x"], default=repr)
attempt(json.dumps, 1j, default=lambda o: o)
attempt(json.dumps, {(1,): 2})
attempt(json.dumps, {(1,): 2, "k": 3}, skipkeys=True)
attempt(json.dumps, {1: 2, "k": 3}, sort_keys=True)
attempt(json.dumps, [float("-inf")], allow_nan=False)
attempt(json.dumps, loop)
attempt(json.dumps, loop, check_circular=False)
print("".join(json.JSONEncoder().iterencode({"a": [1]})))

for owner, name, patch in (
    (json.JSONEncoder, "item_separator", ";"),
    (json.JSONEncoder, "key_separator", "="),
    (json.JSONEncoder, "encode", lambda self, value: "encoded"),
    (json.JSONDecoder, "decode", lambda self, text: "decoded"),
):
    original = getattr(owner, name)
    for member in (patch, original):
        setattr(owner, name, member)
        data = {"b": [1, 2], "a": 3}
        print(json.dumps(data), json.dumps(data, sort_keys=True), repr(json.dumps(data, indent=0)), json.loads("[1]"))
