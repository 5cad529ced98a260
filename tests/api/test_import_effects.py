"""What the top level of an imported module prints, and the exit functions that it registers."""

import subprocess
import sys

import pytest

import pysnek

MODULES = {
    "loud": "import atexit, sys\nprint('loud')\nprint('warned', file=sys.stderr)\natexit.register(print, 'bye')",
    "outer": "print('before')\nimport loud\nprint('after')",
    "quiet": "import loud",
    "fickle": "import atexit\natexit.register(print, 'never')\natexit.unregister(print)",
    "broken": "print('trying')\nraise ValueError",
    "box.__init__": "print('box')",
    "box.lid": "print('lid')",
    "box.plain": "",
}
SCRIPTS = [
    "print(1)\nimport loud\nprint(2)\nimport loud",
    "import outer, loud",
    "import loud, outer",
    "import quiet",
    "import fickle",
    "def unused():\n    import loud\nprint('nothing')",
    "import atexit\natexit.register(print, 'first')\nimport loud\natexit.register(print, 'last')\npass",
    "try:\n    import broken\nexcept ValueError:\n    print('failed')",
    "import box.plain\nprint('then')\nfrom box import lid",
    "import importlib\nprint(1)\n_ = importlib.import_module('ou' + 'ter')",
    "import importlib, time\ntime.sleep(0.001)\nimport box\n_ = importlib.import_module('box.l' + 'id')",
    "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()):\n    import outer",
    "import this",
]


@pytest.fixture
def folder(write_module, tmp_path):
    for name, source in MODULES.items():
        write_module(name, source, load=False)
    return tmp_path


def test_a_script_prints_what_it_would_in_cpython(run, folder):
    together = run(SCRIPTS, imports=True)
    for script, listed in zip(SCRIPTS, together, strict=True):
        real = subprocess.run([sys.executable, "-BSc", script], cwd=folder, capture_output=True, text=True, check=True)
        for result in (listed, *run(script, [{}, {}], imports=True)):
            assert (result.error, result.stdout, result.stderr) == (None, real.stdout, real.stderr), script
    assert together.setup_stdout == ""


def test_logging_is_flushed_when_a_script_ends(run):
    script = """
import logging, sys
class Late(logging.Handler):
    def flush(self):
        print("flushed")
logging.root.addHandler(Late())
"""
    assert run(script)[0].stdout == "flushed\n"


def test_a_top_level_and_a_live_interpreter_print_once(run, group_of, folder):
    results = run("import outer\ndef f(_): import loud", [1, 2], entry="f", imports=True)
    assert (results.setup_stdout, results[1].stdout) == ("before\nloud\nafter\n", "")
    group = group_of(2, imports=True)
    assert group[0].exec("import box")[0].stdout == "box\n"
    assert [result.stdout for result in group.exec("import box.lid")] == ["lid\n", "box\nlid\n"]


def test_a_function_prints_once_what_the_caller_has_not_imported(run, backend, folder, capsys, monkeypatch):
    def lazy(n):
        import box.lid  # noqa: F401

    def zen(n):
        import this  # noqa: F401

    results = run(lazy, [1, 2])
    assert (results.setup_stdout, results[0].stdout) == ("box\nlid\n", "")
    pysnek.apply(lazy, [1, 2], backend=backend)
    assert capsys.readouterr().out == "box\nlid\n"
    monkeypatch.setitem(sys.modules, "this", __import__("this"))
    results = run(zen, [1])
    assert (results.setup_stdout, results[0].stdout) == ("", "")


def test_a_rerun_that_imports_late_leaves_later_calls_able_to_import(run):
    source = "def f(name, delay):\n    for _ in range(delay): pass\n    return __import__(name[::-1]).__name__"
    stopped = run(source, [("sysroloc", 200_000)], entry="f", star=True, max_steps=100_000)
    assert not stopped[0].ok and stopped.rerun(0, max_steps=None).value == "colorsys"
    assert run(source, [("sysroloc", 0)], entry="f", star=True, max_steps=100_000).values() == ["colorsys"]
