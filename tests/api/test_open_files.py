"""Files that are removed, renamed or overwritten while they are open."""

import contextlib
import io
import os
import random

import pytest

from pysnek._runtime.host import open_files, shared_files

TOUR = """
import os
def make(name, letter):
    with open(f"{folder}/{name}", "w") as file:
        file.write(letter * 20_000)
    return f"{folder}/{name}"
def show(file):
    file.seek(0)
    text = file.read()
    print(len(text), sorted(set(text)), os.fstat(file.fileno()).st_size)
os.mkdir(f"{folder}/inner")
removed, renamed, replaced, moved = [open(make(name, name[-1])) for name in ("a", "b", "c", "inner/d")]
updated, appended = open(make("e", "e"), "r+"), open(make("f", "f"), "a")
os.remove(removed.name)
make("a", "x")
os.rename(renamed.name, f"{folder}/g")
os.replace(make("h", "h"), replaced.name)
os.rename(f"{folder}/inner", f"{folder}/outer")
os.remove(updated.name)
os.rename(appended.name, f"{folder}/log")
updated.write("123")
appended.write("more")
appended.close()
with open(f"{folder}/g", "a") as file:
    file.write("!")
for file in removed, renamed, replaced, moved, updated:
    show(file)
    file.close()
print([(name, os.path.getsize(f"{folder}/{name}")) for name in sorted(os.listdir(folder)) if name != "outer"])
"""


@pytest.fixture
def tour_output(tmp_path_factory):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(TOUR, {"folder": tmp_path_factory.mktemp("tour")})
    return printed.getvalue()


def open_descriptors():
    return len(os.listdir("/dev/fd"))


@pytest.mark.parametrize("descriptors", [1, 64])
def test_a_mounted_file_outlives_its_name(run, tmp_path, tour_output, monkeypatch, descriptors):
    monkeypatch.setattr(open_files, "_MAX_DESCRIPTORS", descriptors)
    mounts = {"/data": (tmp_path, "rw")}
    [result] = run("folder = '/data'" + TOUR, mounts=mounts)
    assert (result.error, result.stdout) == (None, tour_output)


def test_a_shared_file_outlives_its_name(group_of, tour_output):
    [result] = group_of(1).exec("import os\nos.mkdir(folder := '/data')" + TOUR)
    assert (result.error, result.stdout) == (None, tour_output)


def test_a_file_that_a_top_level_opened_and_removed(run, tmp_path):
    (tmp_path / "words").write_text("one")
    source = "import os\nfile = open('/data/words')\nos.remove('/data/words')\ndef f(_): return file.read()"
    assert run(source, [0], entry="f", mounts={"/data": (tmp_path, "rw")}).values() == ["one"]


def test_a_file_that_the_caller_removes(group_of, tmp_path, idle_compiler):
    (tmp_path / "words").write_text("old")
    group, before = group_of(2, mounts={"/data": (tmp_path, "rw")}), open_descriptors()
    group.exec("file = open('/data/words')").values()
    (tmp_path / "words").unlink()
    (tmp_path / "words").write_text("new")
    assert group.eval("file.read(), open('/data/words').read()").values() == [("old", "new")] * 2
    group.close()
    assert open_descriptors() <= before


def test_more_removed_files_than_descriptors(run, tmp_path, idle_compiler):
    def hold(number):
        from pysnek.device import barrier

        file = open(f"/data/{number}", "w+")
        print(number, file=file, flush=True)
        os.remove(file.name)
        barrier()
        file.seek(0)
        return int(file.read())

    before = open_descriptors()
    results = run(hold, range(300), mounts={"/data": (tmp_path, "rw")}, jit=False)
    assert results.values() == list(range(300)) and open_descriptors() <= before


def test_a_shared_file_that_another_interpreter_replaces_is_an_error(group_of):
    group = group_of(2)
    group[0].exec("open('/state', 'w').write('old')\nfile = open('/state')").values()
    group[1].exec("import os\nopen('/next', 'w').write('new')\nos.replace('/next', '/state')").values()
    assert "removed or replaced" in str(group[0].eval("file.read()")[0].error)
    assert group.eval("open('/state').read()").values() == ["new"] * 2


REWRITES = {
    "reopened": "with open(name, 'wb') as file: file.write(data)",
    "in place": "with open(name, 'r+b') as file: file.write(data)",
    "truncated": "with open(name, 'ab') as file: file.truncate(1), file.write(data[1:])",
    "replaced": "with open(name + '.new', 'wb') as file: file.write(data)\nos.replace(name + '.new', name)",
    "by many names": "with open(other := f'{name}-{round}', 'wb') as file: file.write(data)\nos.remove(other)",
}


@pytest.mark.parametrize("how", REWRITES)
def test_overwritten_files_take_no_memory(group_of, how):
    group = group_of(4)
    group.exec("import os, pysnek.device\nname, data = f'/{pysnek.device.index()}', b'x' * 100_000").values()
    group.exec("open(name, 'wb').write(data)").values()
    group.exec("for round in range(200):\n    " + REWRITES[how].replace("\n", "\n    ")).values()
    assert group._group.held_bytes < 12 << 20
    assert all(group.eval("open(name, 'rb').read() == data").values())
    assert group[0].eval("os.listdir('/')").values() == [["0", "1", "2", "3", "tmp"]]


def test_compaction_keeps_what_was_written(group_of, monkeypatch):
    monkeypatch.setattr(shared_files, "_MIN_COMPACTED_BYTES", 0)
    group, expected, dice = group_of(1), bytearray(), random.Random(1)
    group.exec("file, far = open('/tmp/file', 'w+b', 0), open('/far', 'w+b', 0)\nfar.seek(1 << 39), far.write(b'!')")
    for _ in range(150):
        start, count, byte = dice.randrange(200_000), dice.randrange(1, 40_000), dice.randrange(1, 256)
        expected += bytes(max(0, start - len(expected)))
        if dice.random() < 0.15:
            del expected[start:]
            group.exec(f"file.truncate({start})").values()
        else:
            expected[start : start + count] = bytes([byte]) * count
            group.exec(f"file.seek({start}), file.write(bytes([{byte}]) * {count})").values()
        assert group.eval("open('/tmp/file', 'rb').read()").values() == [expected]
    assert group._group.held_bytes < 2 << 20
    assert group.exec("import os\nfar.seek(-2, 2)\nfar.read(), os.listdir('/tmp')").values() == [(b"\0!", ["file"])]
