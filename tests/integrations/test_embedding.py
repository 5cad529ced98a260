"""Interpreters inside other people's kernels. The same C++ runs on the CPU, and with a GPU in a kernel."""

import collections
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BACKENDS, build_alone
from oracle import ROOT

import pysnek
from buildtools import host, toolkits

PAGE = (ROOT / "docs/embedding.md").read_text()
KINDS = ["Error", "None", "Bool", "Int", "Float", "Str", "Other"]
Result = collections.namedtuple("Result", "kind integer real steps text error output")


def read_result(kind, integer, real, steps, *texts):
    return Result(KINDS[int(kind)], int(integer), float(real), int(steps), *texts)


def nvcc():
    return toolkits.find_toolkit(toolkits.wanted_architectures()).nvcc


def with_nvcc():
    """The environment for a shell that builds against this checkout."""
    folders = [nvcc().parent, Path(sys.executable).parent, os.environ["PATH"]]
    return os.environ | {"PATH": os.pathsep.join(map(str, folders)), "PYTHONPATH": str(ROOT)}


@pytest.fixture(
    scope="session",
    params=[pytest.param("cpu", id="stress"), pytest.param("cuda", marks=pytest.mark.gpu)][: len(BACKENDS)],
)
def program(request, tmp_path_factory):
    if request.param == "cpu":
        return build_alone(host.build_embedded_runner)
    built, folder = tmp_path_factory.mktemp("embedded") / "embedded", pysnek.get_include()
    flags = ["-std=c++17", "-arch=native", "-rdc=true", f"-I{folder}", f"-L{folder}", "-lpysnek"]
    subprocess.run([nvcc(), ROOT / "tests/native/embedded.cu", *flags, "-o", built], check=True)
    return built


@pytest.fixture(scope="session")
def plain_image():
    return pysnek.embedding_image()


