"""The examples in docs/ run, and do what the text says."""

import os
import re
import subprocess
import sys
import traceback

import pytest
from oracle import ROOT

import pysnek


def examples(name):
    """Each fenced example, with the heading above it."""
    heading, found = "", []
    for title, code in re.findall(
        r"^#+ ([^\n]*)$|^```python\n(.*?)^```$", (ROOT / "docs" / name).read_text(), re.M | re.S
    ):
        heading = title or heading
        found += [(heading, code)] if code else []
    return found


DIFFERENCES = examples("differences.md")


def skip_without_packages(code):
    for name in re.findall(r"^(?:import|from) (pandas|pyarrow|deap|joblib)\b", code, re.M):
        pytest.importorskip(name)


def claimed(code, by):
    return [line.strip() for line in re.findall(rf"# {by}:(.*)", code)]


def shown(printed, error):
    """What a program prints, and then the last line of its traceback."""
    return [line.strip() for line in (printed + error).splitlines()]


def says(actual, claim):
    """A claim may leave out an exception's message, and has `...` for what varies."""
    pattern = ".*".join(map(re.escape, " ".join(claim).split("...")))
    return re.fullmatch(pattern + "(: .*)?", " ".join(actual)) is not None


@pytest.fixture(scope="session")
def differences(backend):
    return pysnek.run_many([code for _, code in DIFFERENCES], backend=backend)


@pytest.mark.parametrize("number", range(len(DIFFERENCES)), ids=[heading for heading, _ in DIFFERENCES])
def test_difference(number, differences, oracle):
    code, result = DIFFERENCES[number][1], differences[number]
    error = "" if result.ok else traceback.format_exception_only(result.error)[-1].removeprefix("pysnek.")
    ours = shown(result.stdout, error)
    assert claimed(code, "pysnek") and says(ours, claimed(code, "pysnek")), ours
    done = oracle.run("-c", code)
    theirs = shown(done.stdout.decode(), done.stderr.decode().splitlines()[-1] if done.returncode else "")
    assert claimed(code, "CPython") and says(theirs, claimed(code, "CPython")), theirs


@pytest.mark.parametrize(
    "page",
    [
        "api.md",
        "capture.md",
        "results.md",
        "pools.md",
        "data.md",
        "interpreters.md",
        "host-calls.md",
        "shared-data.md",
        "subtasks.md",
        "isolation.md",
        "profiling.md",
    ],
)
def test_examples_of_a_page(page, tmp_path):
    """The page's examples form one script, in which each `print` is followed by a comment with what it prints."""
    code = "\n".join(code for _, code in examples(page))
    skip_without_packages(code)
    (tmp_path / "examples.py").write_text(f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{code}")
    done = subprocess.run([sys.executable, tmp_path / "examples.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_session_at_a_shell(tmp_path):
    """A file that is shown before any command has made it is written."""
    session = re.search(r"```console\n(.*?)```", (ROOT / "docs" / "command-line.md").read_text(), re.S)[1]
    for line, printed in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", session, re.M):
        program, *arguments = line.split()
        if program == "pysnek":
            command, paths = [sys.executable, "-m", program, *arguments], [str(ROOT), *sys.path]
            variables = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
            done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=variables)
            assert done.stdout + done.stderr == printed
        elif (file := tmp_path / arguments[0]).exists():
            assert file.read_text() == printed
        else:
            file.write_text(printed)


def test_demo():
    command = [sys.executable, "-m", "examples.demo", "--tasks", "200"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert "CPython" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "last_line"),
    [
        ("examples.live_counters -n 50", "50 players have played 5 rounds"),
        ("examples.clinic_queue -n 20", "6 doctors"),
        ("examples.connect_four -n 500", "column 4"),
        ("examples.clean_contacts -n 300", "300 rows agree with pandas"),
        ("examples.interval_coverage -n 40", "120 experiments agree with NumPy"),
        ("examples.deap_onemax -n 30 --generations 3", "as with the builtin map"),
        ("examples.loopback -n 20", "20 answers are right"),
        ("examples.heat -n 32 --rounds 20", "agrees with NumPy"),
        ("examples.queens --size 7", "40 solutions"),
    ],
)
def test_example(arguments, last_line, backend):
    skip_without_packages((ROOT / f"{arguments.split()[0].replace('.', '/')}.py").read_text())
    command = [sys.executable, "-m", *arguments.split(), "--backend", backend]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert last_line in done.stdout.splitlines()[-1]
