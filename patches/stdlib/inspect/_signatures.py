"""Signatures of callables, and binding arguments to them."""

from __future__ import annotations

from enum import IntEnum

from _runtime import (
    MISSING,
    Any,
    Callable,
    Iterable,
    builtins_namespace,
    class_lookup,
    function,
    mappingproxy,
    method,
    show_type,
)

__name__ = "inspect"

CO_VARARGS, CO_VARKEYWORDS = 4, 8
_ParameterKind = IntEnum(
    "_ParameterKind", "POSITIONAL_ONLY POSITIONAL_OR_KEYWORD VAR_POSITIONAL KEYWORD_ONLY VAR_KEYWORD", start=0
)
_ParameterKind.__str__ = lambda self: self.name
_ParameterKind.__format__ = lambda self, spec: format(self.name, spec)
_POSITIONAL_ONLY, _POSITIONAL_OR_KEYWORD, _VAR_POSITIONAL, _KEYWORD_ONLY, _VAR_KEYWORD = _ParameterKind


class _empty:
    pass


def formatannotation(annotation: Any, base_module: str | None = None) -> str:
    return show_type(annotation).replace("typing.", "")


def _set_state(self: Parameter | Signature, state: dict) -> None:
    """The caller's objects arrive with CPython's private names."""
    for name, value in state.items():
        setattr(self, name.removeprefix("_"), value)


class Parameter:
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = _ParameterKind
    empty = _empty

    def __init__(self, name: str, kind: int, *, default: Any = _empty, annotation: Any = _empty) -> None:
        self.name, self.kind, self.default, self.annotation = name, _ParameterKind(kind), default, annotation

    __setstate__ = _set_state

    def replace(self, **changes: Any) -> Parameter:
        return type(self)(**vars(self) | changes)

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.kind))

    def __str__(self) -> str:
        text, typed = (
            {_VAR_POSITIONAL: "*", _VAR_KEYWORD: "**"}.get(self.kind, "") + self.name,
            self.annotation is not _empty,
        )
        if typed:
            text += f": {formatannotation(self.annotation)}"
        return text if self.default is _empty else f"{text}{' = ' if typed else '='}{self.default!r}"

    def __repr__(self) -> str:
        return f'<Parameter "{self}">'


class BoundArguments:
    def __init__(self, signature: Signature, arguments: dict) -> None:
        self.signature, self.arguments = signature, arguments

    def _split_(self) -> tuple[tuple, dict]:
        args, keywords, in_order = [], {}, True
        for name, each in self.signature.parameters.items():
            in_order = in_order and each.kind < _KEYWORD_ONLY and name in self.arguments
            if in_order:
                args += self.arguments[name] if each.kind is _VAR_POSITIONAL else [self.arguments[name]]
            elif name in self.arguments:
                keywords |= self.arguments[name] if each.kind is _VAR_KEYWORD else {name: self.arguments[name]}
        return tuple(args), keywords

    args, kwargs = property(lambda self: self._split_()[0]), property(lambda self: self._split_()[1])

    def apply_defaults(self) -> None:
        self.arguments = {
            name: value
            for name, each in self.signature.parameters.items()
            if (value := self.arguments.get(name, {_VAR_POSITIONAL: (), _VAR_KEYWORD: {}}.get(each.kind, each.default)))
            is not _empty
        }

    def __repr__(self) -> str:
        return f"<BoundArguments ({', '.join([f'{name}={value!r}' for name, value in self.arguments.items()])})>"


