"""The interpreter's own settings and streams."""

from __future__ import annotations

from types import SimpleNamespace

import _runtime
from _runtime import frame, frame_at, handled_exception, modules, recursion_limit, type_name, write_output
from _runtime import get_int_max_str_digits as get_int_max_str_digits
from _runtime import set_int_max_str_digits as set_int_max_str_digits


class _Record(tuple):
    """A tuple whose items are also attributes."""

    def __new__(cls, name: str, /, **fields: object) -> _Record:
        self = tuple.__new__(cls, fields.values())
        self.__dict__.update(fields, _name=name)
        return self

    def __repr__(self) -> str:
        fields = ", ".join([f"{name}={value!r}" for name, value in self.__dict__.items() if name != "_name"])
        return f"sys.{self._name}({fields})"


class _Output:
    encoding, errors, mode, closed = "utf-8", "strict", "w", False

    def __init__(self, name: str, number: int) -> None:
        self.name, self._number = name, number

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type_name(text)}")
        write_output(text if self._number == 1 else (text,))
        return len(text)

    def writelines(self, lines: list[str], /) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        pass

    close = flush

    def isatty(self) -> bool:
        return False

    readable = seekable = isatty

    def fileno(self) -> int:
        return self._number

    def writable(self) -> bool:
        return True

    def reconfigure(self, **settings: object) -> None:
        pass

    def detach(self) -> _BytesOutput:
        return _BytesOutput(self)

    buffer = property(detach)

    def __repr__(self) -> str:
        return f"<_io.TextIOWrapper name={self.name!r} mode='w' encoding='utf-8'>"


_unfinished: dict[int, bytes] = {}  # by descriptor


class _BytesOutput(_Output):
    mode = "wb"

    def __init__(self, text: _Output) -> None:
        super().__init__(text.name, text._number)
        self._text, self.flush = text, text.flush

    def write(self, data: bytes, /) -> int:
        """Output is kept as text, so the start of a character waits for the rest, or for the end of the task."""
        data = _runtime.buffer_bytes(data)
        joined = _unfinished.pop(self._number) + data if self._number in _unfinished else data
        end = len(joined) - _runtime.unfinished_bytes(joined, "utf-8")
        self._text.write(str(joined[:end], "utf-8", "replace"))
        if end < len(joined):
            _unfinished[self._number] = bytes(joined[end:])
            if _runtime.is_on_lane():
                _runtime.exit_hooks()[self.name] = self._finish
        return len(data)

    def _finish(self) -> None:
        if self._number in _unfinished:
            self._text.write(str(_unfinished.pop(self._number), "utf-8", "replace"))

    def __repr__(self) -> str:
        return f"<_io.BufferedWriter name={self.name!r}>"


version_info = _Record("version_info", major=3, minor=12, micro=0, releaselevel="final", serial=0)
version, hexversion = "3.12.0 (pysnek) [pysnek]", 0x030C00F0
implementation = SimpleNamespace(name="pysnek", cache_tag=None, version=version_info, hexversion=hexversion)
platform, byteorder, executable, prefix, base_prefix = "linux", "little", "", "", ""
maxsize, maxunicode, float_repr_style = 2**63 - 1, 0x10FFFF, "short"
argv, path, warnoptions, meta_path = [""], [""], [], []
builtin_module_names = ("builtins", "posix", "sys")
_UNSET_FLAGS = """debug inspect interactive optimize dont_write_bytecode no_user_site no_site ignore_environment verbose
    bytes_warning quiet hash_randomization isolated dev_mode utf8_mode warn_default_encoding safe_path"""
flags = _Record("flags", **dict.fromkeys(_UNSET_FLAGS.split(), 0), int_max_str_digits=4300)
exec_prefix = base_exec_prefix = abiflags = ""
dont_write_bytecode, path_hooks, _xoptions = True, [], {}
int_info = _Record(
    "int_info", bits_per_digit=30, sizeof_digit=4, default_max_str_digits=4300, str_digits_check_threshold=640
)
hash_info = _Record(
    "hash_info",
    width=64,
    modulus=2**61 - 1,
    inf=314159,
    nan=0,
    imag=1000003,
    algorithm="pysnek",
    hash_bits=32,
    seed_bits=0,
    cutoff=0,
)
float_info = _Record(
    "float_info",
    max=1.7976931348623157e308,
    max_exp=1024,
    max_10_exp=308,
    min=2.2250738585072014e-308,
    min_exp=-1021,
    min_10_exp=-307,
    dig=15,
    mant_dig=53,
    epsilon=2.220446049250313e-16,
    radix=2,
    rounds=1,
)

