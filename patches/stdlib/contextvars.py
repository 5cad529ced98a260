"""Context variables. A task has one thread, and so one current context."""

from __future__ import annotations

from collections.abc import Mapping

from _runtime import MISSING, Callable, GenericAlias, Iterator

__all__ = ["Context", "ContextVar", "Token", "copy_context"]


class Context(Mapping):
    def __init__(self) -> None:
        self._values, self._entered = {}, False
        self._decimal = None  # the decimal module's context, while this one is not current

    def __getitem__(self, variable: ContextVar) -> object:
        if type(variable) is not ContextVar:
            raise TypeError(f"a ContextVar key was expected, got {variable!r}")
        return self._values[variable]

    def __iter__(self) -> Iterator[ContextVar]:
        return iter(list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def copy(self) -> Context:
        duplicate = Context()
        duplicate._values.update(self._values)
        duplicate._decimal = _decimal_variable.peek() if _decimal_variable and self is _current else self._decimal
        return duplicate

    def run(self, function: Callable, /, *args: object, **keywords: object) -> object:
        global _current
        if self._entered:
            raise RuntimeError(f"cannot enter context: {self!r} is already entered")
        outer, _current, self._entered = _current, self, True
        if _decimal_variable:
            outer._decimal = _decimal_variable.set(self._decimal)
        try:
            return function(*args, **keywords)
        finally:
            if _decimal_variable:
                self._decimal = _decimal_variable.set(outer._decimal)
            _current, self._entered = outer, False


_current = Context()
_decimal_variable = None  # The decimal module sets this. It keeps the value in a global, which is quicker to read.


def copy_context() -> Context:
    return _current.copy()


class Token:
    MISSING = object()
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, variable: ContextVar, old_value: object) -> None:
        self.var, self.old_value, self._context, self._used = variable, old_value, _current, False


class ContextVar:
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, name: str, /, *, default: object = MISSING) -> None:
        if not isinstance(name, str):
            raise TypeError("context variable name must be a str")
        self.name, self._default = name, default

    def get(self, default: object = MISSING, /) -> object:
        value = _current._values.get(self, self._default if default is MISSING else default)
        if value is MISSING:
            raise LookupError(self)
        return value

    def set(self, value: object, /) -> Token:
        token = Token(self, _current._values.get(self, Token.MISSING))
        _current._values[self] = value
        return token

    def reset(self, token: Token, /) -> None:
        if token._used:
            raise RuntimeError(f"{token!r} has already been used once")
        if token.var is not self or token._context is not _current:
            raise ValueError(
                f"{token!r} was created "
                + ("in a different Context" if token.var is self else "by a different ContextVar")
            )
        token._used = True
        if token.old_value is Token.MISSING:
            del _current._values[self]
        else:
            _current._values[self] = token.old_value

    def __repr__(self) -> str:
        default = "" if self._default is MISSING else f" default={self._default!r}"
        return f"<ContextVar name={self.name!r}{default} at {id(self):#x}>"
