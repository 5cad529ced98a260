"""Packs the caller's functions and modules, with the globals that they use."""

import contextlib
import functools
import importlib.util
import sys
from types import CellType, FunctionType, ModuleType
from typing import Any

from pysnek._base.character_names import with_names_resolved
from pysnek._base.lazy_annotations import annotations_of, with_early_annotations_quoted
from pysnek._base.origins import Origin, is_patched, origin_of_name
from pysnek._serialize.capture.capturer import Capturer
from pysnek._serialize.capture.packer import ATOMS, ATTRIBUTE, NAME, WITHIN, Packing, Refusal
from pysnek._serialize.capture.sources import Definition, find_definition
from pysnek._serialize.capture.submitted import UNBOUND, as_submitted
from pysnek._serialize.libraries.names import is_compiled, is_unimportable, origin_of_module

# With these, code may reach a global that it does not name.
_READS_ANY_GLOBAL = frozenset({"globals", "eval", "exec", "__globals__", "get_type_hints"})
READS_ANY_ATTRIBUTE = ("getattr", "hasattr", "vars", "dir", "__dict__", "attrgetter", "methodcaller")
# The compiler makes loops of calls of these, unless the source binds the name.
_INLINED_BUILTINS = frozenset({"sum", "min", "max", "any", "all", "list", "tuple", "sorted"})
_MODULE_DETAILS = ("__name__", "__package__", "__file__")
_IMPORT_MACHINERY = {"__builtins__", "__loader__", "__spec__", "__cached__", "__path__"}


def _namespace(capturer: Capturer, variables: dict[str, Any]) -> dict[str, Any]:
    """The template of a module's globals, which holds only those that are reached."""
    if id(variables) not in capturer.namespaces:
        details = {name: variables[name] for name in _MODULE_DETAILS if type(variables.get(name)) is str}
        capturer.namespaces[id(variables)] = details
        if is_library := is_unimportable(variables.get("__name__")):
            capturer.library_globals[id(variables)] = variables
        for name in () if is_library else capturer.granted:
            capturer.store(details, name, capturer.step("granted", name))
    return capturer.namespaces[id(variables)]


def _global(variables: dict[str, Any], name: str) -> Any:
    return as_submitted(variables, name, variables.get(name, UNBOUND))


def _contents(cell: CellType) -> Any:
    try:
        return as_submitted(cell, "", cell.cell_contents)
    except ValueError:
        return as_submitted(cell, "", UNBOUND)


def _pack_global(capturer: Capturer, variables: dict[str, Any], name: str, form: str = NAME) -> Packing:
    namespace = _namespace(capturer, variables)
    if (value := _global(variables, name)) is not UNBOUND and name not in namespace and name not in _IMPORT_MACHINERY:
        namespace[name] = None
        capturer.store(namespace, name, (yield value, form, name))


def _pack_globals(capturer: Capturer, variables: dict[str, Any]) -> Packing:
    """A library's would lead to all the rest of it, so they are left to fill_library_globals()."""
    for name in () if is_unimportable(variables.get("__name__")) else list(variables):
        yield from _pack_global(capturer, variables, name)


def fill_library_globals(capturer: Capturer) -> None:
    """Completes the globals of the libraries that travel by value, if code may reach one that it does not name."""
    if capturer.mentions.isdisjoint((*_READS_ANY_GLOBAL, *READS_ANY_ATTRIBUTE)):
        return
    for key, variables in capturer.library_globals.items():
        namespace, module = capturer.namespaces[key], variables["__name__"]
        others = {name: variables[name] for name in sorted(variables.keys() - namespace.keys() - _IMPORT_MACHINERY)}
        namespace.update({name: value for name, value in others.items() if type(value) in ATOMS})
        why = f"a global of {module} that no code names, since tasks cannot import that module"
        capturer.step("store_absences", namespace, [name for name in others if name not in namespace], why)


