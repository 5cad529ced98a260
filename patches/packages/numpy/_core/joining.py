"""Joining arrays, splitting them, adding and removing elements, and padding."""

from __future__ import annotations

import itertools

from _numpy import from_nested, joined
from _runtime import Any, Callable, Unsupported

from .classes import BOOL, FLOAT64, INT64, ndarray
from .conversion import array, asanyarray, asarray
from .creation import arange, linspace, ones
from .dtypes import as_dtype, check_cast, promote_types
from .elements import flattened, store
from .errors import checked_axis
from .indexing import check_bounds
from .layout import allocate, as_class, like, moved
from .shapes import atleast_1d, atleast_2d, atleast_3d, broadcast_to
from .ufunc import delivered

__all__ = """append array_split block column_stack concat concatenate delete dsplit dstack hsplit hstack insert pad
    row_stack split stack unstack vsplit vstack""".split()

_ALL = slice(None)


def _check_fit(first: tuple, shape: tuple, place: int, axis: int) -> None:
    if len(shape) != len(first):
        raise ValueError(
            f"all the input arrays must have same number of dimensions, but the array at index 0 has {len(first)} "
            f"dimension(s) and the array at index {place} has {len(shape)} dimension(s)"
        )
    for each, length in enumerate(shape):
        if each != axis and length != first[each]:
            raise ValueError(
                "all the input array dimensions except for the concatenation axis must match exactly, but along "
                f"dimension {each}, the array at index 0 has size {first[each]} and the array at index {place} has "
                f"size {length}"
            )


def _sequence(arrays: Any) -> Any:
    if not hasattr(type(arrays), "__getitem__"):
        raise TypeError('arrays to stack must be passed as a "sequence" type such as list or tuple.')
    return arrays


def concatenate(
    arrays: Any, /, axis: int | None = 0, out: Any = None, *, dtype: Any = None, casting: str = "same_kind"
) -> ndarray:
    if out is None and dtype is None and casting == "same_kind" and (made := joined(arrays, axis)) is not None:
        return made
    parts = [each if type(each) is ndarray else asarray(each) for each in _sequence(arrays)]
    if not parts:
        raise ValueError("need at least one array to concatenate")
    if axis is None:
        parts, axis = [flattened(each) for each in parts], 0
    first, of, total = parts[0].shape, parts[0].dtype, 0
    if not first:
        raise ValueError("zero-dimensional arrays cannot be concatenated")
    axis = checked_axis(axis, len(first))
    for place, part in enumerate(parts):
        if len(part.shape) != 1 or len(first) != 1:
            _check_fit(first, part.shape, place, axis)
        total += part.shape[axis]
        if dtype is not None:
            check_cast(part.dtype, of := as_dtype(dtype), casting)
        elif part.dtype is not of:
            of = promote_types(of, part.dtype)
    made, start, before = allocate(first[:axis] + (total,) + first[axis + 1 :], of), 0, (_ALL,) * axis
    for part in parts:
        end = start + part.shape[axis]
        made[(*before, slice(start, end)) if axis else slice(start, end)] = part
        start = end
    for given in arrays if type(arrays) is not ndarray else ():
        if type(given) is not ndarray and isinstance(given, ndarray) and given.__array_priority__ > 0:
            return delivered(as_class(made, type(given), given), out)
    return delivered(made, out)


concat = concatenate


def stack(arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None, casting: str = "same_kind") -> ndarray:
    parts = [asarray(each) for each in _sequence(arrays)]
    if not parts:
        raise ValueError("need at least one array to stack")
    if any([each.shape != parts[0].shape for each in parts]):
        raise ValueError("all input arrays must have the same shape")
    if axis == 0 and out is None and dtype is None and (made := from_nested(parts, FLOAT64, False)) is not None:
        return made
    key = (_ALL,) * checked_axis(axis, len(parts[0].shape) + 1) + (None,)
    return concatenate([each[key] for each in parts], axis, out, dtype=dtype, casting=casting)


def unstack(x: ndarray, /, *, axis: int = 0) -> tuple:
    return tuple(moved(x, checked_axis(axis, x.ndim), 0))


def _widened(arrays: Any, count: int, widen: Callable) -> list[ndarray]:
    return [each if type(each) is ndarray and len(each.shape) >= count else widen(each) for each in _sequence(arrays)]


def _as_row(given: Any) -> ndarray:
    return given[None] if type(given) is ndarray and given.shape else atleast_2d(given)


def vstack(tup: Any, *, dtype: Any = None, casting: str = "same_kind") -> ndarray:
    return concatenate(_widened(tup, 2, _as_row), 0, dtype=dtype, casting=casting)


row_stack = vstack


