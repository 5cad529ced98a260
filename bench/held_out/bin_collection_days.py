"""Work out a street's refuse collection calendar for the year, with rounds slipping after public holidays."""
import calendar
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

KIND = "library"

ROTA_START = date(2001, 1, 1)
ONE_DAY = timedelta(days=1)
# Waste stream: (weeks between collections, months when it runs)
SERVICES = {"food": (1, range(1, 13)), "recycling": (2, range(1, 13)), "landfill": (3, range(1, 13)),
            "garden": (2, range(3, 12)), "glass": (4, range(1, 13))}


def mondays(year: int, month: int) -> list[date]:
    return [date(year, month, week[calendar.MONDAY])
            for week in calendar.monthcalendar(year, month) if week[calendar.MONDAY]]


def public_holidays(year: int) -> set[date]:
    may = mondays(year, 5)
    holidays = {may[0], may[-1], mondays(year, 8)[-1]}
    for month, day_of_month in [(1, 1), (12, 25), (12, 26)]:
        day = date(year, month, day_of_month)
        while day.weekday() >= calendar.SATURDAY or day in holidays:
            day += ONE_DAY
        holidays.add(day)
    return holidays


def usual_days(year: int, weekday: int) -> Iterator[date]:
    day = date(year, 1, 1)
    day += timedelta(days=(weekday - day.weekday()) % 7)
    while day.year == year:
        yield day
        day += timedelta(weeks=1)


def actual_day(usual: date, holidays: set[date]) -> date:
    monday = usual - timedelta(days=usual.weekday())
    day = usual + timedelta(days=sum(monday <= holiday <= usual for holiday in holidays))
    while day in holidays or day.weekday() == calendar.SUNDAY:
        day += ONE_DAY
    return day


def task(x: tuple[int, int]) -> tuple[int, int, str, str]:
    street, year = x
    phase, weekday = divmod(street, 5)
    holidays = public_holidays(year)
    schedule = defaultdict(list)
    notices = []
    for usual in usual_days(year, weekday):
        day = actual_day(usual, holidays)
        week = (usual - ROTA_START).days // 7
        for offset, (stream, (every, months)) in enumerate(SERVICES.items()):
            if usual.month in months and (week + phase // (offset + 1)) % every == 0:
                schedule[stream].append(day)
        if day != usual:
            notices.append(f"{usual:%a %d %b} moves to {day:%a %d %b}")
    longest_wait = max(later - earlier for earlier, later in zip(schedule["landfill"], schedule["landfill"][1:]))
    per_month = Counter(day.month for days in schedule.values() for day in days)
    busiest, _ = per_month.most_common(1)[0]
    return per_month.total(), longest_wait.days, calendar.month_abbr[busiest], notices[-1] if notices else "no changes"


def inputs(n: int) -> list[tuple[int, int]]:
    return [(street, 2010 + street % 37) for street in range(n)]
