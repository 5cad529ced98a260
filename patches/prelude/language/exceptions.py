"""The builtin exceptions, and the frames and tracebacks that describe where they came from."""


class frame:
    """A frame object. The real frame may have ended, so this holds only its function and a line number."""

    f_builtins, f_lasti, f_trace = builtins_namespace, -1, None

    def __init__(self, function: Callable | code, line: int, height: int = 0) -> None:
        """If the frame is still running, `height` is what frame_count() returns inside it."""
        self.f_code, self.f_globals = getattr(function, "__code__", function), getattr(function, "__globals__", {})
        self.f_lineno, self._height = line, height

    @property
    def f_back(self) -> frame | None:
        found = frame_at(frame_count() - self._height + 1) if self._height > 1 else None
        return found and frame(*found, self._height - 1)

    @property
    def f_locals(self) -> dict:
        depth = frame_count() - self._height
        if not self._height or depth < 0 or frame_at(depth)[0].__code__ is not self.f_code:
            raise Unsupported("the f_locals of a frame that is not running")
        return caller_locals(depth)

    def clear(self) -> None:
        pass


class traceback:
    """A traceback object. It wraps the core's form of a traceback: nested tuples of (code, line, next or None)."""

    tb_lasti = -1

    def __init__(self, trace: tuple) -> None:
        self.__trace__, self.tb_lineno = trace, trace[1]

    tb_frame = property(lambda self: frame(self.__trace__[0], self.__trace__[1]))

    def __getattr__(self, name: str) -> object:
        """Makes tb_next when it is first read, and stores it, so that a program can change the chain of tracebacks."""
        if name != "tb_next":
            raise AttributeError(f"'traceback' object has no attribute '{name}'")
        self.tb_next = self.__trace__[2] and traceback(self.__trace__[2])
        return self.tb_next

    def __eq__(self, other: object) -> bool:
        return type(other) is traceback and self.__trace__ is other.__trace__


def set_traceback(exception: BaseException, given: traceback | None) -> None:
    if given is not None and type(given) is not traceback:
        raise TypeError("__traceback__ must be a traceback or None")
    store_attribute(exception, "__trace__", given and given.__trace__)


def set_cause(exception: BaseException, cause: BaseException | None) -> None:
    if cause is not None and not isinstance(cause, BaseException):
        raise TypeError("exception cause must be None or derive from BaseException")
    store_attribute(exception, "__given_cause__", cause)
    store_attribute(exception, "__suppress_context__", True)


def set_args(exception: BaseException, args: Iterable) -> None:
    """Attributes such as `value` and `errno` keep the values that they had from the earlier arguments."""
    cls, args = type(exception), tuple(args)
    for ancestor in cls.__mro__[:-2]:
        for name, member in class_attributes(ancestor).items():
            if type(member) is derived_attribute and name != "obj" and class_lookup(cls, name) is member:
                if (value := getattr(exception, name)) is not member.derive(args):
                    store_attribute(exception, name, value)
    store_attribute(exception, "__given_args__", args)


@extend(BaseException)
class _:
    args = property(lambda self: self.__given_args__, set_args)
    __traceback__ = property(lambda self: self.__trace__ and traceback(self.__trace__), set_traceback)
    __cause__ = property(lambda self: self.__given_cause__, set_cause)

    def __new__(cls, /, *args: object, **keywords: object) -> BaseException:
        exception = new_object(cls)
        store_attribute(exception, "__given_args__", args)
        return exception

    def __init__(self, /, *args: object, **keywords: object) -> None:
        if keywords:
            raise TypeError(f"{type_name(self)}() takes no keyword arguments")
        store_attribute(self, "__given_args__", args)

    def __str__(self, /) -> str:
        args = self.__given_args__
        return str(args[0]) if len(args) == 1 else str(args) if args else ""

    def __repr__(self, /) -> str:
        return f"{type_name(self)}({', '.join([repr(argument) for argument in self.__given_args__])})"

    def __reduce__(self, /) -> tuple:
        return (type(self), self.__given_args__, self.__dict__) if self.__dict__ else (type(self), self.__given_args__)

    def __setstate__(self, state: dict, /) -> None:
        if not isinstance(state, dict | None):
            raise TypeError("state is not a dictionary")
        for name, value in (state or {}).items():
            setattr(self, name, value)

    def with_traceback(self, given: traceback | None, /) -> BaseException:
        set_traceback(self, given)
        return self

    def add_note(self, note: str, /) -> None:
        if not isinstance(note, str):
            raise TypeError(f"note must be a str, not '{type_name(note)}'")
        if not isinstance(notes := self.__dict__.setdefault("__notes__", []), list):
            raise TypeError("Cannot add note: __notes__ is not a list")
        notes.append(note)


