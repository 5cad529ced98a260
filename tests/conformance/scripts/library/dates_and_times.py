import calendar
import time
from datetime import date, datetime, timedelta, timezone


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


for seconds in (0, -1, 951782400, 1709251199.5, 4102444800, -2208988800, 1609459200):
    moment = time.gmtime(seconds)
    print(moment, calendar.timegm(moment), time.asctime(moment))
    print(time.strftime("%a %A %b %B %d %e %H %I %j %m %M %p %S %u %U %V %G %w %W %y %Y %F %T %D %-d %% %", moment))
start = time.perf_counter()
time.sleep(0.01)
print(0.01 <= time.perf_counter() - start < 5, time.time() > 1.7e9, time.monotonic_ns() > 0)
attempt(lambda: time.sleep(-1))
day = date(2024, 2, 28)
print(
    day + timedelta(2),
    repr(day),
    day.isocalendar(),
    day.weekday(),
    date(2025, 1, 1) - day,
    f"{day:%d %B %Y}",
    day.toordinal(),
)
moment = datetime.fromisoformat("2023-11-05T01:30:00.250+02:00")
print(
    repr(moment),
    moment.astimezone(timezone.utc),
    moment.timestamp(),
    moment.replace(year=2000).ctime(),
    repr(timedelta(hours=-1.5)),
)
print(
    datetime.fromtimestamp(1e9, timezone.utc),
    timedelta(days=1) / timedelta(minutes=7),
    max(day, date.min),
    datetime.now().year > 2000,
)
attempt(lambda: date(2023, 2, 29).day)
print(
    calendar.month(2024, 2),
    calendar.monthrange(1999, 12)[1],
    calendar.isleap(1900),
    calendar.day_name[0],
    list(calendar.month_abbr)[:3],
)
for ordinal in (*range(1, 3652059, 91301), *range(730110, 730185, 9), 730179, 693654, 693655, 3652059):
    print(date.fromordinal(ordinal), date.fromordinal(ordinal).toordinal() == ordinal)
print(
    [
        timedelta(1, -2, -3, 4000, 5, -6, 7),
        timedelta(microseconds=-1),
        timedelta(0.5, 1.5),
        timedelta(999999999),
        -timedelta.resolution,
    ]
)
