"""A machine that is short of memory, broken or shared: first with a pretend driver, then with each real backend."""

import functools
import gc
import itertools
import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from oracle import ROOT
from pretend_driver import Error, OutOfMemory

import pysnek
from pysnek._devices.machine import Memory
from pysnek._runtime.backends import choose_backend

on_cuda = functools.partial(pysnek.run_many, backend="cuda")


def hoard(size):
    rows = [[size] * 1000 for _ in range(size)]
    return sum(row[-1] for row in rows)


def in_new_process(source):
    command = [sys.executable, "-c", "import pysnek\n" + textwrap.dedent(source)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=240)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_forked_process(work):
    """Gives the text that `work` returned or raised there."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        with open(reading) as pipe:
            return (pipe.read(), os.waitpid(child, 0))[0]
    try:
        os.write(writing, str(work()).encode())
    except BaseException as problem:
        os.write(writing, repr(problem).encode())
    finally:
        os._exit(0)


def check_refusal(remedy):
    with pytest.raises(pysnek.BackendError, match=remedy):
        on_cuda("1")
    with pytest.warns(RuntimeWarning, match=remedy):
        assert pysnek.run_many("1").backend == "cpu"


@pytest.mark.parametrize(
    ("call", "failure", "remedy"),
    [
        ("cuInit", Error("no CUDA-capable device is detected"), "nvidia-smi"),
        ("cuInit", Error("initialization error"), "spawn"),
        ("cuDevicePrimaryCtxRetain", OutOfMemory("out of memory"), "too little free memory"),
        ("cuCtxSetLimit", OutOfMemory("out of memory"), "too little free memory"),
        ("cuLaunchKernel", OutOfMemory("out of memory"), None),
        ("cuModuleLoadDataEx", Error("no kernel image is available"), "PYSNEK_CUDA_ARCHS=90"),
        ("cuModuleLoadDataEx", Error("an illegal memory access was encountered"), "restart the process"),
    ],
)
def test_a_fault_names_its_remedy_and_may_pass(driver, call, failure, remedy):
    driver.failures[call] = failure
    if remedy:
        check_refusal(remedy)
    with pytest.raises(pysnek.BackendError, match=str(failure)):
        on_cuda("1")
    driver.failures.clear()
    assert on_cuda(abs, [-1, 2]).values() == [1, 2]


def test_a_missing_driver(driver, monkeypatch, tmp_path):
    (tmp_path / "pycuda.py").write_text("raise ImportError('libcuda.so.1: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    del sys.modules["pycuda"], sys.modules["pycuda.driver"]
    check_refusal("driver is missing")


def test_a_cubin_for_another_architecture(driver):
    driver.capability = (8, 6)
    check_refusal("PYSNEK_CUDA_ARCHS=86")


def test_a_cubin_of_another_build(driver, tmp_path):
    (tmp_path / "include" / "device_build.txt").write_text("1")
    check_refusal("built from other source")


@pytest.mark.parametrize("call", ["cuCtxPushCurrent", "cuMemcpyHtoD", "cuEventQuery"])
def test_a_lost_context(driver, call):
    earlier = on_cuda(str, [1])
    driver.failures[call] = Error("an illegal memory access was encountered")
    with pytest.raises(pysnek.BackendError, match="restart the process"):
        on_cuda("1")
    check_refusal("restart the process")
    assert earlier.values() == ["1"]


def check_fork(backend):
    assert pysnek.run_many("1", backend=backend).values() == [1]
    answer = in_forked_process(lambda: pysnek.run_many("2", backend=backend).values())
    assert answer == "[2]" if backend == "cpu" else answer.startswith("BackendError") and "spawn" in answer
    assert in_forked_process(lambda: pysnek.run_many("3", backend="cpu").values()) == "[3]"
    assert pysnek.run_many("4", backend=backend).values() == [4]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_with_a_pretend_driver(driver):
    check_fork("cuda")


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork(backend):
    check_fork(backend)


@pytest.mark.parametrize("scarce", ["total", "largest_piece"])
def test_little_memory_means_fewer_lanes(driver, scarce):
    on_cuda(hoard, [1])
    setattr(driver, scarce, (3 << 20) + (driver.used if scarce == "total" else 0))
    assert on_cuda(hoard, [1, 10] * 100).values() == [1, 100] * 100
    assert choose_backend("cuda")._workspaces[-1].held_bytes("initial heaps") < 3 << 20


def test_little_memory_means_smaller_batches(driver):
    on_cuda(hex, [1])
    driver.total = driver.used + (1 << 20)
    assert on_cuda(hex, range(100_000)).values() == list(map(hex, range(100_000)))


def test_a_heap_that_the_machine_cannot_hold_is_its_task_s_error(driver):
    driver.total = 64 << 20
    results = on_cuda(hoard, [10, 20_000, 100])
    assert [results[0].value, type(results[1].error), results[2].value] == [100, MemoryError, 10_000]


def test_data_that_the_machine_cannot_hold(driver):
    # Every image has the modules that earlier tests loaded, which can take 40 MB.
    driver.total, table = 128 << 20, bytes(160 << 20)
    with pytest.raises(MemoryError, match="free some memory"):
        on_cuda(lambda place: table[place], [0])
    assert on_cuda("1").values() == [1]


def test_memory_that_another_thread_drops_is_freed(driver):
    def fail(done, total):
        if driver.used > 30 << 20:
            raise KeyError

    on_cuda(hoard, [1])
    before = driver.used
    with ThreadPoolExecutor(1) as pool:
        assert isinstance(pool.submit(on_cuda, hoard, [3000], progress=fail).exception(), KeyError)
    gc.collect()
    assert driver.used == before


def test_calls_from_several_threads(run):
    def call(number):
        if number % 2:
            return run(f"import fractions\ndef f(x): return x * {number}", range(50), entry="f").values()
        return run(lambda x: hoard(x % 9) * 0 + x * number, range(50)).values()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(call, range(36))) == [[x * number for x in range(50)] for number in range(36)]


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_thousand_calls_leak_nothing(run, idle_compiler):
    def call(number):
        source = f"class E(Exception): pass\ndef f(x):\n    if x: raise E({number // 5})\n    return [E] * 500"
        results = (
            run(source, [0, 1], entry="f")
            if number % 5 == 0
            else run(hoard, [number % 7, 40 if number % 50 == 1 else 0, None], jit=False)  # its code would be kept
        )
        assert results[0].ok and len(results.errors) == 1

    def measure():
        gc.collect()
        held = sum(each.size for each in gc.get_objects() if type(each) is Memory)
        return sys.getallocatedblocks(), resident_bytes(), held

    # Until the cache of images is full, it grows by design.
    # A leak grows in every round, whereas the allocator's own memory rises and falls.
    marks = []
    for first in range(0, 1200, 300):
        for number in range(first, first + 300):
            call(number)
        marks.append(measure())
    blocks, resident, machine = (min(b - a for a, b in itertools.pairwise(each)) for each in zip(*marks, strict=True))
    assert blocks < 150 and resident < 10 << 20 and machine < 1 << 20


BESIDE = {
    "torch": "ones = lambda: float(torch.ones(1000, device='cuda').sum())",
    "cupy": "ones = lambda: float(cupy.ones(1000).sum())",
}


@pytest.mark.parametrize("library", BESIDE)
@pytest.mark.parametrize("first", ["ones", "squares"])
def test_beside_another_library(gpu, library, first):
    pytest.importorskip(library)
    in_new_process(f"""
        import {library}
        from concurrent.futures import ThreadPoolExecutor
        {BESIDE[library]}
        squares = lambda: sum(pysnek.run_many("def f(x): return x * x", range(10), entry="f", backend="cuda").values())
        {first}()
        assert [ones(), squares(), ones()] == [1000, 285, 1000]
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(lambda work: work(), [ones, squares] * 8)) == [1000, 285] * 8
    """)


def test_a_context_that_another_library_lost(gpu):
    pytest.importorskip("torch")
    printed = in_new_process("""
        import os, torch
        pysnek.run_many("1", backend="cuda")
        try:
            torch.ones(1, device="cuda")[torch.tensor([5], device="cuda")].item()
        except RuntimeError:
            try:
                pysnek.run_many("2", backend="cuda")
            except pysnek.BackendError as problem:
                print(problem, pysnek.run_many("3", backend="cpu").values(), flush=True)
        os._exit(0)
    """)
    assert "restart the process" in printed and "[3]" in printed


def test_no_visible_device(gpu):
    printed = in_new_process("""
        import os
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        try:
            pysnek.run_many("1", backend="cuda")
        except pysnek.BackendError as problem:
            print(problem)
    """)
    assert "nvidia-smi" in printed


@pytest.mark.skipif("PYTEST_XDIST_WORKER" in os.environ, reason="takes the GPU's memory from the other workers")
@pytest.mark.whole_gpu
def test_a_gpu_that_is_nearly_full(gpu):
    in_new_process("""
        pysnek.run_many("1", backend="cuda")
        machine = pysnek._runtime.backends.choose_backend("cuda").machine
        with machine.in_use():
            ballast = machine.allocate(machine.free_bytes() - (200 << 20))
        source = "def f(x): return str(len([0] * (10**7 * 3 if x == 5 else x % 100 * 50)))"
        results = pysnek.run_many(source, range(300_000), entry="f", backend="cuda")
        assert list(results.errors) == [5] and isinstance(results.errors[5], MemoryError)
        assert results[-1].value == "4950"
    """)


@pytest.mark.skipif("PYTEST_XDIST_WORKER" in os.environ, reason="takes the GPU's memory from the other workers")
@pytest.mark.whole_gpu
def test_a_gpu_with_6_gb_left_runs_a_large_job(gpu):
    in_new_process("""
        pysnek.run_many("1", backend="cuda")
        pysnek.release_memory()
        machine = pysnek._runtime.backends.choose_backend("cuda").machine
        with machine.in_use():
            ballast = machine.allocate(machine.free_bytes() - (6 << 30))
        source = "def f(x): return len([0] * (x % 100 * 100))"
        for backend in "cuda", "auto":
            results = pysnek.run_many(source, range(1_000_000), entry="f", backend=backend)
            assert results.values() == [x % 100 * 100 for x in range(1_000_000)]
    """)
