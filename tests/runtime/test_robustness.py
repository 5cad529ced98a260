"""Programs that misuse the object model, or ask for unbounded work, end with an error of their own."""

import functools
import os
import random

import pytest
from oracle import ROOT

import pysnek

DOUBLED = "a = ()\nfor _ in range(100): a = (a, a)\n"
DEEP = "a = ()\nfor _ in range(100_000): a = (a,)\n"
DRAINED = "s = set(range(100_000))\nfor n in range(99_999): s.discard(n)\n"
FROM_DEPTH = "def f(n): return f(n - 1) if n else {a}\nf(10_000)"
OWN_HASH = "class Key(tuple):\n    def __hash__(self): return 1\n"

ENDLESS = [
    "10 ** 10 ** 9",
    "sum(range(10**18))",
    "1.5 in range(10**18)",
    "'%.1000000000f' % 1.0",
    "pow(3, 10**100_000, 10**100_000 + 1)",
    "{n * (2**61 - 1): 1 for n in range(10**6)}",
    "{n * (2**61 - 1) for n in range(10**6)}",
    "classes = (int,) * 10**6\nwhile True: isinstance('', classes)",
    "classes = (KeyError,) * 10**6\nwhile True:\n    try: {}[0]\n    except classes: pass",
    "name = 'a' * 10**6\nwhile True:\n    try: getattr(1, name)\n    except AttributeError: pass",
    "A = type('A', (), {f'a{n}': n for n in range(40_000)})\nfor n in range(1000): setattr(A, f'b{n}', 1), A()",
    "big = 1 << 5_000_000\nwhile True: hash(big)",
    *[DRAINED + f"while True: {walk}" for walk in ("list(s)", "repr(s)", "s.copy()", "s | s", "s.add(s.pop())")],
    "d = dict.fromkeys(range(50_000))\nfor n in range(1, 49_999): del d[n]\nwhile True: d.copy()",
    DOUBLED + "hash(a)",
    DOUBLED + "repr(a)",
]

REFUSED = [
    ("'a' * 10**12", MemoryError),
    ("1 << 10**12", MemoryError),
    ("import _runtime", ModuleNotFoundError),
    ("import _protocol", ModuleNotFoundError),
    ("int.__name__ = 'x'", TypeError),
    ("class Meta(type): __mro__ = ()\nclass A(metaclass=Meta): pass\nclass B(A): pass\nB()", TypeError),
    ("class A: __slots__ = [f'a{n}' for n in range(70_000)]", pysnek.Unsupported),
    ("def f(a): pass\nf(*range(65_537))", TypeError),
    ("import sys\nsys.setrecursionlimit(10**6)\ndef f(): f()\nf()", (MemoryError, RecursionError)),
    ("import array\na = array.array('q')\na._data_ = range(10**18)\na", pysnek.ResultError),
    ("import decimal\nd = decimal.Decimal()\nd._int_ = range(10**18)\nd", pysnek.ResultError),
    ("e = KeyError()\ne.__given_args__ = range(10**9)\ne", pysnek.ResultError),
    ("class S(str): __slots__ = ('x',)\ns = S()\ns.x = (s,) * 100_000\ns", pysnek.ResultError),
    (OWN_HASH + DEEP + "{Key(a): 1}", pysnek.ResultError),
    (OWN_HASH + DOUBLED + "{Key(a): 1}", pysnek.ResultError),
    ("a = None\nfor _ in range(6000): a = slice(a)\na", pysnek.ResultError),
    ("import collections\na = None\nfor _ in range(6000): a = collections.deque([a])\na", pysnek.ResultError),
    (
        "import sys\nsys.setrecursionlimit(10**6)\na = ()\nfor _ in range(6000): a = (a,)\n" + FROM_DEPTH,
        pysnek.ResultError,
    ),
]

ANSWERED = [
    ("import random\nrandom.Random(7).randint(-(2**62), 2**62 - 1)", random.Random(7).randint(-(2**62), 2**62 - 1)),
    ("import random\nrandom.random()\ntype(random._shared._state_).__name__", "object"),
    ("'unpack_iterable' in object.__init__.__globals__", False),
    ("next(iter(globals, None)) is globals()", True),
    ("class Name(str): pass\n__import__(Name('fractions')).__name__", "fractions"),
    ("e = KeyError()\ndel e.__trace__\ntry: raise e\nexcept KeyError: pass\ne.__traceback__.tb_next", None),
    ("BaseException.__context__.__objclass__ = None\nclass E(Exception): pass\nE().__suppress_context__", False),
    ("A = type('A', (), {f'a{n}': n for n in range(5000)})\nsum(getattr(A(), f'a{n}') for n in range(100))", 4950),
]

