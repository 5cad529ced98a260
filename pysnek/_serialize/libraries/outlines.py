"""Outlines the state of a package as plain data, so that the caller's can be compared with a freshly imported one.

This file is also the script that does the importing, in another process. So it imports nothing that a package might.
"""

from __future__ import annotations

import _thread
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A fingerprint; then, unless they are not examined, the numbers of the nodes of the attributes and of the items.
    Node = tuple[Any, dict[str, int] | None, Any]


def _example() -> None:
    pass


_Module, _Function, _Builtin, _Method = type(sys), type(_example), type(len), type(_example.__get__(0))
_Slot, _Namespace = type(vars(_Function)["__globals__"]), type(sys.implementation)
FUNCTIONS = _Function, _Method, staticmethod, classmethod
CELL = "cell "
_ATOMS = (str, int, bool, bytes, type(None))
_SHOWN_BY_REPR = frozenset({"re", "decimal", "datetime", "fractions", "pathlib", "array", "uuid", "zoneinfo"})
_DEEPEST_TUPLE = 6
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


def is_python_class(cls: type) -> bool:
    return cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE


def package_of(value: Any) -> str:
    """The top-level package that defines a function, a class or a module, or else the object's class."""
    cls = type(value)
    if cls is _Method:
        return package_of(value.__func__)
    if cls is _Function or issubclass(cls, _Module):
        name = (value.__globals__ if cls is _Function else object.__getattribute__(value, "__dict__")).get("__name__")
    else:
        name = (value if cls is _Builtin or issubclass(cls, type) else cls).__module__
    return name.partition(".")[0] if type(name) is str else ""


def _constants(function: Any) -> str:
    """What sets apart the functions that one definition makes: the plain values of their cells and defaults."""
    values = list(function.__defaults__ or ())
    for cell in function.__closure__ or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:
            continue
    return repr([value for value in values if type(value) in (*_ATOMS, float)]) if values else ""


def fingerprint(value: Any, depth: int = 0) -> Any:
    """A summary of the value, leaving out its attributes and items.

    It is equal in two processes if the value is the same.
    """
    cls = type(value)
    if cls in _ATOMS:
        return cls.__name__, value
    if cls is _Function:
        code = value.__code__
        return "function", value.__globals__.get("__name__"), code.co_qualname, code.co_firstlineno, _constants(value)
    if cls is _Builtin or issubclass(cls, type):
        return "definition", package_of(value), value.__qualname__
    if issubclass(cls, _Module):
        return "module", str(object.__getattribute__(value, "__dict__").get("__name__"))
    parts: Any = ()
    if cls in (float, complex, range) or package_of(cls) in _SHOWN_BY_REPR or cls is bytearray:
        text = repr(value)
        parts = (text,) if " at 0x" not in text else ()
    elif cls is frozenset:
        return "frozenset", frozenset([fingerprint(member, depth + 1) for member in value])
    elif issubclass(cls, tuple) and (cls is tuple or is_python_class(cls)):
        parts = tuple.__iter__(value)
    elif cls is _Method:
        parts = value.__func__, value.__self__
    elif cls is staticmethod or cls is classmethod:
        parts = (value.__func__,)
    elif cls is property:
        parts = value.fget, value.fset
    elif package_of(type(cls)) == "enum":
        parts = (value._name_,)
    inner = [fingerprint(part, depth + 1) for part in parts] if depth < _DEEPEST_TUPLE else ()
    return "object", package_of(cls), cls.__qualname__, *inner


def is_cache_name(name: object) -> bool:
    return type(name) is str and ("cache" in name.lower() or "memo" in name.lower().replace("memory", ""))


def is_setting(name: object, value: object, package: str, public_only: bool) -> bool:
    """Whether an attribute is worth comparing.

    The interpreter's records are not, and nor are the standard library's caches, which never change an answer.
    """
    if type(name) is not str:
        return False
    if name.startswith("__") and name.endswith("__"):
        if name in ("__defaults__", "__kwdefaults__", "__self__", "__func__"):
            return True
        return callable(value) and name not in ("__loader__", "__class__", "__objclass__", "__origin__")
    if package in sys.stdlib_module_names and is_cache_name(name):
        return name[0] != "_" and (type(value) in (*_ATOMS, float) or callable(value))
    return not (public_only and name[0] == "_")


def holds_containers(items: Any) -> bool:
    return any(type(item) in (list, dict, set) for item in items)


def cells_of(function: Any) -> dict[str, tuple[Any, Any]]:
    """The cells of a closure that have a value, each with that value, by their variables' names with CELL in front."""
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            found[CELL + name] = cell, cell.cell_contents
        except ValueError:
            continue
    return found