@pytest.fixture
def drive(program, plain_image, tmp_path):
    """The Results of the last interpreter, after that of its creation; `first` gets those of the first."""

    def run(*commands, image=plain_image, heap=64 << 10, first=None):
        (tmp_path / "image").write_bytes(image)
        done = subprocess.run([program, tmp_path / "image", str(heap), *commands], capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        fields, width = done.stdout.decode().split("\1")[:-1], len(Result._fields)
        results = [read_result(*fields[start : start + width]) for start in range(0, len(fields), width)]
        if first is not None:
            first += results[2::2]
        return results[3::2] if commands else results[1]

    return run


def test_values(drive):
    values = [None, True, -7, 2**63 - 1, -(2**63), 2**63, 0.1, 1e300, "é€😀", "", [1, "a"], b"x"]
    kinds = "None Bool Int Int Int Other Float Float Str Str Other Other".split()
    for value, kind, result in zip(values, kinds, drive(*[f"e {value!r}" for value in values]), strict=True):
        assert (result.kind, result.text, result.error) == (kind, value if kind == "Str" else repr(value), "")
        assert result.integer == (value if kind in ("Bool", "Int") else 0)
        assert result.real == (float(value) if kind in ("Bool", "Int", "Float") else 0)


def test_calls_and_state(drive):
    source = "import math\nseen = []\ndef note(*given):\n  seen.extend(given)\n  print('é', len(seen))\n  return given"
    first = []
    results = drive("r" + source, "cnote", "inote", "tlen", "imath.isqrt", "eseen[8:]", "inothing", first=first)
    assert results[1].text == repr((-3, -(2**63), 2**64 - 1, 0.5, 1e300, True, None, "été"))
    assert [result.output for result in results[:4]] == ["", "é 8\n", "é 9\n", ""]
    assert [result.text for result in results[2:6]] == ["(34,)", "5", "5", "[34]"]
    assert first[5].text == "[0]"
    assert (results[6].error, results[6].text) == ("NameError", "name 'nothing' is not defined")


def test_errors_leave_it_usable(drive):
    failures = {
        "rx = 1; print('before'); 1 / 0": ("ZeroDivisionError", "division by zero"),
        "rx = = 1": ("SyntaxError", "invalid syntax (<string>, line 1)"),
        "e{}['k']": ("KeyError", "'k'"),
        "rclass Öd(Exception):\n  __str__ = lambda self: 'odd'\nraise Öd": ("Öd", "odd"),
        "rdef down(): down()\ndown()": ("RecursionError", "maximum recursion depth exceeded"),
        "e[0] * 10**6": ("MemoryError", ""),
        "rwhile True: pass": ("StepLimitExceeded", "the task took more than 50000 steps (max_steps)"),
        "e'€' * 2 + 1": ("TypeError", 'can only concatenate str (not "int") to str'),
    }
    *results, last = drive("s50000", *failures, "ex", heap=256 << 10)
    assert [(result.error, result.text) for result in results] == list(failures.values())
    assert (results[0].output, results[6].steps, last.text) == ("before\n", 50000, "1")


@pytest.mark.parametrize("heap", [16 << 10, 64 << 10])
def test_a_full_heap_can_be_freed_again(drive, heap):
    fill = "rchain = None\nwhile True: chain = (chain,)"
    results = drive(fill, "rdel chain", fill, "rdel chain", "esum([len(str(n) * 999) for n in range(99)])", heap=heap)
    assert [result.error for result in results] == ["MemoryError", "", "MemoryError", "", ""]
    assert results[-1].integer == sum(len(str(n) * 999) for n in range(99))


def test_texts_that_do_not_fit(drive):
    long, flood, after = drive("r#" + "x" * 70000, "rimport sys\nfor s in ['x' * 999] * 99: sys.stdout.write(s)", "e1")
    assert (long.error, flood.error, after.text) == ("MemoryError", "MemoryError", "1")
    assert flood.output.startswith("xxx")


def test_the_usual_modules(drive):
    source = """r
import collections, dataclasses, json, random, re, time
@dataclasses.dataclass
class Point:
    x: int
started = time.monotonic()
time.sleep(0.002)
print(Point(1), json.loads("[1]"), re.findall("a+", "baab"), collections.Counter("aab").most_common(1))
print(time.monotonic() - started >= 0.002)
"""
    first = []
    used, drawn, absent = drive(source, "erandom.random()", "rimport fractions", heap=256 << 10, first=first)
    assert used.output == "Point(x=1) [1] ['aa'] [('a', 2)]\nTrue\n", used
    assert 0 < drawn.real != first[1].real
    assert absent.error == "ModuleNotFoundError" and "embedding_image(modules=" in absent.text


def test_an_image_with_a_source_and_modules(drive):
    source = "calls = []\ndef half(n):\n  from fractions import Fraction\n  calls.append(n)\n  return Fraction(n, 4)"
    image = pysnek.embedding_image(source, modules=["textwrap"])
    results = drive("ihalf", "ecalls", "rimport textwrap", "rhalf = str", "ihalf", image=image)
    assert [result.text for result in results] == ["Fraction(17, 2)", "[34]", "None", "None", "34"]


def test_the_image_of_the_page(drive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert drive("isquare", image=Path("python.image").read_bytes())[0].integer == 34 * 34


def test_what_an_image_cannot_be_made_of():
    with pytest.raises(ModuleNotFoundError, match="no_such_module"):
        pysnek.embedding_image(modules=["no_such_module"])
    with pytest.raises(ZeroDivisionError):
        pysnek.embedding_image("1 / 0")
    with pytest.raises(TypeError, match="names of modules"):
        pysnek.embedding_image(modules=[re])


def test_refusals(drive, plain_image):
    other_build = plain_image[:8] + bytes(8) + plain_image[16:]
    refused = {
        "another build": drive(image=other_build),
        "cut short": drive(image=plain_image[:-8]),
        "not an image": drive(image=b"print(1)"),
        "heap_bytes": drive(heap=1000),
        "less than": drive("n35", "e1")[0],
        "made no interpreter": drive("e1", image=other_build)[0],
    }
    for cause, result in refused.items():
        assert (result.kind, result.error) == ("Error", "SetupError") and cause in result.text


def test_the_page_builds_and_runs_the_example(backend, tmp_path):
    if backend != "cuda":
        pytest.skip("the example needs a GPU")
    commands, printed = re.search(r"```sh\n(.*?)```\s+```text\n(.*?)```", PAGE, re.S).groups()
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    shell = f'python() {{ "{sys.executable}" "$@"; }}\n' + commands.replace("sm_90", "native")
    done = subprocess.run(["sh", "-ec", shell], cwd=tmp_path, env=with_nvcc(), capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, printed), done.stderr
