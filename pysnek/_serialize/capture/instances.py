"""Packs the objects that are data: instances with their state as it is, and standard objects by how they are made."""

import array
import ast
import collections
import contextlib
import copyreg
import enum
import functools
import gc
import io
import itertools
import operator
import pickle
import random
import re
import sys
import types
import typing
from collections.abc import Callable
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.origins import Origin
from pysnek._serialize.capture.numpy_generators import generator_recipe
from pysnek._serialize.capture.numpy_values import class_in_tasks, is_made_by_recipe, numpy_recipe, numpy_state
from pysnek._serialize.capture.packer import ATTRIBUTE, CONTAINERS, NAME, WITHIN, Packer, Packing, Refusal
from pysnek._serialize.capture.pandas_values import is_of_pandas, pandas_recipe
from pysnek._serialize.libraries.names import library_name, origin_of_class, origin_of_module
from pysnek._serialize.libraries.outlines import is_python_class

_IMMUTABLE_PAYLOADS: dict[type, Callable[[Any], object]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes.__bytes__,
    tuple: lambda items: tuple(tuple.__iter__(items)),
    frozenset: lambda members: frozenset(frozenset.__iter__(members)),
}
_MUTABLE_PAYLOADS: dict[type, Callable[[Any], object]] = {
    list: list.copy,
    dict: lambda mapping: dict(dict.items(mapping)),
    collections.defaultdict: lambda mapping: dict(dict.items(mapping)),
    collections.OrderedDict: lambda mapping: dict(collections.OrderedDict.items(mapping)),
    set: lambda members: set(set.__iter__(members)),
    bytearray: bytearray.copy,
}
_METHOD_DESCRIPTORS = (types.MethodDescriptorType, types.WrapperDescriptorType, types.MemberDescriptorType)
_CACHED_FUNCTION = type(functools.cache(len))
_COMPARISON_KEY = type(functools.cmp_to_key(operator.sub))
_NOT_STATE = {"__dict__", "__weakref__", "__orig_class__"}
# Instances of these modules' classes never travel by name.
_MODULES_OF_VALUES = ("fractions", "decimal", "array", "pathlib", "pathlib._local", "ipaddress")
_EXCEPTION_DETAILS = {OSError: ("filename", "filename2"), ImportError: ("name", "path")}
_MAX_REENTRIES = 1000
_REDUCERS = ("__reduce__", "__reduce_ex__")
_PICKLING_METHODS = (*_REDUCERS, "__getstate__", "__setstate__")


def _native_base(cls: type) -> type:
    return next(base for base in cls.__mro__ if not is_python_class(base))


def _slots(cls: type) -> dict[str, Any]:
    holders = [base for base in cls.__mro__ if is_python_class(base) or base is collections.defaultdict]
    return {
        name: member
        for base in reversed(holders)
        for name, member in vars(base).items()
        if type(member) is types.MemberDescriptorType and name not in _NOT_STATE
    }


def _has_standard_recipe(cls: type) -> bool:
    """Whether a standard ancestor says how to make its instances, which pysnek's may lay out in another way."""
    standard = [base for base in cls.__mro__[:-1] if origin_of_class(base) is Origin.STANDARD]
    return any(name in vars(base) for base in standard for name in _REDUCERS)


def has_own_recipe(cls: type) -> bool:
    """Whether the class's author, or a call of copyreg.pickle(), says how its instances are to be pickled."""
    if cls in copyreg.dispatch_table:
        return is_python_class(cls) and origin_of_class(cls) is not Origin.STANDARD
    if issubclass(cls, array.array) and cls.__reduce_ex__ is array.array.__reduce_ex__:
        return False  # That method heeds no other, and _recipe() takes its place.
    # The methods that a standard decorator adds, as dataclass() does, only save the state as it is.
    methods = [vars(base)[name] for base in cls.__mro__[:-1] for name in _PICKLING_METHODS if name in vars(base)]
    functions = [method for method in methods if isinstance(method, types.FunctionType)]
    return any(origin_of_module(function.__globals__.get("__name__")) is not Origin.STANDARD for function in functions)


def own_recipe(subject: Any) -> tuple[Any, ...] | None:
    """What the object's own pickling methods return.

    It gives None if the object refuses to be pickled, or is pickled by name. A forked worker would still have such an
    object.
    """
    reducer = copyreg.dispatch_table.get(type(subject))
    try:
        recipe = subject.__reduce_ex__(4) if reducer is None else reducer(subject)
    except (TypeError, RuntimeError, pickle.PicklingError):
        return None
    return recipe if isinstance(recipe, tuple) else None


