"""Functions, methods, builtins, code, cells, generators and coroutines."""

# These generators are passing a thrown exception to the target of their `yield from`, so they count as running.
passing_throws = set()
attribute_types = {}  # of the attributes that function_property() has made


def assigned_attributes(subject: function) -> dict:
    attributes = function_attributes(subject)
    if attributes is None:
        set_function_attributes(subject, attributes := {})
    return attributes


def function_property(name: str, default: Callable, wanted: type = object) -> property:
    def read(subject: function) -> object:
        attributes = function_attributes(subject)
        return default(subject) if attributes is None or name not in attributes else attributes[name]

    attribute_types[name] = wanted

    def write(subject: function, value: object) -> None:
        if wanted is not object and not isinstance(value, wanted):
            description = {str: "string object", tuple: "tuple", dict: f"dictionary, not a '{type_name(value)}'"}
            raise TypeError(f"{name} must be set to a {description[wanted]}")
        assigned_attributes(subject)[name] = value

    return property(read, write)


def keyword_defaults_of(subject: function) -> dict | None:
    found = function_keyword_defaults(subject)
    return found if type(found) is dict else None


def call_directly(self: Callable, /, *args: object, **keywords: object) -> object:
    return self(*args, **keywords)


def bind_function(self: Callable, instance: object, owner: type = None, /) -> Callable:
    return self if instance is None else method(self, instance)


def replace_code(subject: function, new: code) -> None:
    """Assigns __code__ by redirecting calls to a new function, since running frames still need the old code.

    The fast paths do not follow the redirection, so this works only for functions that they never call.
    """
    if type(new) is not code:
        raise TypeError("__code__ must be set to a code object")
    if not (code_flags(subject.__code__) & VAR_KEYWORDS_CODE or subject.__code__.co_kwonlyargcount):
        raise Unsupported("assigning to the __code__ of a function without **keywords or keyword-only parameters")
    made = make_function(new, subject.__globals__, subject.__closure__ or ())
    made.__defaults__, made.__kwdefaults__ = subject.__defaults__, subject.__kwdefaults__
    set_general_form(subject, made)


@extend(function)
class _:
    __name__ = function_property("__name__", lambda self: self.__code__.co_name, str)
    __qualname__ = function_property("__qualname__", lambda self: self.__code__.co_qualname, str)
    __module__ = function_property("__module__", lambda self: self.__globals__.get("__name__"))
    __doc__ = function_property("__doc__", lambda self: code_doc(self.__code__))
    __type_params__ = function_property("__type_params__", lambda self: (), tuple)
    __annotations__ = function_property(
        "__annotations__", lambda self: assigned_attributes(self).setdefault("__annotations__", {})
    )
    __dict__ = function_property("__dict__", lambda self: assigned_attributes(self).setdefault("__dict__", {}), dict)
    __defaults__ = property(function_defaults, set_function_defaults)
    __kwdefaults__ = property(keyword_defaults_of, set_function_keyword_defaults)
    __builtins__ = builtins_namespace
    __call__ = call_directly
    __get__ = bind_function

    def __getattr__(self, name: str, /) -> object:
        attributes = function_attributes(self)
        if attributes is None or name not in attributes.get("__dict__", ()):
            raise AttributeError(f"'function' object has no attribute '{name}'")
        return attributes["__dict__"][name]

    def __setattr__(self, name: str, value: object, /) -> None:
        if (wanted := attribute_types.get(name)) is object or wanted is type(value):
            (function_attributes(self) or assigned_attributes(self))[name] = value
        elif name == "__code__":
            replace_code(self, value)
        elif type(found := class_lookup(function, name)) is not property:
            assigned_attributes(self).setdefault("__dict__", {})[name] = value
        elif found.fset is not None:
            found.fset(self, value)
        else:
            object.__setattr__(self, name, value)

    def __delattr__(self, name: str, /) -> None:
        if type(class_lookup(function, name)) is property:
            setattr(self, name, {} if name == "__annotations__" else None)
        elif self.__dict__.pop(name, MISSING) is MISSING:
            raise AttributeError(f"'function' object has no attribute '{name}'")

    def __repr__(self, /) -> str:
        return f"<function {self.__qualname__} at {id(self):#x}>"


@constructor(function)
def _(code: code, globals: dict, name: str = None, argdefs: tuple = None, closure: tuple = None) -> function:
    made = make_function(code, globals, closure or ())
    made.__defaults__ = argdefs
    if name is not None:
        made.__name__ = name
    return made


@extend(method, "hash eq ne")
class _:
    __call__ = call_directly
    __doc__ = property(lambda self: self.__func__.__doc__)

    def __eq__(self, other: object, /) -> bool:
        return type(other) is method and self.__self__ is other.__self__ and self.__func__ == other.__func__

    def __getattr__(self, name: str, /) -> object:
        return getattr(self.__func__, name)

    def __repr__(self, /) -> str:
        if type(self.__func__) is builtin_function_or_method:
            return f"<built-in method {self.__name__} of {type_name(self.__self__)} object at {id(self.__self__):#x}>"
        return f"<bound method {getattr(self.__func__, '__qualname__', '?')} of {self.__self__!r}>"

    def __reduce__(self, /) -> tuple:
        return getattr, (self.__self__, self.__name__)