MEDDLER = """
class Meddler:
    def __eq__(self, other): return held.clear()
    __lt__ = __eq__
    def __hash__(self): return 1
    def __index__(self): return held.clear() or 2
    def __repr__(self): return held.clear() or "m"
held = []
def hold(container):
    global held
    held = container
    return held
"""
MEDDLING = [
    "hold([3, 1, 2]).sort(key=lambda item: held.append(item) or item)",
    "hold([3, 1, 2]).sort(key=lambda item: held.clear() or item), held",
    "hold([Meddler(), Meddler(), 1]).index(1)",
    "hold([Meddler(), Meddler()]) == [Meddler(), Meddler()]",
    "hold([1, 2, 3])[Meddler()]",
    "hold(bytearray(5))[Meddler()]",
    "hold([Meddler(), 1, 2])",
    "hold({Meddler(): 1}).get(Meddler(), 'gone')",
    "Meddler() in hold({Meddler()})",
    "[held.update({key + 1: 0}) for key in hold({0: 0})]",
    "[held.add(key + 1) for key in hold({0})]",
    "next(hold(next(held) for _ in 'a'))",
]


@pytest.mark.parametrize("source", ENDLESS)
def test_work_is_charged(run, source):
    assert isinstance(run(source, max_steps=2_000_000)[0].error, pysnek.StepLimitExceeded)


@pytest.mark.parametrize(("source", "expected"), REFUSED)
def test_misuse_is_refused(run, source, expected):
    assert isinstance(run(source, max_heap=1 << 24)[0].error, expected)


@pytest.mark.parametrize(("source", "expected"), ANSWERED)
def test_misuse_is_survived(run, source, expected):
    assert run(source).values() == [expected]


def test_handlers_cannot_thrash_a_full_heap(run):
    source = "kept = None\nwhile True:\n    try: kept = (kept, 1)\n    except MemoryError: pass"
    error = run(source, max_heap=1 << 20, max_steps=2_000_000)[0].error
    assert isinstance(error, MemoryError | pysnek.StepLimitExceeded)


def test_a_forged_unicode_error_can_be_shown(run):
    made = "e = UnicodeDecodeError('a', b'b', -10**12, 1 - 10**12, 'c')\n"
    for result in run([made + "e", made + "e.object = 5\ne"]):
        assert "can't decode" in str(result.value)


def test_the_host_does_not_retry_a_message_that_the_task_could_not_make(run):
    error = run(DOUBLED + "raise ValueError(a)")[0].error
    assert isinstance(error, ValueError)
    assert str(error) == "<exception str() failed>"


def test_every_native_survives_arguments_of_any_type(run):
    cases = functools.partial(run, ROOT / "tests/fuzz/cases.py", entry="run_case", star=True, max_steps=5_000_000)
    count = cases([("misuse_native", 0, 0)])[0].value
    results = cases([("misuse_native", number, 100) for number in range(count)], max_heap=1 << 22)
    assert count > 500 and sum(result.ok for result in results) > 0.8 * count
    assert {type(error) for error in results.errors.values()} <= {pysnek.Unsupported, pysnek.StepLimitExceeded}


@pytest.mark.parametrize("source", MEDDLING)
def test_a_builtin_survives_changes_to_what_it_works_on(run, oracle, source):
    source = f"try:\n    print({source})\nexcept Exception as error:\n    print(type(error).__name__)"
    assert run(MEDDLER + source)[0].stdout == oracle.run("-c", MEDDLER + source).stdout.decode()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_numpys_natives_survive_spoiled_arguments_and_arrays(run):
    count = 4000 * int(os.environ.get("PYSNEK_SEEDS", "1"))
    program = ROOT / "tests/fuzz/array_cases.py"
    results = run(program, range(count), entry="run_case", max_steps=3_000_000, max_heap=1 << 22)
    assert sum(result.ok for result in results) > 0.8 * count
    expected = {pysnek.Unsupported, pysnek.StepLimitExceeded, pysnek.ResultError}
    assert {type(error) for error in results.errors.values()} <= expected
