"""Tables that a library builds on first use are built in the image, if that cannot change an answer."""

import base64
import urllib.parse

import pytest

import pysnek
from pysnek._image.lazy_tables import with_tables_built

MODULE = """
{top}
_table = None
def look_up():
    global _table
    if _table is None:
        {block}
    return {result}
"""


def load(block, top="", result="_table"):
    namespace = {}
    exec(with_tables_built(MODULE.format(top=top, block=block, result=result)), namespace)
    return namespace


@pytest.mark.parametrize(
    ("top", "block", "expected"),
    [
        ("_DIGITS = 'ab'", "_table = {c: ord(c) for c in _DIGITS}", {"a": 97, "b": 98}),
        ("_SIZE = 1 + 1", "_table = [0] * _SIZE\n        for i in range(_SIZE): _table[i] = i", [0, 1]),
        ("import re", "_table = re.compile('a+').pattern", "a+"),
    ],
)
def test_a_table_of_constants_is_built_with_its_module(top, block, expected):
    assert load(block, top)["_table"] == expected


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "_items = []", "block": "_table = list(_items)"},
        {"top": "DIGITS = 'ab'", "block": "_table = list(DIGITS)"},
        {"top": "_size = 1\ndef grow():\n global _size\n _size += 1", "block": "_table = [_size]"},
        {"top": "import time", "block": "_table = [time.time()]"},
        {"top": "def list(): print('effect'); return [1]", "block": "_table = list()"},
        {"top": "def replace(new):\n global _table\n _table = new", "block": "_table = [1]"},
        {"block": "size = 2; _table = [size]", "result": "size"},
        {"block": "_table = [1]; _table[1] = 0"},
    ],
)
def test_a_table_that_could_differ_or_fails_waits_for_its_first_use(parts):
    assert load(**parts)["_table"] is None


def decode(text):
    return urllib.parse.unquote(text), base64.b85decode(base64.b85encode(b"data"))


def test_no_task_builds_the_tables_of_the_standard_library(backend):
    results = pysnek.run_many(decode, ["a%20b"] * 3, backend=backend)
    assert results.values() == [("a b", b"data")] * 3
    assert len({result.steps for result in results}) == 1
    assert results[0].steps < 2000
