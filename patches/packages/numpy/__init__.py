"""The stand-in for NumPy. docs/numpy.md says what it has.

Each of the two modules below gathers the `__all__` of the modules that it imports. A submodule is loaded with the package
if one of them imports it, and otherwise when it is first used.
"""

from _runtime import Unsupported, is_loading_module, load_module

from numpy._arrays import *  # noqa: F403

# isort: split
from numpy._algorithms import *  # noqa: F403

_SUBMODULES = {*"char emath exceptions fft lib linalg ma polynomial random rec strings testing typing".split()}


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        try:
            return load_module(f"numpy.{name}")
        except ModuleNotFoundError:
            pass
    if name.startswith("_") or is_loading_module():
        raise AttributeError(f"module 'numpy' has no attribute {name!r}")
    raise Unsupported(f"numpy.{name}")
