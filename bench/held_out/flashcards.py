"""Simulate a month of spaced-repetition study and summarise the state of the deck."""

import heapq
import random
import statistics
from collections import Counter, deque
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import IntEnum

KIND = "library"


class Grade(IntEnum):
    AGAIN = 0
    HARD = 1
    GOOD = 2
    EASY = 3


@dataclass(frozen=True, order=True)
class Card:
    due: date
    number: int
    interval: int = field(default=1, compare=False)
    ease: float = field(default=2.5, compare=False)


def reschedule(card: Card, grade: Grade, today: date) -> Card:
    match grade:
        case Grade.AGAIN:
            interval, ease = 1, max(1.3, card.ease - 0.2)
        case Grade.HARD:
            interval, ease = card.interval + 1, max(1.3, card.ease - 0.15)
        case Grade.GOOD:
            interval, ease = round(card.interval * card.ease), card.ease
        case _:
            interval, ease = round(card.interval * card.ease * 1.3), card.ease + 0.15
    return replace(card, due=today + timedelta(days=interval), interval=interval, ease=ease)


def task(x: tuple[int, int, int]) -> dict:
    seed, size, daily_limit = x
    rng = random.Random(seed)
    start = date(2024, 1, 1) + timedelta(days=seed % 366)
    deck = [Card(start + timedelta(days=i // 3), i) for i in range(size)]
    grades = Counter()
    recent = deque(maxlen=20)
    for offset in range(30):
        today = start + timedelta(days=offset)
        for _ in range(daily_limit):
            if deck[0].due > today:
                break
            [grade] = rng.choices(list(Grade), weights=[2, 2, 7, 2])
            heapq.heapreplace(deck, reschedule(deck[0], grade, today))
            grades[grade.name] += 1
            recent.append(grade >= Grade.GOOD)
    return {
        "answers": grades.total(),
        "lapses": grades["AGAIN"],
        "recent": round(statistics.fmean(recent), 2),
        "median_interval": statistics.median(card.interval for card in deck),
        "next": deck[0].due.isoformat(),
    }


def inputs(n: int) -> list[tuple[int, int, int]]:
    return [(i, 12 + i % 9, 4 + i % 4) for i in range(n)]
