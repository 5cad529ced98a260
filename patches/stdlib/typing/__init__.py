"""Type hints, as Python 3.12 has them. Subscripts are checked less strictly than by CPython, and are cheap."""

from __future__ import annotations

import collections
import collections.abc

import _runtime
from _runtime import GenericAlias, UnionType, class_attributes

from . import _classes, _forms
from ._classes import NamedTuple, Protocol, TypedDict, is_typeddict, runtime_checkable  # noqa: F401
from ._forms import (
    Annotated,
    Any,
    ForwardRef,
    Generic,
    NotRequired,
    Required,
    TypeVar,
    _AnnotatedAlias,
    _GenericAlias,
    _SpecialGenericAlias,
)

_FORMS = """Any Annotated ClassVar Concatenate Final ForwardRef Generic Literal LiteralString Never NewType NoReturn
    NotRequired Optional ParamSpec ParamSpecArgs ParamSpecKwargs Required Self TypeAlias TypeAliasType TypeGuard TypeVar
    TypeVarTuple Union Unpack _SpecialForm _LiteralGenericAlias _UnionGenericAlias"""
# These names are grouped by how many type parameters they take.
_ABSTRACT = {
    0: "Hashable Sized ByteString",
    1: """Awaitable AsyncIterable AsyncIterator Iterable Iterator Reversible Container Collection MutableSet Sequence
        MutableSequence MappingView KeysView ValuesView""",
    2: "Callable Mapping MutableMapping ItemsView AsyncGenerator",
    3: "Coroutine Generator",
}
_CONCRETE = {
    "AbstractSet": (collections.abc.Set, 1),
    "Counter": (collections.Counter, 1),
    "DefaultDict": (collections.defaultdict, 2),
    "Deque": (collections.deque, 1),
    "Dict": (dict, 2),
    "FrozenSet": (frozenset, 1),
    "List": (list, 1),
    "OrderedDict": (collections.OrderedDict, 2),
    "Set": (set, 1),
    "Tuple": (tuple, -1),
    "Type": (type, 1),
}
# These need another module, which is imported when they are first used.
_LATE = {
    "AsyncContextManager": ("contextlib", "AbstractAsyncContextManager", 1),
    "ChainMap": ("collections._wrappers", "ChainMap", 2),
    "ContextManager": ("contextlib", "AbstractContextManager", 1),
    "Match": ("re", "Match", 1),
    "Pattern": ("re", "Pattern", 1),
}


class _LateAlias(_SpecialGenericAlias):
    def __init__(self, name: str) -> None:
        self._name, self._nparams = name, _LATE[name][2]

    @property
    def __origin__(self) -> type:
        return getattr(_runtime.load_module(_LATE[self._name][0]), _LATE[self._name][1])


_made = {name: getattr(_forms, name) for name in _FORMS.split()} | {name: _LateAlias(name) for name in _LATE}
_made |= {name: _SpecialGenericAlias(origin, count, name) for name, (origin, count) in _CONCRETE.items()}
_made |= {f"Supports{word}": _classes.supporting(word) for word in "Abs Bytes Complex Float Index Int Round".split()}
for _count, _names in _ABSTRACT.items():
    _made |= {name: _SpecialGenericAlias(getattr(collections.abc, name), _count, name) for name in _names.split()}
globals().update(_made)

__all__ = [name for name in _made if name[0] != "_"]
__all__ += """AnyStr BinaryIO IO NamedTuple Protocol TYPE_CHECKING Text TextIO TypedDict assert_never assert_type cast
    clear_overloads dataclass_transform final get_args get_origin get_overloads get_type_hints is_typeddict
    no_type_check no_type_check_decorator overload override reveal_type runtime_checkable""".split()

TYPE_CHECKING, Text, AnyStr = False, str, TypeVar("AnyStr", bytes, str)
T, KT, VT = TypeVar("T"), TypeVar("KT"), TypeVar("VT")
_overloads = {}


class IO(Generic[AnyStr]):  # noqa: UP046
    __slots__ = ()


class BinaryIO(IO[bytes]):
    __slots__ = ()


class TextIO(IO[str]):
    __slots__ = ()


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def reveal_type(obj: Any, /) -> Any:
    return obj


def assert_never(arg: Any, /) -> None:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def _mark(subject: Any, name: str, value: Any = True) -> Any:
    try:
        setattr(subject, name, value)
    except (AttributeError, TypeError):
        pass
    return subject


def final(f: Any) -> Any:
    return _mark(f, "__final__")


def override(method: Any, /) -> Any:
    return _mark(method, "__override__")


def no_type_check(arg: Any) -> Any:
    return _mark(arg, "__no_type_check__")


def no_type_check_decorator(decorator: Any) -> Any:
    return lambda *args, **keywords: no_type_check(decorator(*args, **keywords))


def dataclass_transform(**options: Any) -> Any:
    known = {"eq_default": True, "order_default": False, "kw_only_default": False, "frozen_default": False}
    known = {name: options.pop(name, default) for name, default in (known | {"field_specifiers": ()}).items()}
    return lambda subject: _mark(subject, "__dataclass_transform__", known | {"kwargs": options})


