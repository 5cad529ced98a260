"""The names by which objects of the standard library and of installed packages travel."""

import itertools
import linecache
import random
import sys
import weakref
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, TypeGuard

from pysnek._base.origins import Origin, origin_of_file
from pysnek._serialize.libraries.outlines import is_python_class

# Where the public names are, for modules whose own name does not say.
_PUBLIC_MODULES = {"builtins": ("builtins", "types"), "posix": ("os",), "genericpath": ("os.path",)}
_PUBLIC_MODULES |= {name: ("hashlib",) for name in ("_md5", "_sha1", "_sha2", "_sha256", "_sha512")}
MODULE_GENERATOR = random.seed.__self__  # type: ignore[attr-defined]

WITH_STAND_INS = {"numpy", "pandas"}  # whose classes a task may have without the package
# The installed modules that tasks cannot import, as when they need C code. Each stands for its submodules too.
unimportable_modules: set[str] = set()
# By id, the classes that a library holds under their own names, and that a fresh import of it does not make.
classes_made_at_run_time = weakref.WeakValueDictionary[int, type]()


def enclosing_modules(name: str) -> Iterator[str]:
    """The packages that hold a module, from the outermost, and then the module itself."""
    return itertools.accumulate(name.split("."), "{}.{}".format)


def is_unimportable(name: object) -> bool:
    if not unimportable_modules or not isinstance(name, str):
        return False
    return not unimportable_modules.isdisjoint(enclosing_modules(name))


def origin_of_module(name: object) -> Origin:
    """A module that tasks cannot import counts as the caller's own, so what they need of it travels by value."""
    return Origin.OWN if is_unimportable(name) else origin_of_source(name)


def origin_of_source(name: object) -> Origin:
    module = sys.modules.get(name) if isinstance(name, str) and name != "__main__" else None
    if not isinstance(module, ModuleType):
        return Origin.OWN
    attributes = vars(module)
    file = attributes.get("__file__") or next(iter(attributes.get("__path__", ())), None)
    return origin_of_file(module.__name__, file)


def origin_of_class(cls: type) -> Origin:
    """The origin of a class. One that a library made for the caller, and does not itself hold, is the caller's own."""
    origin = origin_of_module(cls.__module__)
    return origin if origin is Origin.OWN or not is_python_class(cls) or library_name(cls) else Origin.OWN


def is_ordinary_own_class(subject: object) -> TypeGuard[type]:
    """Whether it is a class of the caller's own that has no metaclass."""
    return type(subject) is type and origin_of_class(subject) is Origin.OWN


def _look_up(module: ModuleType, qualname: str) -> object:
    found: object = module
    for name in qualname.split("."):
        found = getattr(found, name, None)
    return found


def library_name(subject: Any) -> tuple[str, str] | None:
    """The module and the dotted name under which a library holds this very object."""
    if type(subject) in (MethodType, BuiltinFunctionType) and subject.__self__ is MODULE_GENERATOR:
        return "random", subject.__name__
    for stream in ("stdin", "stdout", "stderr"):
        if subject is getattr(sys, stream) or subject is getattr(sys, f"__{stream}__"):
            return "sys", stream
    module_name = getattr(subject, "__module__", None) or type(subject).__module__
    if not isinstance(module_name, str) or origin_of_module(module_name) is Origin.OWN:
        return None
    if id(subject) in classes_made_at_run_time:
        return None
    # The caller's patch of a library's function may have taken that function's names, with functools.wraps().
    if type(subject) is FunctionType and origin_of_module(subject.__globals__.get("__name__")) is Origin.OWN:
        if not subject.__code__.co_filename.startswith("<") or linecache.getlines(subject.__code__.co_filename):
            return None
    qualname = getattr(subject, "__qualname__", None)
    for name in _PUBLIC_MODULES.get(module_name) or dict.fromkeys(
        (module_name.lstrip("_").partition("._")[0], module_name)
    ):
        if (module := sys.modules.get(name)) is None or origin_of_module(name) is Origin.OWN:
            continue
        if isinstance(qualname, str) and _look_up(module, qualname) is subject:
            return name, qualname
        for attribute, value in list(vars(module).items()):
            if value is subject and attribute != "_":
                return name, attribute
    return None


def is_compiled(module: object) -> bool:
    return isinstance(module, ModuleType) and str(vars(module).get("__file__")).endswith((".so", ".pyd"))


def compiled_part(name: str) -> str | None:
    """The name of a C extension that the host has loaded from this module's package."""
    package = name.partition(".")[0] + "."
    return next(
        (part for part, module in sys.modules.copy().items() if part.startswith(package) and is_compiled(module)), None
    )