stdout = __stdout__ = _runtime.standard_output = _Output("<stdout>", 1)
stdin = __stdin__ = _runtime.standard_input
stderr = __stderr__ = _Output("<stderr>", 2)
_runtime.system = modules[__name__]
_interned = {}


def getrecursionlimit() -> int:
    return recursion_limit()


def setrecursionlimit(limit: int, /) -> None:
    if _runtime.as_index(limit) < 1:
        raise ValueError("recursion limit must be greater or equal than 1")
    recursion_limit(limit)


def exit(status: object = None, /) -> None:
    raise SystemExit(*(status if type(status) is tuple else () if status is None else (status,)))


def exception() -> BaseException | None:
    return handled_exception()


def exc_info() -> tuple:
    handled = handled_exception()
    return (None, None, None) if handled is None else (type(handled), handled, handled.__traceback__)


def intern(text: str, /) -> str:
    if type(text) is not str:
        raise TypeError(f"intern() argument must be str, not {type_name(text)}")
    return _interned.setdefault(text, text)


def getsizeof(subject: object, default: int = 0) -> int:
    return type(subject).__sizeof__(subject) + _collector_overhead(subject)


def _collector_overhead(subject: object) -> int:
    untracked = int, bool, float, complex, str, bytes, bytearray, range, object, type(None)
    return 0 if type(subject) in untracked or type(subject).__module__ == "numpy" else 16


def _bare_size(subject: object) -> int:
    return _full_size(subject) - _collector_overhead(subject)


def _full_size(subject: object) -> int:
    """Returns the size that CPython reports for numbers, text and tuples, and an estimate for other objects."""
    if isinstance(subject, int):
        return 24 + 4 * max(-(-subject.bit_length() // 30), 1)
    if isinstance(subject, str):
        widest = ord(max(subject, default="a"))
        return (
            41 + len(subject)
            if widest < 128
            else 56 + (len(subject) + 1) * (1 if widest < 256 else 2 if widest < 65536 else 4)
        )
    for cls, fixed, each in ((tuple, 40, 8), (bytes, 33, 1), (list, 56, 8), (bytearray, 56, 1)):
        if isinstance(subject, cls):
            return fixed + each * len(subject)
    if isinstance(subject, (dict, set, frozenset)):
        return (64 if isinstance(subject, dict) else 216) + 32 * len(subject)
    return {float: 24, complex: 32, type(None): 16, object: 16}.get(type(subject), 48)


def displayhook(value: object, /) -> None:
    _runtime.display_value(value)


def excepthook(kind: type, value: BaseException, traceback: object, /) -> None:
    __import__("traceback").print_exception(kind, value, traceback)  # An import statement would load it for every task.


def unraisablehook(unraisable: SimpleNamespace, /) -> None:
    stderr.write(f"{unraisable.err_msg or 'Exception ignored in'}: {unraisable.object!r}\n")
    __excepthook__(unraisable.exc_type, unraisable.exc_value, unraisable.exc_traceback)


__unraisablehook__ = unraisablehook


def _report_unraisable(error: BaseException, culprit: object) -> None:
    details = {"exc_type": type(error), "exc_value": error, "exc_traceback": error.__traceback__}
    unraisablehook(SimpleNamespace(**details, err_msg=None, object=culprit))


def audit(event: str, /, *args: object) -> None:
    """Does nothing, since no audit hook can be added."""


def gettrace() -> None:
    return None


def is_finalizing() -> bool:
    return False


def _lacking(name: str) -> object:
    return _runtime.lacking(f"sys.{name}")


__displayhook__, __excepthook__, getprofile = displayhook, excepthook, gettrace
settrace, setprofile, getrefcount, addaudithook = map(_lacking, "settrace setprofile getrefcount addaudithook".split())


def getdefaultencoding() -> str:
    return "utf-8"


getfilesystemencoding = getdefaultencoding


def getfilesystemencodeerrors() -> str:
    return "surrogateescape"


def _getframe(depth: int = 0, /) -> frame:
    found = frame_at(depth + 1)
    if found is None:
        raise ValueError("call stack is not deep enough")
    return frame(*found, _runtime.frame_count() - depth - 1)


def _getframemodulename(depth: int = 0) -> str | None:
    found = frame_at(depth + 1)
    return found and found[0].__module__
