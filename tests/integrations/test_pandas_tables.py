"""pandas' keywords of apply(), its groups, captured tables, and the objects that travel to a task and back."""

import numpy as np
import pytest

import pysnek

pd = pytest.importorskip("pandas")

SALES = pd.DataFrame(
    {"shop": ["b", "a", "b", None], "count": [1, 4, 3, 9], "price": [0.5, 2.675, None, 4.0]}, index=list("wxyz")
)
NUMBERS = SALES[["count", "price"]]
DAYS = pd.Series([1.5, 2.5, 4.0], pd.date_range("2024-03-30", periods=3, name="day"), name="rate")


def assert_same(ours, theirs):
    assert type(ours) is type(theirs)
    if isinstance(theirs, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs, check_exact=True, check_freq=False)
    elif isinstance(theirs, pd.Series):
        pd.testing.assert_series_equal(ours, theirs, check_exact=True, check_freq=False)
    elif isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert repr(ours) == repr(theirs)


@pytest.mark.parametrize(
    ("function", "keywords"),
    [
        (lambda row: [row["count"], 2 * row.price], {"result_type": "expand"}),
        (lambda row: {"total": row["count"] * row.price}, {"result_type": "expand"}),
        (lambda row: [1, 2], {"result_type": "reduce"}),
        (lambda row: row.max(), {"result_type": "broadcast"}),
        (lambda values: values[0] * values[1], {"raw": True}),
        (lambda values: values[::-1] * 2, {"raw": True}),
        (lambda row: f"{round(row.price, 2)} {~(row['count'] > 3)} {row.price / 0}", {}),
        (lambda row: row / row.sum(), {}),
    ],
)
@pytest.mark.parametrize("frame", [NUMBERS, NUMBERS[:0], NUMBERS[[]]], ids=["full", "no rows", "no columns"])
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_keywords_for_a_frame(function, keywords, frame, backend):
    try:
        theirs = frame.apply(function, axis=1, **keywords)
    except (KeyError, IndexError, ValueError) as error:
        with pytest.raises(type(error)):
            pysnek.apply(function, frame, backend=backend, **keywords)
    else:
        assert_same(pysnek.apply(function, frame, backend=backend, **keywords), theirs)


def with_total(row):
    row["total"] = f"{row.iloc[-1]}" if len(row) == 1 else row.iloc[-1]
    return row


@pytest.mark.parametrize(
    "function",
    [
        lambda row: row,
        with_total,
        lambda row: row.dropna(),
        lambda row: pd.Series([row.name, 2]),
        lambda row: pd.Series({"n": 1 if row.name == 3 else 0.5}),
        lambda row: pd.Series({"items": [1, 2], "when": pd.Timestamp(0), "text": str(row.name)}),
        lambda row: pd.Series([1], pd.Index(["a"], name="key")),
        lambda row: None if row.name == 7 else row,
        lambda row: (None, None, [1], row.name),
        lambda row: (),
        lambda row: type(row.name).__name__,
    ],
)
@pytest.mark.parametrize("frame", [SALES, NUMBERS, SALES[["shop"]]], ids=["objects", "numbers", "text"])
def test_returned_rows_and_tuples(function, frame, backend):
    frame = frame.set_axis([7, 3, 4, 1])
    ours, theirs = pysnek.apply(function, frame, backend=backend), frame.copy().apply(function, axis=1)
    if isinstance(theirs.iloc[-1], pd.Series) and isinstance(theirs, pd.Series):
        ours, theirs = tuple(ours), tuple(theirs)
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    "function",
    [
        lambda table: np.sqrt(table[["count", "price"]]),
        lambda table: table.nlargest(2, "price"),
        lambda table: table.nsmallest(2, "count").reset_index(drop=True),
    ],
)
def test_a_table_gives_other_tables(function, run):
    assert_same(run(function, [SALES]).values()[0], function(SALES))