class Signature:
    empty = _empty

    def __init__(self, parameters: Iterable | None = None, *, return_annotation: Any = _empty) -> None:
        self.parameters = mappingproxy({each.name: each for each in parameters or ()})
        self.return_annotation = return_annotation

    __setstate__ = _set_state

    @classmethod
    def from_callable(cls, obj: Callable, **options: Any) -> Signature:
        return signature(obj, **options)

    def replace(self, *, parameters: Any = MISSING, return_annotation: Any = MISSING) -> Signature:
        returned = self.return_annotation if return_annotation is MISSING else return_annotation
        return type(self)(self.parameters.values() if parameters is MISSING else parameters, return_annotation=returned)

    def _bind(self, args: tuple, keywords: dict, complete: bool) -> BoundArguments:
        bound, missing = {}, []
        for name, each in self.parameters.items():
            if each.kind is _VAR_POSITIONAL and args:
                bound[name], args = args, ()
            elif each.kind is _VAR_KEYWORD and keywords:
                bound[name], keywords = keywords, {}
            elif each.kind < _VAR_POSITIONAL and args:
                if each.kind is _POSITIONAL_OR_KEYWORD and name in keywords:
                    raise TypeError(f"multiple values for argument {name!r}")
                bound[name], args = args[0], args[1:]
            elif each.kind in (_POSITIONAL_OR_KEYWORD, _KEYWORD_ONLY) and name in keywords:
                bound[name] = keywords.pop(name)
            elif complete and each.default is _empty and each.kind not in (_VAR_POSITIONAL, _VAR_KEYWORD):
                missing.append(name)
        if args:
            raise TypeError("too many positional arguments")
        if missing:
            raise TypeError(f"missing a required argument: {missing[0]!r}")
        if keywords:
            raise TypeError(f"got an unexpected keyword argument {next(iter(keywords))!r}")
        return BoundArguments(self, bound)

    def bind(self, /, *args: Any, **keywords: Any) -> BoundArguments:
        return self._bind(args, keywords, True)

    def bind_partial(self, /, *args: Any, **keywords: Any) -> BoundArguments:
        return self._bind(args, keywords, False)

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Signature) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        kinds, parts = [each.kind for each in self.parameters.values()], list(map(str, self.parameters.values()))
        if _KEYWORD_ONLY in kinds and _VAR_POSITIONAL not in kinds:
            parts.insert(kinds.index(_KEYWORD_ONLY), "*")
        if _POSITIONAL_ONLY in kinds:
            parts.insert(kinds.count(_POSITIONAL_ONLY), "/")
        returned = self.return_annotation
        return f"({', '.join(parts)})" + ("" if returned is _empty else f" -> {formatannotation(returned)}")

    def __repr__(self) -> str:
        return f"<Signature {self}>"


def _of_function(subject: function) -> Signature:
    code, hints = subject.__code__, subject.__annotations__
    positional, named = code.co_argcount, code.co_kwonlyargcount
    kinds = [
        _POSITIONAL_ONLY if index < code.co_posonlyargcount else _POSITIONAL_OR_KEYWORD for index in range(positional)
    ] + [_KEYWORD_ONLY] * named
    kinds += [
        kind for kind, flag in ((_VAR_POSITIONAL, CO_VARARGS), (_VAR_KEYWORD, CO_VARKEYWORDS)) if code.co_flags & flag
    ]
    defaults = dict(zip(code.co_varnames[:positional][::-1], (subject.__defaults__ or ())[::-1], strict=False))
    defaults |= subject.__kwdefaults__ or {}
    parameters = [
        Parameter(name, kind, default=defaults.get(name, _empty), annotation=hints.get(name, _empty))
        for name, kind in zip(code.co_varnames, kinds, strict=False)
    ]
    return Signature(sorted(parameters, key=lambda each: each.kind), return_annotation=hints.get("return", _empty))


def _with_given(found: Signature, count: int, keywords: dict) -> Signature:
    """Returns the signature that is left once `count` positional arguments and these keywords are supplied."""
    kept, named_only = [], False
    for index, each in enumerate(found.parameters.values()):
        if each.name in keywords:
            each, named_only = each.replace(default=keywords[each.name]), True
        if not (index < count and each.kind < _VAR_POSITIONAL or named_only and each.kind is _VAR_POSITIONAL):
            kept.append(
                each.replace(kind=_KEYWORD_ONLY) if named_only and each.kind is _POSITIONAL_OR_KEYWORD else each
            )
    return found.replace(parameters=kept)


def signature(obj: Callable, *, follow_wrapped: bool = True) -> Signature:
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if type(obj) is method:
        return _with_given(signature(obj.__func__, follow_wrapped=follow_wrapped), 1, {})
    if isinstance(declared := getattr(obj, "__signature__", None), Signature):
        return declared
    if follow_wrapped and not isinstance(obj, type) and hasattr(obj, "__wrapped__"):
        return signature(obj.__wrapped__)
    if type(obj) is function:
        return _of_function(obj)
    if type(obj).__name__ == "partial":
        return _with_given(signature(obj.func), len(obj.args), obj.keywords)
    candidates = [class_lookup(type(obj), "__call__")]
    for cls in obj.__mro__ if isinstance(obj, type) else ():
        candidates += [getattr(cls, name) for name in ("__new__", "__init__") if name in cls.__dict__]
    for candidate in candidates:
        if type(candidate) is function and candidate.__globals__ is not builtins_namespace:
            return _with_given(signature(candidate), 1, {})
    if isinstance(obj, type) and obj.__new__ is object.__new__:
        return Signature()
    raise ValueError(f"no signature found for builtin {obj!r}")
