"""Functions that rearrange the axes and elements of one array."""

from __future__ import annotations

from _runtime import Any, Callable, Iterator

from .classes import INT64, has_labels, ndarray
from .conversion import asanyarray, asarray
from .creation import arange, empty_like, zeros
from .elements import copy_of, flattened, reshaped
from .errors import checked_axes, checked_axis
from .indexing import taken
from .layout import as_shape, checked_shape, common_shape, like, moved, permuted, plain, product, read_only, stretched

__all__ = """astype atleast_1d atleast_2d atleast_3d broadcast broadcast_arrays broadcast_shapes broadcast_to diagonal
    expand_dims flip fliplr flipud matrix_transpose moveaxis ndim nonzero permute_dims ravel repeat reshape resize roll
    rollaxis rot90 shape size squeeze swapaxes tile trace transpose trim_zeros""".split()


def shape(a: Any) -> tuple[int, ...]:
    return () if type(a) is float or type(a) is int else a.shape if hasattr(a, "shape") else asarray(a).shape


def ndim(a: Any) -> int:
    return len(shape(a))


def size(a: Any, axis: Any = None) -> int:
    lengths = shape(a)
    return product(lengths if axis is None else [lengths[each] for each in checked_axes(axis, len(lengths))])


def reshape(a: Any, /, shape: Any, order: str = "C", *, copy: bool | None = None) -> ndarray:
    if order == "C" and copy is None:
        return asanyarray(a).reshape(shape)
    return asanyarray(a).reshape(shape, order=order, **({} if copy is None else {"copy": copy}))


def ravel(a: Any, order: str = "C") -> ndarray:
    return (asarray(a) if type(a).__name__ == "matrix" else asanyarray(a)).ravel(order)


def transpose(a: Any, axes: Any = None) -> ndarray:
    return a.T if has_labels(a) else asanyarray(a).transpose(axes)


permute_dims = transpose


def matrix_transpose(x: Any, /) -> ndarray:
    return asanyarray(x).mT


def swapaxes(a: Any, axis1: int, axis2: int) -> ndarray:
    return asanyarray(a).swapaxes(axis1, axis2)


def squeeze(a: Any, axis: Any = None) -> ndarray:
    return (a if has_labels(a) else asanyarray(a)).squeeze(axis)


def nonzero(a: Any) -> tuple[ndarray, ...]:
    return asarray(a).nonzero()


def astype(x: ndarray, dtype: Any, /, *, copy: bool = True) -> ndarray:
    return x.astype(dtype, copy=copy)


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    return asarray(a).diagonal(offset, axis1, axis2)


def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None) -> Any:
    return asarray(a).trace(offset, axis1, axis2, dtype, out)


def moveaxis(a: Any, source: Any, destination: Any) -> ndarray:
    count = len((a := asanyarray(a)).shape)
    source, destination = checked_axes(source, count, "source"), checked_axes(destination, count, "destination")
    if len(source) != len(destination):
        raise ValueError("`source` and `destination` arguments must have the same number of elements")
    placed, others = dict(zip(destination, source, strict=True)), (axis for axis in range(count) if axis not in source)
    return like(a, permuted(a, [placed[axis] if axis in placed else next(others) for axis in range(count)]))


def rollaxis(a: ndarray, axis: int, start: int = 0) -> ndarray:
    axis, start = checked_axis(axis, a.ndim), start + a.ndim if start < 0 else start
    return moveaxis(a, axis, start - (axis < start))


def expand_dims(a: Any, axis: Any) -> ndarray:
    a = asarray(a) if type(a).__name__ == "matrix" else asanyarray(a)
    count = len(a.shape) + (len(axis) if isinstance(axis, (tuple, list)) else 1)
    added, lengths = checked_axes(axis, count), iter(a.shape)
    return a.reshape([1 if each in added else next(lengths) for each in range(count)])


