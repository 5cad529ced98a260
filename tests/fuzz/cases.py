"""What each fuzzer does with its bytes. This is a program for pysnek: each case is one task."""

import array
import binascii
import bisect
import collections
import copy
import csv
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import hashlib
import heapq
import io
import itertools
import json
import math
import operator
import random
import re
import string
import struct
import sys
import types
import unicodedata


class Choices:
    def __init__(self, data):
        self.data, self.place = data, 0

    def __bool__(self):
        return self.place < len(self.data)

    def below(self, count):
        width = 1 if count <= 256 else 2
        self.place += width
        return int.from_bytes(self.data[self.place - width : self.place]) % count

    def among(self, options):
        return options[self.below(len(options))]


class Plain:
    def __init__(self):
        self.first, self.second = 1, [2]


class Slotted:
    __slots__ = ("first", "second", "third")


class Meddler:
    """Empties the containers that a builtin may be working on."""

    def __init__(self, victims):
        self.victims = victims

    def meddle(self, *_):
        for victim in self.victims:
            victim.clear()
        return 1

    __eq__ = __lt__ = __hash__ = __index__ = __len__ = __call__ = __add__ = __radd__ = meddle


Point = collections.namedtuple("Point", "x y")
Colour = enum.Enum("Colour", "RED GREEN")
Record = dataclasses.make_dataclass("Record", ["first"])
SUBCLASSES = [
    type("Sub", (base,), {}) for base in (int, float, str, bytes, tuple, frozenset, list, dict, set, KeyError)
]
PATTERN = re.compile(r"(a)(?P<name>b*)|c")
NUMBERS = [0, 1, 2, 3, 7, -1, -5, 255, 624, 65536, 2**31, 2**32 - 1, 2**62 - 1, -(2**62), 2**63, -(10**30), 7**200]
NUMBERS += [0.0, -2.5, 1e308, 1e-320, math.inf, math.nan, True, 1 + 2j]
TEXTS = ["", "a", "first", "é€😀", "\ud800", "__class__", "<3hq", "%s %d", "{0.real}", "[1, {}]", "utf-8", "ab" * 40]
TEXTS += [b"", b"abc", bytes(range(200))]


def closure(captured=1):
    return lambda given=2, *, named=3: captured


def counting():
    yield from counting() if (yield 1) else [2, 3]


def changeable_values():
    containers = [[3, 1, 2], {"a": 1, 2: 3}, {1, 2}, bytearray(b"abcdefgh"), collections.deque([1, 2, 3], 5)]
    meddler, started = Meddler(containers), counting()
    next(started)
    others = [[meddler] * 3, [], memoryview(containers[3]), containers[1].items(), iter(containers[0])]
    return [*containers, meddler, started, counting(), closure(), Plain(), Slotted(), *others]


def standard_values():
    generator = random.Random(1)
    moment = datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC)
    values = [generator, PATTERN, PATTERN.match("abb"), array.array("q", [1, 2]), hashlib.sha256(b"a"), moment]
    values += [fractions.Fraction(1, 3), decimal.Decimal("1.5"), moment - moment, moment.date(), moment.timetz()]
    values += [collections.OrderedDict(a=1), collections.Counter("aab"), collections.defaultdict(list), Point(1, 2)]
    values += [types.SimpleNamespace(a=1), Colour.RED, Record(1), struct.Struct("<2i"), io.StringIO("a\nb")]
    values += [KeyError(1), OSError(2, "a"), ExceptionGroup("a", [ValueError()]), json.JSONDecodeError("a", "b", 0)]
    values += [UnicodeDecodeError("a", b"b", 0, 1, "c"), SyntaxError("a", ("b", 1, 1, "c")), property(closure)]
    values += [functools.partial(max, 1), functools.cache(closure()), type("Made", (Plain,), {}), super(Plain, Plain())]
    return values + [subclass() for subclass in SUBCLASSES]


