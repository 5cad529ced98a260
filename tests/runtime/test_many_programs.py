"""Long lists of sources, which are compiled on several cores and joined in one image."""

import traceback

import pytest

import pysnek
from pysnek import _core


@pytest.fixture(autouse=True)
def five_cores(monkeypatch):
    monkeypatch.setattr(_core, "count_usable_threads", lambda: 5)


def source_of(number):
    return [
        f"def f(x): return x * {number}",
        f"W = ('shared text', 'own {number}')\ndef f(x): return 'shared text' in W, {{'own {number}': x}}[W[1]]",
        f"import math\ndef g(y=1e300): return y\ndef f(x): return math.gcd(x, {number}), g(), 2**{number % 99}, b'ab'",
        f"def f(x): return str.upper('shared text') + getattr(x, 'bit_length').__name__ + '{number}'",
    ][number % 4]


def by_cpython(source, x):
    namespace = {}
    exec(source, namespace)
    return namespace["f"](x)


def test_each_program_keeps_its_place_among_those_that_fail_or_need_more(backend):
    sources = list(map(source_of, range(3001)))
    sources[0] = "def f(x: return"
    sources[700] = "class A:\n    n = 7\nprint('made')\ndef f(x): return A.n + x"
    sources[3000] = "def g(x): pass"
    sources[1500] = "def f(x):\n    return 1 // (x - x)"
    results = pysnek.run_many(sources, [6, 10], entry="f", backend=backend)
    assert {index // 2: type(error) for index, error in results.errors.items()} == {
        0: SyntaxError,
        1500: ZeroDivisionError,
        3000: NameError,
    }
    assert "return 1 // (x - x)" in "".join(traceback.format_exception(results[1500, 0].error))
    assert results.setup_stdout == "made\n"
    for number in set(range(3001)) - {0, 1500, 3000}:
        assert results[number, 1].value == by_cpython(sources[number], 10)


def test_scripts_and_a_module_that_is_named_late(backend):
    sources = [f"x + {number}" for number in range(2500)]
    sources[9] = "__import__('color' + 'sys').ONE_THIRD"
    expected = [1 / 3 if number == 9 else number + 5 for number in range(2500)]
    assert pysnek.run_many(sources, [{"x": 5}], backend=backend).values() == expected


IMPORTING = {
    "import math\nmath.isqrt(n)": 7,
    "def f():\n    from os import path\n    return path.basename('a/b')\nf()": "b",
    "import re\nre.findall('[a-c]+', 'abxC', re.I)": ["ab", "C"],
    "import sys\nmine = n\nsys.modules['__main__'].mine": 49,
    "import atexit\natexit.register(print, 'bye')\n1": 1,
    "try: import no_such_module\nexcept ImportError: n = 0\nn": 0,
    "try: from . import sibling\nexcept ImportError: n = -1\nn": -1,
    "if n: x = 1; import \\\n    colorsys\ncolorsys.TWO_THIRD": 2 / 3,
}


@pytest.mark.parametrize("copies", [1, 400])
def test_scripts_that_import(backend, copies):
    sources = [f"_ = {copy}\n{source}" for copy in range(copies) for source in IMPORTING]
    results = pysnek.run_many(sources, [{"n": 49}], backend=backend)
    assert results.values() == list(IMPORTING.values()) * copies
    assert results[-4].stdout == "bye\n"
    alone = [pysnek.run_many(source, [{"n": 49}], backend=backend)[0].steps for source in sources[-8:-5]]
    assert [result.steps for result in results[-8:-5]] == alone


def test_a_few_long_sources_of_uneven_lengths(backend):
    lengths = [40_000, 0, 3, 20_000, 1]
    sources = ["n = 0\n" + "n += 1\n" * length + "n" for length in lengths]
    assert pysnek.run_many(sources, backend=backend).values() == lengths


def test_they_may_not_import_the_callers_packages():
    sources = ["def f(x):\n    import pytest\n"] * 2100
    results = pysnek.run_many(sources, [1], entry="f", backend="cpu")
    assert "imports=" in str(results[2099].error)


def test_small_ints_among_very_many_values():
    assert pysnek.run_many(lambda x: x - 150_000, range(300_000)).values() == list(range(-150_000, 150_000))
