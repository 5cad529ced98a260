"""apply() gives what pandas gives."""

import datetime
import decimal
import math
import time

import numpy as np
import pytest

import pysnek

pd = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")

WORDS = ["pear", "", None, "x", "café", "naïve façade of some length", "日本語", "😀 smile", "eight ch", "é"]
TIMES = ["2024-02-29 13:45:10.250", None, "1969-12-31 23:59:59.000"]
COLUMNS = {
    "int64": ([3, -4, 2**62 + 1], "int64"),
    "uint8": ([3, 200, 0], "uint8"),
    "float32": ([1.1, None, -0.0], "float32"),
    "bool": ([True, False, True], "bool"),
    "object": (["a", None, 2.5, np.nan, pd.NA, pd.NaT, (1, 2)], object),
    "str": (WORDS, "str"),
    "string": (WORDS, "string[pyarrow]"),
    "python strings": (WORDS, "string[python]"),
    "arrow strings": (WORDS, pd.ArrowDtype(pa.string())),
    "Int64": ([1, None, 3], "Int64"),
    "boolean": ([True, None, False], "boolean"),
    "arrow ints": ([1, None, 3], "int32[pyarrow]"),
    "category": (["b", "a", None, "b"], "category"),
    "times": (TIMES, "datetime64[ns]"),
    "utc": (TIMES, "datetime64[us, UTC]"),
    "zoned": (TIMES, "datetime64[us, Europe/Paris]"),
    "durations": ([10**6, None, 86400 * 10**6], "timedelta64[us]"),
    "empty": ([], "float64"),
}
FUNCTIONS = {
    "itself": lambda value: value,
    "is missing": lambda value: pd.isna(value),
    "int or None": lambda value: None if pd.isna(value) else 7,
    "int or float": lambda value: 0.5 if pd.isna(value) else 1,
    "text or NaN": lambda value: math.nan if pd.isna(value) else "a constant of some length",
    "text or int": lambda value: 0 if pd.isna(value) else "é" * 9,
    "tuple": lambda value: (1, pd.notna(value)),
    "None": lambda value: None,
}


@pytest.fixture
def same(backend):
    def check(function, data, **keywords):
        ours = pysnek.apply(function, data, backend=backend, **keywords)
        theirs = data.apply(function, **keywords, **({"axis": 1} if data.ndim == 2 else {}))
        compare = pd.testing.assert_frame_equal if theirs.ndim == 2 else pd.testing.assert_series_equal
        compare(ours, theirs, check_exact=True)

    return check


