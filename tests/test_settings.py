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
    ("read", "write", "usual", "value", "function", "given"),
    [
        (sys.getrecursionlimit, sys.setrecursionlimit, 1000, 20_000, depth, 10_000),
        (sys.get_int_max_str_digits, sys.set_int_max_str_digits, 4300, 0, lambda n: len(str(10**n)), 4400),
        (csv.field_size_limit, csv.field_size_limit, 131072, 10**6, lambda n: next(csv.reader(["a" * n])), 140_000),
        (calendar.firstweekday, calendar.setfirstweekday, 0, 6, lambda year: calendar.monthcalendar(year, 2), 2020),
    ],
)
def test_plain_settings(run, read, write, usual, value, function, given):
    before = read()
    try:
        write(value)
        expected = function(given)
        assert run(function, [given]).values() == [expected]
        write(usual)
        afterwards = run(function, [given])[0]
        assert not afterwards.ok or afterwards.value != expected
    finally:
        write(before)
