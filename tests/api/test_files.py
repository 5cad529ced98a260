"""Files: those in mounted folders, and those that a group shares."""

import contextlib
import io
import os
import pathlib

import pytest

import pysnek

# Runs in a folder named `root`, under CPython and on each of pysnek's file systems.
TOUR = r"""
import csv, fileinput, glob, gzip, json, os, pathlib, shutil, tempfile

def attempt(action, *arguments):
    try:
        print(action(*arguments))
    except (OSError, ValueError, TypeError) as error:
        print(type(error).__name__, getattr(error, "errno", None))

os.makedirs(root + "/a/b", exist_ok=True)
name = root + "/a/notes.txt"
with open(name, "w", encoding="utf-8") as file:
    print(file.write("één\ntwee\r\ndrie\rvier"), file.tell(), file.mode)
    attempt(file.read)
attempt(file.write, "closed")
for newline in (None, "", "\n", "\r", "\r\n"):
    with open(name, encoding="utf-8", newline=newline) as file:
        print(list(file), file.seek(0), file.read(9), file.readline(2), file.read())
with open(name, "a") as file:
    print("vijf", file=file)
with open(name, "r+b") as file:
    print(file.read(4), file.write(b"N"), file.readline(), file.tell(), file.seek(-2, 2), file.read())
    print(file.truncate(6), file.seek(9), file.write(b"!"), file.seek(0), file.read())
with open(name, "a+") as file:
    print(file.write("end"), file.seek(0), repr(file.read()))
open(root + "/forgotten", "w").write("kept")
print(open(root + "/forgotten").read())
for encoding in ("utf-8-sig", "utf-16", "latin-1"):
    pathlib.Path(root, "coded").write_text("é\nb\n", encoding)
    print(pathlib.Path(root, "coded").read_bytes(), open(root + "/coded", encoding=encoding).readlines())
with open(root + "/long.csv", "w", newline="") as file:
    csv.writer(file).writerows([n, "é" * (n % 7)] for n in range(2000))
with open(root + "/long.csv", newline="") as file:
    print(sum(int(n) + len(text) for n, text in csv.reader(file)), os.path.getsize(file.name))
for arguments in ((name, "x"), (root + "/none",), (root + "/a",), (name, "rw"), (name + "/x", "w")):
    attempt(open, *arguments)
for action in (os.mkdir, os.rmdir, os.remove, os.listdir):
    attempt(action, root + "/a") if action is not os.listdir else attempt(action, name)
folder = pathlib.Path(root)
(folder / "a/b/empty").touch()
json.dump({"k": [1]}, open(folder / "a/b/data.json", "w"))
(folder / "a/b/data.json").rename(folder / "moved.json")
os.rename(root + "/a/b", root + "/c")
(folder / "coded").unlink()
print(json.loads((folder / "moved.json").read_text()), (folder / "coded").exists(), (folder / "c").is_dir())
print(sorted(str(path.relative_to(root)) for path in folder.rglob("*")), sorted(os.listdir(root)))
shutil.copyfile(name, root + "/c/copy.txt")
shutil.rmtree(root + "/a")
print([found[len(root):] for found in glob.glob(root + "/**/*.txt", recursive=True)])
print(sorted((top[len(root):], sorted(files)) for top, _, files in os.walk(root)))

name = root + "/by number"
number = os.open(name, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
print(os.write(number, b"one\ntwo\n"), os.lseek(number, 1, 0), os.read(number, 2), os.fstat(number).st_size)
with open(number, closefd=False) as file:
    print(file.read(), file.fileno() == number)
os.ftruncate(number, 6), os.fsync(number), os.close(number)
attempt(os.read, number, 1), attempt(os.close, number), attempt(os.open, root + "/none", os.O_RDONLY)
with os.fdopen(os.open(name, os.O_WRONLY | os.O_APPEND), "a") as file:
    print(file.write("!"), file.flush(), os.fstat(file.fileno()).st_size)
    attempt(os.read, file.fileno(), 1)
os.truncate(name, 5)
print(open(name, opener=os.open).read(), list(fileinput.input([name])))
with open(os.devnull, "w") as file:
    print(file.write("gone"), file.flush(), open(os.devnull).read())
with tempfile.TemporaryDirectory(dir=root) as scratch:
    with tempfile.NamedTemporaryFile("w+", dir=scratch) as named, tempfile.TemporaryFile(dir=scratch) as unnamed:
        print(named.write("n"), named.flush(), open(named.name).read(), len(os.listdir(scratch)))
        print(unnamed.write(b"ab"), unnamed.seek(4), unnamed.write(b"c"), unnamed.seek(0), unnamed.read())
    with gzip.open(scratch + "/text.gz", "wt") as file:
        file.write("zipped")
    shutil.copy(name, scratch), shutil.copy2(name, scratch + "/again"), shutil.copytree(scratch, root + "/tree")
shutil.move(root + "/tree", root + "/c"), os.renames(root + "/c/tree/again", root + "/d/e/f")
os.remove(root + "/d/e/f"), os.removedirs(root + "/d/e")
print(os.path.exists(scratch), os.path.exists(root + "/d"), sorted(os.listdir(root + "/c/tree")))
with gzip.open(root + "/c/tree/text.gz", "rt") as file:
    print(file.read())
"""


