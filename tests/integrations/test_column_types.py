"""Values of pandas, NumPy, Arrow and Polars keep their types on the way in and out, or are refused."""

import datetime
import decimal

import numpy as np
import pytest

import pysnek

pd, pa, pl = (pytest.importorskip(name) for name in ("pandas", "pyarrow", "polars"))

MOMENTS = np.array(["2024-02-29T13:45:10.123456789", "1969-12-31T23:59:59.5", "NaT"], "M8[ns]")
START, DAY = np.datetime64("2000-01-01"), np.timedelta64(1, "D")


def alike(first, second):
    return list(map(repr, first)) == list(map(repr, second))


@pytest.mark.parametrize("unit", ["Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns"])
def test_numpy_times(unit, run):
    def of_a_moment(moment):
        texts = str(moment), f"{moment}", moment.item(), moment.astype("datetime64[M]"), moment.astype("M8[s]")
        return *texts, moment, moment - START, moment + DAY, (moment - START) / DAY, bool(moment > START)

    def of_a_length(length):
        return str(length), length.item(), length, abs(length) * 2, bool(length == length), length - length

    moments, lengths = MOMENTS.astype(f"M8[{unit}]"), np.array([5, -3, "NaT"], f"m8[{unit}]")
    for function, array in ((of_a_moment, moments), (of_a_length, lengths)):
        for got, item in zip(run(function, array).values(), array, strict=True):
            assert alike(got, function(item))


def test_numpy_times_in_other_places(run, backend):
    records = np.array([(1, MOMENTS[0])], [("n", "i4"), ("at", "M8[ns]")])
    assert alike(run(lambda row: row[1], records).values(), MOMENTS[:1])
    assert alike(run(lambda row: row[1], MOMENTS.reshape(1, 3)).values(), MOMENTS[1:2])
    assert alike(run(lambda n: MOMENTS[n], range(3)).values(), MOMENTS)
    assert run(lambda day: {START: "found"}.get(day), [START.astype("M8[ns]")]).values() == ["found"]
    assert pysnek.apply(lambda moment: moment + DAY, MOMENTS, backend=backend).dtype == MOMENTS.dtype
    assert run(lambda moment: moment.dtype, MOMENTS)[0].value == MOMENTS.dtype
    for unfit in (np.array([1], "M8[10s]"), np.array([1], np.longdouble)):
        with pytest.raises(pysnek.CaptureError):
            run(str, unfit)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([2**60 + 1, None], dtype="Int64"),
        pd.Series([2**60 + 1, 3], dtype="UInt64"),
        pd.array([True, None]),
        pd.Index([0.5, None], dtype="Float64"),
        pd.Series([2**60 + 1, None], dtype="int64[pyarrow]"),
        pd.Categorical([2**60 + 1, None]),
        pd.Series(["a", None], dtype="string"),
        pd.Series(MOMENTS),
        pd.DatetimeIndex(MOMENTS).tz_localize("Europe/Paris"),
    ],
)
def test_pandas_columns_as_inputs(column, run):
    assert run(str, column).values() == list(map(str, column))
    back = run(lambda value: value, column).values()
    assert list(map(str, back)) == list(map(str, column))


def test_nanoseconds_count(backend):
    series, cut = pd.Series(MOMENTS[:2]), pd.Timestamp("2024-02-29 13:45:10.123456")

    def describe(moment):
        later = moment + datetime.timedelta(days=1)
        return moment > cut, cut == moment, later.isoformat(), str(moment.normalize()), (later - moment).days

    assert pysnek.apply(describe, series, backend=backend).tolist() == series.apply(describe).tolist()


