"""Programs that nobody has read, in bulk: the examples that score them, and the mix of misbehaviours."""

import os
import subprocess
import sys

import pytest
from oracle import ROOT

from examples.score_solutions import pass_at

RUNS = {
    "solutions": (
        ["-m", "examples.score_solutions", "--samples", "40", "--cases", "3"],
        "endless malformed wrong equal",
    ),
    "search": (["-m", "examples.genetic_search", "--population", "300", "--generations", "2"], "generation equal"),
    "misbehaving": (["bench/misbehaving.py", "--tasks", "600"], "wrongly"),
}


@pytest.mark.parametrize("name", RUNS)
def test_it_agrees_with_cpython(backend, name):
    """Each of them checks its own answers."""
    arguments, words = RUNS[name]
    command = [sys.executable, *arguments, "--backend", backend]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, env=variables)
    assert done.returncode == 0, done.stderr
    assert all(word in done.stdout for word in words.split())


def test_pass_at_k():
    assert [pass_at(1, 4, 1), pass_at(2, 4, 1), pass_at(4, 4, 1), pass_at(2, 4, 0)] == [0.25, 0.5, 1, 0]
