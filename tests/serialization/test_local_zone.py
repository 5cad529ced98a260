"""A function's tasks have the caller's time zone, with its daylight saving."""

import os
import time
from datetime import UTC, date, datetime, timedelta

import pytest

import pysnek

ZONES = ["EST5EDT,M3.2.0,M11.1.0", "IST-5:30", "America/New_York", "Australia/Lord_Howe", "Europe/London"]
# Around New York's and London's changes in 2023, and far from them.
CHANGES = [1_678_604_400, 1_699_164_000, 1_679_792_400, 1_698_541_200]
SECONDS = [change + step for change in CHANGES for step in (-3601, -1, 0, 1800.5, 3600)]
SECONDS += [0, -(10**9), 10**9, 1_720_000_000, 4 * 10**9, 10**10 + 10**7, 10**11]


@pytest.fixture(params=ZONES)
def zone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


def from_seconds(seconds):
    moment, fields = datetime.fromtimestamp(seconds), time.localtime(seconds)
    aware = datetime.fromtimestamp(seconds, UTC).astimezone()
    return (
        (repr(moment), moment.timestamp(), date.fromtimestamp(seconds), repr(aware), moment.astimezone(UTC)),
        (tuple(fields), time.strftime("%c %Z %z", fields), time.ctime(seconds), time.mktime(fields)),
    )


def from_clock(moment):
    return moment.timestamp(), moment.replace(fold=1).timestamp(), time.mktime((*moment.timetuple()[:8], 0))


def test_from_seconds(agrees, zone):
    agrees(from_seconds, SECONDS)


def test_from_a_clock_that_may_be_skipped_or_repeated(agrees, zone):
    days = datetime(2023, 3, 12), datetime(2023, 11, 5), datetime(2023, 3, 26), datetime(2023, 7, 1)
    agrees(from_clock, [day + timedelta(minutes=minutes) for day in days for minutes in range(30, 240, 60)])


def test_the_zones_names_and_the_present(agrees, zone):
    agrees(lambda _: (time.tzname, time.timezone, time.altzone, time.daylight), [0])
    agrees(lambda _: round((datetime.now() - datetime.now(UTC).replace(tzinfo=None)) / timedelta(minutes=30)), [0])
    agrees(lambda name: tuple(time.strptime(name, "%Z")), [time.tzname[0]])


def test_a_source_stays_in_utc(run, zone):
    assert run("import time\ntime.localtime(0)[:4]").values() == [(1970, 1, 1, 0)]


def test_a_task_cannot_choose_another_zone(run, zone):
    def choose(name):
        os.environ["TZ"] = name
        time.tzset()
        return time.localtime(0).tm_hour

    universal, other = run(choose, ["UTC", "Asia/Tokyo"])
    assert universal.value == 0 and type(other.error) is pysnek.Unsupported
