"""pandas' values in a task have the values, dtypes, text and errors that the installed pandas gives."""

import os
import random
from pathlib import Path

import pytest

pd = pytest.importorskip("pandas")
pytestmark = pytest.mark.skipif(pd.__version__ < "3.1", reason="the stand-in follows pandas 3.1")

SEEDS = range(int(os.environ.get("PYSNEK_SEEDS", "1")))
# A line is an expression, after any statements, with "; " between them.
PROGRAM = """
import copy, pickle, warnings
from datetime import date, datetime, timedelta, timezone
import numpy as np, pandas as pd
from numpy import nan
from pandas import Series as S, Timedelta as D, Timestamp as T

t, d = T("2024-03-30 12:00:01.5", tz="Europe/Paris"), D("1 days 02:03:04.5")

def describe(value, digits):
    if isinstance(value, S):
        parts = value.index.tolist(), value.tolist(), value.name
        return f"Series({value.dtype}, {describe(parts, digits)})"
    if type(value) in (tuple, list):
        return "[" + ", ".join([describe(item, digits) for item in value]) + "]"
    if digits and isinstance(value, float):
        return repr(type(value)(round(value, digits) + 0))
    return f"{value!r} {value} {value.unit}" if isinstance(value, (T, D)) else repr(value)

def outcome(line):
    *statements, expression = line.split("; ")
    names = globals().copy()
    names["i"], names["f"] = S([1, 5, 3, 4], list("abcd"), name=7), S([0.25, nan, 2.675, -1.0], list("abcd"))
    names["o"] = S({"n": 3, "x": 1.5, "text": "hi", "gap": None})
    names["w"] = S({"first": "Ada", "middle": None, "last": "Byron"})
    try:
        with warnings.catch_warnings(action="ignore"):
            exec("\\n".join(statements), names)
            return describe(eval(expression, names), 10 if line.endswith("# close") else 0)
    except Exception as error:
        return "raises " + [cls.__name__ for cls in type(error).__mro__ if cls.__module__ == "builtins"][0]
"""


@pytest.fixture
def check(run):
    def compare(lines):
        host = {}
        exec(PROGRAM, host)
        results = run(PROGRAM, lines, entry="outcome", imports=["dateutil"])
        pairs = zip(
            lines, [each.value or repr(each.error) for each in results], map(host["outcome"], lines), strict=True
        )
        wrong = [f"{line}\n  pysnek: {ours}\n  pandas: {theirs}" for line, ours, theirs in pairs if ours != theirs]
        assert not wrong, "\n".join(wrong)

    return compare


@pytest.mark.parametrize("subject", ["times", "rows"])
def test_listed_lines(subject, check):
    lines = (Path(__file__).parent / "pandas_lines" / f"{subject}.txt").read_text().splitlines()
    check([line for line in lines if not line.startswith("#")])


def any_moment(draw):
    zone = draw.choice([None, None, "UTC", "Europe/Paris", "America/New_York", "Australia/Lord_Howe"])
    change = draw.choice([1711846800, 1729990800, 1710054000, 1730613600])  # of daylight saving
    seconds = draw.choice([change + 1800 * draw.randint(-50, 50), draw.randint(-(10**9), 4 * 10**9)])
    nanoseconds = seconds * 10**9 + draw.choice([0, 5 * 10**8, draw.randrange(10**9)])
    return f"T({nanoseconds}, tz={zone!r}).as_unit({draw.choice(['s', 'ms', 'us', 'ns'])!r})"


def any_duration(draw):
    nanoseconds = draw.randint(-(10**15), 10**15) // 10 ** draw.randrange(7)
    return f"D({nanoseconds}).as_unit({draw.choice(['s', 'ms', 'us', 'ns'])!r})"


