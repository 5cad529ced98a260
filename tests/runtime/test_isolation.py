"""What a program can reach: modules, the prelude, other programs and tasks, and the host."""

import os
import sys

import pytest

import pysnek

WITNESS = "import random, math, re, colorsys\ndef f(): return math.floor(len('ab') * 3.7)"
WAYS_TO_IMPORT = [
    "import private",
    "from private import SECRET",
    "import private.inner",
    "__import__('priv' + 'ate')",
    "import importlib\nimportlib.import_module('private')",
    "exec('import private', {'__file__': 'private.py', '__name__': 'json'})",
    "def later():\n    import private\nlater()",
    "import sortedcontainers",
]
VANDALS = [
    "sys.setrecursionlimit(1)",
    "sys.modules.clear()",
    "sys.modules['random'] = 5",
    "sys.modules['math'] = None",
    "del random._shared",
    "random._shared = None",
    "class Stuck:\n    def __getattr__(self, name):\n        while True: pass\nsys.modules['random'] = Stuck()",
    "builtins.__dict__.clear()",
    "builtins.len = builtins.__import__ = None",
    "math.floor = None",
    "re._compile_ahead = 5",
    "sys.stdout = None",
]


def import_private():
    import private

    return private.SECRET


@pytest.fixture
def private(write_module):
    write_module("private.inner", "", load=False)
    write_module("helper", "VALUE = 7", load=False)
    return write_module("private.__init__", "from helper import VALUE as SECRET", load=False)


@pytest.mark.parametrize("source", WAYS_TO_IMPORT)
def test_a_source_string_imports_only_the_standard_library(run, private, source):
    assert run(source + "\nNone", imports=["private", "sortedcontainers"])[0].ok
    error = run(source)[0].error
    assert isinstance(error, ImportError) and f"imports=[{error.name!r}]" in str(error)
    with pytest.raises(ImportError, match="imports="):
        run(source + "\ndef f(): pass", entry="f", imports=["helper"])
    assert run(source + "\nNone", imports=True)[0].ok


HOOKED = """
import builtins, importlib.util, sys, types
got, real, numbers = [], builtins.__import__, iter(range(99))
class Name(str):
    def partition(self, separator): return str(next(numbers)), "", ""
def hook(*arguments):
    builtins.__import__ = real
    name = "".join(["help", "er"])
    try:
        {}
    except ImportError:
        got.append("refused")
    return real(*arguments)
builtins.__import__ = hook
sys.modules.pop("fnmatch", None)
real("fnmatch")
def f(): return got
"""
RUN_AGAIN = "importlib.util.find_spec('json').loader.exec_module(made := types.ModuleType({})); got.append(made.VALUE)"


@pytest.mark.parametrize("name", ["name", "Name(name)"])
@pytest.mark.parametrize("attempt", ["got.append(real({}).VALUE)", RUN_AGAIN], ids=["import", "run again"])
def test_a_hook_gains_no_imports_while_a_standard_module_loads(run, private, attempt, name):
    source = HOOKED.format(attempt.format(name))
    assert run(source, entry="f").values() == [["refused"]]
    assert run(source, entry="f", imports=["helper"]).values() == [[7]]


def test_packages_of_earlier_calls_are_not_left_in_sys_modules(run):
    assert run("import sortedcontainers", imports="sortedcontainers")[0].ok
    assert run("import sys\n'sortedcontainers' in sys.modules").values() == [False]


@pytest.mark.parametrize("entry", [None, "f"])
def test_files_and_functions_import_anything_beside_strings(run, private, tmp_path, entry):
    source = "def f():\n    import private\n    return private.SECRET\n" + ("" if entry else "f()")
    (tmp_path / "program.py").write_text(source)
    results = run([source, tmp_path / "program.py", source + "\n", import_private], entry=entry)
    assert [result.value for result in results] == [None, 7, None, 7]
    assert isinstance(results[0].error, ImportError) and isinstance(results[2].error, ImportError)


def test_a_module_that_does_not_exist_is_reported_as_such(run):
    assert str(run("import no_such_module")[0].error) == "No module named 'no_such_module'"


@pytest.mark.parametrize("imports", [None, 3, [3], ["a.b"]])
def test_imports_must_be_names(imports):
    with pytest.raises(TypeError, match="top-level modules"):
        pysnek.run_many("1", imports=imports)


