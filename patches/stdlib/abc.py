"""Abstract base classes."""

from __future__ import annotations

from _runtime import (
    Any,
    Callable,
    class_attributes,
    class_lookup,
    define,
    inherits_from,
    is_abstract,
    is_loading_module,
    set_abstract_metaclass,
)

_registrations = 0
_COMMON_TYPES = (int, bool, float, complex, str, bytes, list, tuple, dict, set, frozenset, range, type(None))
_DEFAULT_HOOK = class_lookup(object, "__subclasshook__")
_precomputed = []  # For these abstract classes, the results of issubclass() on those types are computed in advance.


def get_cache_token() -> int:
    return _registrations


def abstractmethod(funcobj: Callable) -> Callable:
    funcobj.__isabstractmethod__ = True
    return funcobj


class abstractclassmethod(classmethod):
    def __init__(self, callable: Callable) -> None:
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):
    def __init__(self, callable: Callable) -> None:
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True


def _abstract_names(cls: type) -> frozenset[str]:
    names = [name for name, member in class_attributes(cls).items() if is_abstract(member)]
    for base in cls.__bases__:
        inherited = getattr(base, "__abstractmethods__", ())
        names += [name for name in inherited if is_abstract(getattr(cls, name, None))]
    return frozenset(names)


def update_abstractmethods(cls: type) -> type:
    if "__abstractmethods__" in class_attributes(cls):
        cls.__abstractmethods__ = _abstract_names(cls)
    return cls


class _SubclassCache:
    """An abstract class's cache of issubclass() results. A negative result is valid until the next register()."""

    __slots__ = ("registered", "verdicts", "children")

    def __init__(self) -> None:
        self.registered, self.children = [], []
        # A value is True for a subclass. Otherwise it is the count of registrations when the class was checked, or
        # False if the result was computed in advance and is kept up to date.
        self.verdicts = {}


def _is_related(cls: ABCMeta, subclass: type) -> bool:
    verdict = cls.__subclasshook__(subclass)
    if verdict is not NotImplemented:
        return bool(verdict)
    if inherits_from(subclass, cls):
        return True
    relatives = cls._abc_impl
    for other in relatives.registered + relatives.children:
        if issubclass(subclass, other):
            return True
    return False


def _refresh_verdicts(kinds: list | tuple, classes: list[ABCMeta]) -> None:
    for cls in classes:
        for kind in kinds:
            cls._abc_impl.verdicts.pop(kind, None)
    for cls in classes:
        for kind in kinds:
            cls._abc_impl.verdicts[kind] = issubclass(kind, cls)


def _precompute(namespace: dict) -> None:
    """Checks the common types against a module's abstract classes in advance.

    A first check takes thousands of steps, which each task would otherwise repeat.
    """
    classes = [value for value in namespace.values() if type(value) is ABCMeta]
    _precomputed.extend(classes)
    _refresh_verdicts(_COMMON_TYPES, classes)


def _note_ancestors(cls: ABCMeta) -> None:
    """Records that the class derives from its abstract ancestors, so that no task has to find that out."""
    for ancestor in cls.__mro__:
        if type(ancestor) is ABCMeta and class_lookup(ancestor, "__subclasshook__") is _DEFAULT_HOOK:
            ancestor._abc_impl.verdicts[cls] = True


class ABCMeta(type):
    def __new__(metaclass, name: str, bases: tuple, namespace: dict, /, **keywords: Any) -> ABCMeta:
        cls = super().__new__(metaclass, name, bases, {**namespace, "_abc_impl": _SubclassCache()}, **keywords)
        define(cls, "__abstractmethods__", _abstract_names(cls))
        for base in bases:
            if isinstance(base, ABCMeta):
                base._abc_impl.children.append(cls)
        if is_loading_module():
            _note_ancestors(cls)
        return cls

    def register(cls, subclass: type) -> type:
        global _registrations
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if not issubclass(subclass, cls):
            if issubclass(cls, subclass):
                raise RuntimeError("Refusing to create an inheritance cycle")
            cls._abc_impl.registered.append(subclass)
            _registrations += 1
            if _precomputed and (kinds := [kind for kind in _COMMON_TYPES if issubclass(kind, subclass)]):
                _refresh_verdicts(kinds, _precomputed)
        return subclass

    def __instancecheck__(cls, instance: object) -> bool:
        kind = type(instance)
        verdict = cls._abc_impl.verdicts.get(kind)
        if verdict is True or verdict is False:
            return verdict
        claimed = instance.__class__
        if claimed is not kind and cls.__subclasscheck__(claimed):
            return True
        return verdict != _registrations and cls.__subclasscheck__(kind)

    def __subclasscheck__(cls, subclass: type) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        verdicts = cls._abc_impl.verdicts
        verdict = verdicts.get(subclass)
        if verdict is not True and verdict is not False and verdict != _registrations:
            verdict = verdicts[subclass] = _is_related(cls, subclass) or _registrations
        return verdict is True


set_abstract_metaclass(ABCMeta)


class ABC(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()
