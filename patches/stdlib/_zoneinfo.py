"""Gives zoneinfo the caller's time zones. The host writes a module for each, so its rules are read only once."""

from __future__ import annotations

import zoneinfo
from io import BytesIO
from zoneinfo._zoneinfo import ZoneInfo

from _runtime import Any, load_module
from _zone_named_ import NAMES

__all__ = ["ZoneInfo"]

_new_with_cache, _new_from_a_package = ZoneInfo.__new__, ZoneInfo._new_instance.__func__


def from_rules(cls: type, name: str, rules: bytes) -> ZoneInfo:
    zone = cls.from_file(BytesIO(rules), name)
    del zone.__reduce__
    zone._from_cache = True
    return zone


def _module_of(name: object) -> Any:
    return load_module(f"_zone_named_{name.encode().hex()}") if type(name) is str and name in NAMES else None


def _new(cls: type, key: str) -> ZoneInfo:
    return module.ZONE if cls is ZoneInfo and (module := _module_of(key)) else _new_with_cache(cls, key)


def _new_instance(cls: type, key: str) -> ZoneInfo:
    return from_rules(cls, key, module.RULES) if (module := _module_of(key)) else _new_from_a_package(cls, key)


ZoneInfo.__new__, ZoneInfo._new_instance = staticmethod(_new), classmethod(_new_instance)
zoneinfo.available_timezones = zoneinfo._tzpath.available_timezones = lambda: set(NAMES)
