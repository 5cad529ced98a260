"""What depends on the host's version of Python. tools/check_install runs these on the oldest and the newest."""

import base64
import dataclasses
import itertools
import random
import sys
import typing

import pytest

import pysnek

MODULES = """argparse base64 calendar collections.abc contextlib csv decimal difflib email.message fractions functools
    graphlib gzip html.parser ipaddress logging pathlib pickle pprint queue secrets shlex statistics string tempfile
    textwrap tokenize tomllib typing unittest.mock urllib.parse uuid weakref xml.etree.ElementTree zipfile""".split()
has_lazy_annotations = pytest.mark.skipif(sys.version_info < (3, 14), reason="this host evaluates annotations at once")


def test_the_hosts_modules_load(run):
    results = run([f"import {name}" for name in MODULES])
    assert {MODULES[index]: error for index, error in results.errors.items()} == {}


USES = [
    "import decimal, fractions\nstr(decimal.Decimal('1.10') * 3), str(fractions.Fraction('3/4') + 1)",
    "import textwrap, pprint\ntextwrap.wrap('one two three', 8), pprint.pformat({'b': [1], 'a': ()})",
    "import datetime\ndatetime.datetime.strptime('2024 10 1', '%Y %U %w').day",
    "import codecs\ncodecs.encode('\\u0416', 'koi8-r')",
    "import contextlib, io\nwith contextlib.ExitStack() as s: file = s.enter_context(io.StringIO())\nfile.closed",
    "import functools\nf = functools.singledispatch(str)\n@f.register\ndef _(n: int): return -n\nf(1), f(1.5)",
    "from collections.abc import Callable\nrepr(Callable[[int], str])",
    "from unittest import mock\nmock.create_autospec(lambda a: 0, return_value=3)(1)",
    "import unittest\nclass T(unittest.TestCase):\n    def runTest(self): self.fail()\nlen(T().run().failures)",
    "import argparse\np = argparse.ArgumentParser('p')\np.add_argument('-n', type=int)\np.parse_args(['-n', '2']).n",
    "import argparse\nargparse.ArgumentParser('p', description='Sums.').format_help()",
    "import pathlib, urllib.parse\nstr(pathlib.PurePath('a/b.c').with_suffix('.d')), urllib.parse.urljoin('x/y', 'z')",
    "import statistics, tomllib\nstatistics.stdev([1, 2, 3]), tomllib.loads('a = [1]')",
]


@pytest.mark.parametrize("source", USES)
def test_the_hosts_modules_work(run, source):
    setup, _, last = source.rpartition("\n")
    exec(setup, namespace := {})
    assert run(source).values() == [eval(last, namespace)]


def test_a_stand_in_keeps_the_rules_of_its_own_version(run):
    assert run("import datetime\ndatetime.datetime.strptime('3 4', '%m %d').year").values() == [1900]


def encodings_of(data):
    found = []
    for name in "b16 b32 b32hex b64 urlsafe_b64 b85 a85".split():
        text = getattr(base64, name + "encode")(data)
        found += text, getattr(base64, name + "decode")(text)
    framed = base64.a85encode(data, foldspaces=True, wrapcol=7, adobe=True)
    return found, framed, base64.a85decode(framed, foldspaces=True, adobe=True), base64.encodebytes(data * 5)


def test_base64_has_all_its_encodings(agrees):
    chance = random.Random(1)
    agrees(encodings_of, [chance.randbytes(size) for size in range(24)] + [bytes(9), b" " * 9, b"\xff" * 7])


@dataclasses.dataclass(frozen=True)
class Point:
    x: int
    y: float = 0.5
    origin: typing.ClassVar[int] = 0


class Span(typing.NamedTuple):
    start: int
    end: int = 9


class Movie(typing.TypedDict):
    name: str


def test_annotated_classes_travel(agrees):
    numbers = itertools.count(5, 2)
    agrees(lambda n: (Point(n), Span(n), Movie(name="a"), next(numbers), typing.get_type_hints(Span)), [1])


def fails(kind):
    if kind == "raised":
        raise ValueError(sys.version)
    return {}[sys.version] if kind == "key" else 1 // 0 if kind == "division" else [].index(1)


def test_compare_allows_for_the_wording_of_the_hosts_errors(backend):
    comparison = pysnek.compare(fails, ["division", "index", "raised", "key"], backend=backend)
    assert [mismatch.input for mismatch in comparison.mismatches] == ["raised", "key"]


AHEAD = """
import dataclasses, typing
if typing.TYPE_CHECKING:
    from nowhere import Missing

@dataclasses.dataclass
class Tree:
    size: int
    left: Tree | None = None
    def grown(self, by: Missing = 1) -> Tree:
        return Tree(self.size + by, self)

def grow(size: Later) -> Missing:
    def inner(tree: Tree, other: Missing = None) -> list[
        Missing
    ]:
        return tree.grown().left.size
    class Local:
        def again(self) -> Local: ...
    return inner(Tree(size)), dataclasses.fields(Tree)[0].type is int

class Later: ...
"""


@has_lazy_annotations
def test_annotations_may_name_what_is_defined_later(run, write_module, tmp_path):
    module, expected = write_module("ahead", AHEAD), [(3, True)]
    assert run(module.grow, [3]).values() == expected
    assert run(tmp_path / "ahead.py", [3], entry="grow").values() == expected
    assert run("import ahead\nahead.grow(3)", imports=["ahead"]).values() == expected


NEWER = {
    "def f[T = int](): pass": "3.13",
    "t'hello {name}'": "3.14",
    "print(Rt'''\n''')": "3.14",
    "try: pass\nexcept KeyError, OSError: pass": "3.14",
    "lazy import json": "3.15",
    "lazy from json import dumps": "3.15",
    "[*row for row in ()]": "3.15",
    "{**row for row in ()}": "3.15",
}


def test_newer_syntax_is_named(run):
    for result, version in zip(run(list(NEWER)), NEWER.values(), strict=True):
        assert isinstance(result.error, SyntaxError)
        assert f"Python {version}" in str(result.error) and "tasks run Python 3.12" in str(result.error)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="this host has no template strings")
def test_newer_syntax_in_a_function_is_named(run, write_module):
    module = write_module("newer", "def greet(name): return t'hello {name}'.strings")
    with pytest.raises(pysnek.CaptureError, match="template strings need Python 3.14"):
        run(module.greet, ["you"])
