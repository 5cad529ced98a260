"""Arrow and Polars columns, as inputs and as results."""

import datetime
import random

import pytest

import pysnek
from pysnek._runtime.scheduling import dealer, scheduler
from pysnek._runtime.transfers import column_uploader

pa = pytest.importorskip("pyarrow")

WORDS = ["pear", "", None, "x", "café", "naïve façade of some length", "日本語", "😀 smile", "eight ch", "é", "a\0"]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        *((WORDS, kind) for kind in ("string", "large_string", "string_view")),
        *(([1, None, 127, 0], kind) for kind in ("int8", "uint8", "int16", "uint32", "int32", "int64")),
        ([0, 2**64 - 1, None], "uint64"),
        ([0, -(2**63), 2**63 - 1], "int64"),
        ([0.5, 1e300, None, float("inf")], "double"),
        ([0.5, -2.25, None], "float"),
        ([True, None, False] * 5, "bool"),
        ([b"a", b"\xff\x00", None], "binary"),
        ([None, None], "null"),
        ([None, datetime.date(1969, 1, 2), None], "date32"),
        ([None, datetime.datetime(2020, 1, 2, 3, 4, 5, 6000), None], "timestamp[ms]"),
        ([[1], [2, 3], None], pa.list_(pa.int64())),
        (["b", None, "a", "b"], pa.dictionary(pa.int8(), pa.string())),
    ],
)
def test_values_arrive_as_they_are(values, kind, run, backend):
    array = pa.array(values, kind)
    for column in (array, array[1:], pa.chunked_array([array[:1], array[:0], array[1:]]), array[:0]):
        expected = list(map(repr, column.to_pylist()))
        assert run(repr, column).values() == expected
        applied = pysnek.apply(repr, column, backend=backend)
        assert applied.to_pylist() == expected
        assert isinstance(applied, pa.ChunkedArray) == isinstance(column, pa.ChunkedArray)


@pytest.mark.parametrize(
    "values",
    [WORDS, [1, None, -(2**63)], [1, 2.5, None], [True, None], [None], [[1], [2, 3]], [b"a"], ["x" * 9000] * 9],
)
def test_results_have_the_type_that_arrow_infers(values, backend):
    applied = pysnek.apply(lambda place: values[place], pa.array(range(len(values))), backend=backend)
    applied.validate(full=True)
    assert applied.equals(pa.array(values))
    copied = pysnek.apply(lambda place: eval(repr(values[place])), pa.array(range(len(values))), backend=backend)
    assert copied.equals(pa.array(values))


def test_rows_of_a_table_are_dicts(backend):
    table = pa.table({"n": [1, None], "s": ["a", "b"], "d": [datetime.date(2020, 1, 1), None]})
    for data in (table, table.append_column("l", pa.array([[1], []]))):
        assert pysnek.apply(repr, data, backend=backend).to_pylist() == list(map(repr, data.to_pylist()))


def shout(text):
    return text and text.upper()


def check_long_column(backend, count):
    choices = random.Random(1).choices(WORDS, k=count)
    column = pa.chunked_array([pa.array(choices)[5:], pa.array(choices)[: count // 2]])
    applied = pysnek.apply(shout, column, backend=backend)
    applied.validate(full=True)
    assert applied.to_pylist() == list(map(shout, column.to_pylist()))
    return column


def test_a_long_column(backend):
    check_long_column(backend, 300_000)


def test_columns_are_sent_in_pieces(driver, monkeypatch):
    monkeypatch.setattr(column_uploader, "_FIRST_PIECE", 1001)
    monkeypatch.setattr(dealer, "_MIN_OFFERED_TASKS", 100)
    monkeypatch.setattr(scheduler, "_BATCH_TASKS", 7000)
    column = check_long_column("cuda", 40_000)
    results = pysnek.run_many(shout, column, backend="cuda")
    assert results.values() == list(map(shout, column.to_pylist()))
    assert [results.rerun(index).value for index in range(39_990, 40_000)] == results.values()[39_990:40_000]


def test_tasks_that_call_the_host(backend):
    applied = pysnek.apply(lambda text: shout(text), pa.array(WORDS), backend=backend, host={"shout": shout})
    assert applied.to_pylist() == list(map(shout, WORDS))


def test_polars(run, backend):
    pl = pytest.importorskip("polars")
    series = pl.Series("words", WORDS)
    applied = pysnek.apply(shout, series, backend=backend)
    assert (applied.name, applied.dtype, applied.to_list()) == ("words", pl.String, list(map(shout, WORDS)))
    assert run(repr, series.cast(pl.Categorical)).values() == list(map(repr, WORDS))
    assert pysnek.apply(lambda n: n and n / 2, pl.Series([1, None]), backend=backend).to_list() == [0.5, None]
    frame = pl.DataFrame({"a": [1, 2], "b": ["x", "y"]})
    assert pysnek.apply(lambda row: row["b"] * row["a"], frame, backend=backend).to_list() == ["x", "yy"]
