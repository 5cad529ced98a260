"""What a function often has around it: progress bars, graphs, and a notebook that reloads modules."""

import io
import os
import subprocess
import sys

import pytest
from oracle import ROOT
from tqdm import auto, contrib, tqdm

import pysnek


def test_progress_bars_count_and_show_nothing(run, agrees):
    def work(n):
        with tqdm(total=n, initial=1) as bar:
            for _ in auto.trange(n, desc="inner"):
                bar.update(2)
                bar.set_postfix(n=n)
        tqdm.write("done")
        return bar.n, bar.total, len(tqdm("abc")), list(contrib.tzip("ab", range(n))), sum(tqdm(range(n), disable=True))

    agrees(work, [0, 3])
    result = run(work, [2])[0]
    assert (result.stdout, result.stderr) == ("done\n", "")


def test_a_bar_of_the_callers_may_be_updated(run):
    with tqdm(total=2) as bar:
        assert run(lambda n: (bar.update(n), bar.n)[1], [1, 2]).values() == [1, 2]


@pytest.mark.parametrize(
    "use", [lambda _: tqdm(file=io.StringIO()), lambda _: str(tqdm()), lambda _: tqdm().format_dict]
)
def test_the_text_of_a_bar_is_refused(run, use):
    assert isinstance(run(use, [0])[0].error, pysnek.Unsupported)


def test_a_graph_whose_views_are_cached(agrees):
    networkx = pytest.importorskip("networkx")
    graph = networkx.DiGraph(networkx.path_graph(5))

    def describe(node):
        return graph.degree(node), list(graph.edges(node)), networkx.shortest_path_length(graph, 0, node)

    describe(1)
    agrees(describe, [2, 4])


def test_a_function_that_an_edit_has_only_moved(run, write_module):
    module = write_module("moved", "def f(x): return 6 // x")
    write_module("moved", "# A new line\ndef f(x): return 6 // x")
    assert run(module.f, [2]).values() == [3]


NOTEBOOK = """
import os, pathlib, sys
from IPython.core.interactiveshell import InteractiveShell

shell, file = InteractiveShell.instance(), pathlib.Path("model.py")
for number, source in enumerate(sys.argv[2:]):
    file.write_text(source)
    os.utime(file, (2e9 + number, 2e9 + number))
    if not number:
        shell.run_cell("%load_ext autoreload\\n%autoreload 2\\nimport pysnek\\nfrom model import *\\nmodel = Model()")
    shell.run_cell(f"print(pysnek.run_many([score, model.value], [1], backend={sys.argv[1]!r}).values())")
"""
MODEL = """{}
import math

def score(x):
    return math.floor(
        x + {}
    )

class Model:
    def value(self, x):
        if x: return sum(map(lambda y: y * {}, [x]))
"""


def test_autoreload(backend, tmp_path):
    pytest.importorskip("IPython")
    versions = MODEL.format("", 1, 1), MODEL.format("BONUS = 10\n", "BONUS", 1), MODEL.format("BONUS = 10", "BONUS", 7)
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path]), "IPYTHONDIR": str(tmp_path)}
    command = [sys.executable, "-B", "-c", NOTEBOOK, backend, *versions]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=variables)
    assert done.stdout.splitlines() == ["[2, 1]", "[11, 1]", "[11, 7]"], done.stderr