@pytest.mark.parametrize("column", COLUMNS)
def test_a_series(column, same):
    values, dtype = COLUMNS[column]
    series = pd.Series(values, dtype=dtype, name="n", index=[place // 2 for place in range(len(values))])
    for name, function in FUNCTIONS.items():
        # Before 3.1, pandas itself fails on tuples from a categorical.
        if (name, column) != ("tuple", "category"):
            same(function, series)


@pytest.mark.parametrize("column", ["str", "string", "arrow strings", "times", "utc", "zoned", "Int64"])
def test_values_print_alike(column, same):
    same(lambda value: f"{value}!".upper(), pd.Series(COLUMNS[column][0], dtype=COLUMNS[column][1]))


def test_the_constants_of_numpy(same):
    same(lambda value: np.inf if np.isnan(value) else np.nan, pd.Series([1.0, None]))
    same(lambda value: np.sqrt(value), pd.Series([1.0]))


def test_timestamps(same):
    def describe(moment):
        late = moment > pd.Timestamp("2000-01-01")
        return moment.year, moment.day_of_week, moment.day_name(), moment.quarter, late, moment.date()

    same(describe, pd.Series(TIMES, dtype="datetime64[ms]").dropna())
    same(lambda moment: moment + datetime.timedelta(days=1), pd.Series(TIMES, dtype="datetime64[us]"))


def test_slices_and_chunks(same):
    series = pd.Series([None if n % 7 == 0 else f"{n}é" * (n % 5) for n in range(50_000)], dtype="string[pyarrow]")
    same(lambda text: None if pd.isna(text) else text[::-1], pd.concat([series[3:], series[11:40_000]]))
    same(lambda number: number * 2, pd.Series(np.arange(100))[::-3])


def test_narrow_and_sparse_dtypes(same):
    same(lambda n: 1000 * n, pd.Series([0, 1], dtype="int8[pyarrow]"))
    same(lambda n: 2 * n, pd.Series([0, 1, 0], dtype="Sparse[int]"))


def test_more_arguments_go_to_the_function(same):
    same(lambda value, times, plus=0: value * times + plus, pd.Series([1, 2]), args=(3,), plus=1)


def table():
    columns = {"a": [1, 2, 3], "b": [0.5, None, 2.0], "name": ["x", None, "zed"], "ok": [True, False, True]}
    extra = {"when": pd.to_datetime(TIMES), "kind": pd.Categorical(["u", "v", None]), "n": pd.array([1, None, 3])}
    return pd.DataFrame(columns | extra, index=["p", "q", "p"])


def renamed(row):
    row["a"] += 1
    row["new"] = "yes"
    return row[["a", "new"]]


@pytest.mark.parametrize(
    "function",
    [
        lambda row: row["a"] + row.b,
        lambda row: f"{row.name} {row['name']} {row.ok} {row.kind} {row.n} {row.when}",
        lambda row: [len(row), "a" in row, row.get("zz", 5), row.iloc[0], list(row.index), row.isna().sum()],
        lambda row: {"a": row.a},
        lambda row: pd.Series({"twice": 2 * row.a, "label": row.name}),
        lambda row: row[["a", "b"]].mean(),
        renamed,
        lambda row: row,
    ],
)
@pytest.mark.parametrize("has_objects", [False, True])
def test_rows(function, has_objects, same):
    same(function, table().assign(things=[(1,), None, "s"]) if has_objects else table())


def test_numeric_rows_share_a_dtype(same):
    same(lambda row: f"{row.a} {row.name}", table()[["a", "b"]].reset_index(drop=True)[::-1])
    same(lambda row: row[0] * row[1], pd.DataFrame([[1, 2], [3, 4]]))
    same(lambda row: row["a"].sum(), pd.DataFrame([[1, 2, 3]], columns=["a", "a", "b"]))
    same(lambda row: row.a + 1, table()[["a"]][:0])


def test_errors_and_printing(backend, capsys):
    with pytest.raises(ZeroDivisionError):
        pysnek.apply(lambda n: str(1 // n), pd.Series([1, 0]), backend=backend)
    with pytest.raises(KeyError, match="nope"):
        pysnek.apply(lambda row: row["nope"], table(), backend=backend)
    with pytest.raises(pysnek.Unsupported, match="pandas.get_dummies"):
        pysnek.apply(lambda n: pd.get_dummies(n), pd.Series([1]), backend=backend)
    with pytest.raises(pysnek.Timeout):
        pysnek.apply(lambda n: any(iter(int, 1)), pd.Series([1]), backend=backend, timeout=0.2, max_steps=None)
    assert pysnek.apply(lambda n: print(n) or f"<{n}>", pd.Series([1, 2]), backend=backend).tolist() == ["<1>", "<2>"]
    assert capsys.readouterr().out == "1\n2\n"


def assign_attribute(row):
    row.a = row.a + 10
    return row


def assign_by_place(row):
    row.iloc[1] = 7.0
    return row


ROW_USES = {
    "assigning an attribute": assign_attribute,
    "assigning by place": assign_by_place,
    "times a list": lambda row: (row * [1, 2, 3]).sum(),
    "other labels": lambda row: row[["b", "a"]] + row[["c", "b"]],
    "a slice by place": lambda row: (row.iloc[1:] * 2).sum(),
    "a slice by name": lambda row: row["a":"b"].sum(),
    "a mask": lambda row: row[row > 1].sum(),
    "filling from a dict": lambda row: row.fillna({"a": 5.0, "c": 9.0}),
    "a Series of one text": lambda row: pd.Series("abc", index=["x", "y"]),
}


@pytest.mark.parametrize("use", ROW_USES)
def test_uses_of_a_row(use, same):
    same(ROW_USES[use], pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, None], "c": [None, 4.0]}))


START = pd.Timestamp("2024-01-01")
TIME_USES = {
    "the text of a difference": lambda moment: f"{moment - START} {-(moment - START) * 2!r}",
    "the class of a difference": lambda moment: isinstance(moment - START, pd.Timedelta),
    "a difference": lambda moment: moment - START,
    "from a datetime": lambda moment: str(datetime.datetime(2024, 1, 1) - moment),
    "a fraction": lambda moment: f"{(moment - START) / 7} {0.7 * (moment - START)}",
    "in days": lambda moment: (moment - START) / pd.Timedelta(days=1),
    "plus a duration": lambda moment: str(pd.Timedelta(hours=1) + moment - pd.Timedelta(days=2)),
}


@pytest.mark.parametrize("use", TIME_USES)
def test_differences_of_times(use, same):
    same(TIME_USES[use], pd.Series(TIMES, dtype="datetime64[us]"))


def test_a_timestamp_with_no_zone_is_in_utc(same, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        try:
            same(lambda moment: moment.timestamp(), pd.Series([START]))
        finally:
            patch.undo()
            time.tzset()


def test_missing_values_of_other_types(same):
    same(lambda value: pd.isna(value), pd.Series([decimal.Decimal("NaN"), decimal.Decimal(1), complex("nan"), (None,)]))
    same(lambda power: f"{pd.NA**power} {power**pd.NA}", pd.Series([0, 1, 2]))


def parse_or_none(text):
    try:
        return str(pd.Timestamp(text))
    except ValueError:
        return None


def test_text_that_is_no_time_is_an_error_or_missing(same):
    same(parse_or_none, pd.Series(["2024-02-03", "2024-02-30", "N/A", "unknown", "", "NaT", None]))


def test_dates_in_other_formats_are_read(same):
    same(parse_or_none, pd.Series(["Jan 5, 2024", "01/05/2024", "March 3rd, 2021"]))


def test_texts_grown_by_appending_end_where_they_should(same):
    def grow(piece):
        text = "a" * 300
        return [text := text + piece for _ in range(9)][4]

    same(grow, pd.Series(["b", "xyz", "\u0436", "\u00e9"]))
