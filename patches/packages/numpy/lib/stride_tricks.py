"""Views with strides of the program's own choosing."""

from __future__ import annotations

from _runtime import Any, Unsupported

from .._core.classes import ndarray
from .._core.conversion import asarray
from .._core.errors import checked_axis
from .._core.layout import as_shape, like, read_only, strides_of, view_of

__all__ = ["as_strided", "sliding_window_view"]


def _view(x: Any, array: ndarray, shape: tuple, strides: tuple, subok: bool, writeable: bool) -> ndarray:
    view = view_of(array, shape, strides)
    return like(x if subok else None, view if writeable else read_only(view))


def as_strided(x: Any, shape: Any = None, strides: Any = None, subok: bool = False, writeable: bool = True) -> ndarray:
    """Unlike NumPy's, the view raises ValueError when it is used if it reaches outside the array's memory."""
    array = asarray(x)
    strides = array.strides if strides is None else as_shape(strides)
    if any(stride % array.itemsize for stride in strides):
        raise Unsupported("numpy.lib.stride_tricks.as_strided with strides that are not whole elements")
    steps = tuple([stride // array.itemsize for stride in strides])
    return _view(x, array, array.shape if shape is None else as_shape(shape), steps, subok, writeable)


def sliding_window_view(
    x: Any, window_shape: Any, axis: Any = None, *, subok: bool = False, writeable: bool = False
) -> ndarray:
    array, window = asarray(x), as_shape(window_shape)
    axes = range(array.ndim) if axis is None else [checked_axis(each, array.ndim) for each in as_shape(axis)]
    if len(axes) != len(window):
        raise ValueError(f"Must provide matching length window_shape and axis; got {len(window)} and {len(axes)}.")
    shape, strides = list(array.shape), strides_of(array)
    for each, length in zip(axes, window, strict=True):
        if length < 0:
            raise ValueError("`window_shape` cannot contain negative values")
        if length > shape[each]:
            raise ValueError("window shape cannot be larger than input array shape")
        shape[each] -= length - 1
    return _view(x, array, (*shape, *window), (*strides, *[strides[each] for each in axes]), subok, writeable)
