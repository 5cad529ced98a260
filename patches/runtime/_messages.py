"""The anchors of messages: objects that both interpreters have, and that must keep their identity when sent."""

from __future__ import annotations

from _runtime import Any, class_attributes, own_classes


def anchors() -> list:
    """The classes that this interpreter has made, each followed by its members if it is an enumeration."""
    found = []
    for cls in own_classes():
        found.append(cls)
        if type(members := class_attributes(cls).get("_member_map_")) is dict:
            found += members.values()
    return found


def name_of(anchor: Any) -> str:
    if isinstance(anchor, type):
        return f"{anchor.__module__}.{anchor.__qualname__}"
    return f"{name_of(type(anchor))}.{anchor._name_}"
