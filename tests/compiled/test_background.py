"""A job starts in the interpreter, and changes to compiled code, and to better code, while its tasks run."""

import inspect
import threading
import types
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tiers import QUICK_TO_COMPILE, compiling_forced, outcome_of

import pysnek
from pysnek._devices import cpu, cuda
from pysnek._devices.machine import Occupancy
from pysnek._jit import process
from pysnek._runtime.backends import local
from pysnek._runtime.compiling import compilation
from pysnek._runtime.scheduling.dealer import Dealer
from pysnek._runtime.scheduling.occupancy import OccupancyTuner
from pysnek._runtime.transfers.migration import EVERY_TASK


@pytest.fixture
def device(shared, monkeypatch, tmp_path):
    """The GPU's backend. A pretend one gets code for the host, since its kernel is the CPU's."""
    monkeypatch.setenv("PYSNEK_CACHE", str(tmp_path / "cache"))
    shared._compilations.clear(), shared._programs.loaded.clear(), shared._programs.seconds.clear()
    machine = shared.machine
    if not isinstance(driver := machine._driver, types.ModuleType):

        def launch(grid, block, job_address, first_block):
            driver.prepared_call(grid, block, job_address, None, first_block)

        def load_compiled(binary):
            constants = machine.allocate(1 << 16)
            function = types.SimpleNamespace(prepare=driver.prepare, prepared_call=launch, local_size_bytes=0)
            function.max_threads_per_block = driver.max_threads_per_multiprocessor // 2
            module = types.SimpleNamespace(get_function=lambda _: function, get_global=lambda _: [constants.address])
            kernel = cuda._CompiledKernel(module, driver.multiprocessor_count)
            kernel.address, kernel.memory = cpu._HostModule(binary).address, constants
            return kernel

        monkeypatch.setattr(machine, "target", "host")
        monkeypatch.setattr(machine, "load_compiled", load_compiled)
        monkeypatch.setenv("PYSNEK_JIT_FLAGS", QUICK_TO_COMPILE)
    return shared


@pytest.fixture
def compilations(device, monkeypatch, idle_compiler):
    """Lists them. Each is due at once, and the next slice waits for it, so nothing depends on the clock."""
    requests, compile_apart, note_slice = [], process.compile_apart, compilation.Compilation.note_slice

    def note_and_wait(self, *arguments):
        note_slice(self, *arguments)
        if self._thread is not None and self._thread.is_alive():
            self._thread.join()

    monkeypatch.setattr(process, "compile_apart", lambda *given: requests.append(given[0]) or compile_apart(*given))
    monkeypatch.setattr(compilation.Compilation, "note_slice", note_and_wait)
    monkeypatch.setattr(compilation, "_SECONDS_ON_A_GPU", (0, 0))
    monkeypatch.setattr(compilation, "_SECONDS_TO_JUDGE", 0)
    monkeypatch.setattr(device.machine, "slice_seconds", 1e-4)
    return requests


def orbit(start):
    def steps(x):
        for turn in range(20_000):
            yield turn, (x := x * 3 % 1001)

    kept = []
    for turn, x in steps(start):
        kept = [x, *kept[:3]] if turn % 4 else [x + turn]
    return kept


def run_and_compare(inputs, backend="cuda", jit=True):
    results = pysnek.run_many(orbit, inputs, backend=backend, jit=jit)
    expected = pysnek.run_many(orbit, inputs, backend="cpu", jit=False)
    assert list(map(outcome_of, results)) == list(map(outcome_of, expected))
    return results._buffers


def test_tasks_change_to_compiled_code_and_it_is_compiled_again_for_other_types(compilations):
    first = run_and_compare(range(1, 9))
    assert len(compilations) == 1 and first.steps / 2 < first.compiled_steps < first.steps
    run_and_compare([0.5, 1.5, 2.5, 3.5] * 4)
    assert len(compilations) == 2
    last = run_and_compare([4.5, 5] * 4)
    assert len(compilations) == 2 and last.compiled_steps > 0.95 * last.steps


def test_the_tuner_hears_of_its_trials_when_the_warps_must_take_turns(compilations, device, monkeypatch):
    """The code comes after the job has taken more warps than can run it at once."""
    if device.machine.max_warps > 2:
        pytest.skip("needs the pretend driver")
    recorded, record = set(), OccupancyTuner.record

    def note(tuner, occupancy, *sample):
        recorded.add((tuner._interpreter is not None, occupancy))
        record(tuner, occupancy, *sample)

    monkeypatch.setattr(OccupancyTuner, "record", note)
    run_and_compare(range(1, 200))
    assert {(True, Occupancy(keeps_blocks_in_step=True)), (True, Occupancy())} <= recorded


@pytest.mark.parametrize("cores, seconds, is_due", [(2, 1.9, False), (2, 2.1, True), (16, 0.3, True), (64, 0.2, False)])
def test_the_cpu_compiles_sooner_the_more_cores_it_has(cores, seconds, is_due, monkeypatch):
    monkeypatch.setattr(compilation, "usable_cores", lambda: cores)
    programs = compilation.KnownPrograms(types.SimpleNamespace(card=None))
    programs.add_seconds("program", seconds)
    waiting = compilation.Compilation(programs)
    waiting._key = "program"
    assert waiting._is_due() == is_due