@extend(builtin_function_or_method)
class _:
    __call__ = call_directly
    __doc__ = property(lambda self: None)

    @property
    def __module__(self) -> str | None:
        return None if isinstance(owner := builtin_owner(self), type) else owner.lstrip("_")

    @property
    def __qualname__(self) -> str:
        owner = builtin_owner(self)
        return f"{class_name(owner)}.{self.__name__}" if isinstance(owner, type) else self.__name__

    def __repr__(self, /) -> str:
        if isinstance(owner := builtin_owner(self), type):
            return f"<method '{self.__name__}' of '{class_name(owner)}' objects>"
        return f"<built-in function {self.__name__}>"

    @property
    def __objclass__(self) -> type:
        if not isinstance(owner := builtin_owner(self), type):
            raise AttributeError("'builtin_function_or_method' object has no attribute '__objclass__'")
        return owner

    def __getattr__(self, name: str, /) -> object:
        """Gives __get__ to the methods of builtin classes only. As in CPython, a builtin function lacks it."""
        if name != "__get__" or not isinstance(builtin_owner(self), type):
            raise AttributeError(f"'builtin_function_or_method' object has no attribute '{name}'")
        return method(bind_function, self)

    def __reduce__(self, /) -> str | tuple:
        return (getattr, (owner, self.__name__)) if isinstance(owner := builtin_owner(self), type) else self.__name__


@extend(code)
class _:
    # CPython marks the code of every function as optimized and as having its own locals.
    co_flags = property(lambda self: code_flags(self) % HIDDEN_CODE | (0 if self.co_name == "<module>" else 3))
    co_varnames = property(lambda self: tuple([name for name in code_local_names(self) if name.isidentifier()]))
    co_nlocals = property(lambda self: len(self.co_varnames))

    def __repr__(self, /) -> str:
        return f'<code object {self.co_name} at {id(self):#x}, file "{self.co_filename}", line {self.co_firstlineno}>'


define(cell, "cell_contents", property(cell_value, set_cell_value, set_cell_value))


def exception_to_throw(kind: object, value: object) -> BaseException:
    if isinstance(kind, BaseException):
        if value is not None:
            raise TypeError("instance exception may not have a separate value")
        return kind
    if not inherits_from(kind, BaseException):
        raise TypeError(f"exceptions must be classes or instances deriving from BaseException, not {type_name(kind)}")
    if isinstance(value, kind):
        return value
    made = kind() if value is None else kind(*value) if type(value) is tuple else kind(value)
    if not isinstance(made, BaseException):
        raise TypeError(f"calling {kind!r} should have returned an instance of BaseException, not {type_name(made)}")
    return made


def finished_with(result: object) -> Iterator:
    return result
    yield


def throw_into(suspended: generator, kind: object, /, *details: object) -> object:
    thrown, delegate = exception_to_throw(kind, details[0] if details else None), generator_delegate(suspended)
    if type(suspended) is coroutine and generator_state(suspended) == GENERATOR_FINISHED:
        raise RuntimeError("cannot reuse already awaited coroutine")
    closing = isinstance(thrown, GeneratorExit)
    if (pass_on := getattr(delegate, "close" if closing else "throw", None)) is not None:
        if suspended in passing_throws:
            raise ValueError(f"{type_name(suspended)} already executing")
        passing_throws.add(suspended)
        try:
            if not closing:
                return pass_on(kind, *details)
            pass_on()
        except BaseException as raised:
            thrown = raised
        finally:
            passing_throws.discard(suspended)
    if delegate is not None and isinstance(thrown, StopIteration):
        replace_delegate(suspended, finished_with(thrown.value))
        thrown = None
    return resume(suspended, thrown, thrown is not None)


def close_generator(suspended: generator, /) -> None:
    if generator_state(suspended) == GENERATOR_FINISHED:
        return
    try:
        throw_into(suspended, GeneratorExit())
    except (GeneratorExit, StopIteration):
        return
    raise RuntimeError(f"{type_name(suspended)} ignored GeneratorExit")


def generator_members(prefix: str, waiting_for: str) -> dict:
    return {
        "__name__": property(lambda self: generator_function(self).__name__),
        "__qualname__": property(lambda self: generator_function(self).__qualname__),
        "__repr__": lambda self: f"<{type_name(self)} object {self.__qualname__} at {id(self):#x}>",
        prefix + "code": property(lambda self: generator_function(self).__code__),
        prefix + "running": property(lambda self: generator_state(self) == GENERATOR_RUNNING or self in passing_throws),
        prefix + "suspended": property(
            lambda self: generator_state(self) == GENERATOR_SUSPENDED and self not in passing_throws
        ),
        prefix + "frame": property(
            lambda self: None if generator_state(self) == GENERATOR_FINISHED else frame(generator_function(self), 0)
        ),
        prefix + waiting_for: property(generator_delegate),
        "throw": throw_into,
        "close": close_generator,
    }


class coroutine_wrapper:
    __slots__ = ("send", "throw", "close")
    __module__ = "builtins"

    def __init__(self, awaited: coroutine) -> None:
        self.send, self.throw, self.close = awaited.send, awaited.throw, awaited.close

    def __iter__(self) -> Iterator:
        return self

    def __next__(self) -> object:
        return self.send(None)


extend(generator, "iter next")(generator_members("gi_", "yieldfrom"))
extend(coroutine)(generator_members("cr_", "await"))
define(coroutine, "__await__", lambda self: coroutine_wrapper(self))


def send_to_iterator(iterator: Iterator, value: object) -> object:
    return next(iterator) if value is None else iterator.send(value)
