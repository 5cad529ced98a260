"""The forms of run_many(), and its arguments."""

import sys
import threading
import traceback

import numpy as np
import pytest

import pysnek
from pysnek._image import sessions

DOUBLE = "def f(x): return 2 * x"


def square(x):
    return x * x


def test_function(run):
    results = run(square, range(5))
    assert results.values() == [0, 1, 4, 9, 16]
    assert (results.shape, len(results), results.errors) == ((5,), 5, {})
    assert {"prepare", "kernel", "total"} <= results.timings.keys()


def test_star_and_no_inputs(run):
    assert run(lambda a, b: a - b, [(3, 1), [5, 1]], star=True).values() == [2, 4]
    assert run(divmod, np.array([[7, 2]]), star=True).values() == [(3, 1)]
    assert run(lambda: 7).values() == [7]
    assert run("def f(): return 7", entry="f").values() == [7]


def test_script(run):
    assert run("y = x + 1\ny * 2", [{"x": 1}, {"x": 2}]).values() == [4, 6]
    assert run("x = 1").values() == [None]
    assert run("__name__").values() == ["__main__"]
    assert run("import __main__\nx = 3\n__main__.x").values() == [3]
    assert run("def f(_): return __name__", [0], entry="f").values() != ["__main__"]


def test_exit_ends_a_script(run):
    quiet, loud = run(["import sys\nprint(1)\nsys.exit()\nprint(2)", "import sys\nsys.exit(3)"])
    assert (quiet.ok, quiet.stdout) == (True, "1\n")
    assert isinstance(loud.error, SystemExit) and loud.error.code == 3


@pytest.mark.parametrize(
    "content",
    [b"\xef\xbb\xbf'\xc3\xa9'", b"# coding: latin-1\n'\xe9'", b"if 1:\r\n\tx = '\xc3\xa9'\r\nx\r\n"],
    ids=["mark", "coding", "crlf"],
)
def test_file(run, tmp_path, content):
    (tmp_path / "script.py").write_bytes(content)
    assert run(tmp_path / "script.py").values() == ["é"]


def test_an_edited_file_is_read_again(run, tmp_path):
    for number in range(2):
        (tmp_path / "script.py").write_text(f"{number}, __file__")
        assert run(tmp_path / "script.py").values() == [(number, str(tmp_path / "script.py"))]


def test_list_of_programs(run):
    results = run([square, DOUBLE, lambda x: -x], [3, 4], entry="f")
    assert results.shape == (3, 2)
    assert results.values() == [9, 16, 6, 8, -3, -4]
    assert results[1, 0].value == 6 and results[-1, -1].value == -4
    assert results.to_numpy().tolist() == [[9, 16], [6, 8], [-3, -4]]
    assert run([square, abs], [3, -4], pairwise=True).values() == [9, 4]
    assert run(("1", lambda: 2)).values() == [1, 2]


def test_a_source_may_name_any_character(run):
    literal = r"'\N{RELIEVED FACE}'"
    assert run(literal).values() == run(f"def f(): return {literal}", entry="f").values() == ["\U0001f60c"]
    assert run([literal, "1"]).values() == ["\U0001f60c", 1]
    functions = [lambda: "\N{RELIEVED FACE}", lambda: 2]
    assert run(functions).values() == ["\U0001f60c", 2]


def test_nothing_to_do(run):
    assert run(square, []).values() == run(square, range(0)).values() == run([]).values() == []
    assert run([], [1, 2]).shape == (0, 2)
    assert run([square, square], []).to_numpy().shape == (2, 0)
    assert run([], [], pairwise=True).shape == (0,)
    assert run("x", []).values() == []


def test_a_broken_program_raises_alone_and_fails_its_tasks_in_a_list(run):
    for source, error in [("def f(:", SyntaxError), ("1 / 0", ZeroDivisionError), ("g = 1", NameError)]:
        with pytest.raises(error):
            run(source, [1], entry="f")
        results = run([source, DOUBLE], [1, 2], entry="f")
        assert [type(result.error) for result in results] == [error, error, type(None), type(None)]
        assert results[1, 1].value == 4


def test_the_top_level_runs_once(run):
    results = run("print('once')\ndef f(x): print(x)", [1, 2], entry="f")
    assert (results.setup_stdout, [result.stdout for result in results]) == ("once\n", ["1\n", "2\n"])


