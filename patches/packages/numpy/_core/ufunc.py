"""The class of ufuncs: calling one with its keywords, on subclasses and on other objects, and its methods."""

from __future__ import annotations

from _numpy import accumulate_along, assign, combine_at, compute, operation_names, reduce_along
from _runtime import MISSING, Any, Callable, Unsupported

from .classes import BOOL, FLOAT64, INT64, OBJECT, UINT64, dtype, generic, native_method, ndarray
from .conversion import asanyarray, asarray
from .dtypes import WEAK_DTYPES, as_dtype, can_cast, result_type
from .elements import (
    as_type,
    check_writable,
    complex_array,
    copy_of,
    flattened,
    from_values,
    map_elements,
    reshaped,
    single,
    store,
    values_of,
)
from .errors import checked_axes, checked_axis, report, shape_text
from .layout import allocate, common_shape, moved, operands_shape, permuted, plain, product, stretched

__all__ = ["ufunc"]

# These follow Reduction in core_cu/modules/arrays/reductions.cpp.
FOLD, MEAN, COUNT_NONZERO, PLACE_OF_LARGEST, PLACE_OF_SMALLEST = range(5)
OPERATIONS = {name: number for number, name in enumerate(operation_names().split())}
COMPARISONS = ("less", "less_equal", "equal", "not_equal", "greater", "greater_equal")
_LOGICAL = ("logical_and", "logical_or", "logical_xor")
# By the kind of an operand, the function that applies a ufunc in place of the natives. It gives None if it has no loop.
LOOPS: dict[str, Callable] = {}


class UFuncTypeError(TypeError):
    __module__ = "numpy._core._exceptions"


def as_operand(given: Any) -> Any:
    """Gives a Python number, a scalar that the natives can read, or an array."""
    if type(given) is ndarray or type(given) in WEAK_DTYPES:
        return given
    return given if isinstance(given, generic) and given.dtype.kind in "biuf" else asarray(given)


def shape_of(operand: Any) -> tuple:
    return operand.shape if isinstance(operand, ndarray) else ()


def _is_foreign(given: Any) -> bool:
    return type(given) is not ndarray and type(given) not in WEAK_DTYPES and not isinstance(given, (generic, list))


def _overridden(function: ufunc, method: str, inputs: tuple, keywords: dict) -> Any:
    """Lets an operand's __array_ufunc__ do the work. It gives MISSING if none has one of its own."""
    keywords = {
        name: (value,) if name == "out" and type(value) is not tuple else value for name, value in keywords.items()
    }
    is_refused = False
    for given in (*inputs, *keywords.get("out", ())):
        override = getattr(type(given), "__array_ufunc__", MISSING) if _is_foreign(given) else MISSING
        if override is None:
            raise TypeError(f"operand '{type(given).__name__}' does not support ufuncs (__array_ufunc__=None)")
        if override is not MISSING and override is not ndarray.__array_ufunc__:
            if (result := override(given, function, method, *inputs, **keywords)) is not NotImplemented:
                return result
            is_refused = True
    if is_refused:
        raise TypeError(f"operand type(s) all returned NotImplemented from __array_ufunc__({function!r}, {method!r})")
    return MISSING


def wrapped(result: Any, inputs: tuple) -> Any:
    """Gives a result the class of the input that has the highest priority."""
    chosen = None
    for given in inputs:
        if _is_foreign(given) and hasattr(given, "__array_wrap__"):
            if chosen is None or getattr(given, "__array_priority__", 0) > getattr(chosen, "__array_priority__", 0):
                chosen = given
    if chosen is None:
        return result
    return chosen.__array_wrap__(asarray(result), None, not isinstance(result, ndarray))


def delivered(result: Any, out: Any) -> Any:
    """Stores a result in `out`, if that is given."""
    if out is None:
        return result
    out = out[0] if type(out) is tuple else out
    store(out, asarray(result))
    return out


