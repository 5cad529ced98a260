"""Calls from several threads of the caller: what they share, how they wait for each other, and how they end."""

import contextlib
import os
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest

import pysnek
from pysnek._devices.cpu import CpuMachine
from pysnek._image import sessions
from pysnek._runtime import backends


@contextlib.contextmanager
def beside(work):
    """Runs `work(pause)` on another thread, which stays in `pause()` for as long as the block lasts."""
    paused, released = threading.Event(), threading.Event()
    thread = threading.Thread(target=work, args=(lambda *_: paused.set() or released.wait(60) and None,))
    thread.start()
    try:
        assert paused.wait(60)
        yield
        assert thread.is_alive()
    finally:
        released.set()
        thread.join()


def test_a_copy_has_its_staging_buffer_to_itself(driver):
    machine, received = backends.choose_backend("cuda").machine, np.empty(1000, np.int64)
    with machine.in_use():
        machine.write((memory := machine.allocate(8000)).address, np.arange(1000))
    copy = driver.memcpy_dtoh

    def read(pause):
        def copy_and_pause(array, address):
            driver.memcpy_dtoh = copy
            copy(array, address)
            pause()

        driver.memcpy_dtoh = copy_and_pause
        with machine.in_use():
            machine.read(memory.address, received)

    with beside(read):
        assert pysnek.run_many(abs, range(-5000, 0), backend="cuda").values() == list(range(5000, 0, -1))
    assert received.tolist() == list(range(1000))


def test_results_on_a_gpu_are_read_while_another_thread_runs_calls(gpu):
    driver = pytest.importorskip("pycuda.driver")
    machine, count, finished = backends.choose_backend("cuda").machine, 1 << 20, threading.Event()
    with machine.in_use():
        machine.write((memory := machine.allocate(8 * count)).address, np.arange(count))
        driver.Context.synchronize()
    interface = {"data": (memory.address, True), "shape": (count,), "typestr": "<i8", "version": 3}
    on_device = type("OnDevice", (), {"__cuda_array_interface__": interface})()
    held = [pysnek.run_many(lambda x: 3 * x, on_device, backend="cuda") for _ in range(40)]
    others_are_right = []

    def keep_calling():
        while not finished.is_set() or not others_are_right:
            values = pysnek.run_many(abs, -np.arange(count), backend="cuda").to_numpy()
            others_are_right.append(np.array_equal(values, np.arange(count)))

    thread = threading.Thread(target=keep_calling)
    thread.start()
    try:
        assert all(np.array_equal(results.to_numpy(), 3 * np.arange(count)) for results in held)
    finally:
        finished.set()
        thread.join()
    assert others_are_right and all(others_are_right)


def test_free_memory_is_counted_while_another_thread_allocates():
    machine, finished, interval = CpuMachine(), threading.Event(), sys.getswitchinterval()
    held, least = [machine.allocate(4096) for _ in range(300)], []

    def count():
        try:
            least.append(min(machine.free_bytes() for _ in range(500)))
        finally:
            finished.set()

    free = machine.free_bytes()
    sys.setswitchinterval(1e-6)
    try:
        (thread := threading.Thread(target=count)).start()
        while not finished.is_set():
            held[0] = machine.allocate(4096)
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert least and least[0] <= free + 4096


def test_a_timeout_counts_the_wait_for_the_gpu(driver):
    with pysnek.Interpreters(2, "cuda") as group:
        group.exec("x = 1")
        with beside(lambda pause: pysnek.run_many("pause()", [{}] * 100_000, host={"pause": pause}, backend="cuda")):
            results = pysnek.run_many(abs, [1, 2], timeout=0.1, backend="cuda")
            assert [type(result.error) for result in results] == [pysnek.Timeout] * 2
            assert type(group.exec("x = 2", timeout=0.1)[0].error) is pysnek.Timeout
        assert group.eval("x").values() == [1, 1]


def test_a_timeout_counts_the_wait_for_a_group(group_of):
    pauses = []
    group = group_of(1, host={"pause": lambda: pauses[0]()})
    with beside(lambda pause: (pauses.append(pause), group.exec("pause()"))):
        assert type(group.eval("1", timeout=0.1)[0].error) is pysnek.Timeout


def test_a_timeout_counts_the_wait_for_modules_to_load(run):
    run("1")
    with sessions.libraries._loading:
        assert type(run("'a program with no image yet'", timeout=0.1)[0].error) is pysnek.Timeout


ENDLESS_CALLS = {
    "computing": "run('while True: pass', max_steps=None)",
    "sleeping": "run('import time\\nwhile True: time.sleep(0.01)', max_steps=None)",
    "top level": "run('while True: pass', [1], entry='f', max_steps=None)",
    "decoding": "results = run('import fractions\\n[fractions.Fraction(n) for n in range(9999)]')\n"
    "while True: results.values()",
}


def exit_beside(call, backend, setup=""):
    """The slow finalizer gives the daemon thread time to come back for the GIL while Python is exiting."""
    source = f"""
import functools, sys, threading, time, types, pysnek
{setup}
run = functools.partial(pysnek.run_many, backend={backend!r})
run("import time, fractions")
def call():
{textwrap.indent(call, "    ")}
threading.Thread(target=call, daemon=True).start()
class Slow:
    def __del__(self, sleep=time.sleep): sleep(0.3)
sys.modules["slow"] = types.ModuleType("slow")
sys.modules["slow"].slow = Slow()
time.sleep(0.3)
"""
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, env=variables, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


@pytest.mark.parametrize("call", ENDLESS_CALLS)
def test_exit_with_a_daemon_thread_in_a_call(backend, call):
    exit_beside(ENDLESS_CALLS[call], backend)


@pytest.mark.parametrize("call", ["computing", "sleeping"])
def test_a_daemon_thread_leaves_the_context_before_the_exit(call):
    setup = """
import os, pretend_driver
from pysnek._devices import cuda
class Driver(pretend_driver.Driver):
    def push(self, write=os.write): super().push(), write(1, b"(")
    def pop(self, write=os.write): super().pop(), write(1, b")")
sys.modules["pycuda"] = types.SimpleNamespace(driver=sys.modules.setdefault("pycuda.driver", Driver()))
cuda._cubin_for, cuda._check_build = lambda _: cuda.Path(os.devnull), lambda: None
# PyCUDA warns when another thread drops an allocation or an event, and aborts if Python exits during that warning.
def dropped(self, write=os.write, thread=threading.get_ident, main=threading.get_ident()):
    if thread() != main and not hasattr(self, "freed"): write(2, b"an object was dropped")
def free(self, free=pretend_driver.Allocation.free): self.freed = free(self)
pretend_driver.Allocation.__del__, pretend_driver.Allocation.free = dropped, free
pretend_driver.Event.__del__ = dropped
"""
    entries = exit_beside(ENDLESS_CALLS[call], "cuda", setup)
    assert entries.count("(") == entries.count(")") > 0
