"""Fixtures: the backends that are present, CPython 3.12 as the oracle, and the native runners."""

import contextlib
import fcntl
import functools
import importlib
import signal
import sys
import textwrap
import threading
import types

import pytest
from oracle import ROOT, Oracle
from pretend_driver import Driver

import pysnek
from buildtools import host
from pysnek import _core
from pysnek._devices import cuda
from pysnek._runtime.backends import local


def present_backends():
    try:
        pysnek.run_many("0", backend="cuda")
    except pysnek.BackendError:
        return ["cpu"]
    return ["cpu", "cuda"]


BACKENDS = present_backends()


def pytest_report_header():
    return f"pysnek backends: {', '.join(BACKENDS)}"


@pytest.fixture(scope="session", autouse=True)
def heed_ctrl_c():
    """A shell starts background jobs with SIGINT ignored, and the tests' own children would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def temporary_cache(tmp_path_factory):
    """The tests neither use the user's compiled code nor add to it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSNEK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)][: len(BACKENDS)])
def backend(request):
    return request.param


@pytest.fixture
def run(backend):
    """run_many() on each backend."""
    return functools.partial(pysnek.run_many, backend=backend)


@pytest.fixture
def driver(monkeypatch, tmp_path):
    pretend = Driver()
    monkeypatch.setitem(sys.modules, "pycuda", types.SimpleNamespace(driver=pretend))
    monkeypatch.setitem(sys.modules, "pycuda.driver", pretend)
    monkeypatch.setattr(local, "_cuda", local._Cuda())
    monkeypatch.setattr(local, "gpu_is_present", lambda: True)
    monkeypatch.setattr(cuda, "__file__", str(tmp_path / "_devices" / "cuda.py"))
    (tmp_path / "core_sm_90.cubin").touch()
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "device_build.txt").write_text(str(_core.BUILD))
    yield pretend
    assert pretend.depth == 0


@pytest.fixture(params=["pretend", pytest.param("cuda", marks=pytest.mark.gpu)][: len(BACKENDS)])
def shared(request, monkeypatch):
    """Has a GPU join every job of the default backend, however small. Gives the GPU's backend."""
    if request.param == "pretend":
        request.getfixturevalue("driver")
    for name in ("_SECONDS_TO_JOIN", "_SECONDS_TO_WARM"):
        monkeypatch.setattr(f"pysnek._runtime.backends.shared.{name}", 0)
    for name in ("_MIN_GPU_TASKS_PER_THREAD", "_JOBS_WITHOUT_GPU"):
        monkeypatch.setattr(f"pysnek._runtime.scheduling.balancer.{name}", 0)
    # The CPU gets a few tasks at a time, whatever its speed.
    monkeypatch.setattr(
        "pysnek._runtime.scheduling.balancer.LoadBalancer.cpu_share", lambda self, tasks: 1 + tasks // 20
    )
    return local.cuda_backend(0)


@pytest.fixture
def idle_compiler():
    """An earlier test may have left a compiler at work, which runs tasks, opens pipes and loads code."""
    for thread in threading.enumerate():
        if thread.name == "pysnek compiler":
            thread.join()


@pytest.fixture
def gpu(backend):
    if backend != "cuda":
        pytest.skip("needs a GPU")


@pytest.fixture
def group_of(backend):
    """Makes Interpreters on each backend, and closes them."""
    with contextlib.ExitStack() as stack:
        yield lambda size, **keywords: stack.enter_context(pysnek.Interpreters(size, backend=backend, **keywords))


@pytest.fixture
def agrees(run):
    """Checks that a function gives the host's answers. pysnek goes first, as the host's calls may change state."""

    def check(function, inputs):
        values = run(function, inputs).values()
        expected = [function(item) for item in inputs]
        assert values == expected
        assert list(map(type, values)) == list(map(type, expected))

    return check


@pytest.fixture(scope="session")
def oracle():
    return Oracle.find()


def build_alone(build):
    """Several processes may be running the tests."""
    (ROOT / "build").mkdir(exist_ok=True)
    with open(ROOT / "build" / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return ROOT / build()


@pytest.fixture(scope="session")
def runner():
    return build_alone(host.build_runner)


@pytest.fixture(scope="session")
def stress_runner():
    return build_alone(host.build_stress_runner)


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    """Writes a module of the caller's own, and imports it unless told not to."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    tops = set()

    def write(name, source, load=True):
        path = tmp_path / (name.replace(".", "/") + ".py")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(source))
        tops.add(name.partition(".")[0])
        importlib.invalidate_caches()
        return importlib.import_module(name.removesuffix(".__init__")) if load else path

    yield write
    for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
        del sys.modules[name]
