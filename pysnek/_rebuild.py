"""Rebuilds the classes and instances in a result, for the native decoder. It runs no code that a task can choose."""

import builtins
from collections.abc import Callable
from types import MemberDescriptorType
from typing import Any, NoReturn

from ._errors import ResultError, StepLimitExceeded, Unsupported
from ._tracebacks import make_traceback

_BUILTIN_CLASSES = {name: value for name, value in vars(builtins).items() if isinstance(value, type)} | {
    "NoneType": type(None),
    "Unsupported": Unsupported,
    "StepLimitExceeded": StepLimitExceeded,
}
_FILLERS: dict[type, Callable[[Any, Any], None]] = {
    list: list.extend,
    dict: dict.update,
    set: set.update,
    bytearray: bytearray.extend,
}
_IMMUTABLE = (int, float, str, bytes, tuple, frozenset)
_MESSAGE = "_pysnek_message"


class StandIn:
    """Marks a class that has the name of one in the task, and none of its code."""

    __slots__ = ()


def _builtin_base(cls: type) -> Any:
    return next(base for base in cls.__mro__ if _BUILTIN_CLASSES.get(base.__name__) is base)


def _show_attributes(self: Any) -> str:
    return f"{type(self).__qualname__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _message(self: BaseException) -> str:
    message: str | None = vars(self).get(_MESSAGE)
    return _builtin_base(type(self)).__str__(self) if message is None else message


def _set_attributes(instance: Any, attributes: dict[str, Any]) -> None:
    """Fills slots and the __dict__ directly, past any property or __setattr__."""
    classes = type(instance).__mro__
    for name, value in attributes.items():
        slot = next((vars(cls)[name] for cls in classes if name in vars(cls)), None)
        if isinstance(slot, MemberDescriptorType):
            slot.__set__(instance, value)
        else:
            object.__getattribute__(instance, "__dict__")[name] = value


class Rebuilder:
    def __init__(self, known: dict[int, object], sources: dict[str, str]) -> None:
        self.known = known
        self._sources = sources
        self._stand_ins: dict[tuple[str, str, tuple[type, ...]], type] = {}

    def refuse(self, kind: str) -> NoReturn:
        raise ResultError(f"a task cannot return a {kind} object: return data, such as a list")

    def make_class(self, name: str, qualname: str, module: str, fields: Any, ancestors: tuple[type, ...]) -> type:
        if module == "builtins" and name in _BUILTIN_CLASSES:
            return _BUILTIN_CLASSES[name]
        bases: list[type] = []
        for ancestor in ancestors:
            inert = issubclass(ancestor, StandIn) or _builtin_base(ancestor) is ancestor
            if inert and ancestor is not object and not any(issubclass(base, ancestor) for base in bases):
                bases.append(ancestor)
        key = module, qualname, tuple(bases)
        if key not in self._stand_ins:
            members: dict[str, Any] = {"__module__": module, "__qualname__": qualname}
            if BaseException in ancestors:
                members["__str__"] = _message
            elif not bases:
                members["__repr__"] = _show_attributes
            self._stand_ins[key] = type(name, (*bases, StandIn), members)
        return self._stand_ins[key]

    def begin_instance(self, cls: type) -> Any:
        base = _builtin_base(cls)
        if base in _IMMUTABLE or base is complex or issubclass(base, BaseExceptionGroup):
            return None
        if base is object or base in _FILLERS or issubclass(base, BaseException):
            return base.__new__(cls)
        self.refuse(cls.__name__)

    def finish_instance(self, cls: type, instance: Any, payload: Any, attributes: dict[str, Any]) -> Any:
        base = _builtin_base(cls)
        if base in _IMMUTABLE:
            instance = base.__new__(cls, payload)
        elif base is complex:
            instance = base.__new__(cls, attributes.pop("_real"), attributes.pop("_imag"))
        elif base in _FILLERS:
            _FILLERS[base](instance, payload)
        elif issubclass(base, BaseException):
            instance = self._finish_exception(cls, instance, attributes)
        _set_attributes(instance, attributes)
        return instance

    def _finish_exception(self, cls: type, exception: Any, attributes: dict[str, Any]) -> Any:
        base, args = _builtin_base(cls), attributes.pop("_args", ())
        if exception is None:
            exception = base.__new__(cls, attributes.pop("message"), attributes.pop("exceptions"))
        try:
            base.__init__(exception, *args)
        except TypeError:
            pass  # A subclass may give its builtin base args that the base would not accept.
        state = {
            "args": args,
            "__traceback__": make_traceback(attributes.pop("_trace", None), self._sources),
            "__cause__": attributes.pop("_cause", None),
            "__context__": attributes.pop("__context__", None),
            "__suppress_context__": attributes.pop("__suppress_context__", False),
        }
        for name, value in state.items():
            vars(BaseException)[name].__set__(exception, value)
        return exception

    def error(self, decode: Callable[["Rebuilder"], tuple[Any, str | None]]) -> BaseException:
        """The exception that `decode` gives, with the message that it had in the task."""
        try:
            error, message = decode(self)
        except ResultError as problem:
            return ResultError(f"the task raised an exception that cannot travel: {problem}")
        if not isinstance(error, BaseException):
            return MemoryError()
        if message is not None and isinstance(error, StandIn):
            vars(error)[_MESSAGE] = message
        return error
