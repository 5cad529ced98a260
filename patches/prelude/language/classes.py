"""The classes object and type: creating classes and instances, and inspecting them."""

# CPython writes these modules in C, so their functions do not become methods when a class holds them.
WRITTEN_IN_C = {*"_functools _operator bisect cmath heapq math operator sys time".split()}
WRITTEN_IN_C |= {"binascii", "hashlib", "struct", "unicodedata", "zlib"}
abstract_metaclass = None  # This becomes abc.ABCMeta, whose cache isinstance() reads.
WEAK_REFERENCE = property(lambda self: (*load_module("_weakref").getweakrefs(self), None)[0])


def resolve_bases(bases: tuple) -> tuple:
    resolved, changed = [], False
    for base in bases:
        entries = None if isinstance(base, type) else getattr(base, "__mro_entries__", None)
        resolved += (base,) if entries is None else entries(bases)
        changed = changed or entries is not None
    return tuple(resolved) if changed else bases


def winning_metaclass(winner: type, bases: tuple) -> type:
    for base in bases:
        if inherits_from(type(base), winner):
            winner = type(base)
        elif not inherits_from(winner, type(base)):
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the "
                "metaclasses of all its bases"
            )
    return winner


def linearize(bases: tuple) -> tuple:
    """Returns the ancestors of a class with these bases in method resolution order, by C3 linearization."""
    if len(bases) == 1:
        return bases[0].__mro__
    for base in bases:
        if len([other for other in bases if other is base]) > 1:
            raise TypeError(f"duplicate base class {class_name(base)}")
    chains, order = [list(base.__mro__) for base in bases] + [list(bases)], []
    while chains := [chain for chain in chains if chain]:
        for chain in chains:
            head = chain[0]
            if not [later for other in chains for later in other[1:] if later is head]:
                break
        else:
            names = ", ".join({class_name(chain[0]): None for chain in chains})
            raise TypeError(f"Cannot create a consistent method resolution\norder (MRO) for bases {names}")
        order.append(head)
        chains = [chain[1:] if chain[0] is head else chain for chain in chains]
    return tuple(order)


def add_members(cls: type, slots: list) -> None:
    if len(slots) > 1000:
        raise Unsupported("a class with more than 1,000 __slots__")
    for name in {name: None for name in slots}:
        if not isinstance(name, str):
            raise TypeError(f"__slots__ items must be strings, not '{type_name(name)}'")
        if not name.isidentifier():
            raise TypeError("__slots__ must be identifiers")
        if name == "__dict__" or name == "__weakref__":
            continue
        if name.startswith("__") and not name.endswith("__"):
            name = "_" + class_name(cls).lstrip("_") + name
        if name in class_attributes(cls) and (name != "__doc__" or class_attributes(cls)[name] is not None):
            raise ValueError(f"{name!r} in __slots__ conflicts with class variable")
        member = new_object(member_descriptor)
        member.__name__, member.__objclass__ = name, cls
        define(cls, name, member)


def stands_for_builtin(subject: function) -> bool:
    """Whether a function must act as a builtin, which does not become a method.

    The closures that a WRITTEN_IN_C module makes do become methods, unless it exports them, and so do the functions of
    its own classes.
    """
    names = subject.__globals__
    if names.get("__name__") not in WRITTEN_IN_C or names is caller_globals():
        return False
    return "." not in subject.__code__.co_qualname or names.get(subject.__name__.removeprefix("openssl_")) is subject


def lacks_weak_reference(base: type) -> bool:
    return class_lookup(base, "__weakref__") is None and not issubclass(base, (int, tuple, bytes, type))