def _hidden_state(value: Any, package: str) -> dict[str, Any] | None:
    """What one of an installed package's functions or methods holds, as if it were attributes. None if nothing."""
    if package in sys.stdlib_module_names:
        return None
    if type(value) is _Method:
        return {"__func__": value.__func__, "__self__": value.__self__} if package_of(value) == package else None
    if type(value) is not _Function:
        return {"__func__": value.__func__}
    # A closure may have been made for the package by a decorator from elsewhere.
    if package_of(value) != package and not value.__closure__:
        return None
    state = {name: pair[1] for name, pair in cells_of(value).items()}
    if holds_containers(value.__defaults__ or ()):
        state["__defaults__"] = value.__defaults__
    if holds_containers((value.__kwdefaults__ or {}).values()):
        state["__kwdefaults__"] = value.__kwdefaults__
    return state | vars(value) or None


def namespace_of(value: Any, package: str, public_only: bool) -> Any:
    """The attributes of one of the package's classes or their instances. None for any other value."""
    cls = type(value)
    if issubclass(cls, type):
        is_examined = is_python_class(value) and package_of(value) == package and package_of(cls) != "enum"
        return vars(value) if is_examined else None
    if cls in FUNCTIONS:
        return _hidden_state(value, package)
    if cls is _Namespace or cls is _thread._local or (issubclass(cls, _thread._local) and package_of(cls) == package):
        return None if public_only else value.__dict__
    if public_only or not is_python_class(cls) or issubclass(cls, _Module) or package_of(type(cls)) == "enum":
        return None
    if package_of(cls) != package:
        return None
    try:
        return object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}


def slots_of(value: Any) -> dict[str, Any]:
    found = {}
    for base in () if issubclass(type(value), type | _Module) else type(value).__mro__:
        if "__slots__" in vars(base):
            for name, member in vars(base).items():
                if type(member) is _Slot:
                    try:
                        found[name] = member.__get__(value)
                    except AttributeError:
                        continue
    return found


def items_of(value: Any) -> dict[Any, tuple[Any, Any]] | None:
    """A dict's keys and values, by the key's fingerprint. None if they cannot be told apart, or are not settings."""
    if not issubclass(type(value), dict) or value is sys.modules or dict.__contains__(value, "__builtins__"):
        return None
    items = {fingerprint(pair[0]): pair for pair in list(dict.items(value))}
    return items if len(items) == dict.__len__(value) else None


def outline(package: str, names: list[str], public_only: bool) -> tuple[list[Node], dict[str, int]]:
    """Outlines a package. Gives the list of nodes, and the index of each module's node."""
    values: list[Any] = [sys.modules[name] for name in names]
    numbers: dict[int, int] = {}

    def number(value: object) -> int:
        if id(value) not in numbers:
            numbers[id(value)] = len(values)
            values.append(value)
        return numbers[id(value)]

    nodes: list[Node] = []
    for value in values:
        attributes, items = None, None
        namespace = vars(value) if len(nodes) < len(names) else namespace_of(value, package, public_only)
        if namespace is not None:
            pairs = {**namespace, **slots_of(value)}.items()
            attributes = {name: number(part) for name, part in pairs if is_setting(name, part, package, public_only)}
        if (type(value) is list and value is not sys.path) or (type(value) is tuple and holds_containers(value)):
            items = list(map(number, value))
        elif type(value) is set:
            items = frozenset(map(fingerprint, value))  # type: ignore[assignment]
        elif (entries := items_of(value)) is not None:
            items = {key: number(pair[1]) for key, pair in entries.items()}  # type: ignore[assignment]
        nodes.append((fingerprint(value), attributes, items))
    return nodes, {name: place for place, name in enumerate(names)}


def _import_and_outline(package: str, names: list[str], public_only: bool) -> bytes:
    for name in names:
        try:
            __import__(name)
        except BaseException:
            continue
    loaded = [name for name in names if issubclass(type(sys.modules.get(name)), _Module)]
    return marshal.dumps((package, outline(package, loaded, public_only)))


def _main() -> None:
    """Each package is imported in a process of its own, so that its outline does not depend on the others."""
    sys.path[:], packages = marshal.load(sys.stdin.buffer)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    for request in packages:
        if os.fork() == 0:
            try:
                answers.write(_import_and_outline(*request))
                answers.flush()
            finally:
                os._exit(0)
        os.wait()


if __name__ == "__main__":
    _main()
