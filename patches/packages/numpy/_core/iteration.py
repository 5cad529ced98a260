"""Going over elements one at a time, and applying Python's functions to them."""

from __future__ import annotations

import itertools

from _runtime import Any, Callable, Iterator, Unsupported, define

from .classes import ndarray
from .conversion import asarray
from .creation import arange
from .dtypes import as_dtype, result_type
from .elements import flattened, from_values, reshaped, store, values_of
from .errors import checked_axes, checked_axis
from .layout import (
    allocate,
    as_shape,
    like,
    moved,
    operands_shape,
    permuted,
    plain,
    product,
    read_only,
    stretched,
    strides_for_shape,
    strides_of,
)
from .selection import unravel_index
from .shapes import expand_dims, moveaxis

__all__ = """apply_along_axis apply_over_axes flatiter iterable ndenumerate ndindex nditer vectorize""".split()

_ITERATOR_FLAGS = {"multi_index", "c_index", "f_index", "refs_ok", "zerosize_ok", "external_loop", "buffered"}
_BUFFER_SIZE = 8192


def _coordinates(place: int, shape: tuple) -> tuple[int, ...]:
    found = []
    for length in shape[:0:-1]:
        place, rest = divmod(place, length or 1)
        found.append(rest)
    return (place, *found[::-1]) if shape else ()


