"""Modules that run as the host has them, over pysnek's stand-ins."""

import difflib
import io
import logging
import pathlib
import pickle
import pprint
import string
import sys
import textwrap
import unittest
from collections import Counter, OrderedDict, deque, namedtuple
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum

print(
    string.capwords("a b"),
    string.Template("$a ${b}c").substitute(a=1, b=2),
    string.Formatter().format("{:>3}", 1),
    string.hexdigits,
)
print(
    textwrap.fill("The quick brown fox jumps over the well-known dog.", 16),
    textwrap.dedent("  a\n   b"),
    textwrap.shorten("a b c d e f g", 10),
)
print(
    datetime.strptime("5 March 2021 3:04 PM", "%d %B %Y %I:%M %p"),
    difflib.get_close_matches("appel", ["ape", "apple", "peach"]),
)
print(pathlib.PurePosixPath("/a/b.tar.gz").with_suffix(".x").parts, pathlib.Path("a") / "b")


@dataclass
class Point:
    x: int
    y: list


Pair, Color = namedtuple("Pair", "a b"), Enum("Color", "RED")
values = [
    Point(1, [2.5, "é", b"\0", None, 2**70]),
    Pair(1, (2,)),
    Color.RED,
    {1: {2}},
    deque([1]),
    Counter("aa"),
    OrderedDict(a=1),
    date(2020, 1, 2),
    1j,
    range(3),
    bytearray(b"a"),
    frozenset([1]),
    len,
    ValueError("x").args,
]
print([pickle.loads(pickle.dumps(values, protocol)) == values for protocol in (0, 2, 4, 5)])
pprint.pprint({"b": list(range(30)), "a": {"nested": ("x" * 30, "y" * 30)}, "c": values[:2]}, width=60, compact=True)
logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s:%(name)s:%(funcName)s:%(message)s")
logging.getLogger("app").info("%d items", 3)
logging.debug("hidden")


class Checks(unittest.TestCase):
    def test_passes(self):
        self.assertAlmostEqual(0.1 + 0.2, 0.3)
        with self.subTest(step=1), self.assertRaisesRegex(KeyError, "a"):
            {}["a"]

    def test_raises(self):
        with self.assertRaises(ZeroDivisionError):
            1 / 0

    def test_fails(self):
        self.assertEqual([1, 2], [1, 3])

    @unittest.skip("later")
    def test_skipped(self):
        pass


result = unittest.main(argv=["script"], exit=False, testRunner=unittest.TextTestRunner(io.StringIO())).result
print(
    result.testsRun - len(result.skipped) >= 2,
    len(result.skipped),
    [text.strip().splitlines()[-1] for _, text in result.failures],
    result.errors,
)
