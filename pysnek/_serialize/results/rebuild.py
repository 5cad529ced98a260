"""Rebuilds the classes and instances in a result, for the native decoder.

For a source, it runs no code that the task can choose. A function is the caller's own code, so the modules that it
loaded may be imported here, and may restore their own instances.
"""

import builtins
import collections
import contextlib
import copy
import enum
import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType, MemberDescriptorType, MethodDescriptorType, MethodType, WrapperDescriptorType
from typing import Any, NoReturn

import numpy as np

from pysnek._base.errors import ResultError, StepLimitExceeded, Unsupported
from pysnek._base.printable import make_printable
from pysnek._serialize.results.by_name import (
    as_if_unpickled,
    imported_class,
    imported_function,
    inert_standard_class,
    is_written_in_python,
    pickling_hooks,
)
from pysnek._serialize.results.makers import Maker, take
from pysnek._serialize.results.numpy_values import NEEDED_FOR_NUMPY, REAL_SCALARS, real_array
from pysnek._serialize.results.stand_ins import CONVERTERS
from pysnek._serialize.results.standard import (
    FILLERS,
    MAKERS,
    NEEDED,
    QUICK_MAKERS,
    Filler,
    full_name,
    is_listed,
    maker_of_stand_in,
    standard_class,
)
from pysnek._serialize.results.tracebacks import make_traceback
from pysnek._serialize.results.watchdog import Watchdog, expect_foreign_code

_BUILTIN_CLASSES = {
    name: value for name, value in vars(builtins).items() if isinstance(value, type) and value.__module__ == "builtins"
} | {"NoneType": type(None), "Unsupported": Unsupported, "StepLimitExceeded": StepLimitExceeded}
_BUILTIN_CLASSES["OutputLimitExceeded"] = MemoryError
_PAYLOAD_FILLERS: dict[type, Callable[[Any, Any], None]] = {
    list: list.extend,
    dict: dict.update,
    set: set.update,
    bytearray: bytearray.extend,
}
_NEVER_DESCRIBE_DATA = {FunctionType, WrapperDescriptorType, MethodDescriptorType, str, tuple, dict, type(None)}
_IMMUTABLE = (int, float, str, bytes, tuple, frozenset)
_UNICODE_SUBJECTS = {UnicodeDecodeError: bytes, UnicodeEncodeError: str, UnicodeTranslateError: str}
_MESSAGE = "_pysnek_message"
_DEEPEST_KEY, _LARGEST_KEY = 200, 1_000_000
_TOO_LARGE = (
    "the task's result and output take {:,} bytes, which is more than max_result or than the host has room for;"
    " return less, or pass max_result=None"
)
# Python 3.12 has these messages of its own for syntax that a later version allows.
_ALLOWED_LATER = {
    "multiple exception types must be parenthesized": "3.14",
    "iterable unpacking cannot be used in comprehension": "3.15",
    "dict unpacking cannot be used in dict comprehension": "3.15",
}
_NO_MESSAGE = "<exception str() failed>"
_MAX_FIELDS, _MAX_ANCESTORS = 10_000, 500  # of a stand-in, which takes more than linear time to make


class StandIn:
    """Marks a class that has the name of one in the task, and none of its code."""

    __slots__ = ()


@dataclass(frozen=True)
class Omitted:
    """Takes the place of something that could not travel, where the rest is useful without it."""

    kind: str

    def __call__(self, *args: object, **keywords: object) -> NoReturn:
        raise ResultError(f"this {self.kind} was left behind in the task")

    def __repr__(self) -> str:
        return f"<{self.kind} in the task>"


@contextlib.contextmanager
def decoding() -> Iterator[None]:
    """A context in which any exception becomes the error of the task whose value is being decoded."""
    try:
        yield
    except ResultError:
        raise
    except Exception as problem:
        raise ResultError(f"the task's value cannot be rebuilt ({type(problem).__name__}: {problem})") from None


def _is_builtin(cls: type) -> bool:
    return _BUILTIN_CLASSES.get(cls.__name__) is cls


def _show_attributes(self: Any) -> str:
    return f"{type(self).__qualname__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def _show_member(self: Any) -> str:
    return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"


def _hash_within_bounds(self: tuple[object, ...]) -> int:
    """The task's own __hash__ may have spared it a tuple that would overflow CPython's stack, or take for ever."""
    level, visited = [self], 0
    for _ in range(_DEEPEST_KEY):
        visited += sum(map(len, level))
        if visited > _LARGEST_KEY:
            break
        level = [item for outer in level for item in outer if isinstance(item, tuple)]
        if not level:
            return tuple.__hash__(self)
    raise ResultError("a key is too deep or too large to hash")


