"""Instances of the standard library's and of installed packages' classes, as results."""

import collections
import datetime
import functools
import http
import inspect
import io
import ipaddress
import operator
import pickle
import re
import subprocess
import sys
import time
import types
import urllib.parse
import uuid
import zoneinfo

import pytest

import pysnek
from pysnek._serialize.results.rebuild import StandIn

IMPORTS = "import datetime, http, ipaddress, re, urllib.parse, uuid, zoneinfo\n"
STANDARD_VALUES = [
    "{uuid.uuid5(uuid.NAMESPACE_DNS, 'example'): uuid.UUID(int=7, is_safe=uuid.SafeUUID.safe).is_safe}",
    "[ipaddress.ip_address('192.0.2.1'), ipaddress.ip_address('fe80::1%2')]",
    "[network := ipaddress.ip_network('192.0.2.0/24'), network.broadcast_address, ipaddress.ip_network('::/9')]",
    "[ipaddress.ip_interface('192.0.2.1/24'), ipaddress.ip_interface('2001:db8::1/64')]",
    "datetime.datetime(2024, 10, 27, 2, 30, fold=1, tzinfo=zoneinfo.ZoneInfo('Europe/Paris'))",
    "datetime.time(12, tzinfo=zoneinfo.ZoneInfo('UTC'))",
    "[http.HTTPStatus(404), re.I | re.M, urllib.parse.urlsplit('//host/path')]",
]


@pytest.mark.parametrize("expression", STANDARD_VALUES)
def test_standard_values_from_a_source(run, expression):
    modules = datetime, http, ipaddress, re, urllib, uuid, zoneinfo
    expected = eval(expression, {module.__name__: module for module in modules})
    [value] = run(IMPORTS + expression).values()
    assert value == expected and repr(value) == repr(expected)


def test_zones_need_no_package(run):
    source = """
import datetime, pickle, zoneinfo
class Mine(zoneinfo.ZoneInfo): pass
zones = [make("Asia/Kathmandu") for make in (zoneinfo.ZoneInfo, zoneinfo.ZoneInfo, zoneinfo.ZoneInfo.no_cache, Mine)]
zones.append(pickle.loads(pickle.dumps(zones[0])))
print([(zone is zones[0], type(zone).__name__, str(datetime.datetime(2024, 1, 1, tzinfo=zone))) for zone in zones])
for key in "No/Such", "../outside":
    try:
        zoneinfo.ZoneInfo(key)
    except (KeyError, ValueError) as error:
        print(type(error).__name__)
print("Europe/Paris" in zoneinfo.available_timezones())
"""
    expected = subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True).stdout
    first, second = run(source)[0], run(source)[0]
    assert (first.error, first.stdout, first.steps) == (None, expected, second.steps)


@pytest.mark.parametrize("zone", ["timezone('America/New_York')", "timezone('Etc/GMT+5')", "utc", "FixedOffset(90)"])
def test_the_zones_of_pytz(run, zone):
    pytz, expression = pytest.importorskip("pytz"), f"pytz.{zone}.localize(datetime.datetime(2024, 7, 1))"
    [value] = run(f"import datetime, pytz\n{expression}", imports=["pytz"]).values()
    assert value.tzinfo is eval(expression, {"pytz": pytz, "datetime": datetime}).tzinfo


def test_forged_standard_values_are_refused(run):
    forgeries = [
        "value = uuid.UUID(int=1); object.__setattr__(value, 'int', (1,))",
        "value = ipaddress.ip_address(1); value._ip = 1 << 40",
        "value = object.__new__(zoneinfo.ZoneInfo); value._key = '../outside'",
    ]
    results = run([f"{IMPORTS}{forgery}\nvalue" for forgery in forgeries])
    assert [type(result.error) for result in results] == [pysnek.ResultError] * 3


SHAPES = """
import enum

class Kind(enum.Enum):
    ROUND = [1]

class Failure(Exception):
    pass

def area(shape):
    return 3 * shape.size**2

class Shape:
    def __init__(self, size):
        self.size, self.kind, self.measure, self.whole = size, Kind.ROUND, area, self

class Name:
    "Keeps its hash, which differs from process to process."
    def __init__(self, text):
        self.text, self.hash, self.shout = text, hash(text), lambda: text.upper()
    __hash__, __eq__ = lambda self: self.hash, lambda self, other: self.text == other.text
    def __reduce__(self):
        return Name, (self.text,)

class Nothing:
    def __reduce__(self):
        return "NOTHING"

NOTHING = Nothing()

class Cached:
    def __init__(self):
        self.cache = (n for n in ())
    def __getstate__(self):
        return {"cache": None}

class Owner:
    def __del__(self):
        pass
"""