def state_of(value):
    slots = [name for cls in type(value).__mro__ for name in vars(cls) if type(vars(cls)[name]) is type(Slotted.first)]
    return slots + list(getattr(value, "__dict__", ()) if not isinstance(value, type) else ())


STANDARD = standard_values()
CONSTANTS = [*NUMBERS, *TEXTS, None, ..., NotImplemented, (), (1, "a"), (int, object), frozenset("ab"), object()]
CONSTANTS += [range(5), range(10**18), slice(None, None, -2), slice(1, 3), closure.__code__, closure().__closure__]
CONSTANTS += [closure().__closure__[0], len, [].append, sys, int, str, type, object, list, Plain, Slotted, map, zip]
CONSTANTS += [KeyError, enumerate, collections.deque, random.Random, re.Pattern, re.Match, *SUBCLASSES, *STANDARD]
CONSTANTS += [getattr(value, name, None) for value in STANDARD[:5] for name in state_of(value)]
STATE_NAMES = sorted({name for value in STANDARD + changeable_values() for name in state_of(value)} | {"__class__"})
MODULES = [array, binascii, bisect, copy, csv, hashlib, heapq, itertools, json, math, operator, random, re, string]
MODULES += [struct, unicodedata, sys.modules["builtins"], sys.modules["_runtime"]]
MODULES += [module for name, module in sys.modules.items() if name[0] == "_" and not hasattr(module, "__file__")]


def members(owners):
    found = {
        id(member): member for owner in owners for name in dir(owner) if callable(member := getattr(owner, name, 0))
    }
    return list(found.values())


CALLABLES = members(MODULES + list({type(value): None for value in CONSTANTS + changeable_values()}))
NATIVES = [member for member in CALLABLES if type(member) is type(len)]


def pick(choices, made):
    return made[-1 - choices.below(len(made))] if choices.below(2) else choices.among(CONSTANTS)


def picks(choices, made, most):
    return [pick(choices, made) for _ in range(choices.below(most + 1))]


def tamper(choices, made):
    victim = pick(choices, made)
    name = choices.among((choices.below(4) and state_of(victim)) or STATE_NAMES)
    if choices.below(8):
        object.__setattr__(victim, name, pick(choices, made))
    else:
        object.__delattr__(victim, name)
    return victim


def call_function(choices, made):
    return choices.among(NATIVES if choices.below(2) else CALLABLES)(*picks(choices, made, 6))


def use_member(choices, made):
    owner = pick(choices, made)
    member = getattr(owner, choices.among(dir(owner)))
    return member(*picks(choices, made, 3)) if callable(member) else member


def use_in_syntax(choices, made):
    return choices.among(SYNTAX)(pick(choices, made), pick(choices, made))


def contain(choices, made):
    return choices.among(CONTAINERS)(picks(choices, made, 4))


def link(choices, made):
    holder, item = pick(choices, made), pick(choices, made)
    holder.append(item) if hasattr(holder, "append") else holder.__setitem__(pick(choices, made), item)
    return holder


SYNTAX = [
    eval(f"lambda a, b: {form.strip()}")
    for form in """a[b]; a+b; a*b; a**b; a%b; a<b; a==b; a in b; a|b; a<<b; a//b; a(b); a(*b); a(**b); [*a]; {**a};
    {a: b}; f'{a!r}{b}'; [x for x, y in a]; sum(x for x in a); not a; a(); a.first; a.first(b); a().first""".split(";")
]
CONTAINERS = [list, tuple, set, frozenset, dict.fromkeys, collections.deque, lambda parts: slice(*parts), *SUBCLASSES]
CONTAINERS += [lambda parts: KeyError(*parts), lambda parts: dict(enumerate(parts)).values(), Record]


def perform(choices, actions):
    made = changeable_values()
    while choices:
        try:
            made.append(choices.among(actions)(choices, made))
        except BaseException as error:
            made.append(error) if choices.below(4) == 0 else None
    return made


