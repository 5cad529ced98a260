"""A long operation pauses, so that it does not hold up a GPU, and neither its result nor its steps depend on that."""

import re
import runpy
import subprocess

import pytest
from oracle import ROOT

import pysnek

CATALOGUE = runpy.run_path(str(ROOT / "bench" / "long_operations.py"))
OPERATIONS = CATALOGUE["OPERATIONS"]


@pytest.fixture
def run_script(oracle, tmp_path):
    def run_script(runner, source, *flags):
        (tmp_path / "script.py").write_text(source, encoding="utf-8")
        command = [runner, *flags, ROOT / "patches", tmp_path / "script.py", oracle.standard_library]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run_script


def printed_by_cpython(oracle, source):
    done = oracle.run("-c", source)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().splitlines()


@pytest.mark.native
@pytest.mark.parametrize("size", [40, 2500])
def test_pausing_changes_neither_results_nor_steps(size, runner, run_script, oracle):
    source = CATALOGUE["script"](OPERATIONS, size, shows_results=True)
    *results, steps = run_script(runner, source, "--steps", "--pause")
    assert results == printed_by_cpython(oracle, source)
    assert steps == run_script(runner, source, "--steps")[-1]


@pytest.mark.native
def test_a_paused_operation_can_move(runner, run_script, oracle):
    source = CATALOGUE["script"](OPERATIONS, 300, shows_results=True)
    assert run_script(runner, source, "--pause", "--migrate") == printed_by_cpython(oracle, source)


@pytest.mark.native
def test_pausing_under_stress(stress_runner, run_script, oracle):
    source = CATALOGUE["script"](OPERATIONS, 40, shows_results=True)
    assert run_script(stress_runner, source, "--pause") == printed_by_cpython(oracle, source)


@pytest.mark.native
def test_every_long_operation_pauses(runner, run_script):
    lines = run_script(runner, CATALOGUE["script"](OPERATIONS, 300_000), "--stretches")[1::2]
    pauses = {operation: int(line.split()[0]) for operation, line in zip(OPERATIONS, lines, strict=True)}
    assert [operation for operation, count in pauses.items() if count < 2] == []


@pytest.mark.native
@pytest.mark.parametrize(
    "operation",
    [
        "10 ** (20 * root)",
        "str(big)",
        "sorted(pairs)",
        "re.match('(a+)+b', 'a' * n.bit_length())",
        "json.loads(document)",
    ],
)
def test_pauses_keep_up_with_the_steps(operation, runner, run_script):
    """A GPU's lane is to take about 16,384 steps between two pauses."""
    idle, busy = (
        run_script(runner, CATALOGUE["HEADER"] + definition + "f(200_000)", "--stretches", "--steps")
        for definition in (
            CATALOGUE["definition"]("f", f"0 and {operation}", after="print()"),
            CATALOGUE["definition"]("f", operation, after="print()"),
        )
    )
    pauses, steps = (int(after.split()[0]) - int(before.split()[0]) for before, after in zip(idle, busy, strict=True))
    assert pauses > steps / 50_000 > 2


@pytest.mark.native
@pytest.mark.parametrize(
    "result", ["[0] * 20_000_000", "'ab' * 80_000_000", "list(range(20_000_000))", "'a'.center(160_000_000)"]
)
def test_pausing_needs_no_more_memory(result, runner, run_script):
    """Each result takes more than half of the 256 MB that a task may have."""
    (line,) = run_script(runner, f"print(len({result}))", "--stretches")
    assert line.endswith("0000000")


def test_long_operations_on_each_backend(run, oracle):
    size = 20_000
    chosen = [operation for operation in OPERATIONS if not re.search("root|big|long", operation)][::6]
    sources = [CATALOGUE["script"]([operation], size, shows_results=True) for operation in chosen]
    printed = [line for result in run(sources) for line in result.stdout.splitlines()]
    assert printed == printed_by_cpython(oracle, CATALOGUE["script"](chosen, size, shows_results=True))


def checksum(data):
    return len(data), data[::99_991], data[-9:]


def test_a_long_input_arrives_whole(run):
    data = bytes(range(251)) * 140_000
    assert run(checksum, [data]).values() == [checksum(data)]


def test_a_command_that_timed_out_leaves_no_progress_behind(backend):
    with pysnek.Interpreters(1, backend=backend, max_steps=None) as group:
        group.exec("stop = 10**15")
        assert isinstance(group.eval("sum(range(stop))", timeout=0.3)[0].error, pysnek.Timeout)
        group.exec("stop = 10**5")
        assert group.eval("sum(range(stop))").values() == [sum(range(10**5))]


def test_a_timeout_does_not_leave_bytes_half_moved(backend):
    repetitions = 24_000_000 if backend == "cpu" else 500_000
    with pysnek.Interpreters(1, backend=backend, max_steps=None) as group:
        group.exec(f"data = bytearray([0, 1, 2]); data *= {repetitions}")
        for _ in range(3):
            assert isinstance(group.exec("while True: del data[1]", timeout=0.1)[0].error, pysnek.Timeout)
            assert group.eval("(data[1] + len(data) - 2 - data[-1]) % 3").values() == [0]