def test_the_top_level_is_held_to_the_limits(run):
    with pytest.raises(pysnek.StepLimitExceeded):
        run("while True: pass", [1], entry="f", max_steps=1000)
    with pytest.raises(MemoryError):
        run("x = [0] * 10**6", [1], entry="f", max_heap=1 << 20)
    hoarder = "x = [0] * 80_000\ndef f(_): return len(x)"
    assert run([hoarder] * 4, [0], entry="f", max_heap=1 << 20).values() == [80_000] * 4


def test_top_levels_do_not_affect_each_other(run):
    report = (
        "import builtins, math, sys, collections\n"
        "def f(_): return math.pi, abs(-1), sys.getrecursionlimit(), hasattr(collections.Counter, 'mark')\n"
    )
    changes = ["math.pi = 3", "builtins.abs = str", "sys.setrecursionlimit(5000)", "collections.Counter.mark = 1"]
    programs = [report, *(report + change for change in changes), report + "math.pi = 4; 1 / 0", report]
    values = [result.value for result in run(programs, [0], entry="f")]
    assert values[0] == values[-1] == (3.141592653589793, 1, 1000, False)
    for place, changed in enumerate((3, "-1", 5000, True)):
        assert values[1 + place] == (*values[0][:place], changed, *values[0][place + 1 :])


def test_each_top_level_has_its_own_modules(run, write_module):
    write_module("tally", "seen = []", load=False)
    programs = [f"import tally\ntally.seen.append({n})\ndef f(_):\n import tally\n return tally.seen" for n in range(3)]
    assert run(programs, [0], entry="f", imports=["tally"]).values() == [[0], [1], [2]]


def test_a_source_sees_edits_of_its_modules(run, write_module):
    source = "import settings\nsettings.VALUE"
    assert isinstance(run(source)[0].error, ModuleNotFoundError)
    for number in range(2):
        write_module("settings", f"VALUE = {number}", load=False)
        assert run(source, imports=["settings"]).values() == [number]
    assert "settings" not in sys.modules


def test_an_import_fails_only_where_it_runs(run, write_module):
    write_module("stuck", "breakpoint()", load=False)
    results = run("if x: import no_such_module\nx", [{"x": 0}, {"x": 1}])
    assert results[0].value == 0 and isinstance(results[1].error, ModuleNotFoundError)
    results = run("if x: import stuck\nx", [{"x": 0}, {"x": 1}], imports=True)
    assert results[0].value == 0 and isinstance(results[1].error, pysnek.Unsupported)


def test_a_module_that_only_a_task_names(run):
    assert run(lambda name: __import__(name).__name__, ["colorsys", "bisect"]).values() == ["colorsys", "bisect"]


def test_a_library_is_imported_once(run, monkeypatch):
    run("import colorsys")
    monkeypatch.setattr(sessions, "find_module", lambda name: pytest.fail(f"{name} was looked for again"))
    assert run("import colorsys\n2").values() == [2]


def test_seed(run):
    source = "import random\nfirst = random.random()\ndef f(_): return first, random.random(), random.Random().random()"
    drawn = run(source, range(40), entry="f")
    values = drawn.values()
    assert values == run(source, range(40), entry="f", seed=drawn.seed).values()
    assert values[:3] == pysnek.run_many(source, range(3), entry="f", seed=drawn.seed, backend="cpu").values()
    assert len({number for row in values for number in row}) == 1 + 2 * 40
    assert values[0][0] != run(source, [0], entry="f", seed=drawn.seed + 1).values()[0][0]


def test_stdin(run):
    add = "print(sum(map(int, input('? ').split())))"
    assert [result.stdout for result in run(add, stdin=["1 2", "3 4\n"])] == ["? 3\n", "? 7\n"]
    assert run(lambda n: n + int(input()), range(2), stdin="5").values() == [5, 6]
    assert run(lambda n: n * input(), range(1, 3), stdin=["a", "b"]).values() == ["a", "bb"]
    assert run("import sys\ninput(), list(sys.stdin)", stdin="a\nb\nc").values() == [("a", ["b\n", "c"])]
    assert run("import sys\nsys.stdin.buffer.read()", stdin="é").values() == [b"\xc3\xa9"]
    assert run(["input()", "2 * input()"], stdin=["a", "b"]).values() == ["a", "b", "aa", "bb"]
    assert run(["input()", "2 * input()"], stdin=["a", "b"]).shape == (2, 2)
    assert run(["input()"], stdin=["a"]).shape == (1, 1)
    assert run(["input()", "2 * input()"], stdin=["a", "b"], pairwise=True).values() == ["a", "bb"]
    with pytest.raises(ValueError, match="as many inputs as programs"):
        run(["input()", "2 * input()"], stdin=["a", "b", "c"], pairwise=True)
    assert run(["input()", "2 * input()"], [{}, {}], stdin=["a", "b"]).values() == ["a", "b", "aa", "bb"]
    assert run(["input()", "2 * input()"], [{}, {}], stdin=list("abcd")).values() == ["a", "b", "cc", "dd"]
    assert isinstance(run("input()")[0].error, EOFError)