def _overloads_of(function: Any) -> list:
    function = getattr(function, "__func__", function)
    return _overloads.setdefault((getattr(function, "__module__", 0), getattr(function, "__qualname__", 0)), [])


def _refuse_overload(*args: Any, **keywords: Any) -> None:
    raise NotImplementedError("You should not call an overloaded function.")


def overload(func: Any) -> Any:
    _overloads_of(func).append(func)
    return _refuse_overload


def get_overloads(func: Any) -> list:
    return _overloads_of(func).copy()


def clear_overloads() -> None:
    _overloads.clear()


# typing_extensions and run-time type checkers import these private names from CPython's typing.
_Final, _BaseGenericAlias, _ConcatenateGenericAlias = _forms._Form, _GenericAlias, _GenericAlias
_ProtocolMeta, _TypedDictMeta = _classes._ProtocolMeta, _classes._TypedDictMeta
_type_convert, _type_repr, _overload_dummy = _forms.as_type, _runtime.show_type, _refuse_overload
EXCLUDED_ATTRIBUTES = _classes._NOT_PROTOCOL_MEMBERS


def _type_check(arg: Any, msg: str, *details: Any, **options: Any) -> Any:
    if type(arg) is tuple:
        raise TypeError(f"{msg} Got {arg!r}.")
    return _forms.as_type(arg)


def _tp_cache(func: Any = None, /, *, typed: bool = False) -> Any:
    return func or _tp_cache


def _eval_type(t: Any, globalns: Any, localns: Any, *details: Any, **options: Any) -> Any:
    return _resolve(t, (globalns, localns), True)


def get_origin(tp: Any) -> Any:
    if type(tp) is _AnnotatedAlias:
        return Annotated
    if isinstance(tp, (_GenericAlias, GenericAlias, _forms.ParamSpecArgs)):
        return tp.__origin__
    return Generic if tp is Generic else UnionType if type(tp) is UnionType else None


def get_args(tp: Any) -> tuple:
    if type(tp) is _AnnotatedAlias:
        return (tp.__origin__, *tp.__metadata__)
    args = getattr(tp, "__args__", ()) if isinstance(tp, (_GenericAlias, GenericAlias, UnionType)) else ()
    if args and get_origin(tp) is collections.abc.Callable and not _forms.takes_any_arguments(args):
        return list(args[:-1]), args[-1]
    return args


def _resolve(hint: Any, scopes: tuple, keeps_extras: bool, pending: tuple = ()) -> Any:
    """Returns the hint with its forward references evaluated."""
    hint = _forms.as_type(hint)
    if type(hint) is ForwardRef:
        text = hint.__forward_arg__
        return hint if text in pending else _resolve(eval(text, *scopes), scopes, keeps_extras, (*pending, text))
    if not keeps_extras and get_origin(hint) in (Annotated, Required, NotRequired):
        return _resolve(hint.__args__[0], scopes, keeps_extras, pending)
    if not get_args(hint) or get_origin(hint) is _forms.Literal:
        return hint
    args = tuple([_resolve(item, scopes, keeps_extras, pending) for item in hint.__args__])
    if args == hint.__args__:
        return hint
    if isinstance(hint, GenericAlias):
        return GenericAlias(hint.__origin__, args)
    return UnionType(args) if type(hint) is UnionType else hint.copy_with(args)


def _globals_of(cls: type) -> dict:
    if cls.__module__ in _runtime.modules:
        return _runtime.modules[cls.__module__].__dict__
    depth = 0
    while found := _runtime.frame_at(depth := depth + 1):
        if found[0].__globals__.get("__name__") == cls.__module__:
            return found[0].__globals__
    return {}


def get_type_hints(obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False) -> dict:
    if getattr(obj, "__no_type_check__", False):
        return {}
    parameters = {each.__name__: each for each in getattr(obj, "__type_params__", ())}
    if isinstance(obj, type):
        hints = {}
        for cls in reversed(obj.__mro__):
            for name, hint in class_attributes(cls).get("__annotations__", {}).items() if cls is not type else ():
                outer = class_attributes(cls) | _globals_of(cls) if globalns is None else globalns
                hints[name] = _resolve(hint, (outer | parameters, localns), include_extras)
        return hints
    if not hasattr(obj, "__annotations__") and not callable(obj):
        raise TypeError(f"{obj!r} is not a module, class, method, or function.")
    inner = obj
    while hasattr(inner, "__wrapped__"):
        inner = inner.__wrapped__
    outer = (
        getattr(inner, "__globals__", getattr(inner, "__dict__", {})) if globalns is None else globalns
    ) | parameters
    annotations = getattr(obj, "__annotations__", {})
    return {name: _resolve(hint, (outer, localns), include_extras) for name, hint in annotations.items()}


_prohibited = frozenset(
    "__new__ __init__ __slots__ __getnewargs__ _fields _field_defaults _make _replace _asdict".split()
)
