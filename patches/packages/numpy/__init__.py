"""The stand-in for NumPy. docs/numpy.md says what it has.

Each of the two modules below gathers the `__all__` of the modules that it imports. A submodule is loaded with the
package if one of them imports it, and otherwise when it is first used.
"""

import _runtime

from numpy import _lacking
from numpy._arrays import *  # noqa: F403

# isort: split
from numpy._algorithms import *  # noqa: F403

_SUBMODULES = """char core ctypeslib dtypes emath exceptions f2py fft lib linalg ma polynomial random rec strings
    testing typing""".split()
_OF_TEXT_FILES = ["genfromtxt", "loadtxt", "savetxt"]
_lacking.mark_attributes(globals())
__all__ = [
    *{name: None for name in [*globals(), *_SUBMODULES, *_OF_TEXT_FILES, *_lacking.NAMES] if not name.startswith("_")}
]


def __getattr__(name: str) -> object:
    if name in _SUBMODULES or name == "version":
        return _runtime.load_module(f"numpy.{name}")
    if name in _OF_TEXT_FILES:
        return getattr(_runtime.load_module("numpy.lib._text_files"), name)
    if name in _lacking.NAMES:
        return _runtime.Absent(f"numpy.{name}")
    if name == "__version__":
        return _runtime.load_module("importlib.metadata").version("numpy")
    raise AttributeError(f"module 'numpy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
