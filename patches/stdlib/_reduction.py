"""object.__reduce__() and object.__getstate__(), which copy and pickle rely on."""

from __future__ import annotations

import copyreg

from _runtime import (
    HAS_DICT,
    MISSING,
    NATIVE_INSTANCES,
    Any,
    Iterator,
    class_attributes,
    class_flags,
    iterator_parts,
    list_reverseiterator,
    member_descriptor,
    payload,
)

_FROM_PAYLOAD = (int, float, str, bytes, tuple)


def slot_names(cls: type) -> list[str]:
    return [
        name
        for ancestor in cls.__mro__
        if "__slots__" in class_attributes(ancestor)
        for name, member in class_attributes(ancestor).items()
        if type(member) is member_descriptor
    ]


def state_of(subject: object) -> Any:
    cls = type(subject)
    attributes = class_flags(cls) & HAS_DICT and subject.__dict__.copy() or None
    slots = {name: value for name in slot_names(cls) if (value := getattr(subject, name, MISSING)) is not MISSING}
    return (attributes, slots) if slots else attributes


def _new_arguments(subject: object) -> tuple[tuple, dict]:
    if hasattr(type(subject), "__getnewargs_ex__"):
        return subject.__getnewargs_ex__()
    if hasattr(type(subject), "__getnewargs__"):
        return subject.__getnewargs__(), {}
    if isinstance(subject, complex):
        return (subject.real, subject.imag), {}
    return ((payload(subject),) if isinstance(subject, _FROM_PAYLOAD) else ()), {}


def resume_iterator(sequence: Any, position: int, backward: bool) -> Iterator:
    items = reversed(sequence) if backward else iter(sequence)
    for _ in range(len(sequence) - position if backward else position):
        next(items, None)
    return items


def _reduce_iterator(cls: type, state: Any, *copies: Iterator) -> tuple:
    if issubclass(cls, enumerate):
        return cls, (*copies, state)
    if issubclass(cls, zip):
        return cls, copies
    source, position, limit = state
    if type(source) is int:
        return iter, (range(position, limit, source),)
    if type(source) in (list, tuple, str, bytes, bytearray):
        return resume_iterator, (source, position, issubclass(cls, (reversed, list_reverseiterator)))
    return iter, (list(copies[0]),)


def reduce_object(subject: object) -> tuple:
    cls = type(subject)
    if isinstance(subject, (set, frozenset)):
        return cls, (list(subject),), subject.__getstate__()
    if isinstance(subject, bytearray):
        return cls, (bytes(subject),), subject.__getstate__()
    if cls is range or cls is slice:
        return cls, (subject.start, subject.stop, subject.step)
    if parts := iterator_parts(subject):
        return _reduce_iterator(cls, *parts)
    if class_flags(cls) & NATIVE_INSTANCES and cls not in (*_FROM_PAYLOAD, list, dict):
        raise TypeError(f"cannot pickle '{cls.__name__}' object")
    args, keywords = _new_arguments(subject)
    return (
        copyreg.__newobj_ex__ if keywords else copyreg.__newobj__,
        (cls, args, keywords) if keywords else (cls, *args),
        subject.__getstate__(),
        iter(subject) if isinstance(subject, list) else None,
        iter(subject.items()) if isinstance(subject, dict) else None,
    )
