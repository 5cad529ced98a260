"""Generates the methods of a dataclass. Those that are often called are compiled from source, all together."""

from __future__ import annotations

from abc import update_abstractmethods

from _runtime import Any, Callable, class_attributes, rename_code, show_items

from ._fields import _FIELD, _FIELD_CLASSVAR, _FIELD_INITVAR, MISSING, Field, _Marker, collect_fields

_FROM_FACTORY = _Marker("<factory>")
_ORDERINGS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


class FrozenInstanceError(AttributeError):
    __module__ = "dataclasses"


class Parameters:
    __slots__ = tuple("init repr eq order unsafe_hash frozen match_args kw_only slots weakref_slot".split())

    def __init__(self, *values: bool) -> None:
        for index, name in enumerate(self.__slots__):
            setattr(self, name, values[index])

    def __repr__(self) -> str:
        return f"_DataclassParams({','.join([f'{name}={getattr(self, name)!r}' for name in self.__slots__])})"


def _parameter(each: Field, scope: dict) -> str:
    if each.default_factory is not MISSING:
        return f"{each.name}=__from_factory__"
    if each.default is MISSING:
        return each.name
    scope[f"__default_{each.name}__"] = each.default
    return f"{each.name}=__default_{each.name}__"


def _initial_value(each: Field, slots: bool, scope: dict) -> str | None:
    name = each.name
    if each.default_factory is not MISSING:
        scope[f"__factory_{name}__"] = each.default_factory
        return f"__factory_{name}__()" + (f" if {name} is __from_factory__ else {name}" if each.init else "")
    if each.init:
        return name
    scope[f"__default_{name}__"] = each.default
    return f"__default_{name}__" if slots and each.default is not MISSING else None


def _init_source(cls: type, listed: list[Field], options: Parameters, scope: dict) -> str:
    self = "__dataclass_self__" if "self" in cls.__dataclass_fields__ else "self"
    positional, named, lines = [self], [], []
    for each in listed:
        if each.init:
            parameter = _parameter(each, scope)
            if not each.kw_only and "=" in positional[-1] and "=" not in parameter:
                raise TypeError(f"non-default argument {each.name!r} follows default argument")
            (named if each.kw_only else positional).append(parameter)
        if each._field_type is _FIELD and (value := _initial_value(each, options.slots, scope)):
            name = each.name
            lines.append(f"__setattr__({self}, {name!r}, {value})" if options.frozen else f"{self}.{name} = {value}")
    if hasattr(cls, "__post_init__"):
        passed = ", ".join([each.name for each in listed if each._field_type is _FIELD_INITVAR])
        lines.append(f"{self}.__post_init__({passed})")
    return f"def __init__({', '.join(positional + ['*'] + named if named else positional)}): {'; '.join(lines) or 0}"


def _tuple_source(subject: str, fields: list[Field]) -> str:
    return f"({''.join([f'{subject}.{each.name},' for each in fields])})"


def _comparison_source(name: str, symbol: str, fields: list[Field]) -> str:
    test = f"{_tuple_source('self', fields)} {symbol} {_tuple_source('other', fields)}"
    return f"def {name}(self, other): return {test} if type(other) is type(self) else NotImplemented"


def __create_fn__() -> None:
    """pprint recognizes a generated __repr__ by finding this function's name in its __wrapped__."""


def _make_repr(names: list[str]) -> Callable:
    def __repr__(self: Any) -> str:
        opening = f"{self.__class__.__qualname__}("
        return show_items(self, opening, names, ")", "...", lambda name: f"{name}={getattr(self, name)!r}")

    __repr__.__wrapped__ = __create_fn__
    return __repr__


def _freeze(cls: type, names: list[str]) -> None:
    def __setattr__(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    for method in (__setattr__, __delattr__):
        _refuse_to_overwrite(cls, method.__name__)
        setattr(cls, method.__name__, method)


def _refuse_to_overwrite(cls: type, name: str, advice: str = "") -> None:
    if name in class_attributes(cls):
        raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}{advice}")


