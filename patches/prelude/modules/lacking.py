"""The names that CPython's modules and classes have and pysnek's lack.

Using such a name raises Unsupported, which no handler can catch, so a program cannot go on to a wrong answer. While a
module is loading, the name is simply absent instead, since a package may be probing for an optional feature.
"""


def cpython_has(source: module, name: str) -> bool:
    """Whether the module is a stand-in, and CPython's own module has that name."""
    stands_for = source.__dict__.get("__name__")
    names = STAR_NAMES.get(stands_for) if type(stands_for) is str else None
    if names is None or modules.get(stands_for) is not source or not name.isidentifier():
        return False
    return f" {name} " in names or f" {name} " in OTHER_NAMES.get(stands_for, "")


def refuse_if_lacking(source: module, name: str) -> None:
    if not modules_running and cpython_has(source, name):
        raise Unsupported(f"{source.__name__}.{name}")


def has_member(source: module, name: str) -> bool:
    """Like hasattr(), but it returns False where a stand-in module would raise Unsupported."""
    if isinstance(source, module) and cpython_has(source, name):
        # A name in __all__ may be made only when it is first used.
        return name in source.__dict__ or name in source.__dict__.get("__all__", ())
    return hasattr(source, name)


def is_lacking_submodule(name: str) -> bool:
    return f" {name} " in LACKING_SUBMODULES


class lacking_attribute:
    """A descriptor for an attribute that CPython's class has and pysnek's lacks.

    It has no __set__, so an instance or a subclass may still define an attribute of that name.
    """

    __slots__ = ("owner", "name")

    def __init__(self, owner: str, name: str) -> None:
        self.owner, self.name = owner, name

    def __get__(self, instance: object, cls: type = None) -> None:
        if modules_running:
            raise AttributeError(f"'{self.owner}' object has no attribute '{self.name}'")
        raise Unsupported(f"{self.owner}.{self.name}")


class Absent:
    """A placeholder for a value that is missing or could not be sent to the task. Any use of it raises Unsupported."""

    __slots__ = ("_why",)

    def __init__(self, why: str) -> None:
        self._why = why

    def __getattr__(self, name: str) -> None:
        if name.startswith("__") and name != "__mro_entries__":
            raise AttributeError(name)
        raise Unsupported(self._why)


def refuse_use(value: Absent, /, *args: object, **keywords: object) -> None:
    raise Unsupported(value._why)


for _ in """call bool len iter next contains getitem setitem enter exit repr format eq lt le gt ge index float neg
        invert add radd sub rsub mul rmul truediv rtruediv matmul and rand or ror instancecheck""".split():
    define(Absent, f"__{_}__", refuse_use)


def attribute_or_absent(source: object, name: str) -> object:
    if isinstance(source, module):
        if cpython_has(source, name) and not has_member(source, name):
            return Absent(f"{source.__name__}.{name}")
    elif type(found := class_lookup(source if isinstance(source, type) else type(source), name)) is lacking_attribute:
        if name not in getattr(source, "__dict__", ()) or isinstance(source, type):
            return Absent(f"{found.owner}.{name}")
    return getattr(source, name)


def mark_lacking_attributes(module_name: str, namespace: dict) -> None:
    for name, (label, attributes) in LACKING_ATTRIBUTES.get(module_name, {}).items():
        for attribute in attributes.split():
            if class_lookup(namespace[name], attribute, MISSING) is MISSING:
                define(namespace[name], attribute, lacking_attribute(label, attribute))


mark_lacking_attributes("_runtime", runtime_namespace)
