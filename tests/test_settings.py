"""The caller's settings of the standard library hold in its functions' tasks, as they would after a fork."""

import calendar
import csv
import decimal
import sys

import pytest

import pysnek


def thirds(count):
    return decimal.Decimal(count) / 3


def depth(levels):
    return levels and 1 + depth(levels - 1)


def test_the_decimal_context(run, agrees):
    agrees(thirds, [2])
    with decimal.localcontext(prec=50, rounding=decimal.ROUND_DOWN) as context:
        agrees(thirds, [2])
        assert run("import decimal\ndecimal.getcontext().prec").values() == [28]
        context.traps[decimal.Inexact] = True
        assert type(run(thirds, [2])[0].error) is decimal.Inexact
    agrees(thirds, [2])


def test_the_decimal_context_in_the_threads_of_pools(backend):
    with decimal.localcontext(prec=5), pysnek.Pool(backend=backend) as pool:
        assert [pool.apply_async(thirds, (2,)).get(), *pool.imap(thirds, [2])] == [decimal.Decimal("0.66667")] * 2


@pytest.mark.parametrize(
    ("read", "write", "value", "function", "given"),
    [
        (sys.getrecursionlimit, sys.setrecursionlimit, 20_000, depth, 10_000),
        (sys.get_int_max_str_digits, sys.set_int_max_str_digits, 0, lambda power: len(str(10**power)), 4400),
        (csv.field_size_limit, csv.field_size_limit, 10**6, lambda size: next(csv.reader(["a" * size])), 140_000),
        (calendar.firstweekday, calendar.setfirstweekday, 6, lambda year: calendar.monthcalendar(year, 2), 2020),
    ],
)
def test_plain_settings(agrees, run, read, write, value, function, given):
    before = read()
    write(value)
    try:
        agrees(function, [given])
        changed = function(given)
    finally:
        write(before)
    afterwards = run(function, [given])[0]
    assert not afterwards.ok or afterwards.value != changed