def shares_its_dict(instance: object) -> bool:
    """Whether something else refers to the instance's __dict__, as after `self.__dict__ = self`.

    Two references are always there: the instance's own, and this call's.
    """
    return bool(type(instance).__dictoffset__) and sys.getrefcount(object.__getattribute__(instance, "__dict__")) > 2


def has_only_attributes(cls: type) -> bool:
    """Whether all the state of the class's instances is in their __dict__."""
    return bool(
        is_python_class(cls)
        and not is_of_pandas(cls)
        and not is_made_by_recipe(cls)
        and cls.__dictoffset__
        and _native_base(cls) is object
        and not _slots(cls)
        and origin_of_class(cls) is not Origin.STANDARD
        and not _has_standard_recipe(cls)
        and not has_own_recipe(cls)
    )


def state_of(instance: object, slots: dict[str, Any]) -> dict[str, Any]:
    state = {}
    for name, member in slots.items():
        try:
            state[name] = member.__get__(instance)
        except AttributeError:
            continue
    if type(instance).__dictoffset__:
        state.update(object.__getattribute__(instance, "__dict__"))
    state.pop("__orig_class__", None)
    return state


def form_of(cls: type) -> tuple[type, dict[str, Any]] | None:
    """The native base and the slots of a class whose instances are packed as they are."""
    base = _native_base(cls)
    if is_made_by_recipe(cls):
        return None
    if issubclass(cls, BaseException):
        return BaseException, _slots(cls)
    if issubclass(cls, random.Random) and not issubclass(cls, random.SystemRandom):
        return random.Random, _slots(cls)
    is_struct_sequence = base is tuple and not is_python_class(cls)
    if base in _IMMUTABLE_PAYLOADS or base in _MUTABLE_PAYLOADS or base is collections.deque:
        return None if is_struct_sequence or issubclass(cls, enum.Enum) else (base, _slots(cls))
    if base is types.SimpleNamespace:
        return object, _slots(cls)
    if base is object and origin_of_class(cls) is not Origin.STANDARD and not _has_standard_recipe(cls):
        return object, _slots(cls)
    return None


def payload_of(instance: Any, base: type) -> Any:
    """A new builtin object with what the instance holds as an instance of its native base, or None."""
    if base is collections.deque:
        return list(collections.deque.__iter__(instance))
    copy = _IMMUTABLE_PAYLOADS.get(base) or _MUTABLE_PAYLOADS.get(base)
    return None if copy is None else copy(instance)


def follows_own_recipe(cls: type) -> bool:
    is_of_extension = origin_of_class(_native_base(cls)) is not Origin.STANDARD
    return has_own_recipe(cls) and not (is_of_pandas(cls) or is_made_by_recipe(cls) or is_of_extension)


def _exception_details(error: BaseException) -> dict[str, Any]:
    """The attributes of an exception that are neither among its arguments nor in its __dict__."""
    names = [
        "__cause__",
        *(name for base in _EXCEPTION_DETAILS if isinstance(error, base) for name in _EXCEPTION_DETAILS[base]),
    ]
    return {name: value for name in names if (value := getattr(error, name)) is not None}


def _describe(subject: object) -> str:
    cls = type(subject)
    if isinstance(subject, io.IOBase):
        return f"an open file ({getattr(subject, 'name', cls.__name__)!r})"
    if cls.__module__ == "builtins":
        return f"a {cls.__name__} object"
    extension = "" if origin_of_class(_native_base(cls)) is Origin.STANDARD else ", which belongs to a C extension,"
    return f"a {cls.__module__}.{cls.__qualname__} object{extension}"