@pytest.mark.parametrize("dtype", ["str", object, "string", "category", "float64", "Int64", "datetime64[s]"])
def test_missing_values_can_be_ignored(dtype, backend):
    series = pd.Series([1, None, 3] if dtype in ("float64", "Int64") else ["2001", None, "2003"], dtype=dtype)
    for function in (lambda value: f"<{value}>", lambda value: len(str(value))):
        assert_same(pysnek.apply(function, series, na_action="ignore", backend=backend), series.map(function, "ignore"))


@pytest.mark.parametrize(
    ("grouped", "function"),
    [
        (SALES.groupby("shop")["count"], lambda group: group.max() - group.min()),
        (SALES.groupby("shop", dropna=False)["price"], lambda group: f"{group.name} {len(group)}"),
        (SALES.groupby("shop", group_keys=False)["count"], lambda group: group / group.sum()),
        (SALES.groupby("shop")["count"], lambda group: group.nlargest(1)),
        (SALES.groupby("shop"), lambda group: (group["count"] * group.price).sum()),
        (SALES.groupby("shop"), lambda group: pd.Series({"name": group.name, "rows": len(group)})),
        (SALES.groupby(["shop", "count"], as_index=False), lambda group: group.price.mean()),
        (SALES.groupby("shop"), lambda group: group.sort_values("count", ascending=False).head(1)),
    ],
)
def test_groups(grouped, function, backend):
    assert_same(pysnek.apply(function, grouped, backend=backend), grouped.apply(function))


@pytest.mark.parametrize(
    "function",
    [
        lambda: (
            SALES.loc["x", "price"],
            SALES.at["w", "shop"],
            SALES.iloc[1, 1],
            SALES.iat[-1, 0],
            SALES["count"]["y"],
        ),
        lambda: (SALES.loc["x"], NUMBERS.iloc[0], SALES.price, SALES.loc["x":"y", "count"], SALES.loc["w", ["shop"]]),
        lambda: (
            SALES[SALES["count"] > 2],
            SALES[["price"]],
            SALES.iloc[1:, :2],
            SALES.loc[SALES.shop == "b", "price"],
        ),
        lambda: (SALES.shape, len(SALES), list(SALES), "shop" in SALES, "x" in SALES.index, SALES.columns.tolist()),
        lambda: (NUMBERS.values, SALES.to_dict("records"), [row for _, row in NUMBERS.iterrows()][1], SALES[1:3]),
        lambda: (str(list(SALES.itertuples())), SALES.set_index("count").loc[4, "shop"], SALES.get("absent")),
        lambda: (
            NUMBERS.sum(),
            NUMBERS.max(axis=1),
            NUMBERS.mean(),
            SALES.dropna(),
            SALES.copy().dropna(subset="shop"),
        ),
        lambda: (DAYS["2024-03-31"], DAYS.loc[pd.Timestamp("2024-04-01")], DAYS.loc["2024-03-31":], DAYS.idxmax()),
    ],
)
def test_a_captured_frame_is_a_table(function, run):
    assert_same(run(lambda _: function(), [0]).values()[0], function())


def test_a_label_with_several_levels(run, backend):
    table = NUMBERS.set_axis(pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["letter", "number"]))

    def look_up(key):
        return table.loc[key, "count"], table.loc[key], table["price"][key]

    assert_same(run(look_up, [("a", 2)]).values()[0], look_up(("a", 2)))
    assert "MultiIndex" in str(run(lambda key: table.loc[key], ["a"])[0].error)
    for frame in table, table.T:
        assert_same(pysnek.apply(lambda row: row * 2, frame, backend=backend), frame.apply(lambda row: row * 2, axis=1))


def test_changing_a_column_leaves_its_table_alone(run):
    def change(_):
        column = SALES["count"]
        column["w"] = 0
        return column.sum(), SALES["count"].sum()

    assert run(change, [0]).values() == [(16, 17)]


