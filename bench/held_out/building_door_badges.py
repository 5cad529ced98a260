"""Replay a day of JSON badge swipes against each role's door permissions and report the refusals."""
import json
import random
from enum import Enum, Flag, auto
from functools import reduce
from operator import or_

KIND = "library"


class Zone(Flag):
    LOBBY = auto()
    OFFICES = auto()
    WORKSHOP = auto()
    STORES = auto()
    ARCHIVE = auto()


class Outcome(Enum):
    GRANTED = "granted"
    WRONG_ZONE = "wrong zone"
    OUT_OF_HOURS = "out of hours"
    ALREADY_INSIDE = "already inside"


ROLES = {
    "visitor": Zone.LOBBY,
    "clerk": Zone.LOBBY | Zone.OFFICES | Zone.ARCHIVE,
    "fitter": Zone.LOBBY | Zone.WORKSHOP | Zone.STORES,
    "cleaner": ~Zone.ARCHIVE,
}
DAYTIME_ONLY = Zone.WORKSHOP | Zone.ARCHIVE


def controller_upload(rng: random.Random) -> str:
    badges = {f"B{number}": {"roles": rng.sample(list(ROLES), rng.randint(1, 2))}
              for number in rng.sample(range(100, 999), rng.randint(5, 9))}
    numbers, doors = list(badges), [zone.name.lower() for zone in Zone]
    swipes = [{"minute": minute, "badge": rng.choice(numbers), "door": rng.choice(doors)}
              for minute in sorted(rng.sample(range(300, 1380), rng.randint(30, 70)))]
    return json.dumps({"badges": badges, "swipes": swipes})


def decide(allowed: Zone, current: Zone | None, door: Zone, minute: int) -> Outcome:
    if door not in allowed:
        return Outcome.WRONG_ZONE
    if door & DAYTIME_ONLY and not 7 * 60 <= minute < 19 * 60:
        return Outcome.OUT_OF_HOURS
    if door is current:
        return Outcome.ALREADY_INSIDE
    return Outcome.GRANTED


def task(x: int) -> tuple[int, int, str]:
    upload = json.loads(controller_upload(random.Random(x)))
    rights = {badge: reduce(or_, (ROLES[role] for role in holder["roles"]))
              for badge, holder in upload["badges"].items()}
    whereabouts = {}
    visited = dict.fromkeys(rights, Zone(0))
    tally = dict.fromkeys(Outcome, 0)
    for swipe in upload["swipes"]:
        badge, door = swipe["badge"], Zone[swipe["door"].upper()]
        outcome = decide(rights[badge], whereabouts.get(badge), door, swipe["minute"])
        tally[outcome] += 1
        if outcome is Outcome.GRANTED:
            whereabouts[badge] = door
            visited[badge] |= door
    unused_rights = sum(len(allowed & ~visited[badge]) for badge, allowed in rights.items())
    granted = tally.pop(Outcome.GRANTED)
    refusals = json.dumps({outcome.value: count for outcome, count in tally.items() if count}, sort_keys=True)
    return granted, unused_rights, refusals


def inputs(n: int) -> range:
    return range(n)