def new_type(metaclass: type, name: str, bases: tuple, namespace: dict, /, **keywords: object) -> type:
    for place, (given, wanted) in ((1, (name, str)), (2, (bases, tuple)), (3, (namespace, dict))):
        if not isinstance(given, wanted):
            raise TypeError(f"type.__new__() argument {place} must be {class_name(wanted)}, not {type_name(given)}")
    winner = winning_metaclass(metaclass, bases)
    if winner is not metaclass and winner.__new__ is not new_type:
        return winner.__new__(winner, name, bases, namespace, **keywords)
    bases, attributes = bases or (object,), payload(namespace).copy()
    class_cell, qualname = attributes.pop("__classcell__", None), attributes.pop("__qualname__", name)
    if "__module__" not in attributes:
        attributes["__module__"] = caller_globals().get("__name__", "builtins")
    slots = attributes.get("__slots__", ("__dict__", "__weakref__"))
    slots = [slots] if isinstance(slots, str) else [*slots]
    if "__weakref__" in slots and attributes["__module__"] != "builtins" and lacks_weak_reference(bases[0]):
        attributes["__weakref__"] = WEAK_REFERENCE
    elif attributes.get("__weakref__") is WEAK_REFERENCE:
        del attributes["__weakref__"]
    attributes.setdefault("__doc__", None)
    if "__eq__" in attributes:
        attributes.setdefault("__hash__", None)
    for implicit in IMPLICIT_WRAPPERS:
        if type(attributes.get(implicit)) is function:
            attributes[implicit] = IMPLICIT_WRAPPERS[implicit](attributes[implicit])
    overrides_class = "__class__" in attributes or "__getattribute__" in attributes
    cls = create_class(winner, name, bases, linearize(bases), attributes, "__dict__" in slots, overrides_class)
    set_class_qualname(cls, qualname)
    if isinstance(attributes["__module__"], str):
        set_class_module(cls, attributes["__module__"])
    add_members(cls, slots)
    if class_cell is not None:
        set_cell_value(class_cell, cls)
    if winner is not type and tuple(winner.mro(cls)) != cls.__mro__:
        raise Unsupported("a metaclass's mro() that changes the order")
    for key, value in attributes.items():
        if type(value) is function:
            if value.__globals__.get("__name__") in WRITTEN_IN_C and stands_for_builtin(value):
                define(cls, key, staticmethod(value))
        elif (announce := special(value, "__set_name__")) is not None:
            try:
                announce(cls, key)
            except Exception as error:
                error.add_note(f"Error calling __set_name__ on {type_name(value)!r} instance {key!r} in {name!r}")
                raise
    super_attribute(cls, cls, "__init_subclass__", None)(**keywords)
    return cls


@body
def new_plain_object(cls: type, /, *args: object, **keywords: object) -> object:
    if not isinstance(cls, type):
        raise TypeError(f"object.__new__(X): X is not a type object ({type_name(cls)})")
    if args or keywords:
        if cls.__new__ is not new_plain_object:
            raise TypeError("object.__new__() takes exactly one argument (the type to instantiate)")
        if class_lookup(cls, "__init__") is object.__init__:
            raise TypeError(f"{class_name(cls)}() takes no arguments")
    if abstract := class_attributes(cls).get("__abstractmethods__"):
        names = ", ".join([f"'{name}'" for name in sorted(abstract)])
        raise TypeError(
            f"Can't instantiate abstract class {class_name(cls)} without an implementation for abstract "
            f"method{'s' if len(abstract) > 1 else ''} {names}"
        )
    return new_object(cls)


def full_name(cls: type) -> str:
    module = getattr(cls, "__module__", "builtins")
    return class_qualname(cls) if module == "builtins" else f"{module}.{class_qualname(cls)}"


def unordered(self: object, other: object, /) -> object:
    return NotImplemented


@extend(object)
class _:
    __new__ = staticmethod(new_plain_object)
    __class__ = property(class_constructor(type), change_class)
    __dict__ = property(attribute_dict, attribute_dict, lambda self: attribute_dict(self, {}))
    __lt__ = __le__ = __gt__ = __ge__ = unordered

    def __init__(self, /, *args: object, **keywords: object) -> None:
        cls = type(self)
        if (args or keywords) and (
            class_lookup(cls, "__init__") is not object.__init__ or cls.__new__ is new_plain_object
        ):
            raise TypeError("object.__init__() takes exactly one argument (the instance to initialize)")

    def __init_subclass__(cls, /, **keywords: object) -> None:
        if keywords:
            raise TypeError(f"{class_qualname(cls)}.__init_subclass__() takes no keyword arguments")

    @classmethod
    def __subclasshook__(cls, subclass: type, /) -> object:
        return NotImplemented

    def __ne__(self, other: object, /) -> object:
        equal = special(self, "__eq__")(other)
        return equal if equal is NotImplemented else not equal

    def __repr__(self, /) -> str:
        return f"<{full_name(type(self))} object at {id(self):#x}>"

    def __str__(self, /) -> str:
        return repr(self)

    def __format__(self, spec: str, /) -> str:
        if not isinstance(spec, str):
            raise TypeError(f"__format__() argument must be str, not {type_name(spec)}")
        if spec:
            raise TypeError(f"unsupported format string passed to {type_name(self)}.__format__")
        return str(self)

    def __dir__(self, /) -> list[str]:
        return [*{*getattr(self, "__dict__", ()), *type.__dir__(type(self))}]

    def __sizeof__(self, /) -> int:
        return import_module("sys")._bare_size(self)

    def __getstate__(self, /) -> object:
        return import_module("_reduction").state_of(self)

    def __reduce__(self, /) -> tuple:
        return import_module("_reduction").reduce_object(self)

    def __reduce_ex__(self, protocol: int, /) -> tuple:
        return self.__reduce__()


