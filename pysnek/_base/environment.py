"""The caller's environment variables, as a job carries them. They are kept out of images, which outlive the call."""

import contextvars
import os
from collections.abc import Mapping
from dataclasses import dataclass

_NAMES = ""  # the variable that lists the others, with "=" between them

# A pool sets this to the variables as they were when the calls that it is running were submitted.
submitted_environment = contextvars.ContextVar[Mapping[bytes, bytes] | None]("environment", default=None)


def _live_environment() -> Mapping[bytes, bytes]:
    """The process's environment as bytes. A test may have replaced os.environ with a dict."""
    if type(os.environ).__module__ == "os":
        return os.environb
    return {os.fsencode(name): os.fsencode(value) for name, value in os.environ.items()}


def current_environment() -> dict[bytes, bytes]:
    environment = _live_environment()
    return dict(getattr(environment, "_data", environment))  # Its own dict is a hundred times quicker to copy.


def _environment() -> Mapping[bytes, bytes]:
    submitted = submitted_environment.get()
    return _live_environment() if submitted is None else submitted


def read_variable(name: str) -> bytes | None:
    return b"=".join(_environment()) if name == _NAMES else _environment().get(os.fsencode(name))


def _entry(name: str) -> bytes:
    value = read_variable(name)
    return os.fsencode(name) + (b"\0" if value is None else b"=" + value + b"\0")


@dataclass(frozen=True)
class Variables:
    """The variables that a job carries, in the form of Environment in core_cu/runtime/job.h."""

    entries: bytes = b""  # each is NAME=value, or NAME if it is not set, and ends with a zero
    is_complete: bool = True  # else a task must ask for any other

    @classmethod
    def of_the_caller(cls) -> "Variables":
        return cls(_entry(_NAMES) + b"".join([b"%b=%b\0" % pair for pair in _environment().items()]))

    def adding(self, name: str) -> "Variables":
        return Variables(self.entries + _entry(name), False)


NO_VARIABLES, UNREAD_VARIABLES = Variables(), Variables(is_complete=False)
