"""Names for the builtin classes that `builtins` does not export, and functions that create classes at run time."""

from __future__ import annotations

import _runtime
from _runtime import Any, Callable, Iterable, Iterator, show_items

__all__ = """
    AsyncGeneratorType BuiltinFunctionType BuiltinMethodType CellType ClassMethodDescriptorType CodeType CoroutineType
    DynamicClassAttribute EllipsisType FrameType FunctionType GeneratorType GenericAlias GetSetDescriptorType LambdaType
    MappingProxyType MemberDescriptorType MethodDescriptorType MethodType MethodWrapperType ModuleType NoneType
    NotImplementedType SimpleNamespace TracebackType UnionType WrapperDescriptorType coroutine get_original_bases
    new_class prepare_class resolve_bases
""".split()

FunctionType = LambdaType = _runtime.function
BuiltinFunctionType = BuiltinMethodType = _runtime.builtin_function_or_method
WrapperDescriptorType = MethodDescriptorType = ClassMethodDescriptorType = MethodWrapperType = BuiltinFunctionType
GeneratorType, CoroutineType, AsyncGeneratorType = _runtime.generator, _runtime.coroutine, _runtime.async_generator
CodeType, CellType, MethodType, ModuleType = _runtime.code, _runtime.cell, _runtime.method, _runtime.module
FrameType, TracebackType, MappingProxyType = _runtime.frame, _runtime.traceback, _runtime.mappingproxy
MemberDescriptorType = GetSetDescriptorType = _runtime.member_descriptor
NoneType, EllipsisType, NotImplementedType = type(None), type(...), type(NotImplemented)
GenericAlias, UnionType, resolve_bases = _runtime.GenericAlias, _runtime.UnionType, _runtime.resolve_bases


class SimpleNamespace:
    def __init__(self, /, **attributes: Any) -> None:
        self.__dict__.update(attributes)

    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return show_items(self, f"{name}(", self.__dict__.items(), ")", f"{name}(...)", "%s=%r".__mod__)

    def __eq__(self, other: object) -> bool:
        return self.__dict__ == other.__dict__ if isinstance(other, SimpleNamespace) else NotImplemented

    def __reduce__(self) -> tuple:
        return type(self), (), self.__dict__


class DynamicClassAttribute(property):
    """A property of instances that the class itself appears to lack."""

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            raise AttributeError
        return super().__get__(instance, owner)


def prepare_class(name: str, bases: tuple = (), kwds: dict | None = None) -> tuple:
    keywords = dict(kwds or ())
    metaclass = keywords.pop("metaclass", type(bases[0]) if bases else type)
    if isinstance(metaclass, type):
        metaclass = _runtime.winning_metaclass(metaclass, bases)
    prepare = getattr(metaclass, "__prepare__", None)
    return metaclass, {} if prepare is None else prepare(name, bases, **keywords), keywords


def new_class(name: str, bases: Iterable = (), kwds: dict | None = None, exec_body: Callable | None = None) -> type:
    resolved = resolve_bases(bases)
    metaclass, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **keywords)


def get_original_bases(cls: type, /) -> tuple:
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return cls.__dict__.get("__orig_bases__", cls.__bases__)


class _AwaitableGenerator:
    def __init__(self, generator: Iterator) -> None:
        self._generator = generator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)

    def __next__(self) -> Any:
        return next(self._generator)

    def __iter__(self) -> Iterator:
        return self._generator

    __await__ = __iter__


def coroutine(func: Callable) -> Callable:
    """Makes the generators of a function awaitable."""
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")

    def start(*args: Any, **keywords: Any) -> Any:
        made = func(*args, **keywords)
        return _AwaitableGenerator(made) if type(made) is GeneratorType else made

    for name in ("__name__", "__qualname__", "__module__", "__doc__"):
        setattr(start, name, getattr(func, name, None))
    return start