class derived_attribute:
    """An attribute that is computed from an exception's args until it is assigned.

    It is needed because the core sets only args when it raises an exception.
    """

    def __init__(self, derive: Callable) -> None:
        self.derive = derive

    def __get__(self, exception: BaseException | None, owner: type = None) -> object:
        return self if exception is None else self.derive(exception.__given_args__)


def argument_at(*path: int, min_args: int = 1) -> derived_attribute:
    def derive(args: tuple) -> object:
        if len(args) < min_args:
            return None
        for index in path:
            args = args[index] if type(args) is tuple and index < len(args) else None
        return args

    return derived_attribute(derive)


def quoted_name(args: tuple) -> str | None:
    return args[0].split("'")[-2] if args and type(args[0]) is str and args[0].count("'") > 1 else None


def unknown_object(args: tuple) -> None:
    if args and type(args[0]) is str and "has no attribute '" in args[0]:
        raise Unsupported("the obj of an AttributeError that a lookup has raised")


def start_with_details(self: BaseException, /, *args: object, **details: object) -> None:
    store_attribute(self, "__given_args__", args)
    for name, value in details.items():
        if name not in ("name", "obj", "path", "name_from"):
            raise TypeError(f"{type_name(self)}() got an unexpected keyword argument '{name}'")
        setattr(self, name, value)


define(StopIteration, "value", argument_at(0))
define(
    KeyError,
    "__str__",
    lambda self: repr(self.__given_args__[0]) if len(self.__given_args__) == 1 else BaseException.__str__(self),
)
extend(NameError)({"__init__": start_with_details, "name": derived_attribute(quoted_name)})
extend(AttributeError)({"__init__": start_with_details, "name": derived_attribute(quoted_name)})
define(AttributeError, "obj", derived_attribute(unknown_object))


@extend(SyntaxError)
class _:
    msg, print_file_and_line = argument_at(0), None
    filename, lineno, offset, text, end_lineno, end_offset = [argument_at(1, index) for index in range(6)]

    def __str__(self, /) -> str:
        place = [self.filename.rpartition("/")[2]] if self.filename else []
        place += [f"line {self.lineno}"] if self.lineno else []
        return f"{self.msg} ({', '.join(place)})" if place else str(self.msg)


class SystemExit(BaseException):
    code = derived_attribute(lambda args: args[0] if len(args) == 1 else args or None)


class ImportError(Exception):
    __init__ = start_with_details
    msg, name, path = argument_at(0), None, None


class OSError(Exception):
    errno, strerror = argument_at(0, min_args=2), argument_at(1, min_args=2)
    filename = filename2 = None

    def __new__(cls, /, *args: object, **keywords: object) -> OSError:
        if cls is OSError and len(args) > 1 and type(args[0]) is int:
            cls = runtime_namespace.get(OS_ERROR_NAMES.get(args[0]), cls)
        return BaseException.__new__(cls, *args)

    def __init__(self, /, *args: object) -> None:
        if 3 <= len(args) <= 5:
            args, self.filename, self.filename2 = args[:2], args[2], args[4] if len(args) == 5 else None
        store_attribute(self, "__given_args__", args)

    def __str__(self) -> str:
        if self.errno is None:
            return BaseException.__str__(self)
        files = " -> ".join([repr(name) for name in (self.filename, self.filename2) if name is not None])
        return f"[Errno {self.errno}] {self.strerror}" + (files and f": {files}")