def _check_unicode_error(base: Any, error: BaseException) -> None:
    """Some releases of CPython read the faulty character from wherever these two attributes point."""
    subject, start = vars(base)["object"], vars(base)["start"]
    if not isinstance(subject.__get__(error), _UNICODE_SUBJECTS[base]):
        subject.__set__(error, _UNICODE_SUBJECTS[base]())
    start.__set__(error, max(0, start.__get__(error)))


def _message(self: BaseException) -> str:
    message: str | None = vars(self).get(_MESSAGE)
    base: Any = next(filter(_is_builtin, type(self).__mro__))
    return base.__str__(self) if message is None else message


def _fill_os_error(error: OSError, args: tuple[Any, ...], attributes: dict[str, Any]) -> None:
    """CPython reads the args in __new__, and its message would show a filename that has been set to None."""
    for name, value in zip(("errno", "strerror"), args if len(args) == 2 else (), strict=False):
        vars(OSError)[name].__set__(error, value)
    for name in ("filename", "filename2"):
        if attributes.get(name) is None:
            attributes.pop(name, None)


@dataclass(frozen=True)
class _Plan:
    """How the instances of one class are made."""

    builtin: Any  # the nearest builtin ancestor
    standard: Any  # the nearest that has a maker or a filler
    allocator: Any  # the nearest that is written in C
    maker: Maker | None
    filler: Filler | None
    members: dict[str, Any]  # with those that it inherits, except from `object`
    slots: dict[str, Any]
    hooks: frozenset[str]  # those for pickling that are to be honoured
    runs_python: bool  # whether it has such hooks, or is hashed or compared by Python code

    @classmethod
    def of(cls, subject: type, may_import: bool) -> "_Plan":
        ancestors = subject.__mro__
        listed = {full_name(base.__module__, base.__qualname__): base for base in ancestors if is_listed(base)}
        name = next((name for name in listed if name in MAKERS or name in FILLERS), "")
        members = {name: member for base in reversed(ancestors[:-1]) for name, member in vars(base).items()}
        builtin = next(filter(_is_builtin, ancestors))
        maker = MAKERS.get(name) or maker_of_stand_in(subject, may_import)
        has_hooks = may_import and maker is None and StandIn not in ancestors
        return cls(
            builtin,
            listed.get(name),
            next(base for base in ancestors if _is_builtin(base) or not is_written_in_python(base)),
            maker,
            FILLERS.get(name),
            members,
            {name: member for name, member in members.items() if type(member) is MemberDescriptorType},
            hooks := pickling_hooks(subject) if has_hooks else frozenset(),
            bool(hooks) or any(type(members.get(name)) is FunctionType for name in ("__hash__", "__eq__")),
        )

    def set_attributes(self, instance: Any, attributes: dict[str, Any]) -> None:
        """Fills slots and the __dict__ directly, past any property or __setattr__."""
        for name in self.slots.keys() & attributes.keys():
            self.slots[name].__set__(instance, attributes.pop(name))
        if attributes:
            object.__getattribute__(instance, "__dict__").update(attributes)


def _member_of(cls: Any, attributes: dict[str, Any]) -> Any:
    """A member with no name of its own is a combination of flags."""
    name = attributes.get("_name_")
    return cls[name] if type(name) is str and name in cls.__members__ else cls(take(attributes, "_value_", int))


