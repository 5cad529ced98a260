"""Finds the caller's data that a function can reach, and guards it, so that changing it is an error.

apply() replaces a serial loop, whose changes the caller would have seen. A guard is a pair: the name of the variable
that leads to the object, and a level. Every level stops the caller's own code, and the methods whose names say that
they change a library's object, such as `add`. See also core_cu/memory/copy_on_write/guards.h.
"""

from __future__ import annotations

from collections.abc import Callable

from _runtime import (
    LOST_CHANGE,
    Unsupported,
    cell,
    class_attributes,
    class_lookup,
    code,
    deque,
    frame_at,
    function,
    function_attributes,
    guard_of,
    instance_items,
    may_change,
    method,
    module,
    modules,
    payload,
)

# The levels are those of GuardLevel in core_cu/memory/copy_on_write/guards.h.
_INTERNAL, _EFFECTS, _EXPOSED, _STRICT = range(4)
# Instances of these keep caches and flags up to date in calls that have no result.
_BOOKKEEPING_MODULES = {"_pydecimal", "decimal", "functools", "logging", "weakref"}
# Instances of these hold nothing but what the caller put in them.
_CONTAINER_MODULES = {"abc", "array", "builtins", "collections", "hashlib", "itertools", "queue", "types", "typing"}
_STREAM_CLASSES = {"BytesIO", "StringIO"}
_CONTAINER_CLASSES = {*_STREAM_CLASSES, "Namespace"}
_WRAPPER_CLASSES = {"ChainMap", "SimpleNamespace", "UserDict", "UserList"}  # Their contents are in attributes.
_PLAIN = {list, tuple, dict, set, frozenset, bytearray, cell, method}
_MAY_CHANGE_ANYTHING, _MAY_CHANGE_NOTHING, _MAY_FILL_CACHES = True, False, None
# If the name of a library's method starts with one of these words, what it changes is the caller's data and no cache.
_CHANGING_WORDS = set(
    """add append appendleft clear delattr delete delitem discard extend iadd iand imul insert ior isub ixor merge move
    pop popitem popleft push put remove rename reset reverse rotate set setattr setdefault setitem sort
    update""".split()
)
# If it starts with one of these, it only answers a question, even if the answer is dropped.
_ASKING_WORDS = set("bisect check contains find has index is lookup match peek search validate".split())


def _top_name(name: object) -> str:
    return name.partition(".")[0] if type(name) is str else ""


def _first_word(name: str) -> str:
    name = name.removeprefix("__")
    return name[: len(name) - len(name.lstrip("abcdefghijklmnopqrstuvwxyz"))]


def _is_changing(name: str) -> bool:
    first_word = _first_word(name)
    return first_word in _CHANGING_WORDS or (first_word != "" and name.endswith("_update"))


def _is_cache(name: object) -> bool:
    return type(name) is str and ("cache" in name.lower() or "memo" in name.lower())


def _names_in(body: code) -> set:
    names = set()
    for constant in body.co_consts:
        if type(constant) is code:
            names |= _names_in(constant)
        elif type(constant) is str:
            names.add(constant)
    return names