define(object, "__doc__", None)
PLAIN_FORMAT = object.__format__


def class_property(name: str, default: Callable) -> property:
    """Returns a property for an attribute that each class has for itself, and that subclasses do not inherit."""

    def read(cls: type) -> object:
        found = class_attributes(cls).get(name, MISSING)
        if found is MISSING or class_flags(cls) & BUILTIN_CLASS:
            return default(cls)
        return found if (bind := special(found, "__get__")) is None else bind(None, cls)

    def write(cls: type, value: object) -> None:
        if class_flags(cls) & BUILTIN_CLASS:
            raise TypeError(f"cannot set '{name}' attribute of immutable type '{class_name(cls)}'")
        define(cls, name, value)
        if name == "__module__" and isinstance(value, str):
            set_class_module(cls, value)

    return property(read, write)


def fresh_annotations(cls: type) -> dict:
    if class_flags(cls) & BUILTIN_CLASS:
        raise AttributeError(f"type object '{class_name(cls)}' has no attribute '__annotations__'")
    define(cls, "__annotations__", annotations := {})
    return annotations


def refuse_new_bases(cls: type, bases: tuple) -> None:
    if class_flags(cls) & BUILTIN_CLASS:
        raise TypeError(f"cannot set '__bases__' attribute of immutable type '{class_name(cls)}'")
    raise Unsupported("assigning to a class's __bases__")


def layout_depth(cls: type) -> int:
    """Counts the classes in this one's MRO that would add fields to an instance in CPython."""
    slots = [class_attributes(ancestor).get("__slots__", ()) for ancestor in cls.__mro__]
    members = [[names] if isinstance(names, str) else names for names in slots]
    with_members = [names for names in members if {*names} - {"__dict__", "__weakref__"}]
    roots = (int, float, complex, str, bytes, bytearray, tuple, list, dict, set, frozenset, deque, type, BaseException)
    roots += AttributeError, ImportError, NameError, OSError, StopIteration, SyntaxError, SystemExit, property, module
    return len(with_members) + len([root for root in roots if inherits_from(cls, root)])


def lack_abstract_methods(cls: type) -> None:
    raise AttributeError("__abstractmethods__")


@extend(type)
class _:
    __new__ = staticmethod(new_type)
    __name__ = property(class_name, set_class_name)
    __qualname__ = property(class_qualname, set_class_qualname)
    __module__ = class_property("__module__", lambda cls: "collections" if cls is deque else "builtins")
    __doc__ = class_property("__doc__", lambda cls: None)
    __annotations__ = class_property("__annotations__", fresh_annotations)
    __abstractmethods__ = class_property("__abstractmethods__", lack_abstract_methods)
    __type_params__ = class_property("__type_params__", lambda cls: ())
    __dict__ = property(lambda cls: mappingproxy(class_attributes(cls)))
    __bases__ = property(class_attributes(type)["__bases__"].fget, refuse_new_bases)
    __base__ = property(lambda cls: max(cls.__bases__, key=layout_depth, default=None))
    # In CPython's flags, 512 marks a class that a program made, and 1024 one that may be subclassed.
    __flags__ = property(
        lambda cls: (0 if (flags := class_flags(cls)) & BUILTIN_CLASS else 512) | (0 if flags & FINAL_CLASS else 1024)
    )

    def __init__(cls, /, *args: object, **keywords: object) -> None:
        pass

    def __call__(cls, /, *args: object, **keywords: object) -> object:
        if (new := plain_new_of(cls)) is None:
            if (make := class_constructor(cls)) is not None and cls is not type:
                return make(*args, **keywords)
            new = cls.__new__
        if keywords or (count := len(args)) > 2:
            instance = new(cls, *args, **keywords) if keywords else new(cls, *args)
        else:
            instance = new(cls, args[0], args[1]) if count == 2 else new(cls, args[0]) if count else new(cls)
        if needs_initializing(instance, cls):
            result = special(instance, "__init__")(*args, **keywords)
            if result is not None:
                raise TypeError(f"__init__() should return None, not '{type_name(result)}'")
        return instance

    @classmethod
    def __prepare__(metaclass, /, *args: object, **keywords: object) -> dict:
        return {}

    def __repr__(cls, /) -> str:
        return f"<class '{full_name(cls)}'>"

    def __instancecheck__(cls, instance: object, /) -> bool:
        return inherits_from(type(instance), cls) or inherits_from(getattr(instance, "__class__", None), cls)

    def __subclasscheck__(cls, subclass: type, /) -> bool:
        if isinstance(subclass, type):
            return inherits_from(subclass, cls)
        if not has_bases(subclass):
            raise TypeError("issubclass() arg 1 must be a class")
        return descends_from(subclass, cls)

    def __subclasses__(cls, /) -> list[type]:
        return [other for other in all_classes() if cls in other.__bases__]

    def __dir__(cls, /) -> list[str]:
        tables = [class_attributes(ancestor) for ancestor in cls.__mro__[:-1]]
        names = {name for table in tables for name, value in table.items() if type(value) is not lacking_attribute}
        return [*names | class_attributes(object).keys() - (() if class_flags(cls) & HAS_DICT else ("__dict__",))]

    def __or__(cls, other: object, /) -> object:
        return make_union(cls, other)

    def __ror__(cls, other: object, /) -> object:
        return make_union(other, cls)

    def mro(cls, /) -> list[type]:
        return [*cls.__mro__]