class Rebuilder:
    real_scalars, real_array = REAL_SCALARS, staticmethod(real_array)

    def __init__(
        self, known: dict[int, object], sources: dict[str, str], may_import: bool = False, timeout: float | None = None
    ) -> None:
        self.known, self._timeout = known, timeout
        self._sources, self._may_import = sources, may_import
        self._by_name: dict[tuple[str, str], type | None] = {}
        self._lenient = False
        self._stand_ins: dict[tuple[object, ...], type] = {}
        self._plans: dict[int, tuple[type, _Plan]] = {}

    def run(self, decode: Callable[..., Any], *arguments: Any) -> Any:
        """Calls a function of the native decoder, with this rebuilder as its last argument."""
        if self._timeout is None:
            return decode(*arguments, self)
        with Watchdog(self._timeout):
            return decode(*arguments, self)

    def refuse(self, kind: str, attribute: object, holders: Iterable[type] = ()) -> Omitted:
        """A class with hooks for pickling is expected to drop what cannot travel."""
        is_dropped = any(self._plan(holder).hooks for holder in holders)
        if self._lenient or is_dropped or (type(attribute) is str and attribute == "default_factory"):
            return Omitted(kind)
        raise ResultError(f"a task cannot return {kind} objects: return data, such as a list")

    def make_class(
        self, name: str, qualname: str, module_name: str, ancestors: tuple[type, ...], is_in_image: bool
    ) -> type:
        """`module_name` is followed, for a named tuple, by a colon and the names of its fields."""
        module, has_fields, listed_fields = module_name.partition(":")
        fields = tuple(listed_fields.split()) if has_fields else None
        if module == "builtins" and name in _BUILTIN_CLASSES:
            return _BUILTIN_CLASSES[name]
        if listed := standard_class("collections" if (module, name) == ("builtins", "deque") else module, qualname):
            return listed
        if is_in_image and (found := self._find_class(module, qualname)) is not None:
            return found
        if len(fields or ()) > _MAX_FIELDS or len(ancestors) > _MAX_ANCESTORS:
            raise ResultError(f"the class {name:.100} has too many fields or ancestors to be rebuilt")
        key = module, qualname, fields, *map(id, ancestors)
        if key not in self._stand_ins:
            self._stand_ins[key] = self._stand_in(
                name, {"__module__": module, "__qualname__": qualname}, fields, ancestors
            )
        return self._stand_ins[key]

    def _find_class(self, module: str, qualname: str) -> type | None:
        if (module, qualname) not in self._by_name:
            found = imported_class(module, qualname) if self._may_import else None
            self._by_name[module, qualname] = found or inert_standard_class(module, qualname)
        return self._by_name[module, qualname]

    def _is_found(self, cls: type) -> bool:
        return self._by_name.get((cls.__module__, cls.__qualname__)) is cls

    def _stand_in(
        self, name: str, members: dict[str, Any], fields: tuple[str, ...] | None, ancestors: tuple[type, ...]
    ) -> type:
        bases: list[type] = []
        if fields is not None and ancestors[0] is tuple:
            bases.append(collections.namedtuple("Fields", fields, rename=True))
        for ancestor in ancestors:
            inert = StandIn in ancestor.__mro__ or _is_builtin(ancestor) or is_listed(ancestor)
            inert = inert or (self._may_import and issubclass(ancestor, BaseException) and self._is_found(ancestor))
            if inert and ancestor is not object and not any(ancestor in base.__mro__ for base in bases):
                bases.append(ancestor)
        if tuple in ancestors:
            members["__hash__"] = _hash_within_bounds
        if BaseException in ancestors:
            members["__str__"] = _message
        elif any((ancestor.__module__, ancestor.__name__) == ("enum", "Enum") for ancestor in ancestors):
            members |= {"__repr__": _show_member, "name": property(lambda member: member._name_)}
            members["value"] = property(lambda member: member._value_)
        elif not bases:
            members["__repr__"] = _show_attributes
        return type(name, (*bases, StandIn), members)

    def find_function(self, module: str, code: tuple[str, str, str, int]) -> object:
        _, qualname, _, first_line = code
        return imported_function(module, qualname, first_line) if self._may_import else None

    def bind_method(self, function: object, owner: object) -> object:
        """A builtin function is given by its name."""
        if not self._may_import or isinstance(owner, StandIn | Omitted) or isinstance(function, Omitted):
            return None
        if isinstance(function, str):
            return getattr(owner, function, None)
        return MethodType(function, owner) if callable(function) else None

    def _plan(self, cls: type) -> _Plan:
        if id(cls) not in self._plans:
            self._plans[id(cls)] = cls, _Plan.of(cls, self._may_import)
        return self._plans[id(cls)][1]

    def direct_form(self, cls: type) -> tuple[object, frozenset[str] | tuple[str, ...]] | None:
        """Says whether the decoder may make the class's instances itself: see tree_decoder.h.

        It may if they have a quick maker, or if begin_instance() and finish_instance() would only allocate one and
        store its payload and attributes.
        """
        plan = self._plan(cls)
        if plan.standard is cls and (quick := QUICK_MAKERS.get(full_name(cls.__module__, cls.__qualname__))):
            return quick[0], tuple(quick[1].split())
        is_converted = (cls.__module__, cls.__qualname__) in CONVERTERS or issubclass(cls, np.generic)
        if plan.maker or plan.filler or plan.hooks or is_converted or isinstance(cls, enum.EnumType):
            return None
        # The decoder drops what it has made if it then meets a part that is not simple, and a finalizer would see that.
        if (
            plan.allocator not in (plan.builtin, collections.defaultdict)
            or plan.builtin not in (object, dict, *_IMMUTABLE)
            or "__del__" in plan.members
        ):
            return None
        doubtful = {name: member for name, member in plan.members.items() if type(member) not in _NEVER_DESCRIBE_DATA}
        descriptors = {name for name, member in doubtful.items() if inspect.isdatadescriptor(member)}
        return plan.builtin, frozenset({"__class__", *descriptors} - plan.slots.keys())

    def begin_instance(self, cls: type) -> Any:
        plan = self._plan(cls)
        if self._timeout is not None and plan.runs_python:
            expect_foreign_code()
        if plan.maker:
            return NEEDED.get(plan.maker, NEEDED_FOR_NUMPY.get(cls))
        if plan.builtin in _IMMUTABLE or isinstance(cls, enum.EnumType):
            return None
        if issubclass(plan.builtin, BaseException):
            return None if BaseExceptionGroup in cls.__mro__ else plan.allocator.__new__(cls)
        is_module = (cls.__module__, cls.__name__) == ("builtins", "module")
        if is_module or (plan.builtin is not object and plan.builtin not in _PAYLOAD_FILLERS):
            return self.refuse(cls.__name__, None)
        return plan.allocator.__new__(cls)

    def finish_instance(
        self, cls: Any, instance: Any, payload: Any, attributes: dict[str, Any], is_in_cycle: bool
    ) -> Any:
        plan = self._plan(cls)
        if type(instance) is Omitted:
            return instance
        if isinstance(cls, enum.EnumType):
            return _member_of(cls, attributes)
        if plan.maker:
            instance = plan.maker(plan.standard, cls, attributes)
        elif plan.filler:
            plan.filler(plan.standard, instance, payload, attributes)
        elif plan.builtin in _IMMUTABLE:
            instance = (cls if cls in (np.str_, np.bytes_) else plan.builtin).__new__(cls, payload)
        elif plan.builtin in _PAYLOAD_FILLERS:
            _PAYLOAD_FILLERS[plan.builtin](instance, payload)
        elif plan.builtin is not object:
            instance = self._finish_exception(cls, plan.builtin, instance, attributes)
        plan.set_attributes(instance, attributes)
        if (convert := CONVERTERS.get((cls.__module__, cls.__qualname__))) and StandIn in cls.__bases__:
            return instance if is_in_cycle else convert(instance)
        if plan.hooks:
            return as_if_unpickled(instance, plan.hooks, is_in_cycle)
        if plan.builtin in _UNICODE_SUBJECTS:
            _check_unicode_error(plan.builtin, instance)
        return instance

    def _finish_exception(self, cls: type, base: Any, exception: Any, attributes: dict[str, Any]) -> Any:
        args = take(attributes, "__given_args__", tuple) if "__given_args__" in attributes else ()
        if exception is None:
            members = take(attributes, "_exceptions_", tuple, list)
            exception = BaseExceptionGroup.__new__(cls, attributes.pop("_message_"), members)
        # A subclass may give its builtin base args that the base would not accept.
        with contextlib.suppress(TypeError):
            base.__init__(exception, *args)
        if isinstance(exception, OSError):
            _fill_os_error(exception, args, attributes)
        state = {
            "args": args,
            "__traceback__": make_traceback(attributes.pop("__trace__", None), self._sources),
            "__cause__": attributes.pop("__given_cause__", None),
            "__context__": attributes.pop("__context__", None),
            "__suppress_context__": bool(attributes.pop("__suppress_context__", False)),
        }
        for name, value in state.items():
            vars(BaseException)[name].__set__(exception, value)
        return exception

    def lenient(self) -> "Rebuilder":
        """A copy that puts an Omitted in the place of each object that cannot travel."""
        lenient = copy.copy(self)
        lenient._lenient = True
        return lenient

    def error(self, decode: Callable[["Rebuilder"], tuple[Any, str | int | None]]) -> BaseException:
        """The exception that `decode` gives, with the message that it had in the task."""
        try:
            with decoding():
                error, message = self.lenient().run(decode)
                if type(message) is int:
                    return MemoryError(_TOO_LARGE.format(message))
                if not isinstance(error, BaseException):
                    return MemoryError()  # The heap had no room even for the exception.
                make_printable(error)
                if type(error) is SyntaxError and (version := _ALLOWED_LATER.get(str(error.msg))):
                    error.msg += f" (Python {version} allows more here, but tasks run Python 3.12)"
                    return error
                if message is None:
                    return error
                return self._with_message(error, message if isinstance(message, str) else _NO_MESSAGE)
        except ResultError as problem:
            return ResultError(f"the task raised an exception that cannot travel: {problem}")

    def _with_message(self, error: BaseException, message: str) -> BaseException:
        """Makes the error show the message that it had in the task, where the code of objects that are now stand-ins
        may have made it.
        """
        cls = type(error)
        if not isinstance(error, StandIn):
            if not (_is_builtin(cls) or is_listed(cls)) or (message is not _NO_MESSAGE and str(error) == message):
                return error
            members = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
            original = error
            error = self._plan(cls).allocator.__new__(
                self._stand_in(cls.__name__, members, None, cls.__mro__), *error.args
            )
            for name in ("args", "__traceback__", "__cause__", "__context__", "__suppress_context__"):
                setattr(error, name, getattr(original, name))
            vars(error).update(vars(original))
        vars(error)[_MESSAGE] = message
        return error