class _Search:
    """The search for objects to guard. It is breadth first, so that an error names the variable nearest the object."""

    def __init__(self, libraries: frozenset, changeable_parts: Callable) -> None:
        self.libraries, self.changeable_parts = libraries, changeable_parts
        self.guards: dict[int, object] = {}
        self.visited: dict[int, int] = {}  # The value is the visit's level.
        self.waiting: list[tuple[object, tuple[str, int]]] = []
        self.caches: set[int] = set()  # attributes of libraries' objects that are named so
        self.instances: list[object] = []
        self.strictness: dict[type, bool | None] = {}
        self.library_classes: set[type] = set()  # of the caller's objects that have no strict guard
        self.names: set[str] = set()  # that the caller's own functions use
        self.byte_streams: list[object] = []

    def is_library(self, name: object) -> bool:
        return _top_name(name) in self.libraries

    def add(self, value: object, name: str, strict: bool = True) -> None:
        for part in self.changeable_parts((value,)):
            self.waiting.append((part, (name, _STRICT if strict else _INTERNAL)))

    def run(self) -> None:
        visited, waiting = self.visited, self.waiting
        for value, guard in waiting:
            if _INTERNAL < guard[1] < _STRICT and id(value) in self.caches:
                guard = guard[0], _INTERNAL
            if visited.get(id(value), -1) >= guard[1]:
                continue
            visited[id(value)] = guard[1]
            cls = type(value)
            if cls in _PLAIN:
                self.guard_with_parts(value, guard)
            elif cls is function:
                self.visit_function(value)
            elif issubclass(cls, type):
                self.visit_class(value)
            elif issubclass(cls, module):
                self.visit_globals(value.__dict__)
            else:
                self.visit_instance(value, guard)
        waiting.clear()

    def guard_with_parts(self, value: object, guard: tuple[str, int]) -> None:
        self.guards[id(value)] = guard
        for part in self.changeable_parts(value):
            self.waiting.append((part, guard))

    def visit_globals(self, names: dict) -> None:
        if self.is_library(names.get("__name__")) or self.visited.get(id(names)) == _STRICT:
            return
        self.visited[id(names)], self.guards[id(names)] = _STRICT, ("globals()", _INTERNAL)
        for name, value in names.items():
            if type(name) is str and not name.startswith("__"):
                self.add(value, name)

    def visit_function(self, found: function) -> None:
        body, is_own = found.__code__, not self.is_library(found.__globals__.get("__name__"))
        defaults = found.__defaults__ or ()
        parameters = body.co_varnames[: body.co_argcount]
        cells = zip(body.co_freevars, found.__closure__ or (), strict=True)
        optional = zip(parameters[::-1], defaults[::-1], strict=False)
        for name, value in [*cells, *optional, *(found.__kwdefaults__ or {}).items()]:
            self.add(value, name, is_own)
        if attributes := function_attributes(found):
            self.visit_attributes(attributes.get("__dict__") or {}, found.__name__, is_own)
        if is_own:
            self.visit_globals(found.__globals__)
            self.names |= _names_in(body)

    def visit_attributes(self, attributes: dict, owner: str, is_own: bool) -> None:
        """Guards a class's attributes. Names that enums and abstract classes use for caches get no strict guard."""
        self.guards[id(attributes)] = owner, _INTERNAL
        for name, value in attributes.items():
            is_reserved = type(name) is not str or name.startswith("_abc_") or name[:1] == name[-1:] == "_"
            self.add(value, f"{owner}.{name}", is_own and not is_reserved)

    def visit_class(self, cls: type) -> None:
        if not self.is_library(cls.__module__):
            self.visit_attributes(class_attributes(cls), cls.__name__, True)
            self.add(cls.__bases__, cls.__name__)

    def is_strict(self, cls: type) -> bool | None:
        """Whether the class's instances get a strict guard, or None if they may change freely."""
        inherited = [base for base in cls.__mro__ if self.is_library(base.__module__)]
        if issubclass(cls, BaseException) or any(base.__module__ in ("random", "_random") for base in inherited):
            return None
        return any(base.__name__ in _CONTAINER_CLASSES for base in inherited) or all(
            _top_name(base.__module__) in _CONTAINER_MODULES for base in inherited
        )

    def visit_instance(self, value: object, guard: tuple[str, int]) -> None:
        cls = type(value)
        if cls not in self.strictness:
            self.strictness[cls] = self.is_strict(cls)
        if (strict := self.strictness[cls]) is None:
            return
        if cls.__name__ == "partial" and cls.__module__ == "functools":
            self.visit_partial(value.func, value.args, value.keywords)
            return
        is_own = not self.is_library(cls.__module__)
        if strict:
            level = _STRICT if is_own else guard[1]
        elif guard[1] == _INTERNAL or any([_top_name(base.__module__) in _BOOKKEEPING_MODULES for base in cls.__mro__]):
            level = _INTERNAL
        else:
            level = _EFFECTS
            self.caches.update([id(part) for name, part in instance_items(value) if _is_cache(name)])
            public = [part for name, part in instance_items(value) if type(name) is str and not name.startswith("_")]
            if guard[1] >= _EXPOSED:
                self.waiting += [(part, (guard[0], _EXPOSED)) for part in self.changeable_parts(public)]
        self.guard_with_parts(value, (guard[0], level))
        if guard[1] == _STRICT and not strict:
            self.library_classes.update([base for base in cls.__mro__ if self.is_library(base.__module__)])
        if is_own or cls.__name__ == "SimpleNamespace":
            self.instances.append(value)
        if class_lookup(cls, "_viewable_") is not None:
            self.byte_streams.append(value)

    def visit_partial(self, target: object, arguments: tuple, keywords: dict) -> None:
        is_function = type(target) is function
        parameters = target.__code__.co_varnames[: target.__code__.co_argcount] if is_function else ()
        is_adapter = is_function and _top_name(target.__globals__.get("__name__")) == "pysnek"
        if is_adapter and target.__name__ == "call_with_more":
            self.visit_partial(arguments[0], (None, *arguments[1]), arguments[2])
            return
        self.add(target, "self")
        for place, value in enumerate(arguments):
            # An adapter of apply() has the caller's function as its first argument. The other arguments are not the
            # caller's data.
            name = "self" if is_adapter else parameters[place] if place < len(parameters) else "args"
            self.add(value, name, not is_adapter or place == 0)
        for name, value in keywords.items():
            self.add(value, name)

    def classify_functions(self) -> None:
        """These are the methods and setters of the library classes, and the functions at the top of their packages."""
        packages = {modules.get(_top_name(cls.__module__)) for cls in self.library_classes} - {None}
        namespaces = [*map(class_attributes, self.library_classes), *[package.__dict__ for package in packages]]
        for name, member in [entry for names in namespaces for entry in names.items()]:
            if type(member) is property:
                name, member = "set", member.fset
            # A decimal context's `add` adds numbers, and only notes its flags.
            if type(member) is function and _is_changing(name) and member.__qualname__ != "Context.add":
                self.guards[id(member)] = _MAY_CHANGE_NOTHING
            elif type(member) is function and _first_word(name) in _ASKING_WORDS:
                self.guards[id(member)] = _MAY_FILL_CACHES

    def guard_instance_dicts(self) -> None:
        """Makes and guards each instance's __dict__ now. Otherwise a task would make it on first use, unguarded."""
        for instance in self.instances:
            try:
                names = object.__getattribute__(instance, "__dict__")
            except AttributeError:
                continue
            self.guards[id(names)] = self.guards[id(instance)]

    def guard_buffers(self) -> None:
        """Makes and guards each BytesIO's buffer now. Otherwise getbuffer() would change the stream to make it."""
        for stream in self.byte_streams:
            if not stream.closed:
                self.guards[id(stream._viewable_())] = self.guards[id(stream)]