@pytest.fixture
def tour_output(tmp_path):
    with contextlib.redirect_stdout(io.StringIO()) as printed, pytest.warns(ResourceWarning):
        exec(TOUR, {"root": str(tmp_path / "cpython")})
    return printed.getvalue()


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    (folder / "inner").mkdir(parents=True)
    (folder / "small.txt").write_text("small")
    (tmp_path / "secret.txt").write_text("secret")
    return folder


def test_mounted_files_behave_as_cpythons(run, data, tour_output):
    result = run(TOUR, [{"root": "/out/tour"}], mounts={"/out": (data, "rw")})[0]
    assert (result.error, result.stdout) == (None, tour_output)
    assert (data / "tour" / "forgotten").read_text() == "kept"


def test_shared_files_behave_as_cpythons(group_of, tour_output):
    result = group_of(1).exec("root = '/tour'\n" + TOUR)[0]
    assert (result.error, result.stdout) == (None, tour_output)


def test_mounts_are_read_only_unless_said(run, data):
    changes = ["open('/data/small.txt', 'w')", "open('/data/small.txt', 'r+')", "open('/data/new', 'a')"]
    changes += ["os.remove('/data/small.txt')", "os.mkdir('/data/new')", "os.rmdir('/data/inner')"]
    changes += ["os.rename('/data/small.txt', '/data/new')", "open('/elsewhere', 'w')"]
    changes += ["os.chmod('/data/inner', 0)", "os.utime('/data/inner')", "os.open('/data/small.txt', os.O_RDWR)"]
    results = run([f"import os\n{change}" for change in changes], mounts={"/data": data})
    assert [type(result.error) for result in results] == [PermissionError] * len(changes)
    assert sorted(path.name for path in data.iterdir()) == ["inner", "small.txt"]
    assert (data / "small.txt").read_text() == "small"


def test_permissions_and_times(run, data):
    source = """import os, tempfile
os.chmod("/data/small.txt", 0o4750), os.utime("/data/small.txt", (1, 2.5))
tempfile.mkstemp()[1]"""
    made = run(source, mounts={"/data": (data, "rw")}, env={"TMPDIR": "/data"}).values()[0]
    status = (data / "small.txt").stat()
    assert (status.st_mode & 0o7777, status.st_mtime) == (0o750, 2.5)
    assert (data / made.removeprefix("/data/")).stat().st_mode & 0o777 == 0o600


def test_links_and_exact_times(run, data):
    os.link(data / "small.txt", data / "second.txt")
    os.utime(data / "small.txt", ns=(1_500_000_000_123_456_789, 1_700_000_000_987_654_321))
    fields = "st_nlink st_dev st_atime st_atime_ns st_mtime st_mtime_ns st_ctime st_ctime_ns".split()
    for name in ("small.txt", "inner"):
        source = f"import os\n[getattr(os.stat('/data/{name}'), field) for field in {fields}]"
        expected = [getattr((data / name).stat(), field) for field in fields]
        assert run(source, mounts={"/data": data}).values() == [expected]


def test_each_interpreter_has_temporary_files_of_its_own(group_of):
    names = group_of(20).exec("import tempfile\ntempfile.mkdtemp()").values()
    assert len(set(names)) == 20 and all(name.startswith("/tmp/") for name in names)


def test_no_path_leaves_a_mount(run, group_of, data):
    (data / "link").symlink_to(data.parent / "secret.txt")
    (data / "up").symlink_to("..")
    (data / "dangling").symlink_to(data.parent / "planted")
    (data / "inside").symlink_to("small.txt")
    escapes = ["open('/data/../secret.txt')", "open('/data/link')", "open('/data/up/secret.txt')"]
    escapes += ["open('/data/inner/../../planted', 'w')", "open('/data/dangling', 'w')", "os.listdir('/data/up')"]
    escapes += ["os.remove('/data/up/secret.txt')", "os.rename('/data/small.txt', '/data/up/planted')"]
    escapes += ["os.stat('/data/link')", "os.readlink('/data/link')", "os.rmdir('/data')"]
    escapes += ["os.chmod('/data/link', 0)", "os.utime('/data/link')", "os.open('/data/link', os.O_RDONLY)"]
    sources, mounts = [f"import os\n{escape}" for escape in escapes], {"/data": (data, "rw")}
    for results in (run(sources, mounts=mounts), group_of(len(sources), mounts=mounts).exec(sources)):
        assert [type(result.error) for result in results] == [PermissionError] * len(escapes)
        assert not any(str(data.parent) in str(result.error) for result in results)
    assert sorted(path.name for path in data.parent.iterdir()) == ["data", "secret.txt"]
    inside = ["open('/data/inside').read()", "open('/data/inner/../small.txt').read()"]
    assert run(inside, mounts=mounts).values() == ["small"] * 2
    assert isinstance(run(f"open({str(data.parent / 'secret.txt')!r})", mounts=mounts)[0].error, FileNotFoundError)


