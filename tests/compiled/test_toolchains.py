"""What the compilers are given, and what happens without them."""

import importlib.metadata
import re

import pytest
from known_programs import regression
from tiers import FAILING_GUARDS, compiling_forced

import pysnek
from pysnek._jit import toolchains


class Generated(BaseException):
    """Ends a call once it has its source."""


def generated_sources(source, inputs, monkeypatch):
    def stop(sources, target, defines):
        raise Generated(sources)

    with monkeypatch.context() as patch, compiling_forced("-DONLY_GENERATED"), pytest.raises(Generated) as caught:
        patch.setattr(toolchains, "build", stop)
        pysnek.run_many(source, inputs, entry="main", backend="cpu", jit="wait")
    return caught.value.args[0]


MARKED = """
MARKtable = {"MARKkey": 1}

class MARKClass:
    def MARKmethod(self, *, MARKkeyword="MARKdefault"):
        "MARKdocstring"
        self.MARKattribute = f"MARKtext {MARKkeyword:>20}" + '"; MARKcode(); /*'
        return len(self.MARKattribute) + len(b"MARKbytes")

def main(MARKparameter):
    global MARKglobal
    for MARKvariable in range(MARKparameter):
        MARKglobal = MARKClass().MARKmethod(MARKkeyword="MARK€") + MARKtable["MARKkey"]
"""


def test_no_text_of_a_program_reaches_the_source(monkeypatch):
    source = "".join(generated_sources(MARKED, [5], monkeypatch))
    assert "SEGMENT" in source and not re.search(f"MARK|{b'MARK'.hex()}|{b'KRAM'.hex()}", source)
    assert all(line.startswith("#include") for line in source.splitlines() if '"' in line or "'" in line)


def test_every_variable_starts_with_a_value(monkeypatch):
    """Otherwise only a GPU would show the fault, and only with some allocations of registers."""
    case = regression("invariants")
    source = "".join(generated_sources(case.source, case.sampled, monkeypatch))
    declarations = re.findall(r"^(?:Value|Header|double|i64|u32) ([bcdhnv]\d.*);$", source, re.MULTILINE)
    assert declarations and all(" = " in each for line in declarations for each in line.split(", "))


@pytest.fixture
def nvrtc(monkeypatch, tmp_path):
    """Without a build for the device, any version will do."""
    if not toolchains._CUDA_VERSION.exists():
        try:
            (path := tmp_path / "cuda_version.txt").write_text(importlib.metadata.version("nvidia-cuda-nvrtc"))
        except importlib.metadata.PackageNotFoundError:
            pytest.skip("needs NVRTC")
        monkeypatch.setattr(toolchains, "_CUDA_VERSION", path)


@pytest.mark.parametrize(("name", "flags"), [("identity", []), ("memory", [FAILING_GUARDS])])
def test_nvrtc_compiles_the_source(name, flags, nvrtc, monkeypatch):
    case = regression(name)
    for source in generated_sources(case.source, case.sampled, monkeypatch):
        assert toolchains.compile_for_gpu(source, "sm_90", flags).startswith(b"\x7fELF")


def test_a_program_links_with_the_core_of_each_architecture(monkeypatch):
    targets = [path.stem.removeprefix("linkable_") for path in toolchains._CUDA_VERSION.parent.glob("linkable_*.zip")]
    if not targets:
        pytest.skip("needs a build for the device")
    case = regression("memory")
    sources = generated_sources(case.source, case.sampled, monkeypatch)
    for target in targets:
        assert b"run_compiled_slice" in toolchains.build(sources, target, [])


ELEMENTS = """
import numpy as np
GRID = np.arange(40.0).reshape(20, 2)

def main(total):
    counts = np.zeros(20, np.int32)
    for i in range(20):
        counts[i] = i
        total += GRID[i, 1] * 2
    return total
"""


def test_nvrtc_compiles_elements_of_arrays_in_line(nvrtc, monkeypatch):
    sources = generated_sources(ELEMENTS, [0], monkeypatch)
    assert all(word in "".join(sources) for word in ("OpenArray<1, i32>", "OpenArray<2, double>", "fill_scalar"))
    assert all(toolchains.compile_for_gpu(source, "sm_90", []).startswith(b"\x7fELF") for source in sources)


def test_waiting_for_a_missing_compiler_is_an_error(monkeypatch):
    monkeypatch.setenv("CXX", "no-such-compiler")
    with pytest.raises(pysnek.BackendError, match="needs a C.. compiler"):
        pysnek.run_many("sum(range(101))", backend="cpu", jit="wait")


def test_waiting_for_a_compiler_that_fails_is_an_error_each_time(monkeypatch):
    monkeypatch.setenv("CXX", "false")
    for _ in range(2):
        with pytest.raises(pysnek.BackendError, match="compiler failed"):
            pysnek.run_many("sum(x for x in range(102))", backend="cpu", jit="wait")