def _recipe(subject: Any) -> tuple[Any, ...] | None:
    """Says how to rebuild an object, as __reduce__() does.

    It is for objects that lack that method, or whose own refers to private parts of CPython.
    """
    cls = type(subject)
    if cls is types.MethodType and not is_of_pandas(type(subject.__self__)):
        return cls, (subject.__func__, subject.__self__)
    if cls in (types.MethodType, types.BuiltinMethodType, types.MethodWrapperType):
        owner = subject.__self__
        return None if owner is None or isinstance(owner, types.ModuleType) else (getattr, (owner, subject.__name__))
    if cls in _METHOD_DESCRIPTORS:
        owner = subject.__objclass__
        return getattr, (random.Random if owner is random.Random.__base__ else owner, subject.__name__)
    if cls is property:
        return cls, (subject.fget, subject.fset, subject.fdel, subject.__doc__)
    if cls is staticmethod or cls is classmethod:
        return cls, (subject.__func__,)
    if cls is functools.cached_property:
        return cls, (subject.func,), {"attrname": subject.attrname}
    if cls is typing.NewType:
        return cls, (subject.__name__, subject.__supertype__)
    if (cls.__module__, cls.__name__) == ("typing", "TypeAliasType"):
        return cls, (subject.__name__, subject.__value__)
    if cls is _COMPARISON_KEY:
        return functools.cmp_to_key, tuple(part for part in gc.get_referents(subject) if part is not cls)
    if cls is types.MappingProxyType:
        return cls, tuple(gc.get_referents(subject))  # A view must follow the mapping itself, which only this finds.
    if cls is re.Pattern:
        return re.compile, (subject.pattern, int(subject.flags))
    if cls is array.array:
        return cls, (subject.typecode, subject.tolist())
    if isinstance(subject, array.array):
        return array.array.__new__, (cls, subject.typecode, subject.tolist()), state_of(subject, _slots(cls)) or None
    if cls is types.UnionType:
        return functools.reduce, (type.__or__, subject.__args__)
    if cls.__name__ == "Struct" and cls.__module__ == "_struct":
        return cls, (subject.format,)
    if cls.__name__ in ("dict_keys", "dict_values", "dict_items") and cls.__module__ == "builtins":
        return getattr(dict, cls.__name__[5:]), tuple(gc.get_referents(subject))
    return None


def standard_recipe(subject: Any) -> tuple[Any, ...]:
    cls = type(subject)
    if (recipe := generator_recipe(subject) or _recipe(subject) or numpy_recipe(subject)) is not None:
        return recipe
    if cls is itertools.count:  # From Python 3.14 on, only its repr() tells its state.
        with contextlib.suppress(ValueError, SyntaxError):
            return cls, ast.literal_eval(repr(subject).removeprefix("count")[:-1] + ",)")
    is_standard = origin_of_class(_native_base(cls)) is Origin.STANDARD
    try:
        reduced = subject.__reduce_ex__(4) if is_standard else None
    except Exception:
        reduced = None
    if not isinstance(reduced, tuple):
        if cls is types.BuiltinFunctionType:
            raise Refusal(f"the function {subject.__name__}, which belongs to a C extension,")
        raise Refusal(_describe(subject))
    if hasattr(cls, "__next__") and reduced[2:3] not in ((), (None,)):
        raise Refusal(f"{_describe(subject)}, which is an iterator,", "Give the function a list")
    return reduced