def _pack_module_attributes(capturer: Capturer, outermost: ModuleType, mentions: frozenset[str]) -> Packing:
    """The attributes that a function which holds this module may read, in its submodules too."""
    modules = [outermost]
    for module in modules:
        variables, is_own = vars(module), origin_of_module(module.__name__) is Origin.OWN
        for name in sorted(variables.keys() & mentions):
            value = variables[name]
            if is_own:
                yield from _pack_global(capturer, variables, name, f" -> {module.__name__}.{{}}")
            elif isinstance(value, type) and origin_of_module(module.__name__) is Origin.INSTALLED:
                capturer.optional(capturer.pack_each([value]))  # so that its instances return as themselves
            if isinstance(value, ModuleType) and value not in modules:
                if is_own or value.__name__ == f"{module.__name__}.{name}":
                    modules.append(value)
                    yield value, ATTRIBUTE, name


def pack_module(capturer: Capturer, module: ModuleType) -> Packing:
    name, variables = module.__name__, vars(module)
    if is_compiled(module) and origin_of_module(name) is not Origin.STANDARD:
        raise Refusal(f"the module {name}, which is a C extension,")
    if origin_of_module(name) is not Origin.OWN:
        return (yield from capturer.by_name(module, name, ""))
    namespace = _namespace(capturer, variables)
    if "__path__" in variables:
        namespace["__path__"] = list(variables["__path__"])
    made = capturer.make(module, "module", name, namespace, sys.modules.get(name) is module)
    parent, _, last = name.rpartition(".")
    if parent in sys.modules:
        holder = yield sys.modules[parent], WITHIN, None
        if origin_of_module(parent) is Origin.OWN:
            yield from _pack_global(capturer, vars(sys.modules[parent]), last)
        elif vars(sys.modules[parent]).get(last) is module:
            capturer.step("store_attribute", holder, last, made)
    capturer.when_mentioned(READS_ANY_ATTRIBUTE, _pack_globals(capturer, variables))
    for attribute in list(variables):
        if attribute not in namespace:
            capturer.when_mentioned((attribute,), _pack_global(capturer, variables, attribute, ATTRIBUTE))
    yield from _pack_global(capturer, variables, "__getattr__")
    return made


def _pack_imports(capturer: Capturer, function: FunctionType, definition: Definition) -> Packing:
    for level, name in definition.imports:
        try:
            name = importlib.util.resolve_name("." * level + name, function.__globals__.get("__package__"))
        except ImportError:
            continue
        if name in sys.modules and origin_of_module(name) is Origin.OWN:
            yield sys.modules[name], NAME, name
            for holder in (name, name.partition(".")[0]):
                yield from _pack_module_attributes(capturer, sys.modules[holder], definition.mentions)
        elif origin_of_name(name) is not Origin.OWN:
            capturer.libraries[name] = None
            # The statement may name a submodule.
            members = (f"{name}.{member}" for member in sorted(definition.mentions))
            for member in (member for member in members if member in sys.modules and not is_patched(name)):
                capturer.imported_submodules[member] = None
                if is_unimportable(member):
                    yield sys.modules[member], NAME, member
        else:
            # It will be run, and may import anything from the modules that travel.
            capturer.mentions.update(READS_ANY_ATTRIBUTE)
            capturer.runs_unseen_code = True


def _pack_dependencies(capturer: Capturer, function: FunctionType, definition: Definition, made: Any) -> Packing:
    """Packs what the function needs when it is called."""
    variables = function.__globals__
    capturer.mentions |= definition.mentions
    held = []
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if (contents := _contents(cell)) is UNBOUND:
            continue
        held.append(contents)
        if capturer.first_time("contents", cell):
            is_granted = name in capturer.granted and callable(contents)
            packed = capturer.step("granted", name) if is_granted else (yield contents, NAME, name)
            capturer.step("store_cell", capturer.packed(cell), packed)
    if function.__defaults__ or function.__kwdefaults__:
        defaults = yield function.__defaults__, ATTRIBUTE, "__defaults__"
        capturer.step("store_defaults", made, defaults, (yield function.__kwdefaults__, ATTRIBUTE, "__kwdefaults__"))
    if origin_of_module(variables.get("__name__")) is not Origin.INSTALLED:
        for name in definition.global_names:
            if (value := _global(variables, name)) is not UNBOUND:
                held.append(value)
                yield from _pack_global(capturer, variables, name)
        if not _READS_ANY_GLOBAL.isdisjoint(definition.mentions):
            capturer.optional(_pack_globals(capturer, variables))
    for value in held:
        if isinstance(value, ModuleType):
            yield from _pack_module_attributes(capturer, value, definition.mentions)
    if definition.imports:
        yield from _pack_imports(capturer, function, definition)