EnvironmentError = IOError = OSError
OS_ERROR_NAMES = {
    1: "PermissionError",
    2: "FileNotFoundError",
    3: "ProcessLookupError",
    4: "InterruptedError",
    13: "PermissionError",
    17: "FileExistsError",
    20: "NotADirectoryError",
    21: "IsADirectoryError",
    32: "BrokenPipeError",
    110: "TimeoutError",
}


def declare_exceptions(base: type, names: str) -> None:
    for name in names.split():
        runtime_namespace[name] = create_class(type, name, (base,), base.__mro__, {"__module__": "builtins"}, True)


declare_exceptions(BaseException, "KeyboardInterrupt")
declare_exceptions(Exception, "BufferError EOFError ReferenceError SystemError Warning")
declare_exceptions(ArithmeticError, "FloatingPointError")
declare_exceptions(ImportError, "ModuleNotFoundError")
declare_exceptions(RuntimeError, "NotImplementedError")
declare_exceptions(ValueError, "UnicodeError")
declare_exceptions(OSError, "BlockingIOError ChildProcessError ConnectionError FileExistsError FileNotFoundError")
declare_exceptions(OSError, "InterruptedError IsADirectoryError NotADirectoryError PermissionError")
declare_exceptions(OSError, "ProcessLookupError TimeoutError")
declare_exceptions(
    ConnectionError, "BrokenPipeError ConnectionAbortedError ConnectionRefusedError ConnectionResetError"
)
declare_exceptions(Warning, "BytesWarning DeprecationWarning EncodingWarning FutureWarning ImportWarning")
declare_exceptions(Warning, "PendingDeprecationWarning ResourceWarning RuntimeWarning SyntaxWarning UnicodeWarning")
declare_exceptions(Warning, "UserWarning")


def show_unicode_fault(fault: UnicodeError, verb: str, one: str, several: str) -> str:
    if fault.end == fault.start + 1:
        return f"can't {verb} {one} in position {fault.start}: {fault.reason}"
    return f"can't {verb} {several} in position {fault.start}-{fault.end - 1}: {fault.reason}"


def escaped_character(text: str) -> str:
    number = ord(text or "?")
    return f"'\\x{number:02x}'" if number < 256 else f"'\\u{number:04x}'" if number < 65536 else f"'\\U{number:08x}'"


class UnicodeEncodeError(UnicodeError):
    encoding, object, start, end, reason = [argument_at(index) for index in range(5)]

    def __str__(self) -> str:
        character = "character " + escaped_character(self.object[self.start : self.start + 1])
        return f"'{self.encoding}' codec " + show_unicode_fault(self, "encode", character, "characters")


class UnicodeDecodeError(UnicodeError):
    encoding, object, start, end, reason = [argument_at(index) for index in range(5)]

    def __str__(self) -> str:
        byte = "byte 0x" + self.object[self.start : self.start + 1].hex()
        return f"'{self.encoding}' codec " + show_unicode_fault(self, "decode", byte, "bytes")


class UnicodeTranslateError(UnicodeError):
    object, start, end, reason = [argument_at(index) for index in range(4)]

    def __str__(self) -> str:
        character = "character " + escaped_character(self.object[self.start : self.start + 1])
        return show_unicode_fault(self, "translate", character, "characters")


def exception_instance(given: object, complaint: str) -> BaseException:
    if inherits_from(given, BaseException):
        given = given()
    if not inherits_from(type(given), BaseException):
        raise TypeError(complaint)
    return given


def raise_object(raised: object, cause: object = MISSING) -> None:
    exception = exception_instance(raised, "exceptions must derive from BaseException")
    if cause is None:
        set_cause(exception, None)
    elif cause is not MISSING:
        set_cause(exception, exception_instance(cause, "exception causes must derive from BaseException"))
    raise exception