class OnDevice:
    """A view of a copy of an array on a machine. It has no method that gives it back to the host."""

    def __init__(self, machine, array, view):
        with machine.in_use():
            self.memory = machine.share(array)
        address = self.memory.address + view.ctypes.data - array.ctypes.data
        self.__cuda_array_interface__ = view.__array_interface__ | {"data": (address, True)}


@pytest.mark.parametrize("layout", ["grid[:, 1]", "grid[::-2, 0]", "grid", "grid.T[:, :3]", "grid[::-1, ::2]"])
def test_inputs_on_the_gpu_are_sampled(layout, compilations, device):
    def work(row):
        return orbit(float(np.sum(row)))

    grid = np.arange(40 * 5).reshape(40, 5) / 2
    view = eval(layout)
    results = pysnek.run_many(work, OnDevice(device.machine, grid, view), backend="cuda", jit=True)
    assert results.values() == list(map(work, view))
    assert compilations and results._buffers.compiled_steps


def test_only_a_few_programs_are_compiled_at_once(compilations, monkeypatch):
    monkeypatch.setattr(compilation, "usable_cores", lambda: 2)
    other = threading.Thread(target=(finished := threading.Event()).wait, name="pysnek compiler", daemon=True)
    other.start()
    try:
        assert not run_and_compare(range(1, 9)).compiled_steps and not compilations
    finally:
        finished.set(), other.join()
    assert run_and_compare(range(1, 9)).compiled_steps


def test_an_image_that_lacks_a_module_is_not_compiled(compilations, monkeypatch):
    monkeypatch.setattr(compilation, "_SECONDS_ON_A_GPU", (1000, 1000))
    source = f"{inspect.getsource(orbit)}\ndef task(start): return orbit(start), __import__('color' + 'sys').__name__"
    results = pysnek.run_many(source, range(4), entry="task", backend="cuda", jit="wait")
    assert results.values() == [(orbit(start), "colorsys") for start in range(4)]
    assert set(compilations) == {results._programs.image} and results._buffers.compiled_steps


def test_the_keyword_turns_it_off(compilations):
    assert not run_and_compare(range(4), jit=False).compiled_steps and not compilations


def test_tiny_tasks_are_not_compiled(compilations):
    assert pysnek.run_many(lambda x: x + 1, range(50_000), backend="cuda", jit=True).values()[-1] == 50_000
    assert not compilations


@pytest.mark.parametrize("compiler", ["no-such-compiler", "false"])
def test_tasks_are_interpreted_if_there_is_no_working_compiler(compiler, compilations, device, monkeypatch):
    monkeypatch.setattr(device.machine, "target", "host")
    monkeypatch.setenv("CXX", compiler)
    for _ in range(2):
        buffers = run_and_compare(range(4))
        assert not buffers.compiled_steps and "compiler" in buffers.compiler_problem
    assert len(compilations) == (compiler == "false")


@pytest.mark.parametrize("cpu_has_compiler", [True, False])
def test_tasks_move_between_devices_whether_or_not_both_have_compiled_code(cpu_has_compiler, device, monkeypatch):
    moves, wait, on_cpu = [0, 0], compilation.Compilation.wait, local.cpu_backend()
    on_cpu._compilations.clear(), on_cpu._programs.loaded.clear()

    def wait_or_fail(self, spec):
        if not cpu_has_compiler and self._programs is on_cpu._programs:
            raise pysnek.BackendError("there is no compiler")
        wait(self, spec)

    def move_all(self, worker, report):
        self.queue.give_back(report.untaken)
        if worker.busy and len(self._workers) == 2:
            worker.allow_departures()
            self._workers[1 - worker.number].arrivals.waiting += (migrants := worker.export(EVERY_TASK))
            moves[worker.number] += len(migrants)

    monkeypatch.setattr(Dealer, "rebalance", move_all)
    monkeypatch.setattr(compilation.Compilation, "wait", wait_or_fail)
    monkeypatch.setattr(device.machine, "initial_heap_words", 256)
    monkeypatch.setattr(device.machine, "slice_seconds", 1e-5)
    monkeypatch.setattr(cpu.CpuMachine, "slice_seconds", 1e-5)
    with compiling_forced():
        buffers = run_and_compare([1, 2.5, 3, 2**64] * 4, backend="auto", jit="wait")
    assert buffers.compiled_steps and sum(moves) > 0
    assert any(each.code for each in on_cpu._compilations.values()) == cpu_has_compiler


def test_calls_that_wait_at_the_same_time_share_one_compilation(compilations, monkeypatch):
    monkeypatch.setattr(compilation, "_SECONDS_TO_JUDGE", float("inf"))

    def compiled_steps(_):
        return pysnek.run_many(orbit, range(4), backend="cuda", jit="wait")._buffers.compiled_steps

    pysnek.run_many(orbit, range(4), backend="cuda", jit=False)
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(compiled_steps, range(4)))
    assert len(compilations) == 1


def test_only_the_latest_programs_times_are_kept():
    programs = compilation.KnownPrograms(cpu.CpuMachine())
    for number in range(1000):
        programs.add_seconds(str(number), 1), programs.add_seconds("often", 1)
    assert len(programs.seconds) < 100 and (programs.seconds["often"], programs.seconds["999"]) == (1000, 1)