def calls(data):
    """Any function that a program can reach, with any arguments and forged state."""
    actions = [call_function] * 3 + [use_member, use_member, use_in_syntax, tamper, contain]
    made = perform(Choices(data), actions)
    # The collection that this brings on has the heap checked.
    return len(made) + len([0] * 20_000)


def one_of_each_kind():
    return list({type(value): value for value in [*CONSTANTS, *changeable_values()][::-1]}.values()) + NUMBERS[5:15:3]


def misuse_native(number, trials):
    """Not a fuzzer's: calls one native with every kind of value, and then with so many random choices of them."""
    native, chance, kinds = NATIVES[number % len(NATIVES)], random.Random(number), one_of_each_kind()
    lists = [[], *([kind] for kind in kinds)]
    lists += [chance.choices(kinds, k=chance.choice((2, 2, 2, 3, 3, 4, 5, 6))) for _ in range(trials)]
    # A method does its work only for a receiver of its own class.
    accepted = [kind for kind in kinds if native.__qualname__.startswith(type(kind).__name__ + ".")]
    for arguments in lists:
        try:
            native(*accepted[:1], *arguments[len(accepted[:1]) :])
        except BaseException:
            pass
    return len(NATIVES)


def results(data):
    """Any value or exception, for the host to decode."""
    made = perform(Choices(data), [contain, tamper, link, pick, use_in_syntax])
    if len(data) % 4 == 0:
        raise made[-1] if isinstance(made[-1], BaseException) else ValueError(made[-1])
    return made[-1]


def text_of(data):
    return data.decode("utf-8", "replace")


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return error


def programs(data):
    """Sources, between form feeds, that share their globals."""
    namespace = {"__name__": "__main__"}
    for source in text_of(data).split("\f"):
        attempt(exec, source, namespace)
    return len(namespace) + len([0] * 20_000)


def patterns(data):
    """Flags, and then lines: a pattern, a subject and a template."""
    flags, rest = int.from_bytes(data[:1]), data[1:] + b"\n\n"
    source, subject, template, *_ = rest.split(b"\n") if flags & 1 else text_of(rest).split("\n")
    pattern = re.compile(source, flags & (re.I | re.M | re.S | re.X) | (re.A if flags & 128 else 0))
    for match in (pattern.search(subject), pattern.match(subject, 1), pattern.fullmatch(subject, 0, flags >> 2)):
        if match is not None:
            assert 0 <= match.start() <= match.end() <= len(subject)
            attempt(match.expand, template), match.groups(), match.groupdict(), match.lastgroup, match.regs
    attempt(pattern.subn, template, subject), pattern.sub(lambda match: match[0], subject)
    return pattern.findall(subject), pattern.split(subject), len(list(pattern.finditer(subject)))


FORMATTED = [*NUMBERS, *TEXTS, None, (1, "a"), {"a": 1.5, b"a": b"b"}, [1], STANDARD[5], STANDARD[6]]


def formats(data):
    """Three values, and then a text in any of the little languages that take values or make them."""
    choices = Choices(data)
    values, raw = tuple([choices.among(FORMATTED) for _ in range(3)]), data[3:]
    text = text_of(raw)
    for function, *arguments in (
        (format, values[0], text),
        (lambda: text.format(*values, a=values[0]),),
        (operator.mod, text, values[0]),
        (operator.mod, text, values),
        (operator.mod, raw, values[0]),
        (operator.mod, raw, values),
        (lambda: list(string.Formatter().parse(text)),),
        (lambda: struct.unpack(text, struct.pack(text, *values)),),
        (lambda: struct.unpack_from(text, TEXTS[-1]),),
        (lambda: json.dumps(json.loads(text), indent=len(raw) % 3 or None),),
        (int, text, 0),
        (float, text),
        (float.fromhex, text),
        (complex, text),
    ):
        attempt(function, *arguments)


def run_case(target, *data):
    return globals()[target](*data)
