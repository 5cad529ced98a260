"""Subscripts of arrays, in the cases that the core leaves to Python: errors, mixed indices, and other dtypes."""

from __future__ import annotations

from _numpy import basic_view, flat_nonzero, put_items, take_items, transposed
from _runtime import Any, Unsupported, as_index, extend

from .classes import BOOL, INT64, MOST_AXES, OBJECT, bool_, ndarray
from .conversion import asarray
from .dtypes import record_dtype
from .elements import as_type, by_field, check_writable, copy_of, from_values, single, store
from .errors import shape_text
from .layout import allocate, assemble, common_shape, field_of, like, moved, permuted, strides_of, view_of

_ALL = slice(None)
_INVALID = (
    "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid "
    "indices"
)


def nonzero_places(array: ndarray) -> tuple[ndarray, ...]:
    places = flat_nonzero(array if array.dtype.kind in "biuf" else as_type(array, BOOL))
    found = []
    for length in array.shape[:0:-1]:
        found.append(places % (length or 1))
        places //= length or 1
    return places, *found[::-1]


def _as_part(given: Any) -> Any:
    """Gives an int, a slice, None, Ellipsis, or an array of bools or of integers."""
    if type(given) is int or type(given) is slice or given is None or given is ...:
        return given
    if not isinstance(given, (ndarray, bool, bool_)) and hasattr(type(given), "__index__"):
        return as_index(given)
    part = asarray(given)
    if part.dtype.kind in "iu":
        return as_type(part, INT64) if part.shape else int(part)
    if part.dtype is BOOL:
        return part
    if isinstance(given, ndarray):
        raise IndexError("arrays used as indices must be of integer (or boolean) type")
    if part.size:
        raise IndexError(_INVALID)
    return as_type(part, INT64)


def _width(part: Any) -> int:
    """The number of axes that a part of a key takes."""
    if part is None or part is ...:
        return 0
    return len(part.shape) if type(part) is ndarray and part.dtype is BOOL else 1


def check_bounds(indices: Any, axis: int, length: int) -> None:
    for index in (indices,) if type(indices) is int else indices.ravel().tolist():
        if not -length <= index < length:
            raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")


def _mask_places(mask: ndarray, array: ndarray, axis: int) -> tuple[ndarray, ...]:
    for place, length in enumerate(mask.shape, axis):
        if length != array.shape[place]:
            raise IndexError(
                f"boolean index did not match indexed array along axis {place}; size of axis is {array.shape[place]} "
                f"but size of corresponding boolean axis is {length}"
            )
    return nonzero_places(mask)