def hstack(tup: Any, *, dtype: Any = None, casting: str = "same_kind") -> ndarray:
    parts = _widened(tup, 1, atleast_1d)
    return concatenate(parts, int(bool(parts) and len(parts[0].shape) > 1), dtype=dtype, casting=casting)


def dstack(tup: Any) -> ndarray:
    return concatenate(_widened(tup, 3, atleast_3d), 2)


def _as_column(given: Any) -> ndarray:
    return column if len((column := asanyarray(given)).shape) > 1 else flattened(column)[:, None]


def column_stack(tup: Any) -> ndarray:
    return concatenate(_widened(tup, 2, _as_column), 1)


def _depth_and_axes(part: Any) -> tuple[int, int]:
    if type(part) is tuple:
        raise TypeError("a tuple cannot be used to arrange blocks; only lists can")
    if type(part) is not list:
        return 0, asarray(part).ndim
    if not part:
        raise ValueError("List at arrays cannot be empty")
    depths, axes = zip(*map(_depth_and_axes, part), strict=True)
    if len(set(depths)) > 1:
        raise ValueError("List depths are mismatched.")
    return depths[0] + 1, max(axes)


def block(arrays: Any) -> ndarray:
    def join(part: Any, depth: int) -> ndarray:
        if not depth:
            return array(part, ndmin=count, subok=True)
        return concatenate([join(each, depth - 1) for each in part], -depth)

    depth, axes = _depth_and_axes(arrays)
    count = max(depth, axes)
    return join(arrays, depth)