def _check_options(cls: type, options: Parameters) -> None:
    inherited = [base.__dataclass_params__.frozen for base in cls.__mro__[1:] if hasattr(base, "__dataclass_params__")]
    if any(inherited) and not options.frozen:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if inherited and not any(inherited) and options.frozen:
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")
    if options.order and not options.eq:
        raise ValueError("eq must be true if order is true")
    if options.weakref_slot and not options.slots:
        raise TypeError("weakref_slot is True but slots is False")


def _comparison_sources(cls: type, fields: list[Field], options: Parameters) -> list[str]:
    own, compared, sources = class_attributes(cls), [each for each in fields if each.compare], []
    if options.eq and "__eq__" not in own:
        sources.append(_comparison_source("__eq__", "==", compared))
    for name, symbol in _ORDERINGS.items() if options.order else ():
        _refuse_to_overwrite(cls, name, ". Consider using functools.total_ordering")
        sources.append(_comparison_source(name, symbol, compared))
    # Python itself sets __hash__ to None in a class that defines __eq__.
    has_hash = "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)
    if options.unsafe_hash and has_hash:
        _refuse_to_overwrite(cls, "__hash__")
    if options.unsafe_hash or (options.eq and options.frozen and not has_hash):
        hashed = [each for each in fields if (each.compare if each.hash is None else each.hash)]
        sources.append(f"def __hash__(self): return hash({_tuple_source('self', hashed)})")
    elif options.eq and not has_hash:
        cls.__hash__ = None
    return sources


def _with_slots(cls: type, names: list[str], options: Parameters) -> type:
    if "__slots__" in class_attributes(cls):
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    inherited = [name for base in cls.__mro__[1:] for name in class_attributes(base).get("__slots__", ())]
    body = {name: value for name, value in class_attributes(cls).items() if name not in names}
    wanted = names + ["__weakref__"] if options.weakref_slot else names
    body["__slots__"] = tuple([name for name in wanted if name not in inherited])
    body["__qualname__"] = cls.__qualname__
    if options.frozen:

        def __setstate__(self: Any, state: list) -> None:
            for name, value in zip(names, state, strict=False):
                object.__setattr__(self, name, value)

        body.setdefault("__getstate__", lambda self: [getattr(self, name) for name in names])
        body.setdefault("__setstate__", __setstate__)
    return type(cls)(cls.__name__, cls.__bases__, body)


class _SignatureDoc:
    """A descriptor that computes a dataclass's default docstring only when it is read, which is rare."""

    def __get__(self, instance: Any, owner: type) -> str:
        import inspect

        return owner.__name__ + str(inspect.signature(owner)).removesuffix(" -> None")


_SIGNATURE_DOC = _SignatureDoc()


def process(cls: type, options: Parameters) -> type:
    _check_options(cls, options)
    cls.__dataclass_fields__, cls.__dataclass_params__ = collect_fields(cls, options.kw_only), options
    listed = [each for each in cls.__dataclass_fields__.values() if each._field_type is not _FIELD_CLASSVAR]
    fields = [each for each in listed if each._field_type is _FIELD]
    names, own = [each.name for each in fields], class_attributes(cls)
    scope = {"__name__": cls.__module__, "__from_factory__": _FROM_FACTORY, "__setattr__": object.__setattr__}
    sources, methods = _comparison_sources(cls, fields, options), {}
    if options.init and (source := _init_source(cls, listed, options, scope)) and "__init__" not in own:
        sources.append(source)
    exec("\n".join(sources), scope, methods)
    if "__init__" in methods:
        methods["__init__"].__annotations__ = {each.name: each.type for each in listed if each.init} | {"return": None}
    for name, method in methods.items():
        rename_code(method, f"{cls.__qualname__}.{name}")
        setattr(cls, name, method)
    if options.repr and "__repr__" not in own:
        cls.__repr__ = _make_repr([each.name for each in fields if each.repr])
    if options.match_args and "__match_args__" not in own:
        cls.__match_args__ = tuple([each.name for each in listed if each.init and not each.kw_only])
    if not cls.__doc__:
        cls.__doc__ = _SIGNATURE_DOC
    if options.slots:
        cls = _with_slots(cls, names, options)
    if options.frozen:
        _freeze(cls, names)
    return update_abstractmethods(cls)
