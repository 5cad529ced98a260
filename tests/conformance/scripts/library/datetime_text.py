"""Random dates as text, written and read back, with and without a damaged character."""

import random
import time
from datetime import date, datetime, timedelta

rng = random.Random(globals().get("SEED", 7))
LAYOUTS = "%Y-%m-%d|%d/%m/%Y %H:%M|%Y%m%d%H%M%S|%H:%M:%S.%f|%m %d|é%Y %S|%f%d|%d.%m.%y %%|".split("|")


class Moment(datetime):
    pass


def show(function, *arguments):
    try:
        print(arguments, repr(function(*arguments)))
    except (ValueError, OverflowError) as error:
        print(arguments, type(error).__name__, error)


def damaged(text):
    place = rng.choice([place for place, character in enumerate(text) if character.isdigit()] or [0])
    return text[:place] + rng.choice("01369") + text[place + 1 :] if rng.random() < 0.4 else text


for _ in range(globals().get("ROUNDS", 60)):
    day = date.fromordinal(rng.choice([rng.randrange(1, 3652060), rng.randrange(730000, 740000), 1, 3652059, 730179]))
    clock = timedelta(0, rng.randrange(86400), rng.choice([0, 120000, rng.randrange(10**6)]))
    moment = datetime(day.year, day.month, day.day) + clock
    span = timedelta(rng.choice([0, 1, -1, 365, 10**8]), rng.randrange(-9, 9))
    show(lambda: (day + span, day - span))
    show(lambda: (moment + span, moment - span, moment.date()))
    show(date.fromisoformat, damaged(day.isoformat()))
    written = moment.isoformat(rng.choice("T T_"), rng.choice(["auto", "hours", "minutes", "seconds", "milliseconds"]))
    zone = rng.choice(["", "", "Z", "+00:00", "-00:00", "+05:30", "-23:59", "+24:00", "+01:75", "+0100", "+01:00:30"])
    show(rng.choice([datetime, Moment]).fromisoformat, damaged(written) + zone)
    layout = rng.choice(LAYOUTS)
    if day.year >= 1000:
        show(moment.strftime, layout)
        show(datetime.strptime, damaged(moment.strftime(layout)), layout)
    show(
        datetime,
        *[rng.choice([field, field, field, field, field, 0, 29, 31, 60, -1, True]) for field in moment.timetuple()[:6]],
    )
    show(time.gmtime, rng.randrange(-(10 ** rng.randrange(1, 14)), 10 ** rng.randrange(1, 14)))