def test_timestamps_follow_daylight_saving(backend):
    series = pd.Series(
        pd.DatetimeIndex(["2024-03-30 12:00", "2024-03-31 12:00", "2024-10-27 12:00"], tz="Europe/Paris")
    )

    def describe(moment):
        later, cut = moment + pd.Timedelta(1, "D"), pd.Timestamp("2024-03-31 11:30:00.0000001", tz="Europe/London")
        texts = str(later), str(moment.normalize()), str(moment.replace(month=1)), moment.strftime("%H %Z"), str(cut)
        return *texts, later.hour, (later - moment).days, moment < cut, later

    assert alike(pysnek.apply(describe, series, backend=backend), series.apply(describe))


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_the_rows_of_a_table_keep_each_columns_type(make, run):
    rows = run(repr, make({"id": [2**60 + 1, 2], "share": [0.5, 1.0]})).values()
    assert rows == [repr((2**60 + 1, 0.5)), repr((2, 1.0))]


NOON = datetime.datetime(2024, 1, 1, 12)


@pytest.mark.parametrize("make", [pl.Series, pa.array])
@pytest.mark.parametrize(
    "values",
    [
        [1, "many"],
        ["a", b"a"],
        [0.5, True],
        [True, 2],
        [1, 10**40],
        [10**40, 1],
        [0.5, 2**60 + 1],
        [NOON.date(), NOON],
        [NOON, NOON.replace(tzinfo=datetime.UTC)],
        [decimal.Decimal("1.5"), 0.1],
        [[1], ["a"]],
        [(1, "a"), (2, "b")],
        [{"a": 1}, {"b": 2}],
        [{"a": 1}, {"a": "x"}],
    ],
    ids=repr,
)
def test_results_that_a_column_would_change_are_refused(values, make, backend):
    try:
        column = pysnek.apply(lambda n: values[n], make([0, 1]), backend=backend)
    except TypeError as error:
        assert "Polars" in str(error) or "Arrow" in str(error)
    else:
        assert column.dtype == pl.Object and alike(column.to_list(), values)


@pytest.mark.parametrize("make", [pl.Series, pa.array])
@pytest.mark.parametrize(
    "values", [[1, 2.5], [None, NOON], [[], [1, None]], [[1], [2.5]], [{"a": None}, {"a": "x"}], [b"a", None]], ids=repr
)
def test_results_that_a_column_holds(values, make, backend):
    column = pysnek.apply(lambda n: values[n], make([0, 1]), backend=backend)
    assert (column.to_list() if make is pl.Series else column.to_pylist()) == values


def test_wide_ints_and_repeated_names(backend):
    for column in (pl.Series([2**100, 1], dtype=pl.Int128), pa.array([2**64 - 1, 1], pa.uint64())):
        assert pysnek.apply(abs, column, backend=backend).equals(column)
    with pytest.raises(ValueError, match="'a' more than once"):
        pysnek.apply(len, pa.table([[1], [2]], ["a", "a"]), backend=backend)


def test_a_keyword_that_the_function_declares_goes_to_it(backend):
    def label(value, step, timeout=0, *, seed=0, data=0, axis=0):
        return value, step, timeout, seed, data, axis

    series, given = pd.Series([1]), {"args": (2,), "timeout": -3, "seed": "s", "data": 5, "axis": 6}
    assert pysnek.apply(label, series, backend=backend, **given).equals(series.apply(label, **given))
    with pytest.raises(pysnek.StepLimitExceeded):
        pysnek.apply(lambda n, max_steps: [*map(str, range(max_steps))], [1], max_steps=999, pysnek_max_steps=99)
    assert pysnek.apply(f=lambda seed, **rest: (seed, rest), data=[1], seed=2, backend=backend) == [(1, {})]


def test_windows_and_lazy_tables_are_refused(backend):
    frame = pd.DataFrame({"key": [1, 1], "n": [2, 3]}, pd.date_range("2024", periods=2))
    other, table = pl.DataFrame({"key": [1]}), pa.table({"key": [1]})
    grouped = [frame.resample("D"), frame.groupby("key").rolling(2)]
    grouped += [frame.n.rolling(2), frame.expanding(), frame.ewm(1), other.group_by("key"), other.lazy()]
    for subject in (*grouped, other.rolling("key", period="2i"), table.group_by("key")):
        with pytest.raises(TypeError, match=f"answer for a {type(subject).__name__}"):
            pysnek.apply(len, subject, backend=backend)