def _at_least(*keys: tuple) -> Callable:
    """`keys` has the index that adds the missing axes, for each number of axes that is too few."""

    def widen(*arys: Any) -> Any:
        arrays = [asanyarray(each) for each in arys]
        arrays = [each[keys[len(each.shape)]] if len(each.shape) < len(keys) else each for each in arrays]
        return arrays[0] if len(arrays) == 1 else tuple(arrays)

    return widen


atleast_1d = _at_least((None,))
atleast_2d = _at_least((None, None), (None, ...))
atleast_3d = _at_least((None, None, None), (None, ..., None), (..., None))


def broadcast_shapes(*args: Any) -> tuple[int, ...]:
    shapes = [checked_shape(each) for each in args]
    if (common := common_shape(shapes)) is not None:
        return common
    first, second = next(
        (i, j) for j in range(len(shapes)) for i in range(j) if common_shape([shapes[i], shapes[j]]) is None
    )
    raise ValueError(
        f"shape mismatch: objects cannot be broadcast to a single shape.  Mismatch is between arg {first} with shape "
        f"{shapes[first]} and arg {second} with shape {shapes[second]}."
    )


def broadcast_to(array: Any, shape: Any, subok: bool = False) -> ndarray:
    source, shape = asarray(array), checked_shape(shape)
    if common_shape([source.shape, shape]) != shape:
        raise ValueError(f"operands could not be broadcast together: an array of shape {source.shape} to shape {shape}")
    view = read_only(stretched(source, shape)[...])
    return like(array, view) if subok else view


def broadcast_arrays(*args: Any, subok: bool = False) -> tuple[ndarray, ...]:
    arrays = [asarray(each) for each in args]
    common = broadcast_shapes(*[each.shape for each in arrays])
    return tuple(
        [like(given if subok else None, stretched(each, common)) for given, each in zip(args, arrays, strict=True)]
    )


class broadcast:
    __module__ = "numpy"

    def __init__(self, *args: Any) -> None:
        self._arrays, self.shape = broadcast_arrays(*args), broadcast_shapes(*map(shape, args))
        self.size, self.numiter, self.ndim = product(self.shape), len(args), len(self.shape)
        self.nd = self.ndim
        self.reset()

    def reset(self) -> None:
        self.iters = tuple([each.flat for each in self._arrays])

    index = property(lambda self: self.iters[0].index)

    def __iter__(self) -> Iterator:
        return self

    def __next__(self) -> tuple:
        return tuple([next(each) for each in self.iters])


def flip(m: Any, axis: Any = None) -> ndarray:
    if has_labels(m) and m.ndim == 1:
        return m.iloc[::-1]
    count = len((m := asanyarray(m)).shape)
    axes = range(count) if axis is None else checked_axes(axis, count)
    return m[tuple([slice(None, None, -1 if each in axes else 1) for each in range(count)])]


def flipud(m: Any) -> ndarray:
    if not (m := asanyarray(m)).shape:
        raise ValueError("Input must be >= 1-d.")
    return m[::-1]


def fliplr(m: Any) -> ndarray:
    if len((m := asanyarray(m)).shape) < 2:
        raise ValueError("Input must be >= 2-d.")
    return m[:, ::-1]


def rot90(m: Any, k: int = 1, axes: tuple = (0, 1)) -> ndarray:
    m = asanyarray(m)
    if len(axes) != 2 or not all(-m.ndim <= axis < m.ndim for axis in axes) or (axes[0] - axes[1]) % m.ndim == 0:
        raise ValueError(f"Axes={axes} must be two different axes of an array of ndim={m.ndim}.")
    flipped = flip(m, ((), axes[1], axes, axes[0])[k % 4])
    return flipped.swapaxes(*axes) if k % 2 else flipped


