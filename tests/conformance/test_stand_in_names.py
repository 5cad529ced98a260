"""Each name of CPython's modules and classes is there or Unsupported, and a star import brings those names only."""

import json
import sys

import pytest
from oracle import ROOT

import pysnek

PATCHES = ROOT / "patches" / "stdlib"
_PATHS = [".".join(path.relative_to(PATCHES).with_suffix("").parts) for path in PATCHES.rglob("*.py")]
_NAMES = {name.removesuffix(".__init__") for name in _PATHS}
MODULES = ["builtins"]
MODULES += sorted(name for name in _NAMES if name.partition(".")[0] in sys.stdlib_module_names and "._" not in name)

LIST_NAMES = """
import importlib, json, sys
public = lambda subject: [name for name in dir(subject) if name[0] != "_"]
found = {}
for name in sys.argv[1:]:
    module, star = importlib.import_module(name), {}
    exec(f"from {name} import *", star)
    classes = {key: public(value) for key in public(module) if isinstance(value := getattr(module, key), type)}
    members = [key for key in public(module) if not isinstance(getattr(module, key), type(sys))]
    found[name] = {"star": sorted(star), "members": members, "classes": classes}
print(json.dumps(found))
"""
IMPORTS = "".join(f"import {name}\n" for name in MODULES)
FIND = """
def find(case):
    module, name, *inner = case
    try:
        found = getattr(sys.modules[module], name)
        if inner and isinstance(found, type):
            getattr(found, *inner)
    except Exception:
        return False
    return True
"""
# Patch releases and builds of CPython differ in a few constants of the system's, and in what these modules import.
VARY_BY_BUILD = {"os", "posix", "socket", "signal", "errno", "resource", "time"}
VARY_BY_BUILD |= {"importlib", "importlib.util", "concurrent"}
# Instances have these at times, in CPython too.
OF_INSTANCES = {"characters_written", "name", "mode", "tb_next", "seek", "bin", "dispatch_table", "fast", "memo"}


@pytest.fixture(scope="module")
def real(oracle):
    return json.loads(oracle.run("-c", LIST_NAMES, *MODULES).stdout)


def hidden(cases):
    results = pysnek.run_many(IMPORTS + FIND, cases, entry="find", backend="cpu")
    pairs = zip(cases, results, strict=True)
    return [case for case, result in pairs if not (result.value or isinstance(result.error, pysnek.Unsupported))]


def test_no_name_of_a_module_is_silently_missing(real):
    cases = [(module, name) for module in MODULES for name in real[module]["members"]]
    assert [case for case in hidden(cases) if not (case[0] in VARY_BY_BUILD and case[1].isupper())] == []


def test_no_name_of_a_class_is_silently_missing(real):
    classes = [(module, *pair) for module in MODULES for pair in real[module]["classes"].items()]
    cases = [(module, cls, name) for module, cls, names in classes for name in set(names) - OF_INSTANCES]
    assert len(cases) > 2000
    assert hidden(cases) == []


def test_star_imports_bring_the_same_names(real):
    source = IMPORTS + ("def star(name):\n    exec(f'from {name} import *', names := {})\n    return sorted(names)")
    found = pysnek.run_many(source, MODULES, entry="star", backend="cpu").values()
    for module, names in zip(MODULES, found, strict=True):
        if module not in VARY_BY_BUILD:
            assert names == real[module]["star"], module
        assert not {"Any", "Unsupported", "annotations", "body"} & set(names) - set(real[module]["star"])


@pytest.mark.parametrize(
    "use, named",
    [
        ("import inspect; inspect.getclosurevars", "inspect.getclosurevars"),
        ("from os import fork", "os.fork"),
        ("import os; hasattr(os, 'fork')", "os.fork"),
        ("import sys; getattr(sys, 'monitoring', None)", "sys.monitoring"),
        ("import json.tool", "json.tool"),
        ("from json import scanner", "json.scanner"),
        ("(lambda: 0).__code__.co_code", "code.co_code"),
        ("import sys; sys.stdin.seek(0)", "seek"),
        ("import zlib; hasattr(zlib.compressobj(), 'copy')", "copy"),
        ("import threading; type('Mine', (threading.Thread,), {})().getName()", "Thread.getName"),
        ("exec('from os import *; fork()', {})", "os.fork"),
        ("exec('from signal import *; print(SIGUSR1)', {})", "signal.SIGUSR1"),
    ],
)
def test_no_handler_hides_what_is_lacking(run, use, named):
    error = run(f"try:\n    {use}\nexcept Exception:\n    pass")[0].error
    assert isinstance(error, pysnek.Unsupported) and named in str(error)


def test_what_cpython_lacks_too_is_only_absent(run):
    source = "import os, socket, ast, asyncio\n[hasattr(each, 'O_BINARY') for each in (os, socket, ast, asyncio, [])]"
    assert run(source).values() == [[False] * 5]


def test_a_module_may_probe_as_it_loads(run, write_module):
    source = """
        import os, threading, zlib
        try:
            from inspect import getclosurevars
        except ImportError:
            getclosurevars = None
        FOUND = [hasattr(os, "fork"), hasattr(threading, "settrace"), hasattr(zlib.compressobj(), "copy")]
    """
    write_module("prober", source, load=False)
    assert run("import prober\nprober.FOUND, prober.getclosurevars", imports=["prober"]).values() == [
        ([False] * 3, None)
    ]


def test_what_is_lacking_does_no_harm_until_it_is_used(run):
    from inspect import getclosurevars

    def task(branch):
        if branch == 1:
            from os import fork  # noqa: F401
        return getclosurevars(task) if branch == 2 else branch

    results = run(task, [0, 1, 2])
    assert results[0].value == 0
    assert [type(result.error) for result in results[1:]] == [pysnek.Unsupported] * 2


def test_no_name_of_a_timestamp_or_a_row_is_silently_missing():
    pd = pytest.importorskip("pandas")

    def has(case):
        subject = pd.Timestamp("2024-03-04") if case[0] else pd.Series([1])
        try:
            getattr(subject, case[1])
        except Exception:
            return False
        return True

    cases = [(True, "tz_convert"), (True, "to_period"), (True, "value"), (False, "std"), (False, "rolling")]
    assert all(
        each.value or type(each.error) is pysnek.Unsupported for each in pysnek.run_many(has, cases, backend="cpu")
    )
