"""What tasks write to standard error is kept, and passed on by whatever passes on their output."""

import io
import logging
import os
import sys
import threading
import traceback
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import pysnek


def both(n):
    print("out", n)
    print("err", n, file=sys.stderr)
    return n


def test_the_streams_are_kept_apart(run):
    def write(n):
        if n:
            both(n)
            sys.stderr.buffer.write("é".encode())
            os.write(2, b"!")
        return 1 // (2 - n)

    results = run(write, range(3))
    assert [result.stdout for result in results] == ["", "out 1\n", "out 2\n"]
    assert [result.stderr for result in results] == ["", "err 1\né!", "err 2\né!"]
    assert results.rerun(1).stderr == "err 1\né!"


def test_warnings_logs_and_tracebacks_go_there(run, monkeypatch):
    monkeypatch.setattr(threading, "excepthook", threading.__excepthook__)  # pytest has one of its own.

    def print_error(_):
        with warnings.catch_warnings(action="always"):
            warnings.warn("mind the gap", stacklevel=1)
        logger = logging.Logger("own")
        logger.addHandler(logging.StreamHandler())
        logger.error("logged")
        try:
            int("x")
        except ValueError:
            traceback.print_exc()
        sys.excepthook(KeyError, KeyError("hooked"), None)
        thread = threading.Thread(target=lambda: 1 / 0, name="worker")
        thread.start()
        thread.join()

    result = run(print_error, [0])[0]
    assert (result.error, result.stdout) == (None, "")
    parts = "UserWarning: mind the gap", "logged\nTraceback", "KeyError: 'hooked'", "worker:\nTraceback", "ZeroDivision"
    assert [part for part in parts if part not in result.stderr] == []


def test_both_streams_count_against_one_limit(run):
    result = run("import sys\nprint('abc')\nwhile True: sys.stderr.write('xy')", max_stdout=10)[0]
    assert (type(result.error), result.stdout, result.stderr) == (MemoryError, "abc\n", "xyxyxy")


def test_top_levels_subtasks_streams_and_live_interpreters(run, group_of):
    source = "import sys\nprint('a'); print('b', file=sys.stderr)\ndef f(n): sys.stderr.write(n)"
    results = run(source, ["c"], entry="f")
    assert (results.setup_stdout, results.setup_stderr, results[0].stderr) == ("a\n", "b\n", "c")

    def parent(count):
        with ProcessPoolExecutor() as executor:
            return executor.submit(both, count).result()

    result = run(parent, [3])[0]
    assert (result.value, result.stdout, result.stderr) == (3, "out 3\n", "err 3\n")
    shown = io.StringIO()
    assert (run(both, [1], stdout=shown)[0].stderr, shown.getvalue()) == ("err 1\n", "out 1\n")
    group = group_of(2)
    assert group.exec("import sys; sys.stderr.write('first')")[1].stderr == "first"
    assert group.exec("sys.stderr.write('second')")[1].stderr == "second"


@pytest.mark.parametrize(
    "call",
    [
        lambda backend: pysnek.Pool(backend=backend).map(both, range(2)),
        lambda backend: list(pysnek.Pool(backend=backend).imap(both, range(2))),
        lambda backend: list(pysnek.Executor(backend=backend).map(both, range(2))),
        lambda backend: [pysnek.Executor(backend=backend).submit(both, n).result() for n in range(2)],
        lambda backend: pysnek.apply(both, np.arange(2), backend=backend).tolist(),
    ],
)
def test_the_pools_and_apply_pass_it_on(call, backend, capsys):
    assert call(backend) == [0, 1]
    assert tuple(capsys.readouterr()) == ("out 0\nout 1\n", "err 0\nerr 1\n")
