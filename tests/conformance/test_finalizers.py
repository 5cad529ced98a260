"""When finalizers run in a task's life. tests/conformance/scripts/language/finalizers.py has what they do."""

import gzip
import io
import weakref
import zipfile

import pytest

import pysnek

NOISY = """
class Noisy:
    def __init__(self, name): self.name = name
    def __del__(self): print(self.name)
"""


@pytest.mark.memcheck
def test_everything_is_finalized_at_the_end(run):
    [result] = run(NOISY + "kept = Noisy('global')\nNoisy('dropped')\nNone")
    assert result.ok and result.stdout == "dropped\nglobal\n"


def test_also_after_an_error(run):
    [result] = run(NOISY + "def f():\n    held = Noisy('local')\n    1 / 0\nf()")
    assert isinstance(result.error, ZeroDivisionError) and result.stdout == "local\n"


def test_returned_and_captured_objects_are_not(run):
    source = NOISY + "captured = Noisy('captured')\ndef f():\n    Noisy('dropped')\n    return {1: [Noisy('returned')]}"
    [result] = run(source, entry="f")
    assert result.stdout == "dropped\n" and result.value[1][0].name == "returned"


def test_nothing_is_after_a_fatal_limit(run):
    [result] = run(NOISY + "kept = Noisy('global')\nwhile True: pass", max_steps=10_000)
    assert isinstance(result.error, pysnek.StepLimitExceeded) and result.stdout == ""


def test_a_finalizer_is_held_to_the_limits(run):
    [result] = run("class Endless:\n    def __del__(self):\n        while True: pass\nx = Endless()", max_steps=10_000)
    assert isinstance(result.error, pysnek.StepLimitExceeded)


def test_an_error_in_one_goes_to_standard_error(run):
    [result] = run("class Broken:\n    def __del__(self): 1 / 0\nx = Broken()\n7")
    assert result.value == 7
    assert result.stderr.startswith("Exception ignored in: <function Broken.__del__")
    assert result.stderr.endswith("ZeroDivisionError: division by zero\n")


class Page:
    pass


@pytest.mark.memcheck
def test_they_run_before_a_memory_error(run):
    def fill(size):
        finalized, cache = [], weakref.WeakValueDictionary()

        class Buffer:
            def __del__(self):
                finalized.append(len(self.data))

        # Searches take long with this much data, so they are rare.
        ballast = [[number] for number in range(20_000)]
        for key in range(300):
            cache[key] = page = Page()
            page.buffer = Buffer()
            page.buffer.data = bytes(size)
        return len(ballast), len(cache) < 100, len(finalized) > 200

    assert run(fill, [30_000, 30_008], max_heap=2 << 20).values() == [(20_000, True, True)] * 2


def test_a_heap_that_is_really_full_still_raises(run):
    source = NOISY + "kept, data = Noisy('kept'), []\ntry:\n    while True: data.append([0])\n"
    [result] = run(source + "except MemoryError:\n    data = None\n    print('full')", max_heap=1 << 18)
    assert result.stdout == "full\nkept\n"


def test_their_times_do_not_depend_on_the_collector(run):
    def history(_):
        events = []

        class Counted:
            def __del__(self):
                events.append(len(made))

        made = []
        for number in range(3000):
            made.append([Counted(), "x" * number][1])
        return events

    small, large = (run(history, [0], max_heap=size)[0] for size in (12 << 20, 256 << 20))
    on_the_cpu = pysnek.run_many(history, [0], backend="cpu")[0]
    assert (small.value, small.steps) == (large.value, large.steps) == (on_the_cpu.value, on_the_cpu.steps)
    assert len(set(small.value)) > 10


def test_searching_takes_a_bounded_share_of_the_steps(run):
    def tree(count):
        nodes = [Page() for _ in range(count)]
        parents = [weakref.ref(node) for node in nodes]
        return sum(parent() is not None for parent in parents)

    small, large = run(tree, [2000, 20_000])
    assert large.value == 20_000 and large.steps < 12 * small.steps


def test_unclosed_archives_are_written_whole(run, tmp_path):
    def write(_):
        gzip.open("/out/log.gz", "wt").write("hello")
        zipfile.ZipFile(memory := io.BytesIO(), "w").writestr("name", "text")
        global archive
        archive = zipfile.ZipFile("/out/all.zip", "w")
        archive.writestr("inner", "kept open")
        return gzip.open("/out/log.gz").read(), memory.getvalue()

    [(read_back, in_memory)] = run(write, [0], mounts={"/out": (tmp_path, "rw")}).values()
    assert read_back == b"hello" and zipfile.ZipFile(io.BytesIO(in_memory)).read("name") == b"text"
    assert zipfile.ZipFile(tmp_path / "all.zip").read("inner") == b"kept open"


def test_a_large_heap_does_not_delay_that(run, tmp_path):
    def write(count):
        ballast, read_back = [[number] for number in range(40_000)], []
        for number in range(count):
            zipfile.ZipFile("/out/all.zip", "a").writestr(str(number), "text")
            gzip.open("/out/log.gz", "at").write("x")
            zipfile.ZipFile(memory := io.BytesIO(), "w").writestr("name", "text")
            read_back.append(zipfile.ZipFile(memory if number % 2 else io.BytesIO(memory.getvalue())).read("name"))
        return read_back, len(ballast)

    assert run(write, [12], mounts={"/out": (tmp_path, "rw")}).values() == [([b"text"] * 12, 40_000)]
    assert len(zipfile.ZipFile(tmp_path / "all.zip").namelist()) == 12
    assert gzip.decompress((tmp_path / "log.gz").read_bytes()) == b"x" * 12


def test_closing_a_file_first_finishes_its_dropped_archive(run, tmp_path):
    def write(_):
        with open("/out/all.zip", "wb") as file:
            zipfile.ZipFile(file, "w").writestr("name", "text")

    assert run(write, [0], mounts={"/out": (tmp_path, "rw")})[0].stderr == ""
    assert zipfile.ZipFile(tmp_path / "all.zip").read("name") == b"text"


def test_closed_archives_need_no_search_each(run):
    def write(size):
        ballast = [[number] for number in range(size)]
        for _ in range(300):
            with zipfile.ZipFile(memory := io.BytesIO(), "w") as archive:
                archive.writestr("name", "text")
            memory.getvalue()
        return len(ballast)

    small, large = run(write, [0, 40_000])
    assert large.steps - small.steps < 300 * 40_000 / 2  # A search takes more than a step for each of those lists.


def test_an_interpreter_keeps_its_variables_between_commands(group_of):
    group = group_of(2)
    assert [result.stdout for result in group.exec(NOISY + "kept = Noisy('kept')\nNoisy(1)\nNone")] == ["1\n"] * 2
    assert [result.stdout for result in group.exec("del kept")] == ["kept\n"] * 2


def test_a_top_level_s_garbage_is_finalized_once(run):
    results = run(NOISY + "Noisy('setup')\ndef f(): pass", [(), ()], entry="f", star=True)
    assert results.setup_stdout == "setup\n" and [result.stdout for result in results] == ["", ""]


def test_a_weak_reference_comes_back_with_its_target(run):
    def pair(_):
        page = Page()
        return page, weakref.ref(page), weakref.ref(Page())

    [(page, alive, dead)] = run(pair, [0]).values()
    assert alive() is page and dead() is None