class _Selection:
    """A key that has been taken apart.

    `view` is what its slices select. `chosen` has, for each array of indices, its axis in the view, its axis in the
    whole, and the indices. `position` is where their axes go in the result.
    """

    __slots__ = ("view", "chosen", "position", "is_element")

    def __init__(self, array: ndarray, key: Any) -> None:
        parts = [_as_part(part) for part in key] if isinstance(key, tuple) else [_as_part(key)]
        used, ellipses, has_arrays = 0, 0, False
        for part in parts:
            used, ellipses, has_arrays = (
                used + _width(part),
                ellipses + (part is ...),
                has_arrays or type(part) is ndarray,
            )
        if ellipses > 1:
            raise IndexError("an index can only have a single ellipsis ('...')")
        if used > (count := len(array.shape)):
            raise IndexError(f"too many indices for array: array is {count}-dimensional, but {used} were indexed")
        basic, chosen, axis, runs, was_chosen, self.position = [], [], 0, 0, False, 0
        kept = 0  # axes of the view so far
        for part in parts:
            is_chosen = type(part) is ndarray or (has_arrays and type(part) is int)
            if is_chosen and not was_chosen:
                runs, self.position = runs + 1, 0 if runs else kept
            was_chosen = is_chosen
            if type(part) is int:
                check_bounds(part, axis, array.shape[axis])
                basic.append(part)
                axis += 1
            elif type(part) is not ndarray:
                width = count - used if part is ... else 1
                basic.append(part)
                axis, kept = axis + width * (part is not None), kept + width
            elif not part.shape:
                chosen.append((kept, axis, allocate(int(part), INT64)))
                basic.append(None)
                kept += 1
            else:
                for indices in _mask_places(part, array, axis) if part.dtype is BOOL else (part,):
                    chosen.append((kept, axis, indices))
                    basic.append(_ALL)
                    axis, kept = axis + 1, kept + 1
        self.view, self.chosen = _sliced(array, basic), chosen
        self.is_element = not (kept or ellipses or used < count)

    def along_first_axis(self) -> tuple[ndarray, ndarray]:
        """Gives an array and indices, which select the same elements along its first axis."""
        view, chosen = self.view, self.chosen
        if len(chosen) == 1:
            return moved(view, chosen[0][0], 0), chosen[0][2]
        if common_shape(shapes := [indices.shape for _, _, indices in chosen]) is None:
            text = " ".join(map(shape_text, shapes))
            raise IndexError(f"shape mismatch: indexing arrays could not be broadcast together with shapes {text} ")
        strides, lowest, span, places = strides_of(view), 0, 1, 0
        for own_axis, axis, indices in chosen:
            length, stride = view.shape[own_axis], strides[own_axis]
            if indices.size and not 0 <= indices.min() <= indices.max() < length:
                check_bounds(indices, axis, length)
                indices = indices % length
            places = places + indices * stride
            lowest, span = lowest + min(stride, 0) * (length - 1), (span + abs(stride) * (length - 1)) * (length > 0)
        taken = [own_axis for own_axis, _, _ in chosen]
        rest = [axis for axis in range(len(strides)) if axis not in taken]
        shape, steps = (span, *[view.shape[axis] for axis in rest]), (1, *[strides[axis] for axis in rest])
        return view_of(view, shape, steps, lowest), places - lowest

    def order(self, width: int, count: int) -> list[int]:
        """The axes of the result, if the `width` axes of the indices are first."""
        end = width + self.position
        return [*range(width, end), *range(width), *range(end, count)]


def _sliced(array: ndarray, parts: list) -> ndarray:
    if (view := basic_view(array, tuple(parts))) is not None:
        return view
    parts = [slice(*[_bound(end) for end in (p.start, p.stop, p.step)]) if type(p) is slice else p for p in parts]
    if (view := basic_view(array, tuple(parts))) is None:
        raise Unsupported(f"a NumPy array with more than {MOST_AXES} dimensions")
    return view


def _bound(end: Any) -> int | None:
    if end is not None and not hasattr(type(end), "__index__"):
        raise TypeError("slice indices must be integers or None or have an __index__ method")
    return None if end is None else as_index(end)


def taken(source: ndarray, indices: ndarray, axis: int) -> ndarray:
    """Gives source[indices]. An error names `axis`."""
    if (made := take_items(source, indices)) is not None:
        return made
    check_bounds(indices, axis, source.shape[0])
    if len(indices.shape) + len(source.shape) > MOST_AXES + 1:
        raise Unsupported(f"a NumPy array with more than {MOST_AXES} dimensions")
    return by_field(source, lambda field: taken(field, indices, axis))


def _fields(array: ndarray, key: Any) -> ndarray | None:
    if isinstance(key, str):
        return field_of(array, key)
    if type(key) is not list or not key or not all(isinstance(name, str) for name in key):
        return None
    of = record_dtype([(name, array.dtype[name]) for name in key], array.dtype.type)
    storages = tuple([array._storage[array.dtype.names.index(name)] for name in key])
    return assemble(ndarray, storages, of, array._offset, array.shape, array._strides, array)


def _rest_applied(array: ndarray, key: Any) -> ndarray | None:
    """If only the first part of a key is an array, and it has one axis, this is the view that the others select."""
    if type(key) is tuple and len(key) > 1 and type(key[0]) is ndarray and len(key[0].shape) == 1:
        return basic_view(array, (_ALL, *key[1:])) if type(array) is ndarray else None
    return None