@constructor(type)
def _(*args: object, **keywords: object) -> type:
    if len(args) != 3:
        raise TypeError("type() takes 1 or 3 arguments")
    cls = new_type(type, *args, **keywords)
    if type(cls) is not type and isinstance(cls, type):
        type(cls).__init__(cls, *args, **keywords)
    return cls


def has_bases(subject: object) -> bool:
    """Whether the object can act as a class in issubclass(), for which it needs only a tuple of __bases__."""
    return isinstance(getattr(subject, "__bases__", None), tuple)


def descends_from(subject: object, ancestor: object) -> bool:
    if subject is ancestor:
        return True
    bases = getattr(subject, "__bases__", None)
    return isinstance(bases, tuple) and any(descends_from(base, ancestor) for base in bases)


def ask_class(subject: object, classes: object, question: str, builtin: Callable, expected: str) -> bool:
    if isinstance(classes, tuple):
        for cls in classes:
            if builtin(subject, cls):
                return True
        return False
    check = special(classes, question)
    if check is not None:
        return True if check(subject) else False
    if builtin is issubclass and not has_bases(subject):
        raise TypeError("issubclass() arg 1 must be a class")
    if not has_bases(classes):
        raise TypeError(f"{builtin.__name__}() arg 2 must be {expected}, or a union")
    return descends_from(subject if builtin is issubclass else getattr(subject, "__class__", None), classes)


def set_abstract_metaclass(metaclass: type) -> None:
    global abstract_metaclass
    abstract_metaclass = metaclass


@body
def isinstance(instance: object, classes: object, /) -> bool:
    if type(classes) is abstract_metaclass and type(verdict := classes._abc_impl.verdicts.get(type(instance))) is bool:
        return verdict
    return ask_class(instance, classes, "__instancecheck__", isinstance, "a type, a tuple of types")


@body
def issubclass(cls: type, classes: object, /) -> bool:
    return ask_class(cls, classes, "__subclasscheck__", issubclass, "a class, a tuple of classes")


def derive_immutable(base: type) -> Callable:
    def __new__(cls: type, /, *args: object, **keywords: object) -> object:
        return wrap(cls, base(*args, **keywords) if cls.__init__ is object.__init__ else base(*args))

    return __new__


def derive_mutable(base: type) -> Callable:
    def __new__(cls: type, /, *args: object, **keywords: object) -> object:
        return wrap(cls, base())

    return __new__


for _ in (int, float, str, bytes, tuple, frozenset, enumerate, zip, reversed):
    define(_, "__new__", staticmethod(derive_immutable(_)))
for _ in (bool, range, slice):
    define(_, "__new__", staticmethod(lambda cls, /, *args: cls(*args)))
for _ in (list, dict, set, bytearray):
    define(_, "__new__", staticmethod(derive_mutable(_)))


def singleton_members(value: object, text: str) -> dict:
    return {"__new__": lambda cls: value, "__repr__": lambda self: text, "__reduce__": lambda self: text}


extend(NoneType, "bool")(singleton_members(None, "None"))
extend(NotImplementedType)(singleton_members(NotImplemented, "NotImplemented"))
extend(ellipsis)(singleton_members(Ellipsis, "Ellipsis"))
