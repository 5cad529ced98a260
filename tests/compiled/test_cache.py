"""The disk cache is private, bounded, and safe against damage and other writers. Only changed code misses it."""

import dataclasses
import os
import random
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from tiers import QUICK_TO_COMPILE

import pysnek
from pysnek._jit import cache, process
from pysnek._jit.recipe import Recipe
from pysnek._runtime.backends import local


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYSNEK_CACHE", str(tmp_path / "cache"))
    return cache.folder()


def entry(binary):
    recipe = Recipe(**dict.fromkeys((field.name for field in dataclasses.fields(Recipe)), 0))
    return cache.Compiled(recipe, "digest", 1.0, binary).to_bytes()


def test_only_the_user_can_reach_it(folder):
    cache.store("a.code", entry(b"machine code"))
    assert cache.load("a.code").binary == b"machine code"
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())] == [0o700, 0o600]


@pytest.mark.parametrize("problem", ["open to others", "owned by another"])
def test_a_folder_that_is_not_private_is_not_used(problem, folder, monkeypatch):
    cache.store("a.code", entry(b"a"))
    if problem == "open to others":
        folder.chmod(0o770)
    else:
        monkeypatch.setattr(os, "getuid", lambda: folder.stat().st_uid + 1)
    cache.store("b.code", entry(b"b"))
    assert cache.load("a.code") is None and os.listdir(folder) == ["a.code"]


def test_a_folder_that_cannot_be_made_is_a_miss(folder):
    folder.parent.write_text("a file is in the way")
    cache.store("a.code", entry(b"a"))
    assert cache.load("a.code") is None


def test_the_files_that_were_unused_for_longest_make_room(folder, monkeypatch):
    data = entry(random.Random(0).randbytes(1000))
    monkeypatch.setattr(cache, "_MAX_BYTES", 3 * len(data))
    for age, name in enumerate("abc"):
        cache.store(f"{name}.code", data)
        os.utime(folder / f"{name}.code", (age, age))
    assert cache.load("a.code")
    cache.store("d.code", data)
    assert sorted(os.listdir(folder)) == ["a.code", "c.code", "d.code"]


def test_any_damage_is_a_miss(folder):
    cache.store("a.code", data := entry(b"machine code"))
    flipped = [data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :] for place in range(len(data))]
    for damaged in (*flipped, *(data[:length] for length in range(len(data))), data + b"\0"):
        (folder / "a.code").write_bytes(damaged)
        assert cache.load("a.code") is None


def test_a_reader_sees_a_whole_file_whatever_others_write(folder):
    binaries = [random.Random(seed).randbytes(200_000) for seed in range(4)]

    def write_and_read(binary):
        data = entry(binary)
        return [cache.store("a.code", data) or cache.load("a.code").binary in binaries for _ in range(30)]

    with ThreadPoolExecutor(len(binaries)) as threads:
        assert all(map(all, threads.map(write_and_read, binaries)))
    assert os.listdir(folder) == ["a.code"]


@pytest.fixture
def compilations(backend, monkeypatch, idle_compiler):
    """Runs main() as a new process would, checks it against CPython, and says how often that compiled."""
    monkeypatch.setenv("PYSNEK_JIT_FLAGS", QUICK_TO_COMPILE if backend == "cpu" else "")
    requests, compile_apart = [], process.compile_apart
    monkeypatch.setattr(process, "compile_apart", lambda *given: requests.append(1) or compile_apart(*given))
    device = local.cpu_backend() if backend == "cpu" else local.cuda_backend(0)

    def run(function):
        requests.clear(), device._compilations.clear(), device._programs.loaded.clear()
        results = pysnek.run_many(function, range(100, 104), backend=backend, jit="wait")
        assert results.values() == list(map(function, range(100, 104)))
        assert results._buffers.compiled_steps > results._buffers.steps / 2
        return len(requests)

    return run


PROGRAM = """
WEIGHTS, OFFSET, LABEL = [1.5, 2.5], 3, "first"

class Scale:
    __slots__ = "low", "high"
    unit = 2

    def __init__(self, low):
        self.low, self.high = low, low + 1

    def apply(self, x, shift=4):
        return x * self.unit + self.low + shift

def main(n):
    scale = Scale(n)
    return sum(scale.apply(x) * WEIGHTS[x % len(WEIGHTS)] + OFFSET + x % 7 for x in range(n)), LABEL, "text"
"""


def test_changed_data_reuses_the_code(compilations, write_module):
    module = write_module("weighing", PROGRAM)
    assert compilations(module.main) == 1
    assert compilations(module.main) == 0
    module.WEIGHTS, module.OFFSET, module.LABEL = [0.25] * 1000, -8, "another"
    assert compilations(module.main) == 0
    module.Scale.unit, module.Scale.apply.__defaults__ = 9, (6,)
    assert compilations(module.main) == 0


def test_changed_code_is_compiled_again(compilations, write_module):
    changes = [("", ""), ("x % 7", "x % 9"), ('"low", "high"', '"a", "high", "low"'), ("], 3,", "], 3.5,")]
    source = PROGRAM
    for old, new in changes:
        sys.modules.pop("weighing", None)
        assert compilations(write_module("weighing", source := source.replace(old, new)).main) == 1, new


def test_a_damaged_file_is_replaced(compilations, write_module, folder):
    module = write_module("weighing", PROGRAM)
    compilations(module.main)
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    assert [compilations(module.main), compilations(module.main)] == [1, 0]
