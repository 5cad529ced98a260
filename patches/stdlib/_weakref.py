"""Weak references. See prelude/language/finalizers.py for when they are cleared."""

from __future__ import annotations

from _runtime import (
    BUILTIN_CLASS,
    WEAK_ENTRY_BOX,
    WEAK_ENTRY_FIELDS,
    WEAK_ENTRY_REFERENCE,
    Any,
    Callable,
    GenericAlias,
    begin_finalizing,
    class_attributes,
    class_flags,
    finalize_when_due,
    finish_finalizing,
    function,
    generator,
    is_collectable,
    method,
    module,
    report_unraisable,
    set_constructor,
    watch_object,
)

_REFERABLE_BUILTINS = (type, function, method, module, generator, set, frozenset, type(len), memoryview)
# A reference holds its target in a box, [target], and has an entry, [box, reference, id of the target, key]. The
# collector treats both as weak. This table has the entries of each target, by the target's id and then by key.
# References without a callback are all the same object, whose key is its class.
_entries = {}


def _check_referable(target: object) -> None:
    for cls in type(target).__mro__[:-1]:
        if class_flags(cls) & BUILTIN_CLASS:
            if cls in _REFERABLE_BUILTINS or cls.__name__ == "deque":
                return
        elif "__weakref__" in class_attributes(cls).get("__slots__", ("__weakref__",)):
            return
    raise TypeError(f"cannot create weak reference to '{type(target).__name__}' object")


def _attach(reference: ReferenceType | ProxyType, target: object, callback: Callable | None) -> Any:
    key = type(reference) if _is_shared(type(reference), callback) else id(reference)
    entry = [None] * WEAK_ENTRY_FIELDS + [id(target), key]
    entry[WEAK_ENTRY_BOX], entry[WEAK_ENTRY_REFERENCE] = [target], reference
    object.__setattr__(reference, "_box_", entry[WEAK_ENTRY_BOX])
    object.__setattr__(reference, "_callback_", callback)
    _entries.setdefault(id(target), {})[key] = entry
    if is_collectable(target):
        watch_object(entry)
    return reference


def _expire(entry: list) -> None:
    """Handles an entry whose target or reference was collected.

    Callbacks run from the newest reference to the oldest.
    """
    (target,), (identity, key) = entry[WEAK_ENTRY_BOX], entry[WEAK_ENTRY_FIELDS:]
    siblings = _entries.get(identity, {})
    if target is not None and siblings.get(key) is entry:
        del siblings[key]
    if target is None or not siblings:
        _entries.pop(identity, None)
    for _, reference, _, _ in reversed(siblings.values()) if target is None else ():
        if reference is not None and (callback := object.__getattribute__(reference, "_callback_")) is not None:
            object.__setattr__(reference, "_callback_", None)
            try:
                callback(reference)
            except BaseException as error:
                report_unraisable(error, callback)


def _is_shared(cls: type, callback: Callable | None) -> bool:
    return callback is None and (cls is ReferenceType or cls in _PROXIES)


def _find_shared(cls: type, target: object, callback: Callable | None) -> Any:
    if callback is None and (entries := _entries.get(id(target))) and (entry := entries.get(cls)):
        return entry[WEAK_ENTRY_REFERENCE]
    return None


class ReferenceType:
    __module__ = "weakref"
    __slots__ = ("_box_", "_callback_", "_hash_")
    __class_getitem__ = classmethod(GenericAlias)
    __callback__ = property(lambda self: self._callback_)

    def __new__(cls, target: object, callback: Callable | None = None, /, **keywords: Any) -> ReferenceType:
        if (shared := _find_shared(cls, target, callback)) is not None:
            return shared
        _check_referable(target)
        self = object.__new__(cls)
        self._hash_ = None
        return _attach(self, target, callback)

    def __init__(self, target: object, callback: Callable | None = None, /) -> None:
        pass

    def __call__(self) -> Any:
        if begin_finalizing(0):
            finish_finalizing()
        return self._box_[0]

    def __hash__(self) -> int:
        if self._hash_ is None:
            if self._box_[0] is None:
                raise TypeError("weak object has gone away")
            self._hash_ = hash(self._box_[0])
        return self._hash_

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ReferenceType):
            return NotImplemented
        ours, theirs = self._box_[0], other._box_[0]
        return self is other if ours is None or theirs is None else ours is theirs or ours == theirs

    def __repr__(self) -> str:
        if (target := self._box_[0]) is None:
            return f"<weakref at {id(self):#x}; dead>"
        return f"<weakref at {id(self):#x}; to '{type(target).__name__}' at {id(target):#x}>"


def _new_reference(target: object, callback: Callable | None = None, /) -> ReferenceType:
    """Calling exactly this class comes here, which saves the calls of type.__call__ and __init__."""
    if callback is None and (entries := _entries.get(id(target))) and (entry := entries.get(ReferenceType)):
        if (shared := entry[WEAK_ENTRY_REFERENCE]) is not None:
            return shared
    return ReferenceType.__new__(ReferenceType, target, callback)


ref = ReferenceType
set_constructor(ref, _new_reference)


def _target_of(proxy: ProxyType) -> Any:
    finalize_when_due()
    if (target := object.__getattribute__(proxy, "_box_")[0]) is None:
        raise ReferenceError("weakly-referenced object no longer exists")
    return target


class ProxyType:
    __module__ = "weakref"
    __slots__ = ("_box_", "_callback_")
    __hash__ = None

    def __getattribute__(self, name: str) -> Any:
        return getattr(_target_of(self), name)

    def __bool__(self) -> bool:
        return bool(_target_of(self))


def _forward(name: str) -> Callable:
    def forwarded(self: ProxyType, /, *args: Any, **keywords: Any) -> Any:
        found = getattr(_target_of(self), name, None)
        if found is None:
            raise TypeError(f"'{type(_target_of(self)).__name__}' object does not support {name}")
        return found(*[_target_of(each) if type(each) in _PROXIES else each for each in args], **keywords)

    return forwarded


for _ in """setattr delattr str len iter next reversed contains getitem setitem delitem eq ne lt le gt ge int float
        index neg pos abs invert add sub mul truediv floordiv mod pow matmul and or xor lshift rshift""".split():
    setattr(ProxyType, f"__{_}__", _forward(f"__{_}__"))


class CallableProxyType(ProxyType):
    __module__ = "weakref"
    __slots__ = ()
    __call__ = _forward("__call__")


_PROXIES = (ProxyType, CallableProxyType)


def proxy(target: object, callback: Callable | None = None, /) -> ProxyType:
    _check_referable(target)
    cls = _PROXIES[callable(target)]
    shared = _find_shared(cls, target, callback)
    return _attach(object.__new__(cls), target, callback) if shared is None else shared


def getweakrefs(target: object, /) -> list:
    return [
        entry[WEAK_ENTRY_REFERENCE]
        for entry in _entries.get(id(target), {}).values()
        if entry[WEAK_ENTRY_REFERENCE] is not None
    ]


def getweakrefcount(target: object, /) -> int:
    return len(getweakrefs(target))


def _remove_dead_weakref(table: dict, key: object, /) -> None:
    if key in table and table[key]._box_[0] is None:
        del table[key]