@pytest.mark.parametrize(
    "value",
    [
        pd.Timestamp("2024-10-27 02:30:00.000000001+01:00").tz_convert("Europe/Paris"),
        pd.Timestamp("1500-01-01", tz="+05:30").as_unit("s"),
        pd.Timedelta(-5, "ns"),
        pd.DateOffset(months=1, day=31),
        pd.offsets.BDay(3),
        pd.NA,
        pd.NaT,
        DAYS,
        pd.Series([1, None], dtype="Int64"),
        pd.Series(pd.to_datetime(["2024-01-01", None], utc=True)),
        pd.Index(["a", "b"], name="letters"),
        SALES,
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_come_back_as_they_went(value, run):
    for back in run(lambda given: (given, value), [value]).values()[0]:
        assert_same(back, value)
        assert getattr(back, "unit", None) == getattr(value, "unit", None)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda: SALES.merge(SALES), "DataFrame.merge"),
        (lambda: SALES.loc.__setitem__(("w", "count"), 0), "read-only"),
        (lambda: str(DAYS), "the text of a pandas Series"),
        (lambda: SALES * 2, "arithmetic on a pandas DataFrame"),
        (lambda: DAYS["2024-03"], "DatetimeIndex"),
        (lambda: DAYS.rolling(2), "Series.rolling"),
        (lambda: DAYS.rank(na_option="top"), "Series.rank with the keyword 'na_option'"),
        (lambda: pd.api.types.is_scalar(1), "pandas.api"),
        (lambda: pd.Period("2024"), "pandas.Period"),
        (lambda: pd.offsets.Easter(), "pandas.offsets.Easter"),
        (lambda: pd.Timestamp("2024").to_period("M"), "Timestamp.to_period"),
    ],
)
def test_what_is_missing_is_refused_by_name(function, name, run):
    error = run(lambda _: function(), [0])[0].error
    assert isinstance(error, pysnek.Unsupported) and name in str(error)


@pytest.mark.parametrize(
    "damage",
    [
        "row.index._labels = range(10**15)",
        "row.index._labels, row.index._kind = range(10**15), 'MultiIndex'",
        "object.__setattr__(row, '_values', range(10**15))",
    ],
)
def test_a_damaged_series_fails_only_its_task(damage, run):
    source = f"import pandas\ndef make(is_bad):\n row = pandas.Series([1])\n if is_bad: {damage}\n return row"
    good, bad = run(source, [False, True], entry="make")
    assert good.value.tolist() == [1] and isinstance(bad.error, pysnek.ResultError)


def test_a_missing_name_fails_only_the_task_that_uses_it(run):
    from pandas import Period, isna
    from pandas.tseries.offsets import MonthEnd

    results = run(lambda n: Period("2024") if n else (isna(n), MonthEnd().n), [0, 1])
    assert results[0].value == (False, 1) and "pandas.Period" in str(results[1].error)


@pytest.mark.parametrize("values", [pd.period_range("2024", periods=2, freq="M"), pd.interval_range(0, 2)])
def test_periods_and_intervals_are_refused_by_name(values, backend):
    with pytest.raises(pysnek.CaptureError, match=f"a pandas {type(values[0]).__name__}"):
        pysnek.apply(str, pd.Series(values), backend=backend)


def test_the_tuples_of_a_frame_are_inputs(run):
    assert run(lambda row: (row.Index, row.price), NUMBERS[:2].itertuples()).values() == [("w", 0.5), ("x", 2.675)]


def test_a_pool_takes_a_table_as_it_was_submitted(backend):
    frame, series = NUMBERS.copy(), DAYS.copy()

    def read(_):
        return frame["count"].sum(), series.name

    with pysnek.Pool(backend=backend) as pool:
        first = pool.apply_async(read, [0])
        frame.loc["w", "count"] += 100
        second = pool.apply_async(read, [0])
        series.name = "other"
        assert [first.get(), second.get(), pool.apply(read, [0])] == [(17, "rate"), (117, "rate"), (117, "other")]


def test_an_error_of_pandas_comes_back_as_its_own(run):
    [result] = run("import pandas\npandas.Timestamp('9000-01-01').as_unit('ns')")
    assert isinstance(result.error, pd.errors.OutOfBoundsDatetime)
