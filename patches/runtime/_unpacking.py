"""Rebuilds the caller's functions, classes and instances, by following the steps that pysnek/_serialize/capture lists.

A step is (operation, arguments, places). `places` lists the indices of the arguments that refer to earlier steps: each
of those is a step's number, and is replaced by that step's result. An operation whose name begins with "store" changes
its first argument.
"""

from __future__ import annotations

from _runtime import (
    SOURCE_MODULE,
    Absent,
    Any,
    Callable,
    Unsupported,
    attribute_or_absent,
    awaiting_imports,
    cell,
    class_attributes,
    code,
    code_column,
    compile_text,
    define,
    deque,
    failed_imports,
    function,
    granted,
    load_module,
    make_function,
    method,
    module,
    module_over,
    modules,
    new_object,
    payload,
    set_cell_value,
    store_attribute,
    winning_metaclass,
    wrap,
)

_compiled = {}


def _library(module: str, qualname: str) -> object:
    if type(failed_imports.get(module)) is Unsupported:
        raise ImportError(f"Unsupported: {failed_imports[module]}")
    found = load_module(module)
    for name in qualname.split(".") if qualname else ():
        found = attribute_or_absent(found, name)
    return found


def _find_code(outer: code, name: str, line: int, column: int) -> code | None:
    for inner in outer.co_consts:
        if type(inner) is code:
            if inner.co_name == name and inner.co_firstlineno == line and column in (-1, code_column(inner)):
                return inner
            if (found := _find_code(inner, name, line, column)) is not None:
                return found
    return None


def _function(text: str, filename: str, place: tuple, namespace: dict, names: tuple, *cells: cell) -> Callable:
    if (text, filename) not in _compiled:
        _compiled[text, filename] = compile_text(text, filename, SOURCE_MODULE, False)
    found = _find_code(_compiled[text, filename], *place)
    if found is None:
        raise LookupError(f"no function {place[0]} at line {place[1]} of {filename}")
    closure = [cells[names.index(name)] if name in names else cell() for name in found.co_freevars]
    awaiting_imports.append((found, namespace))
    return make_function(found, namespace, tuple(closure))


def _module(name: str, namespace: dict, is_imported: bool) -> object:
    made = module_over(name, namespace)
    if is_imported:
        modules[name] = made
    return made


def _metaclasses(maker: type | None, metaclass: type | None, bases: tuple) -> tuple[type, type]:
    """Returns the metaclass that creates a class, and the one that the class ends up with.

    The first is the nearest metaclass that is not the caller's own. None stands for the metaclass of the bases.
    """
    inherited = winning_metaclass(type, bases)
    return maker or inherited, metaclass or inherited


def _class(namespace: dict, maker: type | None, metaclass: type | None, name: str, *bases: type) -> type:
    maker, metaclass = _metaclasses(maker, metaclass, bases)
    made = maker.__new__(metaclass, name, bases, namespace)
    maker.__init__(made, name, bases, namespace)
    return made


def _dataclass(namespace: dict, fields: dict, options: dict, *header: Any) -> type:
    dataclasses = load_module("dataclasses")
    annotations = namespace.get("__annotations__", {})
    namespace["__annotations__"] = {name: dataclasses.InitVar if fields[name][0] else object for name in fields}
    namespace.update({name: dataclasses.field(**fields[name][1]) for name in fields})
    namespace.pop("__slots__", None)
    if options["unsafe_hash"] or namespace.get("__hash__") is None:
        namespace.pop("__hash__", None)
    made = dataclasses.dataclass(**options)(_class(namespace, *header))
    made.__annotations__ = annotations
    return made


def _named_tuple(name: str, qualname: str, module: str, fields: tuple, defaults: tuple | None) -> type:
    made = load_module("collections").namedtuple(name, fields, rename=True, defaults=defaults, module=module)
    made.__qualname__ = qualname
    return made


def _instance(cls: type, contents: object) -> object:
    if deque in cls.__mro__:
        return deque.__new__(cls)
    return new_object(cls) if contents is None else wrap(cls, contents)


def _enum(names: dict, members: list, boundary: Any, maker: type, metaclass: type, name: str, *bases: type) -> type:
    def make_member(cls: type, number: int) -> object:
        member = _instance(cls, members[number][2])
        member._value_ = members[number][1]
        return member

    maker, metaclass = _metaclasses(maker, metaclass, bases)
    namespace = maker.__prepare__(name, bases)
    for key, value in names.items():
        namespace[key] = value
    if members:
        namespace["__new__"], namespace["__init__"] = make_member, lambda self, *args: None
    for number, member in enumerate(members):
        namespace[member[0]] = number
    keywords = {} if boundary is None else {"boundary": load_module("enum").FlagBoundary(boundary)}
    return maker.__new__(metaclass, name, bases, namespace, **keywords)


def _store_item(container: Any, key: object, value: object) -> None:
    container[key] = value


def _store_attributes(instance: object, attributes: dict) -> None:
    for name, value in attributes.items():
        store_attribute(instance, name, value)


def _simple_instance(cls: type, attributes: dict) -> object:
    _store_attributes(made := new_object(cls), attributes)
    return made


def _store_contents(instance: object, contents: Any) -> None:
    held = payload(instance)
    (held.update if type(held) is dict or type(held) is set else held.extend)(contents)


