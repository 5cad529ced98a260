"""Weak references, which here keep their objects alive."""

from __future__ import annotations

from _runtime import BUILTIN_CLASS, Any, Callable, GenericAlias, class_flags, function, generator, method, module

_REFERABLE_BUILTINS = (type, function, method, module, generator, set, frozenset, type(len), memoryview)
_references = {}  # by the id() of their object


def _check_referable(target: object) -> None:
    for cls in type(target).__mro__[:-1]:
        if class_flags(cls) & BUILTIN_CLASS:
            if cls in _REFERABLE_BUILTINS or cls.__name__ == "deque":
                return
        elif "__weakref__" in cls.__dict__.get("__slots__", ("__weakref__",)):
            return
    raise TypeError(f"cannot create weak reference to '{type(target).__name__}' object")


class ReferenceType:
    __module__ = "weakref"
    __slots__ = ("_target", "__callback__")
    __class_getitem__ = classmethod(GenericAlias)

    def __new__(cls, target: object, callback: Callable | None = None, /, **keywords: Any) -> ReferenceType:
        _check_referable(target)
        self = object.__new__(cls)
        self._target, self.__callback__ = target, callback
        if cls is ReferenceType and callback is None:
            return _references.setdefault(id(target), self)
        return self

    def __init__(self, target: object, callback: Callable | None = None, /) -> None:
        pass

    def __call__(self) -> Any:
        return self._target

    def __hash__(self) -> int:
        return hash(self._target)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ReferenceType):
            return NotImplemented
        return self._target is other._target or self._target == other._target

    def __repr__(self) -> str:
        return f"<weakref at {id(self):#x}; to '{type(self._target).__name__}' at {id(self._target):#x}>"


ref = ReferenceType


def _target_of(proxy: ProxyType) -> Any:
    return object.__getattribute__(proxy, "_target")


class ProxyType:
    __module__ = "weakref"
    __slots__ = ("_target",)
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
    made = object.__new__(_PROXIES[callable(target)])
    object.__setattr__(made, "_target", target)
    return made


def getweakrefs(target: object, /) -> list:
    return [_references[id(target)]] if id(target) in _references else []


def getweakrefcount(target: object, /) -> int:
    return len(getweakrefs(target))


def _remove_dead_weakref(table: dict, key: object, /) -> None:
    pass
