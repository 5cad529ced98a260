"""Time zones, by the names that pandas accepts."""

from __future__ import annotations

import re
from datetime import UTC, timedelta, timezone, tzinfo

from _runtime import Any, Unsupported, load_module

_OFFSET = re.compile(r"(?:UTC)?([+-])(\d\d):?(\d\d)")


def fixed_zone(seconds: int) -> timezone:
    return timezone(timedelta(0, seconds)) if seconds else UTC


def _named(name: str) -> tzinfo:
    if name in ("UTC", "utc"):
        return UTC
    if name[:1] in "+-U" and (found := _OFFSET.fullmatch(name)):
        return fixed_zone(int(f"{found[1]}1") * (int(found[2]) * 3600 + int(found[3]) * 60))
    if name.startswith(("dateutil/", "tzlocal")):
        raise Unsupported(f"the time zone {name!r} in pandas; give a name such as 'Europe/Paris'")
    return load_module("zoneinfo").ZoneInfo(name)


def as_zone(given: Any) -> tzinfo | None:
    """A zone of pytz has one fixed offset, so it is replaced by the zone of that name."""
    if given is None or type(given) is timezone:
        return given
    if isinstance(given, tzinfo):
        return _named(given.zone) if getattr(given, "zone", None) else given
    if isinstance(given, str):
        return _named(given)
    if isinstance(given, int):
        return fixed_zone(given)
    raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type {type(given).__name__!r}")