def test_a_top_level_cannot_harm_the_other_programs(run):
    programs = [f"import sys, builtins, math, random, re\n{vandal}\ndef f(): return 1" for vandal in VANDALS]
    results = run([each for program in programs for each in (program, WITNESS)], entry="f", max_steps=1_000_000)
    assert results.values() == [1, 7] * len(VANDALS)


def test_a_program_that_cannot_be_compiled_fails_alone(run):
    crowded = "match x:\n    case [" + "".join(f"v{number}, " for number in range(100)) + "]: pass"
    results = run(["1", crowded, "(" * 10_000, "-" * 100_000 + "1", "import " + ".".join("a" * 5000), "2"])
    kinds = [type(None), pysnek.Unsupported, SyntaxError, RecursionError, ModuleNotFoundError, type(None)]
    assert [type(result.error) for result in results] == kinds


@pytest.mark.parametrize(
    "misuse", ["view.call_with_inputs = 5", "view.programs.append(5)", "view.frozen_programs()", "view.__dict__"]
)
def test_the_prelude_cannot_be_changed(run, misuse):
    with pytest.raises(AttributeError):
        run(f"import sys\nview = sys.modules['_runtime']\n{misuse}\ndef f(): pass", entry="f")


def test_a_reused_heap_shows_nothing_of_earlier_tasks(run):
    def fill_or_look(number):
        import array

        if number % 2:
            return len([b"\xff" * size for size in range(150)]) and 0
        grown = bytearray(3)
        grown.extend(bytes(500))
        return sum(bytes(999)) + sum(grown) + sum(array.array("q", bytes(800))) + sum((0).to_bytes(777))

    assert not run(fill_or_look, range(5000), lanes=1).to_numpy().any()


def test_no_file_variable_or_network_is_in_reach(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYSNEK_TEST_SECRET", "hidden")
    (secret := tmp_path / "secret").write_text("hidden")
    sources = [
        f"open({str(secret)!r}).read()",
        f"import pathlib\npathlib.Path({str(secret)!r}).read_text()",
        f"open({str(tmp_path / 'made')!r}, 'w').write('x')",
        f"import os\nos.remove({str(secret)!r})",
        f"import os\nos.system('touch {tmp_path / 'made'}')",
        "import os\nos.environ['PYSNEK_TEST_SECRET']",
        "import socket\nsocket.socket()",
        "import ctypes\nctypes.CDLL(None)",
    ]
    assert not any(result.ok for result in run(sources))
    assert os.listdir(tmp_path) == ["secret"]


def test_decoding_imports_and_calls_nothing_that_the_task_names(run, write_module, tmp_path):
    write_module("trap", "raise SystemExit('imported')\nclass Trap: pass", load=False)
    source = f"""
class Trap:
    __module__ = "trap"
    def __reduce__(self): return open, ({str(tmp_path / "made")!r}, "w")
    def __setstate__(self, state): raise SystemExit
class Popen(Exception):
    __module__ = "subprocess"
Trap(), Trap, Popen("touch", "made")
"""
    instance, cls, error = run(source).values()[0]
    assert type(instance) is cls and not hasattr(cls, "__setstate__") and error.args == ("touch", "made")
    assert "trap" not in sys.modules and not (tmp_path / "made").exists()


@pytest.mark.parametrize("kind", [SystemExit, KeyboardInterrupt])
def test_a_task_s_exit_can_be_caught_as_any_error(run, kind):
    source = f"raise {kind.__name__}(3)"
    assert type(run(source)[0].error) is kind
    for call in (lambda: run(source).values(), lambda: run(source, entry="f")):
        with pytest.raises(kind, match="3") as raised:
            call()
        assert isinstance(raised.value, Exception)


def test_a_made_up_package_does_not_open_the_callers(run, write_module):
    write_module("vault.__init__", "", load=False)
    write_module("vault.keys", "KEY = 1", load=False)
    source = """
import sys, types
sys.modules["vault"] = vault = types.ModuleType("vault")
vault.__path__ = []
def f(): return __import__("vault.k" + "eys").keys.KEY
f()
"""
    for entry in (None, "f"):
        assert isinstance(run([source], entry=entry)[0].error, ModuleNotFoundError)
