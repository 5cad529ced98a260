"""The methods of str and bytes, applied to each element of an array."""

from __future__ import annotations

from _runtime import Any, Callable, Unsupported, is_loading_module

from ._core.classes import BOOL, INT64, OBJECT, dtype
from ._core.conversion import asarray
from ._core.dtypes import text_dtype, text_length
from ._core.elements import map_elements, single
from ._core.ufuncs import UFUNCS


def _mapping(function: Callable, result: dtype | str | None) -> Callable:
    """`result` may be "same" for text as wide as the input's, or None for text as wide as it needs."""

    def apply(a: Any, *arguments: Any) -> Any:
        arrays = [asarray(each) for each in (a, *arguments)]
        if isinstance(result, dtype):
            made = map_elements(function, result, arrays)
            return made if result is OBJECT else single(made)
        return map_elements(
            function, text_dtype(arrays[0].dtype.kind, text_length(arrays[0].dtype) if result else 0), arrays
        )

    return apply


def _method(name: str) -> Callable:
    return lambda text, *arguments: getattr(text, name)(*arguments)


for _result, _names in (
    ("same", "capitalize lower lstrip rstrip strip swapcase title upper"),
    (None, "center expandtabs ljust replace rjust zfill"),
    (BOOL, "endswith isalnum isalpha isdecimal isdigit islower isnumeric isspace istitle isupper startswith"),
    (INT64, "count find index rfind rindex"),
):
    globals().update({name: _mapping(_method(name), _result) for name in _names.split()})
globals().update({name: UFUNCS[name] for name in "add equal greater greater_equal less less_equal not_equal".split()})
str_len, multiply = _mapping(len, INT64), _mapping(lambda text, times: text * times, None)
mod = _mapping(lambda text, value: text % value, None)


def encode(a: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return map_elements(lambda text: text.encode(encoding, errors), text_dtype("S", 0), [asarray(a)])


def decode(a: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return map_elements(lambda data: data.decode(encoding, errors), text_dtype("U", 0), [asarray(a)])


def __getattr__(name: str) -> object:
    raise AttributeError(name) if name.startswith("_") or is_loading_module() else Unsupported(f"numpy.strings.{name}")
