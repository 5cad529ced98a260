"""Every script under tests/conformance/scripts must print what CPython 3.12 prints."""

import subprocess

import pytest
from oracle import ROOT, SCRIPT_NAMES, SCRIPTS

import pysnek

MIGRATED = [
    f"language/{name}.py" for name in ("control_flow", "coroutines", "functions", "generators", "patterns", "scopes")
]


@pytest.fixture(scope="session")
def result_of(backend):
    if backend == "cpu":
        return lambda name: pysnek.run_many(SCRIPTS / name, backend=backend)[0]
    # One lane is slow, so a GPU takes all the scripts at once.
    results = pysnek.run_many([SCRIPTS / name for name in SCRIPT_NAMES], backend=backend)
    return lambda name: results[SCRIPT_NAMES.index(name)]


def run_natively(runner, oracle, name, *flags):
    command = [runner, *flags, ROOT / "patches", SCRIPTS / name, oracle.standard_library]
    return subprocess.run(command, capture_output=True, timeout=600)


def check_natively(runner, oracle, name, *flags):
    done = run_natively(runner, oracle, name, *flags)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    assert done.stdout.decode().splitlines() == oracle.printed_by(name).splitlines()


@pytest.mark.parametrize("name", SCRIPT_NAMES)
def test_script(name, result_of, oracle):
    result = result_of(name)
    if not result.ok:
        raise result.error
    assert result.stdout.split("\n") == oracle.printed_by(name).split("\n")


@pytest.mark.native
@pytest.mark.parametrize("name", SCRIPT_NAMES)
def test_script_under_stress(name, stress_runner, oracle):
    """With sanitizers, and a collection at every allocation."""
    check_natively(stress_runner, oracle, name)


@pytest.mark.native
@pytest.mark.parametrize("name", MIGRATED)
def test_script_moved_at_every_step(name, runner, oracle):
    check_natively(runner, oracle, name, "--migrate")


@pytest.mark.native
@pytest.mark.parametrize("name", SCRIPT_NAMES)
def test_script_paused_in_every_loop(name, runner, oracle):
    check_natively(runner, oracle, name, "--pause")


@pytest.mark.native
def test_stress_notices_a_lost_root(stress_runner, oracle):
    done = run_natively(stress_runner, oracle, "builtins/printing.py", "--lose-root")
    assert done.returncode != 0


@pytest.mark.native
@pytest.mark.parametrize("name", SCRIPT_NAMES)
def test_generic_forms_alone_give_the_same_output_and_steps(name, runner, oracle):
    fast, generic = (run_natively(runner, oracle, name, "--steps", *flags) for flags in ([], ["--generic"]))
    assert generic.returncode == 0, generic.stderr.decode(errors="replace")
    assert generic.stdout.endswith(b" steps\n")
    # The steps of a script that waits for the clock vary.
    compared = slice(-1 if "sleep(" in (SCRIPTS / name).read_text() else None)
    assert generic.stdout.splitlines()[compared] == fast.stdout.splitlines()[compared]


@pytest.mark.native
def test_the_disassembler_shows_what_is_read_and_written(runner, oracle, tmp_path):
    script = tmp_path / "total.py"
    script.write_text("def total(items):\n    n = 0\n    for item in items:\n        n += item * 2\n    return n\n")
    listing = run_natively(runner, oracle, script, "--disassemble").stdout.decode()
    assert listing.partition("total:\n")[2].split("\n  ") == [
        "  0 LoadInt >r1 0",
        "1 OpenCursor >r3..r5 r0",
        "2 Jump to 7",
        "3 DropIterator r3 0",
        "4 Reraise r4",
        "5 MultiplyConst >r6 r2 0 2",
        "6 Add >r1 r1 r6 1",
        "7 Next >r2 <>r3..r5 to 5",
        "8 Return r1\n",
    ]
