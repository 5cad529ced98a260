"""Tasks have no network. A program may import this module and name its constants, but any call is refused."""

from __future__ import annotations

import sys

from _runtime import Any, Unsupported, cpython_has, is_loading_module

AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6, SOCK_STREAM, SOCK_DGRAM = 0, 1, 2, 10, 1, 2
SOL_SOCKET, SO_REUSEADDR, IPPROTO_TCP, TCP_NODELAY = 1, 2, 6, 1
error, timeout = OSError, TimeoutError


class gaierror(OSError):
    pass


def _refuse(name: str) -> None:
    raise Unsupported(
        f"socket.{name}: tasks have no network. Reach it in a host function, given by host={{'name': function}}"
    )


class socket:
    def __init__(self, *args: Any, **keywords: Any) -> None:
        _refuse("socket")


def __getattr__(name: str) -> Any:
    if cpython_has(sys.modules[__name__], name) and not is_loading_module():
        _refuse(name)
    raise AttributeError(f"module 'socket' has no attribute '{name}'")