def _parts(value: object, variable: str) -> list:
    """Returns the objects directly inside one that the task made, whose change would count as a change of the data."""
    cls, inner = type(value), payload(value)
    if cls is function:
        return [*(value.__closure__ or ())]
    if cls is cell:
        try:
            return [value.cell_contents]
        except ValueError:
            return []
    if cls is method:
        return [value.__self__]
    if cls.__name__ in _STREAM_CLASSES and _top_name(cls.__module__) in ("io", "_io"):
        return [] if value.closed else [hash(value.getvalue()), value.tell()]
    parts = []
    if type(inner) is dict:
        misses = {}
        if "collections" in modules and isinstance(value, modules["collections"].defaultdict):
            # The values that missing keys added are checked separately.
            misses = _misses.setdefault(id(value), (value, {}, variable))[1]
        for key, item in inner.items():
            if misses.get(key, misses) is not item:
                parts += key, item
    elif type(inner) in (list, tuple, set, frozenset, bytearray):
        parts += inner
    elif isinstance(value, deque):
        parts += deque.__iter__(value)
    elif "array" in modules and isinstance(value, modules["array"].array):
        return [hash(value.tobytes())]
    if cls in _own_classes or cls.__name__ in _WRAPPER_CLASSES:
        cached = modules["functools"].cached_property if "functools" in modules else None
        for name, item in instance_items(value):
            if type(class_lookup(cls, name)) is not cached:
                parts += name, item
    return parts


def _contents(value: object, variable: str) -> list:
    """Returns everything that the value holds, at any depth, except what a defaultdict added for missing keys."""
    found, seen = [value], set()
    for part in found:
        if may_change(part) and id(part) not in seen and not (guard_of(payload(part)) or guard_of(part)):
            seen.add(id(part))
            parts = _parts(part, variable)
            found.append(len(parts))
            found += parts
    return found


