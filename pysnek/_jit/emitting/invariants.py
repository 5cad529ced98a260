"""Lets a loop load only once what does not change while it runs, such as the row in `table[i][j]` when j counts.

Nothing is moved out of the loop, so no guard runs earlier than it would have. A run of invariant lines is instead
skipped once it has been passed, and its variables keep their values.
"""

import enum
import itertools
import re
from typing import NamedTuple

_VARIABLE = re.compile(r"\b[bcdhnv]\d+\b")
_MAX_RUNS = 32  # each has a bit of a u32


class Part(enum.Enum):
    FIXED = enum.auto()  # what only a call of the core could change: a tuple, or the class of an instance
    FIELD = enum.auto()  # a slot of any instance, or the value of any cell
    HEADER = enum.auto()  # the length and the storage of one list
    ITEMS = enum.auto()  # of one list or dict


class Location(NamedTuple):
    part: Part
    key: int | str | None = None  # a field's number, or an expression for a container


FIXED = Location(Part.FIXED)


class Pure(str):
    """A line that changes nothing but the variables which it is the first to name. It may also be a guard."""

    location: Location | None = None  # what it loads, if anything

    @classmethod
    def loading(cls, line: str, location: Location | None) -> "Pure":
        (pure := cls(line)).location = location
        return pure


class Store(str):
    """An empty line that follows a change to a container."""

    locations: tuple[Location, ...]

    @classmethod
    def to(cls, container: str, parts: list[Part]) -> "Store":
        (store := cls()).locations = tuple(Location(part, container) for part in parts)
        return store


def _invariant_places(body: list[str], known: set[str], changed: set[Location]) -> set[int]:
    """`known` has the variables that are set before the loop and that it never assigns. It gains the invariant ones."""
    places, named = set(), set(known)
    for place, line in enumerate(body):
        variables = set(_VARIABLE.findall(line))
        if isinstance(line, Pure) and line.location not in changed and variables & named <= known:
            places.add(place)
            known |= variables
        named |= variables
    return places


def skip_invariants(
    before: list[str], body: list[str], assigned: set[str], changed: set[Location], headers: dict[str, Location]
) -> list[str]:
    """Gives both parts of a loop's segment together. The body must make no call that has effects.

    `assigned` has the variables from before the loop that it assigns, and `changed` the fields that it stores to.
    `headers` has what each variable for the header of a list was loaded from.
    """
    changed = changed | {location for line in body if isinstance(line, Store) for location in line.locations}
    assigned = assigned | {name for name, location in headers.items() if location in changed}
    known = set(_VARIABLE.findall(" ".join(before))) - assigned
    places = _invariant_places([" ".join(assigned), *body], known, changed)
    runs = [
        (is_invariant, [line for _, line in run])
        for is_invariant, run in itertools.groupby(enumerate(body, 1), lambda pair: pair[0] in places)
    ]
    loading = [run for is_invariant, run in runs if is_invariant and any(_loaded_by(run, {}))]
    bits = {id(run): 1 << number for number, run in enumerate(loading[:_MAX_RUNS])}
    if not bits:
        return before + body
    loaded = {place for is_invariant, run in runs if is_invariant for place in _loaded_by(run, headers)}
    # A container that is stored to may turn out to be one that was loaded from. Then nothing is skipped any more.
    watched = sorted((place for place in loaded if isinstance(place.key, str)), key=repr)
    unset = {name for place in watched for name in _VARIABLE.findall(str(place.key))}
    unset -= set(_VARIABLE.findall(" ".join(before)))
    lines = ["u32 passed = 0, skippable = ~0u;", *(f"{name} = Value();" for name in sorted(unset)), *before]
    for _, run in runs:
        if (bit := bits.get(id(run))) is not None:
            lines += [f"if (!(passed & {bit}u)) {{", *run, f"passed |= {bit}u & skippable;", "}"]
            continue
        for line in run:
            stores = line.locations if isinstance(line, Store) else ()
            tests = [f"{ours.key} == {theirs.key}" for ours in stores for theirs in watched if ours.part is theirs.part]
            lines.append(f"if ({' || '.join(dict.fromkeys(tests))}) passed = skippable = 0;" if tests else line)
    return lines


def _loaded_by(run: list[str], headers: dict[str, Location]) -> list[Location]:
    direct = [line.location for line in run if isinstance(line, Pure) and line.location]
    return direct + [headers[name] for name in _VARIABLE.findall(" ".join(run)) if name in headers]
