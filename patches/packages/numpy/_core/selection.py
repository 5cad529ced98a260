"""Choosing elements by conditions and indices, and working out indices."""

from __future__ import annotations

from _numpy import choose_between, flat_nonzero
from _runtime import MISSING, Any, Callable

from .classes import BOOL, INT64, has_labels, ndarray
from .conversion import asanyarray, asarray
from .creation import arange, full, tri, zeros, zeros_like
from .dtypes import WEAK_DTYPES, check_cast, result_type
from .elements import as_type, copy_of, flattened, single, store
from .errors import checked_axis
from .indexing import taken
from .joining import stack
from .layout import allocate, as_shape, like, operands_shape, plain, product, stretched, strides_of, view_of
from .shapes import broadcast_shapes, broadcast_to
from .ufunc import as_operand, delivered, shape_of

__all__ = """argwhere choose compress copyto diag diag_indices diag_indices_from diagflat extract fill_diagonal
    flatnonzero ix_ mask_indices piecewise place put put_along_axis putmask ravel_multi_index select take
    take_along_axis tril tril_indices tril_indices_from triu triu_indices triu_indices_from unravel_index
    where""".split()


def where(condition: Any, x: Any = MISSING, y: Any = MISSING, /) -> Any:
    if type(condition) is ndarray and (made := choose_between(condition, x, y)) is not None:
        return made
    if x is MISSING:
        return asarray(condition).nonzero()
    if y is MISSING:
        raise ValueError("either both or neither of x and y should be given")
    mask, x, y = as_type(asarray(condition), BOOL), as_operand(x), as_operand(y)
    shape, of = operands_shape([mask.shape, shape_of(x), shape_of(y)]), result_type(x, y)
    x, y = as_type(asarray(x), of), as_type(asarray(y), of)
    if (made := choose_between(mask, x, y)) is None:
        made, mask = copy_of(stretched(y, shape)), stretched(mask, shape)
        made[mask] = stretched(x, shape)[mask]
    return made


def flatnonzero(a: Any) -> ndarray:
    return flat_nonzero(as_type(asarray(a), BOOL))


def argwhere(a: Any) -> ndarray:
    a = asarray(a)
    return stack(a.nonzero(), 1) if a.shape else zeros((int(bool(a)), 0), INT64)


def _as_indices(indices: Any, length: int, mode: str) -> ndarray:
    places = asarray(indices)
    if isinstance(indices, ndarray):
        check_cast(places.dtype, INT64, "same_kind")
    places = as_type(places, INT64)
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"clipmode must be one of 'clip', 'raise', or 'wrap' (got {mode!r})")
    return places if mode == "raise" else asarray(places % length if mode == "wrap" else places.clip(0, length - 1))