def roll(a: Any, shift: Any, axis: Any = None) -> ndarray:
    a = asanyarray(a)
    if axis is None:
        return like(a, reshaped(roll(flattened(plain(a)), shift, 0), a.shape))
    is_single = type(shift) is int and type(axis) is int
    made = a
    for step, each in [(shift, axis)] if is_single else broadcast(shift, axis):
        source, made = made, empty_like(a)
        rows, target = (moved(plain(array), checked_axis(each, len(a.shape)), 0) for array in (source, made))
        step = int(step) % (len(rows) or 1)
        target[step:], target[:step] = rows[: len(rows) - step], rows[len(rows) - step :]
    return made


def repeat(a: Any, repeats: Any, axis: int | None = None) -> ndarray:
    if type(a) is ndarray and type(repeats) is int and repeats > 0 and a.shape and not axis:
        rows = flattened(a) if axis is None else a
        return taken(rows, arange(len(rows) * repeats) // repeats, 0)
    if has_labels(a) and a.ndim == 1:
        return a.repeat(repeats)
    source, counts = asarray(a), asarray(repeats)
    if counts.size and counts.dtype.kind not in "biu" and isinstance(repeats, ndarray):
        raise TypeError(f"Cannot cast array data from {counts.dtype!r} to dtype('int64') according to the rule 'safe'")
    if axis is None or not source.shape:
        source, axis = flattened(source), 0
    rows, counts = moved(source, axis := checked_axis(axis, len(source.shape)), 0), flattened(asarray(counts, INT64))
    if len(counts) not in (1, len(rows)):
        raise ValueError(f"operands could not be broadcast together with shape ({len(rows)},) ({len(counts)},)")
    if len(counts) and counts.min() < 0:
        raise ValueError(
            "negative dimensions are not allowed" if len(counts) == 1 else "repeats may not contain negative values."
        )
    if len(counts) == 1:
        places = arange(len(rows) * int(counts[0])) // max(counts[0], 1)
    else:
        places = counts.cumsum().searchsorted(arange(counts.sum()), "right")
    made = taken(rows, places, axis)
    return like(a, copy_of(moved(made, 0, axis)) if axis else made)


ndarray.repeat = repeat


def tile(A: Any, reps: Any) -> ndarray:
    source, counts = asarray(A), as_shape(reps)
    if len(source.shape) == 1 and counts and min(counts) > 0:
        made = copy_of(stretched(source, (product(counts), len(source))))
        return like(A, made.reshape(*counts[:-1], counts[-1] * len(source)))
    count = max(len(counts), len(source.shape))
    lengths, counts = ((1,) * (count - len(each)) + each for each in (source.shape, counts))
    made = zeros([length * times for length, times in zip(lengths, counts, strict=True)], source.dtype)
    made[tuple(map(slice, lengths))] = source if made.size else made[tuple(map(slice, lengths))]
    for axis, (length, times) in enumerate(zip(lengths, counts, strict=True)):
        if times > 1:
            done = moved(made[(slice(None),) * (axis + 1) + tuple(map(slice, lengths[axis + 1 :]))], axis, 0)
            reshaped(done, (times, length, *done.shape[1:]))[1:] = done[:length]
    return like(A, made)


def resize(a: Any, new_shape: Any) -> ndarray:
    flat, lengths = flattened(asarray(a)), checked_shape(new_shape)
    return reshaped(flat[arange(product(lengths)) % len(flat)], lengths) if len(flat) else zeros(lengths, flat.dtype)


def trim_zeros(filt: Any, trim: str = "fb", axis: Any = None) -> Any:
    array, trim, keys = asarray(filt), trim.lower(), []
    axes = range(array.ndim) if axis is None else checked_axes(axis, array.ndim)
    for each, places in enumerate(array.nonzero()):
        first, end = (int(places.min()), int(places.max()) + 1) if len(places) else (0, 0)
        is_cut = [each in axes and (side in trim or not len(places)) for side in "fb"]
        keys.append(slice(first if is_cut[0] else None, end if is_cut[1] else None))
    return filt[keys[0]] if len(keys) == 1 else array[tuple(keys)]