@pytest.fixture
def package(write_module, tmp_path, monkeypatch):
    """The name of an installed package that the caller has not imported."""
    name = "shapes_" + re.sub(r"\W", "", tmp_path.name)
    (folder := tmp_path / "site-packages").mkdir()
    (folder / f"{name}.py").write_text(SHAPES)
    monkeypatch.syspath_prepend(folder)
    yield name
    sys.modules.pop(name, None)


def test_a_function_s_package_instances_come_back(run, package):
    def make(name):
        shapes = __import__(name)
        return shapes.Shape(2), {shapes.Name("a"): 1}, shapes.NOTHING, shapes.Cached(), shapes.Owner(), shapes.Shape

    [(shape, names, nothing, cached, owner, cls)] = run(make, [package]).values()
    shapes = sys.modules[package]
    assert type(shape) is cls is shapes.Shape and shape.whole is shape and shape.kind is shapes.Kind.ROUND
    assert shape.measure is shapes.area and nothing is shapes.NOTHING and vars(cached) == {"cache": None}
    assert names[shapes.Name("a")] == 1 and next(iter(names)).shout() == "A"
    assert isinstance(owner, StandIn)


def test_a_package_s_exception_can_be_caught(run, package):
    def fail(name):
        raise __import__(name).Failure("why")

    error = run(fail, [package])[0].error
    assert type(error) is sys.modules[package].Failure and error.args == ("why",)


def test_a_source_cannot_make_the_caller_import_a_package(run, package):
    source = f"import {package} as shapes\nshapes.Kind.ROUND, shapes.NOTHING"
    for programs in ([source], [source, lambda: 0]):
        assert all(isinstance(value, StandIn) for value in run(programs, imports=[package])[0].value)
    assert package not in sys.modules


def test_a_class_that_a_function_names_falsely_is_a_stand_in(run, package):
    [forged] = run(lambda name: type("Shape", (), {"__module__": name})(), [package]).values()
    assert isinstance(forged, StandIn) and package not in sys.modules


def test_real_packages(agrees):
    containers, dateutil = pytest.importorskip("sortedcontainers"), pytest.importorskip("dateutil.tz")
    agrees(lambda n: containers.SortedSet(range(n)), [3])
    agrees(lambda n: containers.SortedDict({n: 1, 0: 2}), [3])
    agrees(lambda n: datetime.datetime(2024, n, 1, tzinfo=dateutil.tzoffset("X", 60)), [7])


def test_classes_that_a_package_makes_at_run_time(run):
    mpmath = pytest.importorskip("mpmath")
    [values] = run(lambda n: (mpmath.mpf(n) / 4, mpmath.mpc(0, n), mpmath.matrix([n])), [1]).values()
    assert [type(value) for value in values] == [mpmath.mpf, mpmath.mpc, mpmath.matrix]
    assert values == (0.25, 1j, mpmath.matrix([1]))


def test_partials_and_getters_come_back_from_a_function_only(run):
    def make(_):
        nested = collections.defaultdict(functools.partial(collections.defaultdict, int))
        return nested, operator.itemgetter(1, 0), operator.attrgetter("real.imag")

    [(nested, swap, part)] = run(make, [0]).values()
    assert (nested[1][2], swap("ab"), part(3)) == (0, ("b", "a"), 0)
    assert not callable(run("import functools\nfunctools.partial(int, '1')").values()[0])


def test_a_captured_exception_group(run):
    group = ExceptionGroup("several", [ValueError(1), KeyError(2)])
    [(text, part)] = run(lambda _: (str(group), group.subgroup(KeyError)), [0]).values()
    assert (text, repr(part)) == (str(group), repr(group.subgroup(KeyError)))


def test_standard_values_that_are_written_in_c(run, agrees):
    agrees(time.gmtime, [0, 10**9])
    agrees(lambda n: types.MappingProxyType({"n": n}), [1])
    assert run(time.gmtime, [0]).values()[0].tm_gmtoff == 0

    def files(size):
        text, data = io.StringIO(newline="\r\n"), io.BytesIO(b"abc")
        text.write("a\n" * size)
        text.seek(3)
        text.write("b")
        data.read(1)
        return text, data

    for size, returned in zip([2, 50_000], run(files, [2, 50_000]).values(), strict=True):
        ours, theirs = ([(type(file), file.tell(), file.getvalue()) for file in two] for two in (returned, files(size)))
        assert ours == theirs


class Kept:
    class Inner:
        pass


def test_a_task_can_pickle_the_callers_classes(run):
    copies = run(lambda _: pickle.loads(pickle.dumps([Kept(), Kept.Inner()])), [0]).values()[0]
    assert list(map(type, copies)) == [Kept, Kept.Inner]


def test_a_captured_signature(agrees):
    def example(first, second: int = 2, *rest, last=None) -> str: ...

    known = inspect.signature(example)
    agrees(lambda n: (str(known), known.bind(n, last=3).arguments, known.return_annotation is str), [1])
    agrees(lambda _: [(each.kind.name, each.default is each.empty) for each in known.parameters.values()], [0])