def take(a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise") -> Any:
    if has_labels(a):
        return a.take(indices, axis or 0)
    source = asarray(a)
    source, axis = (flattened(source), 0) if axis is None else (source, checked_axis(axis, len(source.shape)))
    places = _as_indices(indices, source.shape[axis], mode)
    made = copy_of(source[(slice(None),) * axis + (places, ...)]) if axis else taken(source, places, 0)
    return delivered(like(a, single(made)), out)


def put(a: ndarray, ind: Any, v: Any, mode: str = "raise") -> None:
    places, values = flattened(_as_indices(ind, a.size, mode)), flattened(asarray(v, a.dtype))
    if len(values):
        a.flat[places] = values


def _lane_key(array: ndarray, indices: ndarray, axis: int) -> tuple:
    if indices.dtype.kind not in "iu":
        raise IndexError("`indices` must be an integer array")
    if len(indices.shape) != len(array.shape):
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    axis, lines = checked_axis(axis, len(array.shape)), ix_(*map(arange, array.shape))
    return *lines[:axis], indices, *lines[axis + 1 :]


def take_along_axis(arr: ndarray, indices: ndarray, axis: int | None = -1) -> ndarray:
    arr, axis = (flattened(arr), 0) if axis is None else (arr, axis)
    return arr[_lane_key(arr, indices, axis)]


def put_along_axis(arr: ndarray, indices: ndarray, values: Any, axis: int | None) -> None:
    if axis is None:
        arr.flat[indices] = values
    else:
        arr[_lane_key(arr, indices, axis)] = values


def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> ndarray:
    if asarray(condition).ndim != 1:
        raise ValueError("condition must be a 1-d array")
    return take(asanyarray(a), flatnonzero(condition), axis, out)


def extract(condition: Any, arr: Any) -> ndarray:
    return take(asanyarray(arr), flatnonzero(condition))


def place(arr: ndarray, mask: Any, vals: Any) -> None:
    put(arr, flatnonzero(mask), vals)


def putmask(a: ndarray, /, mask: Any, values: Any) -> None:
    places, values = flatnonzero(mask), flattened(asarray(values, a.dtype))
    put(a, places, values[places % len(values)])


def copyto(dst: ndarray, src: Any, casting: str = "same_kind", where: Any = True) -> None:
    src = asarray(src, result_type(dst, src) if type(src) in WEAK_DTYPES else None)
    check_cast(src.dtype, dst.dtype, casting)
    if where is True:
        return store(dst, src)
    mask = broadcast_to(asarray(where, BOOL), dst.shape)
    plain(dst)[mask] = broadcast_to(src, dst.shape)[mask]


def choose(a: Any, choices: Any, out: Any = None, mode: str = "raise") -> Any:
    places, options = _as_indices(a, len(choices), mode), [as_operand(each) for each in choices]
    if places.size and not 0 <= places.min() <= places.max() < len(options):
        raise ValueError("invalid entry in choice array")
    made = allocate(broadcast_shapes(places.shape, *map(shape_of, options)), result_type(*options))
    for number, option in enumerate(options):
        copyto(made, option, "unsafe", places == number)
    return delivered(single(made), out)


def select(condlist: list, choicelist: list, default: Any = 0) -> ndarray:
    if len(condlist) != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    if not len(condlist):
        raise ValueError("select with an empty condition list is not possible")
    masks, options = [asarray(each) for each in condlist], [as_operand(each) for each in (*choicelist, default)]
    for number, mask in enumerate(masks):
        if mask.dtype is not BOOL:
            raise TypeError(f"invalid entry {number} in condlist: should be boolean ndarray")
    if (of := result_type(*options)).kind in "US" and any(type(each) in WEAK_DTYPES for each in options):
        raise TypeError("Choicelist and default value do not have a common dtype")
    made = asarray(options[-1], of)
    for mask, option in zip(masks[::-1], options[-2::-1], strict=True):
        made = where(mask, asarray(option, of), made)
    return made


def piecewise(x: Any, condlist: Any, funclist: list, *args: Any, **kw: Any) -> ndarray:
    x, masks = asanyarray(x), asarray(condlist, BOOL)
    masks = list(masks[None] if masks.ndim == x.ndim else masks)
    if len(funclist) == len(masks) + 1:
        masks.append(~asarray(masks).any(0))
    if len(funclist) != len(masks):
        raise ValueError(
            f"with {len(masks)} condition(s), either {len(masks)} or {len(masks) + 1} functions are expected"
        )
    made = zeros_like(x)
    for mask, function in zip(masks, funclist, strict=True):
        if mask.any():
            made[mask] = function(x[mask], *args, **kw) if callable(function) else function
    return made


def ix_(*args: Any) -> tuple[ndarray, ...]:
    lines = []
    for axis, given in enumerate(args):
        if len((line := asarray(given)).shape) != 1:
            raise ValueError("Cross index must be 1 dimensional")
        line = flat_nonzero(line) if line.dtype is BOOL else line if len(line) else as_type(line, INT64)
        lines.append(line[(None,) * axis + (...,) + (None,) * (len(args) - axis - 1)])
    return tuple(lines)


def unravel_index(indices: Any, shape: Any, order: str = "C") -> tuple:
    places, lengths, found = asarray(indices), as_shape(shape), []
    if places.dtype.kind not in "biu":
        raise TypeError("only int indices permitted")
    places, size = single(as_type(places, INT64)), product(lengths)
    if places.size and not 0 <= places.min() <= places.max() < size:
        raise ValueError(
            f"index {places.min() if places.min() < 0 else places.max()} is out of bounds for array with size {size}"
        )
    for length in lengths if order == "F" else lengths[::-1]:
        found.append(places % length)
        places = places // length
    return tuple(found if order == "F" else found[::-1])


def ravel_multi_index(multi_index: Any, dims: Any, mode: Any = "raise", order: str = "C") -> Any:
    lengths, total = as_shape(dims), 0
    if len(multi_index) != len(lengths):
        raise ValueError(f"parameter multi_index must be a sequence of length {len(lengths)}")
    axes = list(zip(multi_index, lengths, [mode] * len(lengths) if type(mode) is str else mode, strict=True))
    for given, length, each in axes[::-1] if order == "F" else axes:
        places = _as_indices(asarray(given), length, each)
        if places.size and not 0 <= places.min() <= places.max() < length:
            raise ValueError("invalid entry in coordinates array")
        total = total * length + places
    return total


def diag(v: Any, k: int = 0) -> ndarray:
    if len((v := asarray(v)).shape) == 2:
        return v.diagonal(k)
    if len(v.shape) != 1:
        raise ValueError("Input must be 1- or 2-d.")
    made = zeros((side := len(v) + abs(k), side), v.dtype)
    store(view_of(made, v.shape, (side + 1,), k if k >= 0 else -k * side), v)
    return made


def diagflat(v: Any, k: int = 0) -> ndarray:
    return like(v, diag(flattened(asarray(v)), k))


def fill_diagonal(a: ndarray, val: Any, wrap: bool = False) -> None:
    if len(a.shape) < 2:
        raise ValueError("array must be at least 2-d")
    if len(a.shape) > 2 and len(set(a.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")
    if wrap and len(a.shape) == 2:
        a.flat[:: a.shape[1] + 1] = val
    else:
        view_of(a, (min(a.shape),), (sum(strides_of(a)),)).flat = val


def diag_indices(n: int, ndim: int = 2) -> tuple[ndarray, ...]:
    return (arange(n),) * ndim


def diag_indices_from(arr: ndarray) -> tuple[ndarray, ...]:
    if len(arr.shape) < 2 or len(set(arr.shape)) > 1:
        raise ValueError("All dimensions of input must be of equal length")
    return diag_indices(len(arr), len(arr.shape))


def tril(m: Any, k: int = 0) -> ndarray:
    return where(tri(*(m := asarray(m)).shape[-2:], k=k, dtype=BOOL), m, zeros((), m.dtype))


def triu(m: Any, k: int = 0) -> ndarray:
    return where(tri(*(m := asarray(m)).shape[-2:], k=k - 1, dtype=BOOL), zeros((), m.dtype), m)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[ndarray, ...]:
    return tri(n, m, k, BOOL).nonzero()


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[ndarray, ...]:
    return (~tri(n, m, k - 1, BOOL)).nonzero()


def tril_indices_from(arr: ndarray, k: int = 0) -> tuple[ndarray, ...]:
    return tril_indices(arr.shape[0], k, arr.shape[1])


def triu_indices_from(arr: ndarray, k: int = 0) -> tuple[ndarray, ...]:
    return triu_indices(arr.shape[0], k, arr.shape[1])


def mask_indices(n: int, mask_func: Callable, k: int = 0) -> tuple[ndarray, ...]:
    return mask_func(full((n, n), 1), k).nonzero()


ndarray.take, ndarray.put, ndarray.choose = take, put, choose
ndarray.compress = lambda self, condition, axis=None, out=None: compress(condition, self, axis, out)
