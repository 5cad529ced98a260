"""Tracebacks as text. They give files, lines and functions, but no source."""

from __future__ import annotations

import sys

from _runtime import HIDDEN_CODE as _HIDDEN
from _runtime import MISSING, Any, Iterable, Iterator, code_flags, frame, traceback

_CAUSE = "\nThe above exception was the direct cause of the following exception:\n\n"
_CONTEXT = "\nDuring handling of the above exception, another exception occurred:\n\n"


class FrameSummary:
    def __init__(self, filename: str, lineno: int, name: str, *, line: str | None = "", **_: Any) -> None:
        self.filename, self.lineno, self.name, self.line, self.locals = filename, lineno, name, line, None

    def __getitem__(self, index: int) -> Any:
        return (self.filename, self.lineno, self.name, self.line)[index]

    def __len__(self) -> int:
        return 4

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list):
    @classmethod
    def extract(cls, frames: Iterable, *, limit: int | None = None, **_: Any) -> StackSummary:
        if limit is None and (limit := getattr(sys, "tracebacklimit", None)) is not None:
            limit = max(limit, 0)
        found = [FrameSummary(place.f_code.co_filename, line, place.f_code.co_name) for place, line in frames]
        return cls(found if limit is None else found[:limit] if limit >= 0 else found[limit:])

    @classmethod
    def from_list(cls, a_list: Iterable) -> StackSummary:
        return cls([FrameSummary(filename, number, name, line=line) for filename, number, name, line in a_list])

    def format(self) -> list[str]:
        return format_list(self)


def format_list(extracted_list: Iterable) -> list[str]:
    return [
        f'  File "{filename}", line {number}, in {name}\n' + (f"    {line.strip()}\n" if line else "")
        for filename, number, name, line in extracted_list
    ]


def walk_tb(tb: traceback | None) -> Iterator:
    while tb is not None:
        if not code_flags(tb.tb_frame.f_code) & _HIDDEN:
            yield tb.tb_frame, tb.tb_lineno
        tb = tb.tb_next


def walk_stack(f: frame | None) -> Iterator:
    frames, f = [], f or sys._getframe(1)
    while f is not None:
        frames.append((f, f.f_lineno))
        f = f.f_back
    return iter(frames)


def extract_tb(tb: traceback | None, limit: int | None = None) -> StackSummary:
    return StackSummary.extract(walk_tb(tb), limit=limit)


def extract_stack(f: frame | None = None, limit: int | None = None) -> StackSummary:
    return StackSummary(StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)[::-1])


def format_tb(tb: traceback | None, limit: int | None = None) -> list[str]:
    return extract_tb(tb, limit).format()


def format_stack(f: frame | None = None, limit: int | None = None) -> list[str]:
    return extract_stack(f or sys._getframe(1), limit).format()


def format_exception_only(exc: Any, /, value: Any = MISSING) -> list[str]:
    exc = exc if value is MISSING else value
    cls, lines = type(exc), []
    name = cls.__qualname__ if cls.__module__ in ("builtins", "__main__") else f"{cls.__module__}.{cls.__qualname__}"
    try:
        text = str(exc.msg if isinstance(exc, SyntaxError) else exc)
    except Exception:
        text = "<exception str() failed>"
    if isinstance(exc, SyntaxError) and exc.lineno is not None:
        lines.append(f'  File "{exc.filename or "<string>"}", line {exc.lineno}\n')
    lines.append(f"{name}: {text}\n" if text else f"{name}\n")
    return lines + [f"{line}\n" for note in getattr(exc, "__notes__", ()) for line in str(note).split("\n")]


class TracebackException:
    def __init__(self, exc_type: type, exc_value: Any, exc_traceback: Any, *, limit: int | None = None, **_: Any):
        self.exc_type, self.stack, self._value_, self._limit_ = (
            exc_type,
            extract_tb(exc_traceback, limit),
            exc_value,
            limit,
        )

    @classmethod
    def from_exception(cls, exc: BaseException, **options: Any) -> TracebackException:
        return cls(type(exc), exc, exc.__traceback__, **options)

    def __str__(self) -> str:
        return str(self._value_)

    def format_exception_only(self) -> Iterator:
        return iter(format_exception_only(self._value_))

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        _write(self.format(chain=chain), file)

    def format(self, *, chain: bool = True) -> Iterator:
        lines, seen, value, stack = [], set(), self._value_, self.stack
        while True:
            heading = ["Traceback (most recent call last):\n"] if stack else []
            lines[:0] = heading + stack.format() + format_exception_only(value)
            seen.add(id(value))
            if not chain or value is None:
                return iter(lines)
            link = _CONTEXT if value.__cause__ is None else _CAUSE
            value = value.__cause__ if value.__suppress_context__ else value.__context__
            if value is None or id(value) in seen:
                return iter(lines)
            lines.insert(0, link)
            stack = extract_tb(value.__traceback__, self._limit_)


def format_exception(
    exc: Any, /, value: Any = MISSING, tb: Any = MISSING, limit: int | None = None, chain: bool = True
) -> list[str]:
    if value is MISSING:
        value, tb = exc, None if exc is None else exc.__traceback__
    return list(TracebackException(type(value), value, tb, limit=limit).format(chain=chain))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def _write(lines: list[str], file: Any) -> None:
    (sys.stderr if file is None else file).write("".join(lines))


def print_exception(
    exc: Any, /, value: Any = MISSING, tb: Any = MISSING, limit: Any = None, file: Any = None, chain: bool = True
) -> None:
    _write(format_exception(exc, value, tb, limit, chain), file)


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    _write([format_exc(limit, chain)], file)


def print_tb(tb: traceback | None, limit: int | None = None, file: Any = None) -> None:
    _write(format_tb(tb, limit), file)


def print_stack(f: frame | None = None, limit: int | None = None, file: Any = None) -> None:
    _write(format_stack(f or sys._getframe(1), limit), file)


def clear_frames(tb: traceback | None) -> None:
    pass
