"""The objects that both the sender and the receiver of a message have, and that keep their identity when sent."""

from __future__ import annotations

from _runtime import Any, class_attributes, own_classes


def shared_objects() -> list:
    """Lists the classes that this interpreter has made. Each enumeration is followed by its members."""
    found = []
    for cls in own_classes():
        found.append(cls)
        if type(members := class_attributes(cls).get("_member_map_")) is dict:
            found += members.values()
    return found


def name_of(shared_object: Any) -> str:
    if isinstance(shared_object, type):
        return f"{shared_object.__module__}.{shared_object.__qualname__}"
    return f"{name_of(type(shared_object))}.{shared_object._name_}"