class flatiter:
    __slots__ = ("base", "index", "_view")
    __module__ = "numpy"

    def __init__(self, array: ndarray) -> None:
        self.base, self.index = array, 0
        self._view = flattened(plain(array)) if array._strides is None or len(array.shape) == 1 else None

    coords = property(lambda self: _coordinates(self.index, self.base.shape))

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Iterator:
        return self

    def __next__(self) -> Any:
        if self.index >= self.base.size:
            raise StopIteration
        self.index += 1
        return self[self.index - 1]

    def _key(self, key: Any) -> tuple:
        if type(key) is int and 0 <= key < self.base.size:
            return _coordinates(key, self.base.shape)
        return unravel_index(arange(self.base.size)[key], self.base.shape)

    def __getitem__(self, key: Any) -> Any:
        if self._view is None:
            return plain(self.base)[self._key(key)]
        return self._view[key].copy() if type(key) is slice or key is ... else self._view[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        """Values that are too few are repeated."""
        target, key = (plain(self.base), self._key(key)) if self._view is None else (self._view, key)
        if type(chosen := target[key]) is ndarray and (value := asarray(value, target.dtype)).shape:
            value = reshaped(flattened(value)[arange(chosen.size) % value.size], chosen.shape)
        target[key] = value

    def copy(self) -> ndarray:
        return plain(self.base).flatten()

    def __array__(self, dtype: Any = None, /, *, copy: bool | None = None) -> ndarray:
        return asarray(self.copy(), dtype)


for _name in "eq ne lt le gt ge".split():
    define(flatiter, f"__{_name}__", lambda self, other, name=f"__{_name}__": getattr(self.copy(), name)(other))
define(ndarray, "flat", property(flatiter, lambda self, value: flatiter(self).__setitem__(..., value)))


def ndindex(*shape: Any) -> Iterator:
    lengths = as_shape(shape[0] if len(shape) == 1 else shape)
    if min(lengths, default=0) < 0:
        raise ValueError("negative dimensions are not allowed")
    return itertools.product(*map(range, lengths))


def ndenumerate(arr: Any) -> Iterator:
    arr = asarray(arr)
    return ((index, arr[index]) for index in ndindex(arr.shape))


def iterable(y: Any) -> bool:
    try:
        iter(y)
    except TypeError:
        return False
    return True


def _operand(given: Any, of: Any, is_written: bool, casting: str) -> ndarray | None:
    if given is None or of is None or asarray(given).dtype == of:
        return given if given is None else asarray(given)
    if is_written:
        raise Unsupported("numpy.nditer that writes in another dtype")
    return asarray(given).astype(of, casting=casting)


class nditer:
    __module__ = "numpy"

    def __init__(
        self,
        op: Any,
        flags: Any = None,
        op_flags: Any = None,
        op_dtypes: Any = None,
        order: str = "K",
        casting: str = "safe",
        **more: Any,
    ) -> None:
        given, self._flags = list(op) if type(op) in (list, tuple) else [op], set(flags or ())
        if unknown := sorted(self._flags - _ITERATOR_FLAGS | more.keys()):
            raise Unsupported(f"numpy.nditer with {unknown[0]}")
        modes = [op_flags or ()] * len(given) if not op_flags or isinstance(op_flags[0], str) else op_flags
        are_written = [
            each is None or bool({"readwrite", "writeonly"} & {*mode}) for each, mode in zip(given, modes, strict=True)
        ]
        dtypes = op_dtypes if type(op_dtypes) in (list, tuple) else [op_dtypes] * len(given)
        arrays = [_operand(*each, casting) for each in zip(given, dtypes, are_written, strict=True)]
        known = [each for each in arrays if each is not None]
        self.shape = operands_shape([each.shape for each in known])
        self.dtypes = tuple(
            [
                (of and as_dtype(of) or result_type(*known)) if each is None else each.dtype
                for each, of in zip(arrays, dtypes, strict=True)
            ]
        )
        self.operands = tuple(
            [allocate(self.shape, of) if each is None else each for each, of in zip(arrays, self.dtypes, strict=True)]
        )
        self._views = [stretched(each, self.shape)[...] for each in self.operands]
        for view, is_written in zip(self._views, are_written, strict=True):
            if not is_written:
                read_only(view)
        self.ndim, self.itersize, self.iterindex, self._has_started = len(self.shape), product(self.shape), 0, False
        if not self.itersize and "zerosize_ok" not in self._flags:
            raise ValueError("Iteration of zero-sized operands is not enabled")
        strides, self._axes = strides_of(self._views[0]), list(range(self.ndim))[:: -1 if order == "F" else 1]
        if order == "K" and all(strides):
            self._axes.sort(key=lambda axis: -abs(strides[axis]))
        self._backwards = [
            order == "K" and all(strides_of(view)[axis] < 0 for view in self._views) for axis in range(self.ndim)
        ]
        self._rows, self._stride = None, 1
        if "external_loop" in self._flags and self.itersize:
            self._make_rows()

    finished = property(lambda self: self.iterindex >= self.itersize)
    nop = property(lambda self: len(self.operands))
    has_index = property(lambda self: bool(self._flags & {"c_index", "f_index"}))
    has_multi_index = property(lambda self: "multi_index" in self._flags)

    def _make_rows(self) -> None:
        """An external loop gets as many of the innermost axes as every operand can walk as one."""
        turned = tuple([slice(None, None, -1 if each else 1) for each in self._backwards])
        views = [permuted(view[(*turned, ...)], self._axes) for view in self._views]
        if "buffered" in self._flags:
            if self.itersize > _BUFFER_SIZE or any(view._offset >= 0 and view._strides for view in views):
                raise Unsupported("numpy.nditer that writes through a buffer, or fills one more than once")
            views = [flattened(view) for view in views]
        lengths = views[0].shape
        shapes = [(*lengths[:axis], product(lengths[axis:])) for axis in range(len(lengths) + 1)]
        shape = next(each for each in shapes if all(strides_for_shape(view, each) is not None for view in views))
        self._rows, self._stride = [reshaped(view, shape) for view in views], shape[-1]

    @property
    def multi_index(self) -> tuple[int, ...]:
        places = dict(
            zip(self._axes, _coordinates(self.iterindex, [self.shape[axis] for axis in self._axes]), strict=True)
        )
        return tuple(
            [
                self.shape[axis] - 1 - places[axis] if self._backwards[axis] else places[axis]
                for axis in range(self.ndim)
            ]
        )

    @property
    def index(self) -> int:
        pairs, place = list(zip(self.multi_index, self.shape, strict=True)), 0
        for coordinate, length in pairs[::-1] if "f_index" in self._flags else pairs:
            place = place * length + coordinate
        return place

    @property
    def value(self) -> Any:
        return self[0] if len(self._views) == 1 else tuple([self[which] for which in range(len(self._views))])

    def __getitem__(self, which: int) -> ndarray:
        if self._rows is not None:
            return self._rows[which][_coordinates(self.iterindex // self._stride, self._rows[which].shape[:-1])]
        return self._views[which][(*self.multi_index, ...)]

    def __setitem__(self, which: int, value: Any) -> None:
        self[which][...] = value

    def iternext(self) -> bool:
        self.iterindex += self._stride
        return not self.finished

    def reset(self) -> None:
        self.iterindex, self._has_started = 0, False

    def __iter__(self) -> Iterator:
        return self

    def __next__(self) -> Any:
        self.iterindex, self._has_started = self.iterindex + self._stride * self._has_started, True
        if self.finished:
            raise StopIteration
        return self.value

    def __enter__(self) -> nditer:
        return self

    def close(self, *exception: object) -> None:
        pass

    __exit__ = close


def apply_along_axis(func1d: Callable, axis: int, arr: Any, *args: Any, **kwargs: Any) -> ndarray:
    source = asarray(arr)
    rows = moved(source, axis := checked_axis(axis, source.ndim), source.ndim - 1)
    results = [asarray(func1d(rows[index], *args, **kwargs)) for index in ndindex(rows.shape[:-1])]
    if not results:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    made, inner = allocate((len(results), *results[0].shape), results[0].dtype), results[0].shape
    for place, result in enumerate(results):
        store(made[place, ...], result)
    made = reshaped(made, rows.shape[:-1] + inner)
    return like(arr, moveaxis(made, range(rows.ndim - 1, made.ndim), range(axis, axis + len(inner))))


def apply_over_axes(func: Callable, a: Any, axes: Any) -> ndarray:
    result = asarray(a)
    for axis in checked_axes(axes, count := result.ndim):
        result = func(result, axis)
        result = result if result.ndim == count else expand_dims(result, axis)
    return result


class vectorize:
    __module__ = "numpy"

    def __init__(
        self,
        pyfunc: Callable | None = None,
        otypes: Any = None,
        doc: str | None = None,
        excluded: Any = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        self.pyfunc, self.excluded, self.cache, self.signature = pyfunc, set(excluded or ()), cache, signature
        self.otypes = otypes and [as_dtype(each) for each in otypes]
        self.__doc__, self.__name__ = doc or getattr(pyfunc, "__doc__", None), getattr(pyfunc, "__name__", "vectorize")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not callable(self.pyfunc):
            return vectorize(*args, self.otypes, self.__doc__, self.excluded, self.cache, self.signature)
        given = dict(enumerate(args)) | kwargs
        keys = [key for key in given if key not in self.excluded]

        def call(*values: Any) -> Any:
            given.update(zip(keys, values, strict=True))
            return self.pyfunc(*[given[place] for place in range(len(args))], **{name: given[name] for name in kwargs})

        function = call if kwargs or self.excluded else self.pyfunc
        arrays = [asarray(given[key]) for key in keys]
        outputs = (
            (self._on_elements if self.signature is None else self._on_cores)(function, arrays) if keys else [call()]
        )
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def _on_elements(self, function: Callable, arrays: list[ndarray]) -> list[ndarray]:
        """Without `otypes`, an extra call with the first elements finds them."""
        shape, otypes = operands_shape([each.shape for each in arrays]), self.otypes
        rows, results = zip(*[values_of(stretched(each, shape)) for each in arrays], strict=True), []
        if not otypes:
            if not product(shape):
                raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
            first = function(*[each.flat[0] for each in arrays])
            otypes = [as_dtype(asarray(each).dtype.char) for each in (first if type(first) is tuple else (first,))]
            if self.cache:
                results, _ = [first], next(rows)
        results += [function(*row) for row in rows]
        columns = [results] if len(otypes) == 1 else [[each[which] for each in results] for which in range(len(otypes))]
        return [from_values(column, of, shape) for column, of in zip(columns, otypes, strict=True)]

    def _on_cores(self, function: Callable, arrays: list[ndarray]) -> list[ndarray]:
        inputs, _, outputs = self.signature.replace(" ", "").partition("->")
        counts = [len(names.split(",")) if names else 0 for names in inputs[1:-1].split("),(")]
        cores = [each.shape[each.ndim - count :] for each, count in zip(arrays, counts, strict=True)]
        shape = operands_shape([each.shape[: each.ndim - len(core)] for each, core in zip(arrays, cores, strict=True)])
        arrays = [stretched(each, shape + core) for each, core in zip(arrays, cores, strict=True)]
        results = [function(*[each[index] for each in arrays]) for index in ndindex(shape)]
        columns = zip(*results, strict=True) if "),(" in outputs else [results]
        stacks = [asarray(list(column), self.otypes and self.otypes[which]) for which, column in enumerate(columns)]
        return [reshaped(each, shape + each.shape[1:]) for each in stacks]