def get_item(self: ndarray, key: Any) -> Any:
    if type(key) is int and (view := basic_view(self, key)) is not None:
        return like(self, single(view))
    if self.dtype.fields is not None and (view := _fields(self, key)) is not None:
        return like(self, view)
    if (view := _rest_applied(self, key)) is not None:
        return view[key[0]]
    if type(key) is list and key and type(key[0]) is int and (made := take_items(self, asarray(key))) is not None:
        return like(self, made)
    if type(key) is tuple and len(key) == 2 == len(self.shape) and type(key[0]) is slice and type(key[1]) is ndarray:
        if len(key[1].shape) == 1 and (columns := basic_view(self, key[0])) is not None:
            if (made := take_items(transposed(columns), key[1])) is not None:
                return like(self, copy_of(transposed(made)))
    selection = _Selection(self, key)
    if not selection.chosen:
        return single(selection.view) if selection.is_element else like(self, selection.view)
    source, indices = selection.along_first_axis()
    made = taken(source, indices, selection.chosen[0][1])
    if selection.position:
        made = copy_of(permuted(made, selection.order(len(indices.shape), len(made.shape))))
    return like(self, made)


def _put(target: ndarray, indices: ndarray, values: ndarray, axis: int) -> None:
    if not put_items(target, indices, values):
        check_bounds(indices, axis, target.shape[0])
        for name in target.dtype.names:
            _put(field_of(target, name), indices, field_of(values, name), axis)


def _store_chosen(selection: _Selection, values: ndarray, is_mask: bool) -> None:
    target, indices = selection.along_first_axis()
    packed = allocate(indices.shape + target.shape[1:], target.dtype)
    arranged = (
        permuted(packed, selection.order(len(indices.shape), len(packed.shape))) if selection.position else packed
    )
    if (
        values.shape
        and common_shape([values.shape, arranged.shape]) != (1,) * (values.ndim - packed.ndim) + arranged.shape
    ):
        if is_mask and values.ndim == packed.ndim == 1:
            raise ValueError(
                f"NumPy boolean array indexing assignment cannot assign {len(values)} input values to the "
                f"{len(packed)} output values where the mask is true"
            )
        raise ValueError(
            f"shape mismatch: value array of shape {shape_text(values.shape)} could not be broadcast to indexing "
            f"result of shape {shape_text(arranged.shape)}"
        )
    store(arranged, values)
    _put(target, indices, packed, selection.chosen[0][1])


def set_item(self: ndarray, key: Any, value: Any) -> None:
    check_writable(self)
    if self.dtype.fields is not None and (view := _fields(self, key)) is not None:
        return set_item(view, ..., value)
    if (view := _rest_applied(self, key)) is not None:
        view[key[0]] = value
        return
    selection = _Selection(self, key)
    if selection.is_element and not selection.chosen:
        if isinstance(value, ndarray) and not value.shape:
            return store(selection.view, value)
        return store(selection.view, from_values([value], self.dtype, ()))
    if not isinstance(value, ndarray):
        value = _as_objects(value, selection) if self.dtype is OBJECT else asarray(value, self.dtype)
    if selection.chosen:
        return _store_chosen(selection, value, isinstance(key, ndarray) and key.dtype is BOOL)
    store(selection.view, value)


def _as_objects(value: Any, selection: _Selection) -> ndarray:
    """Sequences that are nested more deeply than the target has axes are its elements."""
    if len(selection.view.shape) == 1 and not selection.chosen and isinstance(value, (list, tuple)):
        return from_values(value, OBJECT)
    return asarray(value, OBJECT)


@extend(ndarray)
class _:
    __getitem__, __setitem__ = get_item, set_item

    def __delitem__(self, key: Any) -> None:
        raise ValueError("cannot delete array elements")
