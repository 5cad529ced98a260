"""Results that are cheap for a task and could hold up or crash the caller."""

import collections
import gc
import os
import re
import threading

import pytest

import pysnek

NESTS = {
    "defaultdict": "collections.defaultdict(None, key=nest)",
    "factory": "collections.defaultdict(); made.default_factory = nest",
    "deque": "collections.deque([nest])",
    "slice": "slice(nest)",
    "StopIteration": "StopIteration(); made.value = nest",
    "OSError": "OSError(); made.filename = nest",
    "context": "SystemExit(); made.__context__ = nest if level else None",
    "long runs between lists": "[nest] if level % 4000 == 0 else collections.deque([nest])",
    "OrderedDict": "collections.OrderedDict(key=nest)",
    "namespace": "types.SimpleNamespace(key=nest)",
    "deque in a list": "[collections.deque([nest])]",
    "instance": "Node(); made.next = nest",
    "frozenset": "frozenset([nest]); hash(made)",
}
SAFE_NESTS = ["OrderedDict", "namespace", "deque in a list", "instance", "frozenset"]


@pytest.mark.parametrize("kind", NESTS)
def test_a_deep_nest_is_freed_or_refused(run, kind):
    source = "import collections, types\nclass Node: pass\nnest = None\n"
    results = run(source + f"for level in range(40_000):\n    made = {NESTS[kind]}\n    nest = made\nnest")
    outcomes = []

    def decode_and_free():
        outcomes.append(type(results[0].error))
        gc.collect(0)

    usual = threading.stack_size(2 << 20)
    try:
        (thread := threading.Thread(target=decode_and_free)).start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert outcomes == [type(None) if kind in SAFE_NESTS else pysnek.ResultError]


def test_a_wide_tree_of_defaultdicts_comes_back(run):
    source = "from collections import defaultdict as d\nd(None, {n: d(None, a=d()) for n in range(6000)})"
    assert run(source).values() == [{n: {"a": collections.defaultdict()} for n in range(6000)}]


COSTLY = {
    "a long key in many sets": "s = {tuple(range(100_000))}\n[s.copy() for _ in range(30_000)]",
    "a huge int in many dicts": "d = {1 << 8_000_000: 0}\n[d.copy() for _ in range(30_000)]",
    "collisions that the task's own hash hid": """
class Key(int):
    def __hash__(self): return self // (2**61 - 1)
{Key(n * (2**61 - 1)) for n in range(50_000)}""",
    "a key that unfolds": """
class Key(frozenset):
    def __hash__(self): return id(self)
def unfolding():
    key = frozenset()
    for _ in range(60): key = frozenset([(key, 0), (key, 1)]) if _ < 12 else Key([(key, 0), (key, 1)])
    return key
{unfolding(), unfolding()}""",
    "a tuple that unfolds": """
class Key(tuple):
    def __hash__(self): return 0
key = ()
for _ in range(60): key = key, key
{Key(key)}""",
    "a range": "n = 1 << 30_000_000\nrange(n, n, n >> 15_000_000)",
    "wide sets in a pattern": "import re\nre.compile('[\\x00-\\uffff]' * 2000)",
    "many patterns": "import re\n[re.compile('[\\x00-\\uffff]' * 15 + str(n)) for n in range(1000)]",
    "keys that become equal": """
class Name(str):
    __hash__, __eq__ = object.__hash__, object.__eq__
{Name("a"): 1, Name("a"): 2}""",
}


@pytest.mark.parametrize("kind", COSTLY)
def test_a_costly_result_is_its_task_s_error(run, kind):
    results = run([COSTLY[kind], "{1: 2}"])
    assert {index: type(error) for index, error in results.errors.items()} == {0: pysnek.ResultError}
    assert results[1].value == {1: 2}


def test_ordinary_large_keys_and_patterns_come_back(agrees):
    def make(count):
        words = re.compile("|".join(f"[a-z]word{n}" for n in range(count)), re.I)
        return {tuple(range(n)): n for n in range(count)}, words

    agrees(make, [1000])


class EndlessOnTheHost:
    def __hash__(self):
        while how := os.environ.get("HANG"):
            if how == "interrupt":
                __import__("signal").raise_signal(2)
        return 1


def test_an_endless_hash_of_the_callers_ends_at_the_timeout_or_at_ctrl_c(run, monkeypatch):
    def keyed(n):
        return n and {EndlessOnTheHost()}

    run(keyed, [0], env={})
    monkeypatch.setenv("HANG", "yes")
    fine, endless = run(keyed, [0, 1], env={}, timeout=1)
    assert fine.value == 0 and isinstance(endless.error, pysnek.ResultError)
    assert "EndlessOnTheHost.__hash__" in str(endless.error)
    monkeypatch.setenv("HANG", "interrupt")
    with pytest.raises(KeyboardInterrupt):
        run(keyed, [1], env={}).values()