def _are_same(now: list, then: list) -> bool:
    for new, old in zip(now, then, strict=False):
        if new is not old and not (type(new) is type(old) and type(new) in (int, float, str) and new == old):
            return False
    return len(now) == len(then)


class _Default:
    """A value that a defaultdict or a cached_property added to the caller's data.

    The task made the value, so it has no guard. A change to it is found by comparing its contents when the task ends.
    """

    def __init__(self, value: object, name: str, place: tuple[function, int] | None) -> None:
        self.value, self.contents, self.name, self.place = value, _contents(value, name), name, place

    def __del__(self) -> None:
        if not _are_same(_contents(self.value, self.name), self.contents):
            where = f" at line {self.place[1]} of {self.place[0].__code__.co_filename}" if self.place else ""
            raise Unsupported(f"changing the caller's {self.name!r}{where}: {LOST_CHANGE}")


_defaults: list[_Default] = []
_own_classes: set[type] = set()
# For each defaultdict inside a _Default, by id, this has the defaultdict, the items that it added for missing keys, and
# the name of the variable that leads to it.
_misses: dict[int, tuple[dict, dict, str]] = {}


def _store_default(table: dict, key: object, value: object) -> None:
    table[key] = value


def _reads(factory: Callable, table: dict) -> bool:
    """Whether a defaultdict's factory refers to that dict, as one does that numbers the keys."""
    if type(factory) is not function:
        return getattr(factory, "__self__", None) is table
    named = [factory.__globals__.get(name) for name in _names_in(factory.__code__)]
    held = [part for each in factory.__closure__ or () for part in _parts(each, "")]
    return any([value is table for value in named + held])


def _fill_missing(self: dict, key: object, /) -> object:
    factory = self.default_factory
    if factory is None:
        raise KeyError(key)
    guard = guard_of(payload(self))
    if guard is not None and guard[1] == _STRICT and type(factory) is not type and _reads(factory, self):
        raise Unsupported(f"adding a key to the caller's {guard[0]!r}, whose factory reads it: {LOST_CHANGE}")
    _store_default(self, key, value := factory())
    if guard is not None and guard[1] == _STRICT and may_change(value):
        _defaults.append(_Default(value, guard[0], frame_at(1)))
    elif id(self) in _misses:
        _, misses, variable = _misses[id(self)]
        misses[key] = value
        if may_change(value):
            _defaults.append(_Default(value, variable, frame_at(1)))
    return value


def _watching(get: Callable) -> Callable:
    """Wraps cached_property.__get__ to record the values that it caches.

    Instances of a library's classes are exempt.
    """

    def __get__(self: object, instance: object, owner: type | None = None) -> object:
        value = get(self, instance, owner)
        if (
            type(instance) in _own_classes
            and (guard := guard_of(instance))
            and guard[1] == _STRICT
            and may_change(value)
        ):
            if guard_of(payload(value)) is None:
                _defaults.append(_Default(value, guard[0], frame_at(1)))
        return value

    return __get__


def find_guards(roots: list, libraries: frozenset, changeable_parts: Callable) -> list:
    """Returns a flat list in which each object's id() is followed by its guard.

    The first root is the function. Among the other roots only classes are searched, since the inputs may be their
    instances.
    """
    search = _Search(libraries, changeable_parts)
    search.add(roots[0], "self")
    search.run()
    search.add([root for root in roots if issubclass(type(root), type)], "type")
    search.run()
    if not search.names.isdisjoint(("__dict__", "vars")):
        search.guard_instance_dicts()
    if not search.names.isdisjoint(("getbuffer", "file_digest")):
        search.guard_buffers()
    search.classify_functions()
    guards = search.guards
    cached = modules["functools"].cached_property if "functools" in modules else None
    if "collections" in modules and any(
        issubclass(cls, modules["collections"].defaultdict) or cls is cached for cls in search.strictness
    ):
        modules["collections"].defaultdict.__missing__ = _fill_missing
        guards[id(_store_default)] = _MAY_CHANGE_ANYTHING
    _own_classes.update([cls for cls in roots if issubclass(type(cls), type) and not search.is_library(cls.__module__)])
    if cached is not None:
        guards[id(cached.__get__)] = _MAY_CHANGE_ANYTHING
        if cached in search.strictness:
            cached.__get__ = _watching(cached.__get__)
    return [part for entry in guards.items() for part in entry]
