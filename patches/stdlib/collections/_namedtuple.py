"""collections.namedtuple()."""

from __future__ import annotations

from _runtime import Any, Iterable, frame_at, made_by_new, payload, set_class_module, type_name, wrap

_KEYWORDS = frozenset(
    "False None True and as assert async await break class continue def del elif else except finally for from global "
    "if import in is lambda nonlocal not or pass raise return try while with yield".split()
)


def _fault(name: str, is_field: bool, earlier: list[str]) -> str | None:
    if not name.isidentifier():
        return f"Type names and field names must be valid identifiers: {name!r}"
    if name in _KEYWORDS:
        return f"Type names and field names cannot be a keyword: {name!r}"
    if is_field and name.startswith("_"):
        return f"Field names cannot start with an underscore: {name!r}"
    return f"Encountered duplicate field name: {name!r}" if name in earlier else None


def _checked_fields(typename: str, field_names: str | Iterable[str], rename: bool) -> tuple[str, ...]:
    if fault := _fault(typename, False, []):
        raise ValueError(fault)
    names = field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names
    fields = []
    for name in map(str, names):
        fault = _fault(name, True, fields)
        if fault and not rename:
            raise ValueError(fault)
        fields.append(f"_{len(fields)}" if fault else name)
    return tuple(fields)


def _field(index: int) -> property:
    return property(lambda self: payload(self)[index], doc=f"Alias for field number {index}")


def _methods(fields: tuple[str, ...]) -> dict:
    def _make(cls: type, iterable: Iterable) -> tuple:
        items = tuple(iterable)
        if len(items) != len(fields):
            raise TypeError(f"Expected {len(fields)} arguments, got {len(items)}")
        return wrap(cls, items)

    def _replace(self: tuple, /, **changes: Any) -> tuple:
        result = self._make([changes.pop(fields[index], item) for index, item in enumerate(self)])
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return result

    def _asdict(self: tuple) -> dict:
        return {fields[index]: item for index, item in enumerate(self)}

    def __repr__(self: tuple) -> str:
        shown = [f"{fields[index]}={item!r}" for index, item in enumerate(payload(self))]
        return f"{type_name(self)}({', '.join(shown)})"

    def __getnewargs__(self: tuple) -> tuple:
        return tuple(self)

    methods = {method.__name__: method for method in (_replace, _asdict, __repr__, __getnewargs__)}
    return methods | {"_make": classmethod(_make)}


def namedtuple(
    typename: str,
    field_names: str | Iterable[str],
    *,
    rename: bool = False,
    defaults: Iterable | None = None,
    module: str | None = None,
) -> type:
    """Makes a subclass of tuple whose items have names."""
    typename = str(typename)
    fields = _checked_fields(typename, field_names, rename)
    given = () if defaults is None else tuple(defaults)
    if len(given) > len(fields):
        raise TypeError("Got more default values than field names")
    # __new__ is compiled with the fields as its parameters, so that the VM binds keywords and defaults natively.
    listed = ", ".join(fields) + ("," if len(fields) == 1 else "")
    scope = {}
    exec(f"class {typename}:\n def __new__(_cls, {listed}): return _wrap(_cls, ({listed}))", {"_wrap": wrap}, scope)
    new = scope[typename].__new__
    if defaults is not None:
        new.__defaults__ = given
    namespace = {
        "__doc__": f"{typename}({listed})",
        "__module__": module or frame_at(1)[0].__globals__.get("__name__", "__main__"),
        "__slots__": (),
        "__new__": new,
        "__match_args__": fields,
        "_fields": fields,
        "_field_defaults": dict(zip(fields[len(fields) - len(given) :], given, strict=True)),
    }
    made = type(typename, (tuple,), namespace | _methods(fields) | {name: _field(i) for i, name in enumerate(fields)})
    made_by_new(made)
    # The host sees only this name when a task returns an instance, so the name includes the fields.
    set_class_module(made, f"{made.__module__}:{' '.join(fields)}")
    return made
