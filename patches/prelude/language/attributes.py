"""Descriptors, super(), and the builtins that inspect attributes."""


def get_attribute_or_fallback(subject: object, name: str, get: Callable = None, descriptor: object = None) -> object:
    try:
        if get is None:
            return special(subject, "__getattribute__")(name)
        return get(subject) if descriptor is None else get(descriptor, subject, type(subject))
    except AttributeError:
        fallback = special(subject, "__getattr__")
        if fallback is None:
            raise
    return fallback(name)


@body
def getattr(subject: object, name: str, default: object, /) -> object:
    try:
        return getattr(subject, name)
    except AttributeError:
        return default


@body
def hasattr(subject: object, name: str, /) -> bool:
    return getattr(subject, name, MISSING) is not MISSING


@body
def vars(subject: object = MISSING, /) -> dict:
    if subject is MISSING:
        return caller_locals()
    if (attributes := getattr(subject, "__dict__", None)) is None:
        raise TypeError("vars() argument must have __dict__ attribute")
    return attributes


def dir(subject: object = MISSING, /) -> list[str]:
    return sorted(caller_locals() if subject is MISSING else special(subject, "__dir__")())


def is_abstract(function: object) -> bool:
    return bool(getattr(function, "__isabstractmethod__", False))


def property_lacks(descriptor: property, instance: object, part: str) -> AttributeError:
    name = descriptor.__dict__.get("name") or getattr(descriptor.fget, "__name__", None)
    if class_flags(type(instance)) & BUILTIN_CLASS:
        return AttributeError(f"attribute '{name}' of '{type_name(instance)}' objects is not writable")
    label = "" if name is None else f" '{name}'"
    return AttributeError(f"property{label} of '{class_qualname(type(instance))}' object has no {part}")


def property_doc(descriptor: property) -> str | None:
    return descriptor.__dict__.get("__doc__") or (descriptor.fget and getattr(descriptor.fget, "__doc__", None))


class subclass_doc:
    def __init__(self, text: str | None) -> None:
        self.text = text

    def __get__(self, descriptor: property | None, owner: type = None) -> str | None:
        return self.text if descriptor is None else property_doc(descriptor)


@extend(property)
class _:
    __doc__ = property(property_doc, lambda self, doc: store_attribute(self, "__doc__", doc))
    __isabstractmethod__ = property(lambda self: any(map(is_abstract, (self.fget, self.fset, self.fdel))))

    def __init_subclass__(cls, /, **keywords: object) -> None:
        """Keeps the docstring of a subclass from hiding the docstrings of its instances."""
        super().__init_subclass__(**keywords)
        define(cls, "__doc__", subclass_doc(class_attributes(cls)["__doc__"]))

    def __set_name__(self, owner: type, name: str, /) -> None:
        if name != getattr(self.fget, "__name__", None):
            self.__dict__["name"] = name

    def __get__(self, instance: object, owner: type = None, /) -> object:
        if instance is None:
            return self
        if self.fget is None:
            raise property_lacks(self, instance, "getter")
        return self.fget(instance)

    def __set__(self, instance: object, value: object, /) -> None:
        if self.fset is None:
            raise property_lacks(self, instance, "setter")
        self.fset(instance, value)

    def __delete__(self, instance: object, /) -> None:
        if self.fdel is None:
            raise property_lacks(self, instance, "deleter")
        self.fdel(instance)

    def getter(self, function: Callable, /) -> property:
        return type(self)(function, self.fset, self.fdel, self.__dict__.get("__doc__"))

    def setter(self, function: Callable, /) -> property:
        return type(self)(self.fget, function, self.fdel, self.__dict__.get("__doc__"))

    def deleter(self, function: Callable, /) -> property:
        return type(self)(self.fget, self.fset, function, self.__dict__.get("__doc__"))


def wrapped_attribute(wrapper: object, name: str) -> object:
    if name not in ("__name__", "__qualname__", "__module__", "__doc__", "__annotations__"):
        raise AttributeError(f"'{type_name(wrapper)}' object has no attribute '{name}'")
    return getattr(wrapper.__func__, name)


for _ in (staticmethod, classmethod):
    define(_, "__wrapped__", property(lambda self: self.__func__))
    define(_, "__isabstractmethod__", property(lambda self: is_abstract(self.__func__)))
    define(_, "__repr__", lambda self: f"<{type_name(self)}({self.__func__!r})>")
    define(_, "__getattr__", wrapped_attribute)

