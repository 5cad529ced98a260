"""What the caller lets tasks use of the host: functions, variables, folders and streams."""

import functools
import keyword
import os
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import IO, Any, NamedTuple

from pysnek._runtime.host.open_files import OpenFiles

_MODES = {"r": False, "ro": False, "w": True, "rw": True}


class Mount(NamedTuple):
    point: str
    folder: str  # with no links in it
    is_writable: bool


def _items(name: str, mapping: Any, example: str) -> list[tuple[Any, Any]]:
    if mapping is not None and not isinstance(mapping, Mapping):
        raise TypeError(f"{name} must be a dict such as {example}, not {type(mapping).__name__}")
    return list((mapping or {}).items())


def _mount(point: Any, target: Any) -> Mount:
    folder, mode = target if isinstance(target, tuple | list) and len(target) == 2 else (target, "r")
    if not isinstance(point, str | os.PathLike) or not isinstance(folder, str | os.PathLike):
        raise TypeError(f"a mount must take a path to a folder, or to (folder, 'rw'), not {point!r} to {target!r}")
    if not isinstance(mode, str) or mode not in _MODES:
        raise ValueError(f"the mode of a mount must be 'r' or 'rw', not {mode!r}")
    if not os.fsdecode(point).startswith("/"):
        raise ValueError(f"a mount point must be an absolute path such as '/data', not {point!r}")
    if not os.path.isdir(folder):
        problem = NotADirectoryError if os.path.exists(folder) else FileNotFoundError
        raise problem(f"{os.fsdecode(folder)!r} is not a folder, so it cannot be mounted at {os.fsdecode(point)}")
    normal = posixpath.normpath("/" + os.fsdecode(point).lstrip("/"))
    return Mount(normal, os.path.realpath(os.fsdecode(folder)), _MODES[mode])


@dataclass(frozen=True)
class Grants:
    host: dict[str, Callable[..., Any]] = field(default_factory=dict)
    env: tuple[tuple[str, str], ...] = ()
    mounts: tuple[Mount, ...] = ()
    stdin: IO[str] | None = None
    stdout: IO[str] | None = None

    @functools.cached_property
    def open_files(self) -> OpenFiles:
        """The open files, which a top level shares with the tasks that follow it."""
        return OpenFiles()

    @classmethod
    def checked(cls, host: Any, env: Any, mounts: Any, stdin: Any, stdout: Any) -> "Grants":
        if host is env is mounts is stdin is stdout is None:
            return cls()
        functions, variables = _items("host", host, "{'name': function}"), _items("env", env, "{'NAME': 'text'}")
        for name, function in functions:
            if not isinstance(name, str) or not callable(function):
                raise TypeError(f"host must take names to functions, not {name!r} to {type(function).__name__}")
            if not name.isidentifier() or keyword.iskeyword(name):
                raise ValueError(f"the name of a host function must be an identifier, not {name!r}")
        for name, text in variables:
            if not isinstance(name, str) or not isinstance(text, str):
                raise TypeError(f"env must take a str to a str, not {name!r} to {type(text).__name__}")
        for name, stream, method in (("stdin", stdin, "readline"), ("stdout", stdout, "flush")):
            if stream is not None and not hasattr(stream, method):
                raise TypeError(f"{name} must be a text file such as sys.{name}, not {type(stream).__name__}")
        return cls(
            {str.__str__(name): function for name, function in functions},
            tuple((str.__str__(name), str.__str__(text)) for name, text in variables),
            tuple(_mount(*pair) for pair in _items("mounts", mounts, "{'/data': folder}")),
            stdin,
            stdout,
        )

    @property
    def can_call(self) -> bool:
        return bool(self.host or self.mounts) or self.stdin is not None or self.stdout is not None

    def libraries(self) -> list[str]:
        """The modules through which tasks use what is granted."""
        needs = {"os": self.env, "_files": self.mounts, "_streams": self.stdin is not None or self.stdout is not None}
        return [name for name, is_needed in needs.items() if is_needed]

    def description(self) -> tuple[Any, ...]:
        """What an image must know of the grants. It is the argument of receive_grants() in the prelude."""
        points = tuple(mount.point for mount in self.mounts)
        return tuple(self.host), self.env, points, self.stdin is not None, self.stdout is not None


NO_GRANTS = Grants()