class ufunc:
    """`_operation` is the number of its native loop, and `_function` takes the place of one that it lacks."""

    __slots__ = ("_operation", "_any_dtype", "_function", "__dict__")
    __module__ = "numpy"

    def __init__(self, name: str, nin: int, function: Any = None, nout: int = 1, identity: Any = None) -> None:
        self._operation, self._any_dtype = OPERATIONS.get(name) if function is None else None, FLOAT64
        self._function, self.__name__, self.nin, self.nout, self.identity = function, name, nin, nout, identity

    nargs = property(lambda self: self.nin + self.nout)
    signature = None

    def __repr__(self) -> str:
        return f"<ufunc '{self.__name__}'>"

    def __reduce__(self) -> str:
        return self.__name__

    @native_method("__call__")
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if len(arguments) != self.nin:
            if not self.nin < len(arguments) <= self.nargs:
                raise TypeError(
                    f"{self.__name__}() takes from {self.nin} to {self.nargs} positional arguments but "
                    f"{len(arguments)} {'was' if len(arguments) == 1 else 'were'} given"
                )
            arguments, keywords["out"] = arguments[: self.nin], arguments[self.nin :]
        return self._dispatch(arguments, keywords, False)

    def _dispatch(self, inputs: tuple, keywords: dict, is_operator: bool) -> Any:
        is_foreign = _is_foreign(inputs[0]) or _is_foreign(inputs[-1])
        if not is_foreign and len(keywords) == 1 and type(out := keywords.get("out")) is ndarray and self.nout == 1:
            return self._deliver(self._apply([as_operand(given) for given in inputs]), out, True, "same_kind")
        if (is_foreign or keywords) and (result := _overridden(self, "__call__", inputs, keywords)) is not MISSING:
            return result
        if keywords:
            return self._call(inputs, **keywords)
        result = self._apply([as_operand(given) for given in inputs], is_operator)
        return wrapped(result, inputs) if is_foreign and self.nout == 1 else result

    def _call(
        self,
        inputs: tuple,
        out: Any = None,
        where: Any = True,
        dtype: Any = None,
        casting: str = "same_kind",
        order: str = "K",
        subok: bool = True,
    ) -> Any:
        operands = [as_operand(given) for given in inputs]
        if dtype is not None and not (self.__name__ in COMPARISONS or self.__name__.startswith(("logical", "is"))):
            operands = [self._cast_input(place, each, as_dtype(dtype), casting) for place, each in enumerate(operands)]
        outs = out if type(out) is tuple else (out,) * self.nout
        if where is not True:
            shapes = [shape_of(each) for each in (*operands, *outs)]
            where = asarray(where, BOOL)
            where = stretched(where, operands_shape([where.shape, *shapes]))
            operands = [stretched(each, where.shape)[where] if shape_of(each) else each for each in operands]
        result = self._apply(operands)
        if self.nout > 1:
            return tuple([self._deliver(*pair, where, casting) for pair in zip(result, outs, strict=True)])
        result = self._deliver(result, outs[0], where, casting)
        return wrapped(result, inputs) if subok and outs[0] is None else result

    def _cast_input(self, place: int, operand: Any, of: dtype, casting: str) -> ndarray:
        if not can_cast(
            source := result_type(operand, of) if type(operand) in WEAK_DTYPES else operand.dtype, of, casting
        ):
            raise UFuncTypeError(
                f"Cannot cast ufunc {self.__name__!r} input {place} from {source!r} to {of!r} with casting "
                f"rule {casting!r}"
            )
        return asarray(operand, of)

    def _deliver(self, result: Any, out: Any, where: Any, casting: str) -> Any:
        if out is None and where is True:
            return result
        result = asarray(result)
        if where is True and type(out) is ndarray and result.dtype is out.dtype and result.shape == out.shape:
            if assign(out, result):
                return out
        target = allocate(where.shape, result.dtype) if out is None else out
        if not isinstance(target, ndarray):
            raise TypeError("return arrays must be of ArrayType")
        if target._offset < 0:
            raise ValueError("output array is read-only")
        if result.dtype is not target.dtype and not can_cast(result.dtype, target.dtype, casting):
            raise UFuncTypeError(
                f"Cannot cast ufunc {self.__name__!r} output from {result.dtype!r} to {target.dtype!r} with casting "
                f"rule {casting!r}"
            )
        if (shape := operands_shape([target.shape, result.shape if where is True else where.shape])) != target.shape:
            raise ValueError(
                f"non-broadcastable output operand with shape {shape_text(target.shape)} doesn't match the broadcast "
                f"shape {shape_text(shape)}"
            )
        if where is True:
            store(target, result)
        else:
            plain(target)[where] = result
        return single(target) if out is None else out

    def _apply(self, operands: list, is_operator: bool = False) -> Any:
        if self._function is not None:
            return self._function(*operands)
        if (found := compute(self._operation, FLOAT64, is_operator, *operands)) is not None:
            if found[1]:
                is_scalar = is_operator and not isinstance(found[0], ndarray)
                report(found[1], f"scalar {self.__name__}" if is_scalar else self.__name__)
            return found[0]
        dtypes = [WEAK_DTYPES.get(type(each)) or each.dtype for each in operands]
        kinds = "".join([each.kind for each in dtypes])
        loop = next((LOOPS[kind] for kind in "OVMmUSc" if kind in kinds), ufunc._apply_to_wide_integers)
        operands_shape([shape_of(each) for each in operands])
        if (result := loop(self, operands)) is None:
            raise self._no_loop(dtypes)
        return single(result) if type(result) is ndarray and not result.shape else result

    def _apply_to_wide_integers(self, operands: list) -> Any:
        """The natives leave Python ints that do not fit the other operand, and comparing int64 with uint64."""
        for each in operands:
            if type(each) is ndarray:
                copy_of(each)  # It raises for an array whose memory has gone.
        if self.__name__ in COMPARISONS + _LOGICAL:
            return LOOPS["O"](self, operands) if self.__name__ in COMPARISONS else self(*[x != 0 for x in operands])
        if not any(type(each) is int for each in operands):
            return None
        if self.nin == 1:
            return LOOPS["O"](self, operands)
        of = result_type(*operands)
        of = FLOAT64 if of.kind != "f" and self.__name__ in ("divide", "arctan2", "hypot", "copysign") else of
        found = compute(self._operation, FLOAT64, False, *[asarray(each, of) for each in operands])
        return found and found[0]

    def _no_loop(self, dtypes: list[dtype]) -> TypeError:
        name = self.__name__
        if name in ("subtract", "negative") and all(each is BOOL for each in dtypes):
            other = "the `~` operator or the logical_not function"
            other = other if name == "negative" else "the bitwise_xor, the `^` operator, or the logical_xor function"
            words = "The numpy" if name == "negative" else "numpy"
            return TypeError(f"{words} boolean {name}, the `-` operator, is not supported, use {other} instead.")
        if name in ("add", "subtract", "multiply", "positive", "negative", "sign", "maximum", "minimum", *COMPARISONS):
            return UFuncTypeError(
                f"ufunc {name!r} did not contain a loop with signature matching types {(*dtypes,)} -> None"
            )
        return TypeError(
            f"ufunc {name!r} not supported for the input types, and the inputs could not be safely coerced to any "
            "supported types according to the casting rule ''safe''"
        )

    def _expect_binary(self, method: str) -> None:
        if self.nin != 2:
            raise ValueError(f"{method} only supported for binary functions")

    def _accumulator(self, array: ndarray, of: Any) -> ndarray:
        """Converts an array to the type in which it is reduced."""
        if of is not None:
            return as_type(array, as_dtype(of))
        if self.__name__ in _LOGICAL:
            return array if array.dtype is OBJECT else as_type(array, BOOL)
        if self.__name__ == "divide" and array.dtype.kind in "biu":
            return as_type(array, FLOAT64)
        if self.__name__ in ("add", "multiply") and array.dtype.kind in "biu":
            return as_type(array, UINT64 if array.dtype.kind == "u" else INT64)
        return array

    def _fold(self, array: ndarray, axis: int | None) -> Any:
        if (result := reduce_along(FOLD, self._operation, array, axis)) is not None:
            return result
        if array.dtype.kind == "c" and self.__name__ == "add":
            return single(complex_array(self._fold(array.real, axis), self._fold(array.imag, axis), array.dtype))
        rows = flattened(array) if axis is None else moved(array, axis, 0)
        if not len(rows):
            if self.identity is None:
                raise ValueError(f"zero-size array to reduction operation {self.__name__} which has no identity")
            return single(self._filled(rows.shape[1:], array.dtype, self.identity))
        result = rows[0, ...].copy()
        for index in range(1, len(rows)):
            result = self._boxed(self._apply([result, rows[index, ...]]), array.dtype)
        return single(result)

    def _filled(self, shape: tuple, of: dtype, value: Any) -> ndarray:
        made = allocate(shape, of)
        store(made, from_values([value], OBJECT, ()) if of is OBJECT else asarray(value))
        return made

    def _boxed(self, result: Any, of: dtype) -> ndarray:
        return from_values([result], OBJECT, ()) if of is OBJECT and type(result) is not ndarray else asarray(result)

    def _fold_axes(self, array: ndarray, axes: tuple[int, ...]) -> Any:
        """The last axes are taken together and then the others, which is the order of NumPy's sums."""
        shape = array.shape
        if len(axes) == len(shape) or len(axes) == 1:
            return self._fold(array, None if len(axes) == len(shape) else axes[0])
        kept = len(shape)
        while kept - 1 in axes:
            kept -= 1
        if kept < len(shape):
            array = self._fold(reshaped(array, (*shape[:kept], product(shape[kept:]))), kept)
        folded, rest = (
            [axis for axis in range(kept) if axis in axes],
            [axis for axis in range(kept) if axis not in axes],
        )
        lengths = product([shape[axis] for axis in folded]), *[shape[axis] for axis in rest]
        return self._fold(reshaped(permuted(array, folded + rest), lengths), 0) if folded or not axes else array

    def reduce(
        self,
        array: Any,
        axis: Any = 0,
        dtype: Any = None,
        out: Any = None,
        keepdims: bool = False,
        initial: Any = MISSING,
        where: Any = True,
    ) -> Any:
        self._expect_binary("reduce")
        if _is_foreign(array):
            if (result := _overridden(self, "reduce", (array,), {"axis": axis, "keepdims": keepdims})) is not MISSING:
                return result
        source = self._accumulator(asarray(array), out.dtype if dtype is None and isinstance(out, ndarray) else dtype)
        count = len(source.shape)
        axes = tuple(range(count)) if axis is None or (not count and axis in (0, -1)) else checked_axes(axis, count)
        has_initial = initial is not MISSING and initial is not None
        if where is not True:
            if self.identity is None and not has_initial:
                raise ValueError(
                    f"reduction operation {self.__name__!r} does not have an identity, so to use a where mask one has "
                    "to specify 'initial'"
                )
            source, mask = source.copy(), stretched(asarray(where, BOOL), source.shape)
            source[~mask] = initial if self.identity is None else self.identity
        if has_initial and not product([source.shape[each] for each in axes]):
            lengths = tuple([length for each, length in enumerate(source.shape) if each not in axes])
            result = single(self._filled(lengths, source.dtype, initial))
        else:
            result = self._fold_axes(source, axes)
            if has_initial:
                result = self._apply([self._filled((), source.dtype, initial), self._boxed(result, source.dtype)])
        if dtype is not None and source.dtype is not OBJECT and result.dtype is not source.dtype:
            result = result.astype(source.dtype)
        if keepdims and count:
            lengths = tuple([1 if each in axes else length for each, length in enumerate(source.shape)])
            result = reshaped(self._boxed(result, source.dtype), lengths)
        return wrapped(result, (array,)) if out is None else delivered(result, out)

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        if (
            type(array) is ndarray
            and dtype is None
            and (made := accumulate_along(self._operation, array, axis)) is not None
        ):
            return made if out is None else delivered(made, out)
        self._expect_binary("accumulate")
        source = self._accumulator(asarray(array), dtype)
        if not source.shape:
            raise TypeError("cannot accumulate on a scalar")
        axis = checked_axis(axis, len(source.shape))
        if source.dtype is BOOL and self.__name__ in ("add", "multiply"):
            made = as_type(accumulate_along(self._operation, source, axis), BOOL)
        elif source.dtype.kind == "c" and self.__name__ == "add":
            made = complex_array(self.accumulate(source.real, axis), self.accumulate(source.imag, axis), source.dtype)
        elif (made := accumulate_along(self._operation, source, axis)) is None:
            made = source.copy()
            rows = moved(made, axis, 0)
            for index in range(1, len(rows)):
                store(rows[index, ...], self._boxed(self._apply([rows[index - 1, ...], rows[index, ...]]), made.dtype))
        return wrapped(as_type(made, source.dtype), (array,)) if out is None else delivered(made, out)

    def reduceat(self, array: Any, indices: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        self._expect_binary("reduceat")
        source = self._accumulator(asarray(array), dtype)
        axis = checked_axis(axis, len(source.shape))
        rows, starts = moved(source, axis, 0), values_of(asarray(indices, INT64))
        made = allocate((len(starts), *rows.shape[1:]), source.dtype)
        for place, (start, end) in enumerate(zip(starts, [*starts[1:], len(rows)], strict=False)):
            if not 0 <= start < len(rows):
                raise IndexError(f"index {start} out-of-bounds in {self.__name__}.reduceat [0, {len(rows)})")
            made[place] = (
                self(rows[start], self._fold(rows[start + 1 : end], 0))
                if self._is_summed(end - start)
                else (self._fold(rows[start : max(end, start + 1)], 0))
            )
        return delivered(moved(made, 0, axis).copy(), out)

    def _is_summed(self, count: int) -> bool:
        """Whether NumPy adds the pairwise sum of the other elements to the first."""
        return count > 1 and self.__name__ == "add"

    def outer(self, first: Any, second: Any, /, **keywords: Any) -> Any:
        self._expect_binary("outer product")
        first, second = asarray(first), asarray(second)
        return self(reshaped(first, first.shape + (1,) * len(second.shape)), second, **keywords)

    def at(self, a: ndarray, indices: Any, b: Any = MISSING, /) -> None:
        if not isinstance(a, ndarray):
            raise TypeError("first operand must be array")
        if (b is MISSING) != (self.nin == 1):
            raise ValueError(
                "second operand needed for ufunc" if b is MISSING else "second operand provided when ufunc is unary"
            )
        check_writable(a)
        target = plain(a)
        if len(a.shape) == 1 and type(indices) is ndarray and type(b) in (int, float) and result_type(a, b) is a.dtype:
            if combine_at(self._operation, target, indices, asarray(b, a.dtype)):
                return
        places = asarray(reshaped(asarray(range(a.size), INT64), a.shape)[indices])
        others = [] if b is MISSING else [asarray(b, result_type(a, b) if type(b) in WEAK_DTYPES else None)]
        if others and common_shape([others[0].shape, places.shape]) != places.shape:
            raise ValueError("array is not broadcastable to correct shape")
        others, flat = [flattened(stretched(each, places.shape)) for each in others], flattened(target)
        if not (others and combine_at(self._operation, flat, places, others[0])):
            for turn, place in enumerate(values_of(places)):
                operands = [flat[place, ...], *[each[turn, ...] for each in others]]
                store(flat[place, ...], self._boxed(self._apply(operands), flat.dtype))
        store(target, reshaped(flat, a.shape))


def frompyfunc(function: Callable, /, nin: int, nout: int, *, identity: Any = None) -> ufunc:
    if nout != 1:
        raise Unsupported("numpy.frompyfunc with several outputs")

    def apply(*operands: Any) -> Any:
        return single(map_elements(function, OBJECT, [asanyarray(each) for each in operands]))

    return ufunc(f"{getattr(function, '__name__', '?')} (vectorized)", nin, apply, 1, identity)


def _array_ufunc(self: ndarray, function: ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
    """A subclass's own __array_ufunc__ calls this, once it has turned its instances into plain arrays."""
    return getattr(function, method)(*inputs, **keywords)


ndarray.__array_ufunc__ = _array_ufunc
__all__ += ["frompyfunc"]