def any_offset(draw):
    names = draw.sample("years months weeks days hours minutes month day hour weekday".split(), draw.randint(1, 3))
    amounts = ", ".join(f"{name}={draw.randint(-14, 14) if name[-1] == 's' else draw.randint(1, 6)}" for name in names)
    kinds = "Day Hour BDay Week MonthEnd MonthBegin QuarterEnd QuarterBegin YearEnd YearBegin".split()
    count = draw.randint(-7, 7)
    others = (
        f"Week({count}, weekday={draw.randrange(7)})",
        f"QuarterEnd({count}, True, startingMonth={draw.randint(1, 3)})",
    )
    return "pd.offsets." + draw.choice(
        [f"DateOffset({amounts})", f"{draw.choice(kinds)}({count})", draw.choice(others)]
    )


def lines_about_times(draw):
    moment, span, offset = any_moment(draw), any_duration(draw), any_offset(draw)
    frequency, factor = draw.choice(["D", "h", "15min", "1h30min", "s", "100ms", "us"]), draw.choice([3, -7, 0.3, 1e3])
    yield f"x, y = {moment}, {span}; x + y, x - y, x.timestamp(), x.isoformat()"
    yield f"x = {moment}; x.week, x.day_of_year, x.is_quarter_end"
    yield f"x, y = {moment}, {any_moment(draw)}; x - y, x < y, x == y"
    yield f"{moment}.{draw.choice(['round', 'floor', 'ceil'])}({frequency!r})"
    yield f"x = {moment}; x.normalize(), x.tz_localize(None).tz_localize('Europe/Paris').tz_convert('Asia/Kolkata')"
    yield f"x = {moment}; T(str(x)), T(x.isoformat()), x.replace(hour=5, microsecond=0)"
    yield f"x, y = {span}, {any_duration(draw)}; x + y, x * {factor}, x / {factor}, x // 7, x / y, x % y"
    yield f"{span}.round({frequency!r})"
    yield f"x = {span}; D(str(x)), x.isoformat(), x.total_seconds(), tuple(x.components), x.to_pytimedelta()"
    yield f"{moment} + {offset}"
    yield f"x, y = {moment}, {any_offset(draw)}; x - y, y.rollforward(x), y.rollback(x), y.is_on_offset(x)"
    layout = draw.choice(
        ["%m/%d/%Y", "%d-%m-%Y %H:%M", "%d %B %Y", "%b %d, %Y %I:%M %p", "%Y%m%d", "%Y.%m.%d", "%d/%m/%y"]
    )
    yield f"pd.to_datetime({moment}.strftime({layout!r}), dayfirst={draw.random() < 0.3})"


def lines_about_rows(draw):
    numbers = [draw.choice([draw.randint(-3, 3), draw.uniform(-9, 9), None]) for _ in range(draw.randint(1, 14))]
    values = draw.choice([numbers, [round(x or 0) for x in numbers], [(x or 0) > 0 for x in numbers]])
    row = f"x = S({values}, {list('abcdefghijklmn'[: len(values)])}, {'float' if values is numbers else None})"
    for names in "sum prod mean median min max count any all nunique", "idxmin idxmax argmax", "cumsum cummax cumprod":
        yield f"{row}; [getattr(x, name)() for name in {names.split()}]"
    yield f"{row}; str(x), str(x * 1e{draw.randint(-8, 9)}), str(x.astype(object)), str((x * 1).round(2))"
    yield f"{row}; x.std(), x.var(), x.sem(), x.var(ddof=0)"
    yield f"{row}; x = x * 1; float(x.skew()), float(x.kurt()), float(x.corr(x**2))  # close"
    yield f"{row}; (x * 1).quantile({draw.random()})  # close"
    yield f"{row}; x.sort_values(ascending=False, kind='stable'), x.rank()"
    yield f"{row}; x.value_counts(), x.mode(), x.unique(), x.duplicated()"
    yield f"{row}; x = x * 1; x.nlargest(3), x.diff(), x.shift(-2), x.pct_change()"
    yield f"{row}; x = x * 1; x.rank(method='dense', pct=True), x.round(1)"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("lines_about", [lines_about_times, lines_about_rows])
def test_random_lines(lines_about, seed, check):
    draw = random.Random(seed)
    check([line for _ in range(25) for line in lines_about(draw)])
