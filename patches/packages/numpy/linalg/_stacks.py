"""Checks the arguments of the linear algebra functions, and takes stacks of matrices apart and together."""

from __future__ import annotations

from _runtime import Any, Callable

import numpy as np

from ._transforms import LinAlgError


def as_matrices(a: Any, is_square: bool = False) -> np.ndarray:
    array = np.asarray(a)
    if array.ndim < 2:
        raise LinAlgError(f"a matrix needs two dimensions, and this array has {array.ndim}")
    if is_square and array.shape[-1] != array.shape[-2]:
        raise LinAlgError("the matrix is not square")
    return array


def dtypes_for(*arrays: np.ndarray) -> tuple[type, type]:
    """The dtype of the results, and the real one of the same precision. The work is always done with doubles."""
    codes = ""
    for array in arrays:
        dtype = array.dtype
        if dtype.kind not in "biufc" or dtype.char == "e":
            raise TypeError(f"array type {dtype.name} is unsupported in linalg")
        codes += dtype.char
    is_complex = "D" in codes or "F" in codes
    if codes.strip("fF"):
        return np.complex128 if is_complex else np.float64, np.float64
    return np.complex64 if is_complex else np.float32, np.float32


def like(original: Any, array: np.ndarray) -> np.ndarray:
    """Keeps a subclass, such as matrix."""
    return (
        array.view(type(original)) if type(original) is not np.ndarray and isinstance(original, np.ndarray) else array
    )


def flattened(stack: np.ndarray) -> Any:
    """Gives the matrices of a stack one by one."""
    return [stack] if stack.ndim == 2 else [stack[place] for place in np.ndindex(stack.shape[:-2])]


def for_each(function: Callable, stack: np.ndarray, *arguments: Any) -> list:
    """Calls the function with a copy of each matrix, in doubles."""
    kind = complex if stack.dtype.kind == "c" else float
    return [function(matrix.astype(kind), *arguments) for matrix in flattened(stack)]


def gathered(parts: list, stack: np.ndarray, dtype: type, *shape: int) -> np.ndarray:
    """Makes an array from a number, a vector or a matrix for each matrix of the stack."""
    if len(stack.shape) == 2 and type(parts[0]) is np.ndarray:
        return parts[0].astype(dtype, "C")
    return np.array(parts, dtype).reshape(stack.shape[:-2] + shape)
