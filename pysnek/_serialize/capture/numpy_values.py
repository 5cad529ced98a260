"""Lays out NumPy's arrays, scalars and dtypes as a task's are: see patches/packages/numpy/_core/classes.py."""

import functools
import sys
from typing import Any

import numpy as np

from pysnek._base.origins import Origin
from pysnek._serialize.capture.packer import Refusal
from pysnek._serialize.libraries.names import origin_of_source

LARGEST_ARRAY, MOST_AXES = 2**31 - 16, 12
_TIME_UNITS = "generic Y M W D h m s ms us ns".split()
_SUBCLASSES_IN_TASKS = np.ndarray, np.matrix, np.rec.recarray, np.memmap  # Its name needs `rec` to be loaded.


def is_of_numpy(cls: type) -> bool:
    return str(cls.__module__).partition(".")[0] == "numpy"


def public_name(function: np.ufunc) -> str:
    """The dotted name of another package's ufunc, which does not know its own module."""
    name = function.__name__
    holders = [
        key for key, module in sys.modules.copy().items() if getattr(module, "__dict__", {}).get(name) is function
    ]
    public = [key for key in holders if origin_of_source(key) is Origin.INSTALLED]
    return f"{min(public, key=len)}.{name}" if public else f"the ufunc {name}"


def is_polynomial_class(cls: type) -> bool:
    return str(cls.__module__).startswith("numpy.polynomial.")


def is_made_by_recipe(cls: type) -> bool:
    """Whether it is one of NumPy's Python classes, whose attributes are not those of a task's."""
    return cls in (np.finfo, np.iinfo, np.vectorize, np.poly1d) or is_polynomial_class(cls)


def dtype_description(dtype: np.dtype[Any]) -> Any:
    """What a task's np.dtype() takes. A task has only the machine's byte order, and no padding between fields."""
    if dtype.names is not None:
        fields = [(name, dtype_description(dtype[name].base), dtype[name].shape) for name in dtype.names]
        return (np.record, fields) if dtype.type is np.record else fields
    if dtype.subdtype is not None:
        return dtype_description(dtype.base), dtype.shape
    if dtype.kind in "Mm" and np.datetime_data(dtype) not in [(unit, 1) for unit in _TIME_UNITS]:
        raise Refusal(f"a NumPy {dtype}", "Convert it to a single unit, from years to nanoseconds")
    if dtype.kind not in "biufcOUSMm" or dtype.char in "gG":
        raise Refusal(f"a NumPy {dtype}", "Convert it to another dtype, with astype()")
    return dtype.str[1:]


@functools.cache
def _named(dtype: np.dtype[Any], _name: str) -> np.dtype[Any]:
    made: np.dtype[Any] = np.dtype(dtype_description(dtype))
    return made


@functools.cache
def _shared(dtype: np.dtype[Any], _class_name: str) -> np.dtype[Any]:
    """One object for all dtypes that are equal and have one name, since an image knows its definitions by identity."""
    return _named(dtype, dtype.name)


def _storage(array: np.ndarray[Any, Any]) -> Any:
    if array.dtype.names is not None:
        return tuple(_storage(array[name]) for name in array.dtype.names)
    if array.dtype.kind in "OUS":
        return array.ravel().tolist()
    return bytearray((array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))).tobytes())


def _array_state(subject: np.ndarray[Any, Any]) -> dict[str, Any]:
    ancestors = () if type(subject) is np.ndarray else type(subject).__mro__
    if any(is_of_numpy(cls) and cls not in _SUBCLASSES_IN_TASKS for cls in ancestors):
        raise Refusal(f"a NumPy {type(subject).__name__}", "Convert it to a plain array, as filled() does")
    if subject.nbytes > LARGEST_ARRAY:
        raise Refusal("a NumPy array of more than 2 GB", "Divide it, or bind it to Interpreters")
    if subject.ndim > MOST_AXES:
        raise Refusal(f"a NumPy array with more than {MOST_AXES} dimensions")
    return {
        "dtype": _shared(subject.dtype, subject.dtype.type.__name__),
        "_storage": _storage(np.asarray(subject)),
        "_offset": 0 if subject.flags.writeable else ~0,
        "shape": subject.shape,
        "_strides": None,
        "base": None,
    }


def class_in_tasks(subject: np.ndarray[Any, Any] | np.generic) -> type:
    if isinstance(subject, np.generic):
        return _shared(subject.dtype, subject.dtype.type.__name__).type
    return np.ndarray if type(subject) is np.memmap else type(subject)


def numpy_state(subject: Any) -> tuple[object, dict[str, Any]]:
    """The payload or None, and the slots."""
    if isinstance(subject, np.ndarray):
        return None, _array_state(subject)
    if isinstance(subject, str | bytes):
        return (str.__str__(subject) if isinstance(subject, str) else bytes.__bytes__(subject)), {}
    dtype = _shared(subject.dtype, subject.dtype.type.__name__)
    if isinstance(subject, float):
        return float(subject), {"dtype": dtype}
    if isinstance(subject, complex):
        return None, {"_real_": float(subject.real), "_imag_": float(subject.imag)}
    if dtype.kind in "Mm":
        return None, {"_ticks": int(subject.view(np.int64)), "_unit": np.datetime_data(dtype)[0]}
    if dtype.kind == "V":
        return None, {"_array": np.array(subject)}
    return None, {"_value": subject.item()} | ({} if dtype.kind == "c" else {"dtype": dtype})


def simple_numpy_state(subject: Any) -> tuple[object, dict[str, Any]] | None:
    """The same for the native encoder, or None if the value needs steps."""
    try:
        return None if subject.dtype.hasobject else numpy_state(subject)
    except Refusal:
        return None


def numpy_recipe(subject: Any) -> tuple[Any, ...] | None:
    """Says how to make one of NumPy's other objects, as __reduce__() does."""
    if isinstance(subject, np.dtype):
        return np.dtype, (dtype_description(subject),)
    if type(subject) is np.bool_:
        return np.bool_, (bool(subject),)
    if type(subject) in (np.finfo, np.iinfo):
        return type(subject), (subject.dtype,)
    if type(subject) is np.poly1d:
        return np.poly1d, (subject.coeffs, False, subject.variable)
    if is_polynomial_class(type(subject)):
        return type(subject), (subject.coef, subject.domain, subject.window, subject.symbol)
    if type(subject) is np.vectorize:
        given = subject.pyfunc, subject.otypes, None, subject.excluded, subject.cache, subject.signature
        return np.vectorize, given
    return None
