"""What contest scripts do with streams, files, exits and alarms."""

import subprocess
import sys

import pytest

import pysnek

RAISING = "import signal\ndef late(number, frame): raise TimeoutError(number)\nsignal.signal(signal.SIGALRM, late)\n"
SCRIPTS = [
    "print(open('/dev/stdin').read().split())",
    "import pathlib\nprint(pathlib.Path('/dev/stdin').read_bytes(), file=open('/dev/stdout', 'w'), flush=True)",
    "import sys\nsys.stdin.reconfigure(encoding='UTF8', errors='replace')\nprint(input(), sys.stdin.errors)",
    "import sys\nsys.stdin.reconfigure(encoding='latin-1', newline=None)\nprint(input())",
    "import atexit, os\natexit.register(print, 1)\ntry:\n    print(2, flush=True)\n    os._exit(0)\nfinally: print(3)",
    "import os, threading\nthreading.Thread(target=os._exit, args=[0]).start()\nwhile True: pass",
    "import os, pathlib\nprint(os.path.exists('input.txt'), os.path.isfile('./a/b'), pathlib.Path('in').exists())",
    "try:\n    open('input.txt')\nexcept FileNotFoundError:\n    print(input())",
    "print(input())\nmap(print, [1, 2])",
    RAISING + "print(signal.alarm(10), signal.alarm(5), input(), signal.alarm(0), signal.alarm(0))",
    RAISING
    + "try:\n    signal.setitimer(0, 0.001)\n    while True: pass\nexcept TimeoutError as e: print(int(e.args[0]))",
    RAISING
    + "import time\ntry:\n    signal.setitimer(0, 0.05)\n    time.sleep(9)\nexcept TimeoutError: print('woken')",
]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script_prints_what_it_does_in_cpython(run, backend, script, tmp_path):
    text = "4 5\n"
    expected = subprocess.check_output([sys.executable, "-c", script], input=text, text=True, cwd=tmp_path, timeout=60)
    result = run(script, stdin=[text])[0]
    assert (result.error, result.stdout) == (None, expected)
    assert pysnek.score([script], [[{"stdin": text, "stdout": expected}]], backend=backend)[0].verdict == "passed"


def test_exit_is_an_error_with_a_status_or_in_a_function(run):
    caught = "import os\ndef f():\n    try: os._exit({})\n    except BaseException: pass\n"
    assert run(caught.format(3) + "f()")[0].error.code == 3
    assert run(caught.format(0), entry="f")[0].error.code == 0
    assert run("import signal\nsignal.setitimer(0, 1e-5)\nwhile True: pass")[0].error.code == 142
    with pytest.raises(pysnek.Unsupported, match="top level"):
        run(caught.format(0) + "f()", entry="f")


def test_only_a_source_string_is_known_to_have_no_files_beside_it(run, tmp_path):
    (file := tmp_path / "job.py").write_text("import os\nos.path.exists('job.py')")
    refused = [file, lambda: open("input.txt"), "open('out.txt', 'w')", "open('/etc/hosts')", "open('../up')"]
    assert [type(run(program, stdin="")[0].error) for program in refused] == [pysnek.Unsupported] * 5


def test_settings_that_would_change_the_input_are_refused(run):
    for settings in "encoding='latin-1'", "newline=None":
        result = run(f"import sys\nsys.stdin.reconfigure({settings})", stdin="\u00e9\r\n")[0]
        assert isinstance(result.error, pysnek.Unsupported)


def test_a_last_expression_that_cannot_travel_is_named(run):
    results = run(["print()\n[1, (n for n in ())]", "2"])
    assert repr(results.values()) == "[[1, <generator in the task>], 2]" and not results.errors


INTERRUPTED = """
import signal
def walk(depth):
    yield depth
    if depth:
        yield from walk(depth - 1)
def work():
    table = {}
    for number in sorted(walk(20), key=lambda n: -n % 7):
        try:
            table[str(number)] = sum(100 // (n - 3) for n in range(number))
        except ZeroDivisionError as error:
            table[f"{number:03}"] = [*zip("ab", error.args)], len(str(7 ** 3000))
    return table
calls, expected = [], work()
signal.signal(signal.SIGALRM, lambda *_: calls.append([0] * 50))
signal.setitimer(signal.ITIMER_REAL, period, period)
work() == expected, len(calls) > 0
"""


@pytest.mark.parametrize("jit", [False, "wait"])
def test_a_handler_may_run_between_any_two_instructions(run, jit):
    periods = [{"period": steps * 1e-8} for steps in range(150, 450)]
    assert set(run(INTERRUPTED, periods, jit=jit).values()) == {(True, True)}
