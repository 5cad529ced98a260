"""Random dates, times and spans through arithmetic, zones, text and pickles."""

import copy
import operator
import pickle
import random
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

rng = random.Random(globals().get("SEED", 5))
OPERATORS = "add sub mul truediv floordiv mod lt le eq ne gt ge".split()
LAYOUTS = [
    *("%Y-%m-%d %H:%M:%S", "%d/%b/%Y:%H:%M:%S %z", "%m/%d/%y %I:%M %p", "%Y%m%d%H%M", "%A, %d %B %Y", "%H:%M:%S.%f"),
    *("[%a %j] %Y", "%d.%m.%Y", "%Y-%m-%dT%H:%M%z", "%d%% %b"),
]


class Seasonal(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=1) + self.dst(moment)

    def dst(self, moment):
        return timedelta(hours=bool(moment and 3 < moment.month < 11 and not moment.fold))

    def tzname(self, moment):
        return "summer" if self.dst(moment) else "100% winter"

    def __repr__(self):
        return "Seasonal()"


class Appointment(datetime):
    pass


ZONES = [
    None,
    None,
    None,
    UTC,
    timezone(timedelta(hours=5, minutes=30)),
    timezone(timedelta(0, -61), "odd"),
    Seasonal(),
]


def span():
    amounts = [0, 1, -1, 30, 0.5, -2.5e-6, rng.randrange(-(10**5), 10**5), rng.uniform(-50, 50)]
    units = rng.sample(["days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"], 2)
    return timedelta(**{unit: rng.choice(amounts) for unit in units})


def day():
    year = rng.choice([1900, 2000, 2023, 2024, 9999, rng.randrange(1000, 9999)])
    return date(year, rng.choice([1, 2, 12, rng.randint(1, 12)]), 1) + timedelta(rng.choice([0, 1, 27, 28, 29, 30]))


def clock():
    second, microsecond = rng.choice([(0, 0), (59, 0), (7, 1000), (0, 999999)])
    return time(rng.randrange(24), rng.randrange(60), second, microsecond, rng.choice(ZONES), fold=rng.random() < 0.1)


def moment():
    hour = clock()  # Releases of 3.12 differ in whether a subclass is given the fold.
    return (Appointment if rng.random() < 0.3 and not hour.fold else datetime).combine(day(), hour)


def show(label, function, *operands):
    try:
        print(label, repr(function(*operands)))
    except TypeError:
        print(label, "TypeError")
    except (ValueError, ArithmeticError) as error:
        print(label, repr(error))


def damaged(text):
    place = rng.randrange(len(text))
    return rng.choice(
        [text, text, text.lower(), text.replace("0", "", 1), text[:place] + rng.choice("39 -") + text[place + 1 :]]
    )


for _ in range(40):
    value = rng.choice([span, day, clock, moment])()
    print(repr(value), value, bool(value), value == copy.deepcopy(value), repr(pickle.loads(pickle.dumps(value))))
    for name in rng.sample(OPERATORS, 4):
        other = rng.choice([span(), span(), day(), clock(), moment(), moment(), value, 3, -0.37, 0])
        show(f"{name} {other!r}", getattr(operator, name), *rng.sample([value, other], 2))
    when, layout = moment(), rng.choice(LAYOUTS)
    print(when.isocalendar(), when.timetuple()[:], when.ctime(), f"{when:%Z %:z %U %f}", when.date(), when.timetz())
    show("zoned", when.replace(tzinfo=when.tzinfo or UTC).astimezone, rng.choice(ZONES[3:]))
    show("replace", lambda: when.replace(**{rng.choice(["year", "month", "day", "hour"]): rng.randrange(33)}))
    show("stamp", datetime.fromtimestamp, rng.uniform(-1e10, 1e10), rng.choice(ZONES[3:]))
    show("week", date.fromisocalendar, when.year, rng.choice([0, 1, 52, 53]), rng.randrange(9))
    text = when.isoformat(rng.choice("T "), rng.choice(["auto", "hours", "minutes", "seconds", "milliseconds"]))
    show(text, datetime.fromisoformat, rng.choice([text, text.replace("-", "", 2), text[:10], text[:9]]))
    text = damaged(when.strftime(layout))
    show(text, datetime.strptime, text, rng.choice([layout, layout, layout, rng.choice(LAYOUTS)]))
    if when.tzinfo and not when.fold and when.year < 9999:
        print(when.timestamp(), hash(when) == hash(when.astimezone(UTC)), when.utctimetuple()[:])

for text in ("2020-W53-7", "2021W011", "2021-W53", "20200229", "2021-02-29", "2021-1-1", "\u0662021-01-01"):
    show(text, date.fromisoformat, text)
for text in ("T0405", "04:05:06,1234567Z", "04-0030", "24:00", "04:05+24:00", "4:05"):
    show(text, time.fromisoformat, text)
for arguments in ((10**9,), (10**12,), ("1",), (float("nan"),), (0, 0, 0.5), (0, 0, 1.5), (-999999999, -1)):
    show(arguments, timedelta, *arguments)
for arguments in ((2020, 1), (0, 1, 1), (2020, 1.0, 1), (2020, 1, 1, 24), (2**40, 1, 1), (2020, 1, 1, 0, 0, 0, 0, 1)):
    show(arguments, datetime, *arguments)
print(timedelta.max, datetime.max, time.max, timezone.min, {timedelta(3), timedelta(1), timedelta(0, 5)})