def test_links_within_a_mount(run, data):
    (data / "inner" / "loop").symlink_to(data)
    source = (
        "import os, pathlib\n[top for top, _, _ in os.walk('/data')], str(pathlib.Path('/data/inner/loop').resolve())"
    )
    assert run(source, mounts={"/data": data}).values() == [(["/data", "/data/inner"], "/data")]


def test_linecache_reads_files_or_says_that_there_are_none(run, tmp_path):
    (tmp_path / "rows.txt").write_text("one\ntwo")
    source = "import linecache\n[linecache.getline(name, row) for row in range(4)]"
    names = [{"name": name} for name in ("/data/rows.txt", "/data/absent.txt", "<string>", "script.py")]
    assert run(source, names, mounts={"/data": tmp_path}).values() == [["", "one\n", "two\n", ""], *[[""] * 4] * 3]
    assert [type(result.error) for result in run(source, names)] == [pysnek.Unsupported] * 2 + [type(None)] * 2


def test_gettext_does_not_pass_over_a_catalogue_in_silence(run):
    source = "import gettext\ngettext.translation('app', '/locale', fallback=True).gettext('yes')"
    assert run(source, env={"LANG": "en_US.UTF-8"}).values() == ["yes"]
    assert type(run(source, env={"LANG": "de_DE.UTF-8"})[0].error) is pysnek.Unsupported


def test_without_mounts_there_are_no_files(run):
    error = run("open('anything')")[0].error
    assert isinstance(error, pysnek.Unsupported) and "mounts=" in str(error)


def test_a_file_that_many_read_is_uploaded_once(group_of, data):
    (data / "large.bin").write_bytes(bytes(range(256)) * 4096)
    group = group_of(500, mounts={"/data": data})
    source = (
        "from pysnek.device import index\nfile = open('/data/large.bin', 'rb')\nfile.seek(index() * 2001)\nfile.read(2)"
    )
    assert group.exec(source).values() == [bytes([n * 2001 % 256, (n * 2001 + 1) % 256]) for n in range(500)]
    assert group._group.context.arrays.upload()[1] == 1
    (data / "large.bin").write_bytes(b"new" * 9000)
    assert group[:1].eval("open('/data/large.bin').read()").values() == ["new" * 9000]


def test_each_task_writes_and_need_not_close(run, data):
    source = (
        "def f(n):\n    open(f'/out/{n}', 'w').write(str(n))\n    open('/out/log', 'a').write('x\\n')\n    1 / (n % 2)"
    )
    run(source, range(60), entry="f", mounts={"/out": (data / "inner", "w")})
    assert [(data / "inner" / str(n)).read_text() for n in range(60)] == list(map(str, range(60)))
    assert (data / "inner" / "log").read_text() == "x\n" * 60


def test_a_top_level_reads_afresh_in_each_call(run, data):
    source = "TEXT = open('/data/small.txt').read()\ndef f(n): return TEXT * n"
    assert run(source, [2], entry="f", mounts={"/data": data}).values() == ["smallsmall"]
    (data / "small.txt").write_text("new")
    assert run(source, [2], entry="f", mounts={"/data": data}).values() == ["newnew"]


def test_a_group_shares_its_files(group_of):
    group = group_of(2000)
    group.exec(
        "import os\nfrom pysnek.device import *\n"
        "with open(f'/parts/{index()}', 'w') as file: file.write(str(index()))\n"
        "with open('log', 'a') as file: print(index(), file=file)"
    )
    total = "sum(int(open('/parts/' + name).read()) for name in os.listdir('/parts')), sum(map(int, open('/log')))"
    assert group[5].eval(total).values() == [(sum(range(2000)),) * 2]
    assert sum(result.ok for result in group.exec("open('/lock', 'x').close()")) == 1
    assert isinstance(group_of(1).eval("open('/log')")[0].error, FileNotFoundError)


def test_what_is_written_before_a_barrier_is_read_after_it(group_of):
    source = (
        "from pysnek.device import *\nfile = open(f'/tmp/{index()}', 'w')\nfile.write('x' * index() * 999)\nbarrier()\n"
    )
    source += "len(open(f'/tmp/{(index() + 1) % count()}').read())"
    assert group_of(40).exec(source).values() == [(n + 1) % 40 * 999 for n in range(40)]


def test_paths_return_as_themselves(run, data):
    source = "import pathlib\nsorted(pathlib.Path('/data').iterdir()), pathlib.PurePath('a') / 'b.txt'"
    expected = [pathlib.Path("/data/inner"), pathlib.Path("/data/small.txt")], pathlib.PurePath("a/b.txt")
    assert run(source, mounts={"/data": data}).values() == [expected]