define(staticmethod, "__get__", lambda self, instance, owner=None: self.__func__)
define(staticmethod, "__call__", lambda self, /, *args, **keywords: self.__func__(*args, **keywords))


@extend(classmethod)
class _:
    def __get__(self, instance: object, owner: type = None, /) -> object:
        owner = type(instance) if owner is None else owner
        bind = special(self.__func__, "__get__")
        return method(self.__func__, owner) if bind is None else bind(owner, owner)


@extend(member_descriptor)
class _:
    def __get__(self, instance: object, owner: type = None, /) -> object:
        return self if instance is None else object.__getattribute__(instance, self.__name__)

    def __set__(self, instance: object, value: object, /) -> None:
        store_attribute(instance, self.__name__, value)

    def __delete__(self, instance: object, /) -> None:
        if not store_attribute(instance, self.__name__):
            raise AttributeError(self.__name__)

    def __repr__(self, /) -> str:
        return f"<member '{self.__name__}' of '{class_name(self.__objclass__)}' objects>"


def arguments_of_super() -> tuple:
    """Finds super()'s arguments in the caller's frame. The compiler cannot pass them if the name may be rebound."""
    code, names = frame_at(0)[0].__code__, caller_locals()
    if not code.co_argcount:
        raise RuntimeError("super(): no arguments")
    if code.co_varnames[0] not in names:
        raise RuntimeError("super(): arg[0] deleted")
    if "__class__" not in code.co_freevars:
        raise RuntimeError("super(): __class__ cell not found")
    if "__class__" not in names:
        raise RuntimeError("super(): empty __class__ cell")
    return names["__class__"], names[code.co_varnames[0]]


@body
def read_through_super(cls: type, subject: object, name: str, /) -> object:
    return getattr(super(cls, subject), name)


@extend(super)
class _:
    def __init__(self, cls: type = MISSING, subject: object = None, /) -> None:
        if cls is MISSING:
            cls, subject = arguments_of_super()
        if not isinstance(cls, type):
            raise TypeError(f"super() argument 1 must be a type, not {type_name(cls)}")
        if subject is not None:
            super_attribute(cls, subject, "", None)
        self.__thisclass__, self.__self__ = cls, subject
        self.__self_class__ = subject if subject is None or inherits_from(subject, cls) else type(subject)

    def __getattribute__(self, name: str, /) -> object:
        own = object.__getattribute__
        subject, found = own(self, "__self__"), MISSING
        if subject is not None and name != "__class__":
            found = super_attribute(own(self, "__thisclass__"), subject, name, MISSING)
        return own(self, name) if found is MISSING else found

    def __get__(self, instance: object, owner: type = None, /) -> super:
        return self if instance is None or self.__self__ is not None else type(self)(self.__thisclass__, instance)

    def __repr__(self, /) -> str:
        subject = "NULL" if self.__self__ is None else f"<{class_name(self.__self_class__)} object>"
        return f"<super: <class '{class_name(self.__thisclass__)}'>, {subject}>"


class mappingproxy:
    __slots__ = ("_mapping",)

    def __init__(self, mapping: Mapping) -> None:
        if not hasattr(mapping, "__getitem__") or isinstance(mapping, (list, tuple)):
            raise TypeError(f"mappingproxy() argument must be a mapping, not {type_name(mapping)}")
        self._mapping = mapping

    def __getitem__(self, key: object, /) -> object:
        return self._mapping[key]

    def __contains__(self, key: object, /) -> bool:
        return key in self._mapping

    def __iter__(self) -> Iterator:
        return iter(self._mapping)

    def __reversed__(self) -> Iterator:
        return reversed(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __eq__(self, other: object, /) -> bool:
        return self._mapping == other

    def __hash__(self) -> int:
        return hash(self._mapping)

    def __or__(self, other: Mapping, /) -> Mapping:
        return self._mapping | other

    def __ror__(self, other: Mapping, /) -> Mapping:
        return other | self._mapping

    def __repr__(self) -> str:
        return f"mappingproxy({self._mapping!r})"

    def __str__(self) -> str:
        return str(self._mapping)

    def get(self, key: object, default: object = None, /) -> object:
        return self._mapping.get(key, default)

    def keys(self) -> Iterable:
        return self._mapping.keys()

    def values(self) -> Iterable:
        return self._mapping.values()

    def items(self) -> Iterable:
        return self._mapping.items()

    def copy(self) -> Mapping:
        return self._mapping.copy()