def test_standard_streams_by_number(run):
    readers = ["open(0).read()", "''.join(open(0))", "import os\nos.read(0, os.fstat(0).st_size).decode()"]
    assert run(readers, stdin="é 1\n2\n").values() == ["é 1\n2\n"] * 3
    assert run("import os\nos.write(1, b'a')\nprint('b', file=open(1, 'w'))")[0].stdout == "ab\n"
    assert run("open(3)")[0].error.errno == 9


def test_progress(run):
    calls = []
    run(square, range(1000), progress=lambda done, total: calls.append((done, total)))
    assert calls == sorted(calls) and calls[-1] == (1000, 1000)


def test_calls_from_several_threads(run):
    values = {}

    def work(factor):
        values[factor] = run(lambda x: factor * x, range(100)).values()

    threads = [threading.Thread(target=work, args=(factor,)) for factor in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert values == {factor: [factor * x for x in range(100)] for factor in range(4)}


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        ((square, "abc"), {}, TypeError, "not a str"),
        ((square, 5), {}, TypeError, "iterable"),
        ((5, [1]), {}, TypeError, "a program must be"),
        ((b"1",), {}, TypeError, "not bytes"),
        (([square, None], [1]), {}, TypeError, "a program must be"),
        ((square, [1]), {"entry": "f"}, TypeError, "entry"),
        ((DOUBLE, [1]), {"entry": square}, TypeError, "entry"),
        ((DOUBLE, [1]), {}, TypeError, "dict of its globals"),
        ((DOUBLE, range(2)), {}, TypeError, "dict of its globals"),
        ((DOUBLE, [{}]), {"star": True}, TypeError, "star"),
        (([square], [1, 2]), {"pairwise": True}, ValueError, "as many"),
        ((square, [1]), {"pairwise": True}, TypeError, "list of programs"),
        ((square, [1]), {"backend": "gpu"}, ValueError, "backend"),
        ((square, [1]), {"max_steps": 0}, ValueError, "max_steps"),
        ((square, [1]), {"max_heap": "1 MB"}, TypeError, "max_heap"),
        ((square, [1]), {"timeout": -1}, ValueError, "timeout"),
        ((square, [1]), {"seed": "x"}, TypeError, "seed"),
        ((square, [1]), {"progress": "yes"}, TypeError, "progress"),
        ((square, [1]), {"stdin": b"x"}, TypeError, "stdin"),
        ((square, [1]), {"stdin": ["a", "b"]}, ValueError, "stdin"),
    ],
)
def test_bad_arguments(arguments, keywords, error, message):
    with pytest.raises(error, match=message):
        pysnek.run_many(*arguments, **keywords)


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.py"):
        pysnek.run_many(tmp_path / "absent.py")


def test_many_sources_keep_their_places_and_their_errors(run):
    forms = [
        "def f(x): return x + {}",
        "def f(x): return x +* {}",
        "import math\nmath.pi = {}\ndef f(x): return x + math.pi",
        "def g(x): return {}",
        "n = {}\ndef f(x, big=(2**70, 'é', 1e300)): return x + n + (x in {{7, 'a'}}) + big[0] - 2**70",
        "def f(x):\n    return {} + 1 // 0",
        "n = missing + {}",
        "import math\nfrom math import floor\ndef f(x: int) -> int: return x + {} + floor(math.pi) - 3",
        "from sys import modules\nmodules['mark'] = {}\ndef f(x): return x + modules['mark']",
    ]
    errors = {1: SyntaxError, 3: NameError, 5: ZeroDivisionError, 6: NameError}
    sources = [forms[number % len(forms)].format(number) for number in range(1200)]
    results = run(sources, [1], entry="f")
    for number, result in enumerate(results):
        if number % len(forms) in errors:
            assert isinstance(result.error, errors[number % len(forms)])
        else:
            assert result.value == number + 1
    assert "return 1193 + 1 // 0" in "".join(traceback.format_exception(results[1193].error))


def test_many_sources_in_a_small_heap(run):
    sources = [f"def f(x): return x + {number}" for number in range(600)]
    assert run(sources, [0], entry="f", max_heap=50_000).values() == list(range(600))
