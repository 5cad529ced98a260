"""The stand-in for NumPy. docs/numpy.md says what it has.

Each of the two modules below gathers the `__all__` of the modules that it imports. A submodule is loaded with the
package if one of them imports it, and otherwise when it is first used.
"""

import _runtime

from numpy._arrays import *  # noqa: F403

# isort: split
from numpy._algorithms import *  # noqa: F403

_SUBMODULES = "char emath exceptions fft lib linalg ma polynomial random rec strings testing typing".split()
# NumPy has these. Each is a placeholder here, which raises Unsupported when it is used.
_LACKING = """ScalarType busday_count busday_offset busdaycalendar clongdouble common_type complex256 core ctypeslib
    dtypes einsum_path f2py float128 from_dlpack fromfile fromregex genfromtxt get_include getbufsize geterrcall info
    is_busday load loadtxt longdouble memmap mintypecode nested_iters require row_stack save savetxt savez
    savez_compressed sctypeDict setbufsize seterrcall show_config show_runtime test typecodes typename""".split()
__all__ = [*{name: None for name in [*globals(), *_SUBMODULES, *_LACKING] if not name.startswith("_")}]


def __getattr__(name: str) -> object:
    if name in _SUBMODULES:
        return _runtime.load_module(f"numpy.{name}")
    if name in _LACKING:
        return _runtime.Absent(f"numpy.{name}")
    if name == "__version__":
        return _runtime.load_module("importlib.metadata").version("numpy")
    raise AttributeError(f"module 'numpy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