class DataPacker(Packer):
    def __init__(self) -> None:
        super().__init__()
        self._forms: dict[type, tuple[type, dict[str, Any]] | None] = {}
        self._depths: collections.Counter[int] = collections.Counter()  # of recipes whose parts are being packed
        self._recipes: dict[int, tuple[object, Any]] = {}
        self._payloads: dict[int, tuple[object, Any]] = {}
        self._with_own_recipes: set[type] = set()

    def by_name(self, subject: object, module: str, qualname: str) -> Packing:
        raise NotImplementedError

    def prepare_to_run(self) -> Packing:
        """Packs what an object's own code needs, which is about to rebuild it."""
        yield from ()

    def forget(self) -> None:
        super().forget()
        self._recipes.clear()

    def handle(self, subject: Any) -> Packing:
        cls = type(subject)
        if is_of_pandas(cls) and not issubclass(cls, BaseException):
            return self._of_pandas(subject)
        if cls not in self._forms:
            self._forms[cls] = form_of(cls)
            if follows_own_recipe(cls):
                self._with_own_recipes.add(cls)
        return self._by_own_recipe(subject) if cls in self._with_own_recipes else self._as_it_is(subject)

    def _as_it_is(self, subject: Any) -> Packing:
        cls = type(subject)
        if form := self._forms[cls]:
            if form == (object, {}) and cls.__dictoffset__ and self.has_packed(cls):
                return self._simple_instance(subject)
            return self._instance(subject, *form)
        if isinstance(subject, np.generic | np.ndarray) and cls is not np.bool_:
            return self._numpy(subject)
        if cls.__module__ not in _MODULES_OF_VALUES and (name := self.library_name(subject)):
            return self.by_name(subject, *name)
        if cls is _CACHED_FUNCTION:
            return self._cached_function(subject)
        if cls is functools.singledispatchmethod:
            return self._dispatching_method(subject)
        if cls in (io.StringIO, io.BytesIO) and not subject.closed:
            return self._file_in_memory(subject)
        if isinstance(subject, functools.partial):
            return self._partial(subject)
        return self._by_recipe(subject)

    def _earlier_recipe(self, subject: object) -> tuple[Any, ...] | None:
        state = self.earlier.get(id(subject))
        return state if type(state) is tuple else None

    def _earlier_form(self, subject: object) -> list[Any] | None:
        """The attributes and the payload that an instance had when a pool's call was submitted."""
        state = self.earlier.get(id(subject))
        return [state, None] if type(state) is dict else state if type(state) is list else None

    def _by_own_recipe(self, subject: Any) -> Packing:
        if id(subject) not in self._recipes and (recipe := self._earlier_recipe(subject) or own_recipe(subject)):
            self._recipes[id(subject)] = subject, recipe
        return (yield from self._by_recipe(subject) if id(subject) in self._recipes else self._as_it_is(subject))

    def library_name(self, subject: object) -> tuple[str, str] | None:
        return library_name(subject)

    def random_state(self, generator: random.Random) -> tuple[Any, ...]:
        return random.Random.getstate(generator)

    def pack_state(self, subject: object, state: dict[str, Any]) -> Packing:
        return self.pack_attributes(state)

    def _of_pandas(self, subject: Any) -> Packing:
        return (yield from self.by_given_recipe(subject, pandas_recipe(self.earlier.get(id(subject), subject))))

    def by_given_recipe(self, subject: object, recipe: tuple[Any, ...]) -> Packing:
        self._recipes.setdefault(id(subject), (subject, recipe))
        return self._by_recipe(subject)

    def _simple_instance(self, subject: Any) -> Packing:
        """A quicker way to pack a simple instance, for the many rows of a large table."""
        if not shares_its_dict(subject):
            earlier = self._earlier_form(subject) if self.earlier else None
            attributes = earlier[0] if earlier else object.__getattribute__(subject, "__dict__")
            if not _core.foreign_places(attributes, self.common):
                return self.step("simple_instance", self.packed(type(subject)), attributes)
            del attributes  # This reference would look like sharing.
        return (yield from self._instance(subject, object, {}))

    def _instance(self, subject: Any, base: type, slots: dict[str, Any]) -> Packing:
        cls = yield type(subject), NAME, type(subject).__name__
        earlier, payload = self._earlier_form(subject), None
        if base in _IMMUTABLE_PAYLOADS:
            if id(subject) not in self._payloads:
                self._payloads[id(subject)] = subject, earlier[1] if earlier else payload_of(subject, base)
            payload = yield self._payloads[id(subject)][1], WITHIN, None
        elif base in _MUTABLE_PAYLOADS:
            payload = {} if issubclass(base, dict) else base()
        if self.has_packed(subject):
            return self.packed(subject)
        made = self.make(subject, "instance", cls, payload)
        state = earlier[0].copy() if earlier else state_of(subject, slots)
        state.pop("__orig_class__", None)
        if base is not random.Random and shares_its_dict(subject):
            state = {name: state[name] for name in slots if name in state}
            self.step("store_dict", made, (yield object.__getattribute__(subject, "__dict__"), ATTRIBUTE, "__dict__"))
        if base is random.Random:
            state.pop("gauss_next", None)
            self.step("store_random_state", made, self.random_state(subject))
        elif base is BaseException:
            state["__given_args__"] = subject.args
            if isinstance(subject, BaseExceptionGroup):
                state |= {"_message_": subject.message, "_exceptions_": subject.exceptions}
            yield from self._with_attributes(made, _exception_details(subject))
        if state:
            self.step("store_attributes", made, (yield from self.pack_state(subject, state)))
        if base in _MUTABLE_PAYLOADS or base is collections.deque:
            items = yield earlier[1] if earlier else payload_of(subject, base), WITHIN, None
            if base is collections.deque:
                self.step("store_queue", made, items, subject.maxlen)
            else:
                self.step("store_contents", made, items)
        return made

    def _numpy(self, subject: Any) -> Packing:
        payload, state = numpy_state(self.earlier.get(id(subject), subject))
        made = self.make(subject, "instance", (yield class_in_tasks(subject), WITHIN, None), payload)
        if self.earlier and isinstance(subject, np.ndarray) and subject.dtype.kind == "O":
            items = state["_storage"]
            state["_storage"] = [
                self.earlier.get(id(item), item) if type(item) in CONTAINERS else item for item in items
            ]
        if class_in_tasks(subject) not in (np.ndarray, np.recarray):
            state |= state_of(subject, _slots(type(subject)))
        self.step("store_attributes", made, (yield from self.pack_attributes(state)))
        return made

    def _cached_function(self, subject: Any) -> Packing:
        settings = subject.cache_parameters()
        decorator = self.step("call", (yield functools.lru_cache, WITHIN, None), settings["maxsize"], settings["typed"])
        made = self.make(subject, "call", decorator, (yield subject.__wrapped__, WITHIN, None))
        added = {
            name: value for name, value in vars(subject).items() if name[:2] != "__" and name != "cache_parameters"
        }
        return (yield from self._with_attributes(made, added))

    def _with_attributes(self, made: Any, attributes: dict[str, Any]) -> Packing:
        for name, value in attributes.items():
            self.step("store_attribute", made, name, (yield value, ATTRIBUTE, name))
        return made

    def register_cases(self, made: Any, dispatcher: Any) -> Packing:
        for case in list(dispatcher.registry.items()):
            self.step("call", self.step("attribute", made, "register"), *(yield from self.pack_each(case)))

    def _dispatching_method(self, subject: Any) -> Packing:
        made = self.make(subject, "call", *(yield from self.pack_each((type(subject), subject.func))))
        yield from self.register_cases(made, subject.dispatcher)
        return made

    def _file_in_memory(self, subject: Any) -> Packing:
        file = self.earlier.get(id(subject), subject)
        arguments = [file.getvalue()]
        if type(file) is io.StringIO:
            newline = file.__getstate__()[1]  # type: ignore[index]
            arguments = [arguments[0].replace(newline or "\n", "\n"), newline]  # The text will be translated again.
        made = self.make(subject, "call", (yield type(subject), WITHIN, None), *arguments)
        self.step("call", self.step("attribute", made, "seek"), file.tell())
        return made

    def _partial(self, subject: "functools.partial[Any]") -> Packing:
        cls = yield type(subject), WITHIN, None
        function = yield subject.func, NAME, getattr(subject.func, "__name__", "func")
        arguments = yield subject.args, ATTRIBUTE, "args"
        keywords = yield subject.keywords, ATTRIBUTE, "keywords"
        made = self.make(subject, "call_with_keywords", cls, keywords, function, arguments)
        added = {name: value for name, value in vars(subject).items() if name[:2] != "__" or type(value) is str}
        return (yield from self._with_attributes(made, added))

    def _by_recipe(self, subject: Any) -> Packing:
        # A cycle must meet the same parts again, or it would never end.
        if id(subject) not in self._recipes:
            self._recipes[id(subject)] = subject, self._earlier_recipe(subject) or standard_recipe(subject)
        recipe: tuple[Any, ...] = (*self._recipes[id(subject)][1], None, None, None, None)
        maker, arguments, state, items, pairs, set_state = recipe[:6]
        if maker is vars(copyreg)["__newobj__"]:
            made_by = self.step("attribute", (yield arguments[0], WITHIN, None), "__new__")
        else:
            made_by = yield maker, WITHIN, None
        self._depths[id(subject)] += 1
        if self._depths[id(subject)] > _MAX_REENTRIES:
            raise Refusal(f"{_describe(subject)} that is made from itself")
        packed = yield from self.pack_each(arguments)
        self._depths[id(subject)] -= 1
        if type(subject) in self._with_own_recipes:
            yield from self.prepare_to_run()
        if self.has_packed(subject):
            return self.packed(subject)
        made = self.make(subject, "call", made_by, *packed)
        if any(part is not None for part in (state, items, pairs)):
            rest = yield from self.pack_each((state, list(items or ()), list(pairs or ()), set_state))
            self.step("store_reduced", made, *rest)
        return made