def append(arr: Any, values: Any, axis: int | None = None) -> ndarray:
    return concatenate(
        (arr, values) if axis is not None else (asanyarray(arr).ravel(), asarray(values).ravel()), axis or 0
    )


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    ary = asanyarray(ary)
    length, before = ary.shape[axis], (_ALL,) * checked_axis(axis, len(ary.shape))
    if asarray(indices_or_sections).shape:
        ends = [0, *indices_or_sections, length]
    elif (count := int(indices_or_sections)) <= 0:
        raise ValueError("number sections must be larger than 0.")
    else:
        ends = [place * (length // count) + min(place, length % count) for place in range(count + 1)]
    return [ary[(*before, slice(start, end))] for start, end in zip(ends, ends[1:], strict=False)]


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[ndarray]:
    if not asarray(indices_or_sections).shape and asarray(ary).shape[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


def _splitting(name: str, least: int, axis: int) -> Callable:
    def divide(ary: Any, indices_or_sections: Any) -> list[ndarray]:
        if (count := asarray(ary).ndim) < least:
            raise ValueError(f"{name} only works on arrays of {least} or more dimensions")
        return split(ary, indices_or_sections, min(axis, count - 1))

    return divide


hsplit, vsplit, dsplit = _splitting("hsplit", 1, 1), _splitting("vsplit", 2, 0), _splitting("dsplit", 3, 2)


def _along(arr: Any, axis: int | None) -> tuple[ndarray, int]:
    source = asarray(arr)
    return (flattened(source), 0) if axis is None else (source, checked_axis(axis, len(source.shape)))


def delete(arr: Any, obj: Any, axis: int | None = None) -> ndarray:
    source, axis = _along(arr, axis)
    is_kept = ones(length := source.shape[axis], BOOL)
    if type(obj) is not slice:
        obj = asarray(obj, None if isinstance(obj, ndarray) or asarray(obj).size else INT64)
        if obj.dtype is BOOL and obj.shape != (length,):
            raise ValueError(
                f"boolean array argument obj to delete must be one dimensional and match the axis length of {length}"
            )
        if obj.dtype.kind in "iu":
            check_bounds(obj, axis, length)
    is_kept[obj] = False
    return like(arr, source[(_ALL,) * axis + (is_kept,)] if axis else source[is_kept])


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> ndarray:
    source, axis = _along(arr, axis)
    length, before = source.shape[axis], (_ALL,) * axis
    places = arange(*obj.indices(length)) if type(obj) is slice else asarray(obj)
    is_scalar, places = (
        not places.shape,
        places.nonzero()[0] if places.dtype is BOOL else flattened(places).astype(INT64),
    )
    for place in places.tolist():
        if not -length <= place <= length:
            raise IndexError(f"index {place} is out of bounds for axis {axis} with size {length}")
    places[places < 0] += length
    if len(places) == 1:
        values = array(values, source.dtype, ndmin=len(source.shape))
        values = moved(values, 0, axis) if is_scalar else values
        places = places.repeat(values.shape[axis])
    places[places.argsort()] += arange(len(places))
    made = allocate((*source.shape[:axis], length + len(places), *source.shape[axis + 1 :]), source.dtype)
    is_old = ones(made.shape[axis], BOOL)
    is_old[places] = False
    made[(*before, places)], made[(*before, is_old)] = values, source
    return like(arr, made)


def _pairs(given: Any, count: int) -> list[list]:
    return broadcast_to(asarray(given), (count, 2)).tolist()


def _source_places(mode: str, places: ndarray, length: int) -> ndarray:
    """Where the elements at these places, which may lie outside the array, are copied from."""
    if length == 1:
        return places.clip(0, length - 1)
    if mode == "wrap":
        return places % length
    period = 2 * length - 2 * (mode == "reflect")
    places = places % period
    return places + (places >= length) * (period - (mode == "symmetric") - 2 * places)


def _margins(mode: str, inner: ndarray, widths: list[int], setting: list) -> list:
    """What goes before and after the rows."""
    if mode == "constant":
        return setting
    if mode == "linear_ramp":
        ramps = [linspace(setting[side], inner[-side], widths[side], False, dtype=inner.dtype) for side in (0, 1)]
        return [ramps[0], ramps[1][::-1]]
    parts = inner[: setting[0]], inner[-setting[1] if setting[1] else 0 :]
    if mode == "median":
        ordered = [part.copy() for part in parts]
        for part in ordered:
            part.sort(0)
        found = [part[(len(part) - 1) // 2 : len(part) // 2 + 1].mean(0) for part in ordered]
    else:
        found = [getattr(part, "mean" if mode == "mean" else mode[:3])(0) for part in parts]
    return [each.round() for each in found] if inner.dtype.kind in "iu" else found


_SETTINGS = {"constant": ("constant_values", 0), "linear_ramp": ("end_values", 0), "empty": (None, None)}
_SETTINGS |= dict.fromkeys(("maximum", "minimum", "mean", "median"), ("stat_length", None))
_SETTINGS |= dict.fromkeys(("reflect", "symmetric"), ("reflect_type", "even")) | dict.fromkeys(
    ("edge", "wrap"), (None, None)
)


def pad(array: Any, pad_width: Any, mode: Any = "constant", **keywords: Any) -> ndarray:
    source = asarray(array)
    if type(pad_width) is dict:
        given = {checked_axis(axis, len(source.shape)): width for axis, width in pad_width.items()}
        pad_width = [_pairs(given.get(axis, 0), 1)[0] for axis in range(len(source.shape))]
    if asarray(pad_width).dtype.kind not in "iu":
        raise TypeError("`pad_width` must be of integral type.")
    widths = _pairs(pad_width, len(source.shape))
    if any(min(pair) < 0 for pair in widths):
        raise ValueError("index can't contain negative values")
    if callable(mode):
        made = pad(source, pad_width)
        for axis, pair in enumerate(widths):
            rows = moved(made, axis, len(widths) - 1)
            for index in itertools.product(*map(range, rows.shape[:-1])):
                mode(rows[index], tuple(pair), axis, keywords)
        return made
    if mode not in _SETTINGS:
        raise ValueError(f"mode '{mode}' is not supported")
    name, default = _SETTINGS[mode]
    if unknown := keywords.keys() - {name}:
        raise ValueError(f"unsupported keyword arguments for mode '{mode}': {unknown}")
    settings = _pairs(keywords.get(name, default), len(widths))
    made = allocate([length + sum(pair) for length, pair in zip(source.shape, widths, strict=True)], source.dtype)
    middle = tuple([slice(pair[0], pair[0] + length) for length, pair in zip(source.shape, widths, strict=True)])
    made[middle] = source
    for axis, (before, after) in enumerate(widths):
        if mode == "empty" or not (before or after):
            continue
        rows, length = moved(made[(_ALL,) * (axis + 1) + middle[axis + 1 :]], axis, 0), source.shape[axis]
        if not length and mode != "constant":
            raise ValueError(f"can't extend empty axis {axis} using modes other than 'constant' or 'empty'")
        inner = rows[middle[axis]]
        if mode == "edge":
            margins = inner[:1], inner[-1:]
        elif name in (None, "reflect_type"):
            margins = [
                inner[_source_places(mode, arange(*ends), length)] for ends in ((-before, 0), (length, length + after))
            ]
            if keywords.get("reflect_type") == "odd":
                if max(before, after) >= length:
                    raise Unsupported("numpy.pad with an odd reflection that is as wide as the array")
                margins = [2 * inner[0] - margins[0], 2 * inner[-1] - margins[1]]
        else:
            margins = _margins(mode, inner, widths[axis], settings[axis])
        store(rows[:before], asarray(margins[0]))
        store(rows[before + length :], asarray(margins[1]))
    return made
