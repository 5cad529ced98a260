"""Whole programs: the benchmark's workloads, and the public corpora where they are present."""

import importlib

import pytest
from oracle import ROOT

from tools.run_corpora import find_corpora, read_corpus, run_corpus

WORKLOADS = sorted(path.stem for path in (ROOT / "bench" / "workloads").glob("*.py"))


@pytest.mark.parametrize("name", WORKLOADS)
def test_workload(name, run, oracle, monkeypatch):
    """The host's own answers may differ: sum() of floats has changed since Python 3.11."""
    folder = str(ROOT / "bench" / "workloads")
    monkeypatch.syspath_prepend(folder)
    workload = importlib.import_module(name)
    if workload.KIND == "numpy":  # The oracle may have no NumPy.
        assert run(workload.task, workload.inputs(64)).values() == list(map(workload.task, workload.inputs(64)))
        return
    source = f"import sys; sys.path.insert(0, {folder!r}); from {name} import *; print(list(map(task, inputs(64))))"
    assert repr(run(workload.task, workload.inputs(64)).values()) == oracle.run("-c", source).stdout.decode().strip()


@pytest.mark.parametrize("name", ["humaneval", "mbpp"])
def test_corpus(name, backend):
    folder = find_corpora()
    if folder is None:
        pytest.skip("the corpora are not in ../shared/corpora, and PYSNEK_CORPORA does not name their folder")
    programs = read_corpus(folder / f"{name}.jsonl")
    assert run_corpus(programs, backend) == {}


def test_half_a_character_is_shown_when_the_task_ends(run):
    assert run("import sys\nsys.stdout.buffer.write(b'a\\xc3')")[0].stdout == "a\ufffd"


def test_a_comprehension_in_a_type_alias_skips_the_class(run):
    """Early releases of CPython 3.12 refuse this, so it is no script."""
    source = (
        "def f(n):\n    class A:\n        n = 1\n        type X = (n, [n for _ in 'a'])\n    return A.X.__value__\nf(2)"
    )
    assert run(source).values() == [(1, [2])]
