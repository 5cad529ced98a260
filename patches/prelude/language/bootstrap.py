"""The tools that the rest of the prelude needs: class statements, and the decorators that fill in builtin classes."""

MISSING = new_object(object)
IMPLICIT_WRAPPERS = {"__new__": staticmethod, "__init_subclass__": classmethod, "__class_getitem__": classmethod}
NOT_MEMBERS = ("__module__", "__qualname__", "__doc__", "__classcell__", "__dict__", "__weakref__")


def start_wrapper(self: object, function: Callable, /) -> None:
    self.__func__ = function


def start_property(
    self: property, fget: Callable = None, fset: Callable = None, fdel: Callable = None, doc: str = None
) -> None:
    self.fget, self.fset, self.fdel = fget, fset, fdel
    if doc is not None:
        self.__doc__ = doc


define(staticmethod, "__init__", start_wrapper)
define(classmethod, "__init__", start_wrapper)
define(property, "__init__", start_property)


def type_name(value: object) -> str:
    return class_name(type(value))


def body(function: Callable) -> Callable:
    """A decorator that attaches the function to the native (a builtin written in C++) of the same name.

    The function is called the native's body. It runs for the calls that the native cannot handle.
    """
    return attach_body(function.__globals__[function.__code__.co_name], function)


def as_method(builtin: Callable) -> Callable:
    return derive_builtin(builtin, builtin.__name__, builtin_owner(builtin), True)


def native_method(module: str) -> Callable:
    """Returns a decorator that makes a method the body of the native of that builtin module which has its name."""
    return lambda method: as_method(attach_body(native_modules[module][method.__code__.co_name], method))


def constructor(cls: type) -> Callable:
    def install(function: Callable) -> None:
        native = class_constructor(cls)
        rename_code(function, class_name(cls))
        if native is None:
            native = derive_builtin(function, class_name(cls), "builtins", False)
        set_constructor(cls, attach_body(native, function))

    return install


def install_protocols(cls: type, words: list[str]) -> None:
    for word in words:
        for name in ("lt", "le", "eq", "ne", "gt", "ge") if word == "compare" else (word,):
            dunder = "__" + name + "__"
            define(cls, dunder, derive_builtin(native_modules["_protocol"][name], dunder, cls, True))


def extend(cls: type, words: str = "") -> Callable:
    """Returns a class decorator that adds methods to the builtin class `cls`.

    It adds the members of the decorated class, and the native special methods that `words` names.
    """

    def install(members: type | dict) -> None:
        install_protocols(cls, words.split())
        if type(members) is not dict:
            members = class_attributes(members)
        if "__classcell__" in members:
            set_cell_value(members["__classcell__"], cls)
        for name, member in members.items():
            if name in NOT_MEMBERS and type(member) is not property:
                continue
            inner = member.__func__ if type(member) is classmethod or type(member) is staticmethod else member
            if type(inner) is function and inner.__code__.co_qualname.endswith("_." + name):
                rename_code(inner, class_name(cls) + "." + name)
            if type(member) is function:
                native = class_attributes(cls).get(name)
                if type(native) is builtin_function_or_method:
                    attach_body(native, member)
                    continue
                if name in IMPLICIT_WRAPPERS:
                    member = IMPLICIT_WRAPPERS[name](member)
            define(cls, name, member)

    return install


def made_by_new(cls: type) -> type:
    """Makes a call of exactly this class go straight to its __new__, without calling __init__."""
    set_constructor(cls, method(cls.__new__, cls))
    return cls


def iterator_class(cls: type) -> type:
    """Marks a class of iterators that are written as generators.

    Its __new__ gives a generator the class by relabel().
    """
    mark_iterator_class(cls)
    install_protocols(cls, ["iter", "next"])
    return made_by_new(cls) if "__new__" in class_attributes(cls) else cls


def build_class(class_body: Callable, name: str, /, *bases: object, **keywords: object) -> object:
    # In the prelude, `class _` only lists members for extend(), so a dict of them is enough.
    if name == "_" and class_body.__globals__ is runtime_namespace:
        members = {}
        class_body(members)
        return members
    return builtins_namespace["__build_class__"](class_body, name, *bases, **keywords)


def make_class(class_body: Callable, name: str, /, *bases: object, **keywords: object) -> object:
    resolved = resolve_bases(bases)
    metaclass = keywords.pop("metaclass", type(resolved[0]) if resolved else type)
    if isinstance(metaclass, type):
        metaclass = winning_metaclass(metaclass, resolved)
    prepare = None if metaclass is type else getattr(metaclass, "__prepare__", None)
    namespace = {} if prepare is None else prepare(name, resolved, **keywords)
    class_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return metaclass(name, resolved, namespace, **keywords)


builtins_namespace["__build_class__"] = make_class


def as_index(value: object) -> int:
    if type(value) is int:
        return value
    if isinstance(value, int):
        return +payload(value)
    method = special(value, "__index__")
    if method is None:
        raise TypeError(f"'{type_name(value)}' object cannot be interpreted as an integer")
    result = method()
    if not isinstance(result, int):
        raise TypeError(f"__index__ returned non-int (type {type_name(result)})")
    return +payload(result)
