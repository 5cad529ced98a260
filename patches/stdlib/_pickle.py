"""`dump`, `dumps` and `loads`. Natives handle builtin data, and the host's `pickle` module handles the rest.

That module imports its public names from here, after it has defined its own versions of them.
"""

from __future__ import annotations

from _pickling import dump as _dump_natively
from _pickling import loads
from _runtime import Any, Unsupported, body, load_module, modules

_BORROWED = {name: name for name in ("PickleError", "PicklingError", "UnpicklingError")}
_BORROWED |= {name: "_" + name for name in ("Pickler", "Unpickler", "load")}
__all__ = [*_BORROWED, "dump", "dumps", "loads"]


class PickleBuffer:
    def __new__(cls, buffer: Any) -> PickleBuffer:
        raise Unsupported("pickle.PickleBuffer")


def __getattr__(name: str) -> Any:
    if name not in _BORROWED:
        raise AttributeError(f"module '_pickle' has no attribute '{name}'")
    return getattr(load_module("pickle"), _BORROWED[name])


def _quick_dump(obj: Any, protocol: int | None) -> bytes | None:
    if protocol is None:
        protocol = (modules.get("pickle") or load_module("pickle")).DEFAULT_PROTOCOL
    if type(protocol) is int and (protocol < 0 or 4 <= protocol <= 5):
        return _dump_natively(obj, 5 if protocol < 0 else protocol)
    return None


def dumps(obj: Any, protocol: int | None = None, *, fix_imports: bool = True, buffer_callback: Any = None) -> bytes:
    if buffer_callback is None and (data := _quick_dump(obj, protocol)):
        return data
    return load_module("pickle")._dumps(obj, protocol, fix_imports=fix_imports, buffer_callback=buffer_callback)


def dump(
    obj: Any, file: Any, protocol: int | None = None, *, fix_imports: bool = True, buffer_callback: Any = None
) -> None:
    if buffer_callback is None and hasattr(file, "write") and (data := _quick_dump(obj, protocol)):
        file.write(data)
    else:
        load_module("pickle")._dump(obj, file, protocol, fix_imports=fix_imports, buffer_callback=buffer_callback)


@body
def loads(data: bytes, /, **options: Any) -> Any:  # noqa: F811
    return load_module("pickle")._loads(data, **options)