def _store_defaults(function: Callable, positional: tuple | None, keywords: dict | None) -> None:
    function.__defaults__, function.__kwdefaults__ = positional, keywords


def _store_annotations(cls: type, annotations: dict) -> None:
    define(cls, "__annotations__", annotations)
    for name, field in class_attributes(cls).get("__dataclass_fields__", {}).items():
        field.type = annotations.get(name, field.type)


def _store_reduced(instance: Any, state: Any, items: list, pairs: list, set_state: Callable | None) -> None:
    """Fills an instance with the items and the state from its __reduce__(), in the same order as pickle does."""
    if items and hasattr(type(instance), "extend"):
        instance.extend(items)
    else:
        for item in items:
            instance.append(item)
    for key, value in pairs:
        instance[key] = value
    if state is not None and set_state is not None:
        set_state(instance, state)
    elif state is not None and hasattr(type(instance), "__setstate__"):
        instance.__setstate__(state)
    elif state is not None:
        for attributes in state if type(state) is tuple else (state,):
            _store_attributes(instance, attributes or {})


def _cell_of(closure: Callable, name: str) -> cell:
    return closure.__closure__[closure.__code__.co_freevars.index(name)]


def _part(holder: Any, kind: str, key: Any) -> object:
    """Returns an item or attribute of a library's object, without running any of the library's code."""
    if kind == "item":
        return payload(holder)[key]
    if kind == "cell":
        return _cell_of(holder, key).cell_contents
    if type(holder) in (function, method):
        return getattr(holder, key)
    if isinstance(holder, type):
        return class_attributes(holder)[key]
    return holder.__dict__[key] if isinstance(holder, module) else object.__getattribute__(holder, key)


def _store_part(holder: Any, kind: str, key: Any, value: object) -> None:
    if kind == "contents":
        holder.clear()
        _store_contents(holder, [item for item in value if type(item) is not Absent or type(holder) is list])
    elif kind == "item" and type(key) is not Absent:
        payload(holder)[key] = value
    elif kind == "cell":
        set_cell_value(_cell_of(holder, key), value)
    elif type(holder) is function:
        setattr(holder, key, value)
    elif isinstance(holder, type):
        type.__setattr__(holder, key, value)
    elif kind == "attribute":
        store_attribute(holder, key, value)


def _store_if_present(holder: Any, kind: str, key: Any, value: object) -> None:
    if type(value) is not Absent:
        _store_part(holder, kind, key, value)


def _store_removal(holder: Any, kind: str, key: Any) -> None:
    if kind == "item":
        del payload(holder)[key]
    elif kind == "cell":
        set_cell_value(_cell_of(holder, key))
    else:
        (type if isinstance(holder, type) else object).__delattr__(holder, key)


_OPERATIONS = {
    "absent": Absent,
    "attribute": attribute_or_absent,
    "call": lambda function, *arguments: function(*arguments),
    "call_with_keywords": lambda function, keywords, first, rest: function(first, *rest, **keywords),
    "cell": cell,
    "class": _class,
    "dataclass": _dataclass,
    "enum": _enum,
    "frozenset": lambda *members: frozenset(members),
    "function": _function,
    "granted": lambda name: granted[name],
    "instance": _instance,
    "item": lambda container, key: container[key],
    "itself": lambda value: value,
    "library": _library,
    "module": _module,
    "named_tuple": _named_tuple,
    "part": _part,
    "simple_instance": _simple_instance,
    "store_absences": lambda namespace, names, why: namespace.update(dict.fromkeys(names, Absent(why))),
    "store_annotations": _store_annotations,
    "store_attribute": setattr,
    "store_attributes": _store_attributes,
    "store_cell": set_cell_value,
    "store_contents": _store_contents,
    "store_defaults": _store_defaults,
    "store_dict": lambda instance, attributes: object.__setattr__(instance, "__dict__", attributes),
    "store_if_present": _store_if_present,
    "store_item": _store_item,
    "store_member": define,
    "store_members": lambda members, *added: members.update(added),
    "store_part": _store_part,
    "store_queue": deque.__init__,
    "store_random_state": lambda generator, state: load_module("random").Random.setstate(generator, state),
    "store_reduced": _store_reduced,
    "store_removal": _store_removal,
    "tuple": lambda *items: items,
}


def _follow(step: tuple, made: list) -> object:
    operation, arguments, places = step
    if places:
        arguments = list(arguments)
        for place in places:
            arguments[place] = argument = made[arguments[place]]
            if type(argument) is Absent and operation != "tuple" and not (place and operation.startswith("store")):
                return argument
    return _OPERATIONS[operation](*arguments)


def finish_input(steps: list) -> object:
    made = []
    for step in steps:
        made.append(_follow(step, made))
    return made[-1]


def unpack(steps: list, lenient: frozenset, made: list) -> None:
    """Follows the steps and appends each result to `made`. After an error, its length tells which step failed."""
    for place in range(len(made), len(steps)):
        try:
            made.append(_follow(steps[place], made))
        except Exception as error:
            if place not in lenient:
                raise
            made.append(Absent(f"an object that could not travel to the tasks ({type(error).__name__}: {error})"))
    _compiled.clear()
