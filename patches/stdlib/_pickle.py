"""`dumps` and `loads`. Natives handle builtin data, and the Python code of the host's `pickle` module the rest.

That module imports its public names from here, after it has defined its own versions of them.
"""

from __future__ import annotations

from _pickling import dump as _dump_natively
from _pickling import loads
from _runtime import Any, Unsupported, body, load_module, modules

_BORROWED = {name: name for name in ("PickleError", "PicklingError", "UnpicklingError")}
_BORROWED |= {name: "_" + name for name in ("Pickler", "Unpickler", "dump", "load")}
__all__ = [*_BORROWED, "dumps", "loads"]


class PickleBuffer:
    def __new__(cls, buffer: Any) -> PickleBuffer:
        raise Unsupported("pickle.PickleBuffer")


def __getattr__(name: str) -> Any:
    if name not in _BORROWED:
        raise AttributeError(f"module '_pickle' has no attribute '{name}'")
    return getattr(load_module("pickle"), _BORROWED[name])


def dumps(obj: Any, protocol: int | None = None, *, fix_imports: bool = True, buffer_callback: Any = None) -> bytes:
    pickle = modules.get("pickle") or load_module("pickle")
    chosen = pickle.DEFAULT_PROTOCOL if protocol is None else 5 if protocol == -1 else protocol
    if type(chosen) is int and 4 <= chosen <= 5 and buffer_callback is None and (data := _dump_natively(obj, chosen)):
        return data
    return pickle._dumps(obj, protocol, fix_imports=fix_imports, buffer_callback=buffer_callback)


@body
def loads(data: bytes, /, **options: Any) -> Any:  # noqa: F811
    return load_module("pickle")._loads(data, **options)
