"""The parts of an installed library that tasks cannot get by importing it."""

import importlib
import importlib.machinery
import itertools
import multiprocessing.pool
import sys
import textwrap
import threading

import pytest

import pysnek

_numbers = itertools.count()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package with these modules, and imports it. `needs_c` stands for an extension."""
    folder, name = tmp_path / "site-packages", f"library_{next(_numbers)}"
    (folder / name).mkdir(parents=True)
    monkeypatch.syspath_prepend(folder)

    def write(**modules):
        for module, source in ({"__init__": ""} | modules).items():
            (folder / name / f"{module}.py").write_text(textwrap.dedent(source).replace("needs_c", "_symtable"))
        importlib.invalidate_caches()
        return [importlib.import_module(f"{name}.{module}".removesuffix(".__init__")) for module in modules]

    yield write
    for module in [module for module in sys.modules if module.partition(".")[0] == name]:
        del sys.modules[module]


MIXED = """
    import needs_c, threading
    SCALE, TABLE, LOCK = 3, [1], threading.Lock()

    def scaled(x, careful=False):
        if careful:
            with LOCK:
                pass
        return SCALE * x

    class Wrapper:
        def __init__(self, function): self.function = function
        def __call__(self, x): return scaled(self.function(x))
"""


def test_pure_python_travels_though_its_module_needs_c(run, install):
    (library,) = install(__init__=MIXED)
    assert run(library.Wrapper(abs), [-2]).values() == [6]
    returned = run(lambda wrapper: wrapper, [library.Wrapper(abs)]).values()[0]
    assert type(returned) is library.Wrapper
    library.SCALE = 4
    assert run(library.scaled, [2]).values() == [8]


def test_what_it_cannot_bring_fails_only_where_it_is_used(run, install):
    (library,) = install(__init__=MIXED)
    results = run(library.scaled, [(1, False), (1, True)], star=True)
    assert results[0].value == 3
    assert isinstance(results[1].error, pysnek.Unsupported) and "LOCK" in str(results[1].error)


def test_a_global_that_no_code_names_is_never_silently_missing(run, install):
    (library,) = install(__init__=MIXED)
    results = run(lambda name: len(str(getattr(library, name, ""))), ["SCALE", "TABLE", "other"])
    assert (results[0].value, type(results[1].error), results[2].value) == (1, pysnek.Unsupported, 0)


def test_one_module_of_an_importable_package(run, install):
    shapes = "import needs_c\nfrom . import Base\nclass Square(Base): sides = 4"
    package, _ = install(__init__="class Base: pass", shapes=shapes)
    assert run(lambda _: (package.shapes.Square.sides, package.shapes.Square.__base__), [0]).values() == [
        (4, package.Base)
    ]


def test_a_class_that_a_library_makes_at_run_time(run, install):
    (library,) = install(
        __init__="""
        class Maker(type):
            def __new__(cls, name, base, weight): return super().__new__(cls, name, (base,), {"weight": weight})
            def __init__(cls, *_): pass

        def define(name, base, weight): globals()[name] = Maker(name, base, weight)
        """
    )
    library.define("Genome", list, 3)
    with pysnek.Pool(**run.keywords) as pool:
        for weight in (3, 5):
            library.Genome.weight = weight
            total, genome = pool.apply(lambda genome: (genome.weight * sum(genome), genome), [library.Genome([1, 2])])
            assert (total, type(genome)) == (3 * weight, library.Genome)
    assert run(lambda _: library.Genome([1]).weight, [0]).values() == [5]


def test_a_librarys_object_brings_what_it_can(run, install):
    (library,) = install(__init__="class Box: pass")
    box = library.Box()
    box.size, box.lock = 2, threading.Lock()
    assert run(lambda n: box.size * n, [4]).values() == [8]
    with pytest.raises(pysnek.CaptureError, match="box.lock"):
        run(lambda _: box.lock, [0])


@pytest.mark.parametrize("kind", [pysnek.Pool, pysnek.Executor, multiprocessing.pool.ThreadPool])
def test_a_pool_may_be_reached_but_not_used(run, kind):
    with kind(1) as pool:
        tools = {"map": pool.map, "size": 2}
        results = run(lambda name: tools[name](abs, []) if name == "map" else tools[name], ["size", "map"])
    assert results[0].value == 2
    assert isinstance(results[1].error, pysnek.Unsupported) and "a pool" in str(results[1].error)