def _pack_attribute(capturer: Capturer, made: Any, name: str, value: object) -> Packing:
    capturer.step("store_attribute", made, name, (yield value, ATTRIBUTE, name))


def _pack_details(capturer: Capturer, function: FunctionType, definition: Definition, made: Any) -> None:
    usual = {"__name__": function.__code__.co_name, "__qualname__": definition.qualname}
    usual["__module__"] = function.__globals__.get("__name__", "")
    for name, value in usual.items():
        if (actual := getattr(function, name)) != value:
            capturer.step("store_attribute", made, name, actual and str(actual))
    if type(function.__doc__) is str:
        capturer.step("store_attribute", made, "__doc__", function.__doc__)
    for name, value in vars(function).items():
        capturer.demanded_by(name, _pack_attribute(capturer, made, name, as_submitted(function, name, value)))
    if declared := annotations_of(function):
        annotations = _pack_attribute(capturer, made, "__annotations__", declared)
        capturer.when_mentioned(("__annotations__", "get_type_hints", "signature"), annotations)


def _pack_standard_wrapper(capturer: Capturer, function: Any) -> Packing:
    """If a standard decorator made this function, packs the steps that apply the decorator again.

    Otherwise gives None.
    """
    maker = function.__code__.co_qualname.partition(".")[0]
    if maker not in ("contextmanager", "asynccontextmanager", "singledispatch") or "__wrapped__" not in vars(function):
        return None
    decorator = yield getattr(functools if maker == "singledispatch" else contextlib, maker), WITHIN, None
    made = capturer.make(function, "call", decorator, (yield function.__wrapped__, WITHIN, None))
    if maker == "singledispatch" and capturer.first_time("registry", function):
        yield from capturer.register_cases(made, function)
    return made


def pack_function(capturer: Capturer, function: FunctionType) -> Packing:
    code, variables = function.__code__, function.__globals__
    origin = origin_of_module(variables.get("__name__"))
    if origin is Origin.STANDARD and (made := (yield from _pack_standard_wrapper(capturer, function))) is not None:
        return made
    definition = find_definition(code, variables)
    namespace: object
    if origin is Origin.INSTALLED:
        namespace = capturer.step("attribute", (yield sys.modules[variables["__name__"]], WITHIN, None), "__dict__")
    else:
        namespace = _namespace(capturer, variables)
    shadowed = sorted(variables.keys() & _INLINED_BUILTINS)
    defined = (name for name in definition.global_names if name in variables)
    text = with_early_annotations_quoted(definition.text, (*defined, *code.co_freevars))
    text = with_names_resolved(text) + "".join(f"{name} = None\n" for name in shadowed)
    place = code.co_name, definition.line, definition.column
    closure: tuple[CellType, ...] = function.__closure__ or ()
    cells = [capturer.make(cell, "cell") for cell in closure]
    made = capturer.make(function, "function", text, code.co_filename, place, namespace, code.co_freevars, *cells)
    _pack_details(capturer, function, definition, made)
    surroundings = _pack_dependencies(capturer, function, definition, made)
    if is_unimportable(variables.get("__name__")):
        # A library's function often has C code on paths that the caller's arguments never take.
        surroundings = capturer.leniently(surroundings)
    if id(function) in capturer.method_names:
        capturer.demanded_by(capturer.method_names[id(function)], surroundings)
    else:
        yield from surroundings
    return made
