"""matrix, the array that always has two dimensions and whose `*` is the matrix product."""

from __future__ import annotations

from _runtime import Any, Callable, Unsupported

import numpy as np

__all__ = ["asmatrix", "bmat", "matrix"]


def _number(text: str) -> Any:
    for kind in int, float:
        try:
            return kind(text)
        except ValueError:
            pass
    return text == "True" if text in ("True", "False") else complex(text)


def _rows_of(text: str) -> list[list]:
    rows = [list(map(_number, row.split())) for row in text.translate({91: "", 93: "", 44: " "}).split(";")]
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows differ in length")
    return rows


def _as_matrix(result: Any, is_column: bool = False) -> Any:
    if not isinstance(result, np.ndarray):
        return result
    array = np.asarray(result)
    if array.ndim > 2:
        raise ValueError("a matrix has only two axes longer than 1")
    return (array if array.ndim == 2 else array.reshape((-1, 1) if is_column else (1, -1))).view(matrix)


class matrix(np.ndarray):
    __module__ = "numpy"
    __array_priority__ = 10.0

    def __new__(cls, data: Any, dtype: Any = None, copy: bool = True) -> matrix:
        array = (np.array if copy else np.asarray)(_rows_of(data) if isinstance(data, str) else data, dtype)
        if array.ndim > 2:
            raise ValueError("a matrix has two dimensions")
        return _as_matrix(array).view(cls)

    def __array_wrap__(self, array: np.ndarray, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else _as_matrix(array)

    def __getitem__(self, index: Any) -> Any:
        is_column = type(index) is tuple and len(index) > 1 and np.isscalar(index[1])
        return _as_matrix(self.A[index], is_column)

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, (np.ndarray, list, tuple)):
            return _as_matrix(self.A.dot(asmatrix(other).A))
        return _as_matrix(self.A * other) if np.isscalar(other) or not hasattr(other, "__rmul__") else NotImplemented

    def __rmul__(self, other: Any) -> Any:
        return _as_matrix(np.dot(np.asarray(other), self.A))

    def __imul__(self, other: Any) -> matrix:
        self[:] = self * other
        return self

    def __matmul__(self, other: Any) -> matrix:
        return _as_matrix(self.A @ np.asarray(other))

    def __rmatmul__(self, other: Any) -> matrix:
        return _as_matrix(np.asarray(other) @ self.A)

    dot = __matmul__

    def __pow__(self, exponent: int) -> matrix:
        return _as_matrix(np.linalg.matrix_power(self.A, exponent))

    def __ipow__(self, exponent: int) -> matrix:
        self[:] = self**exponent
        return self

    def __rpow__(self, other: Any) -> Any:
        return NotImplemented

    def __str__(self) -> str:
        return str(self.A)

    def tolist(self) -> list:
        return self.A.tolist()

    def getA(self) -> np.ndarray:
        return self.view(np.ndarray)

    def getA1(self) -> np.ndarray:
        return self.A.ravel()

    def getT(self) -> matrix:
        return _as_matrix(self.A.T)

    def getH(self) -> matrix:
        return _as_matrix(self.A.T.conj())

    def getI(self) -> matrix:
        return _as_matrix((np.linalg.inv if self.shape[0] == self.shape[1] else np.linalg.pinv)(self.A))

    A, A1, T, H, I = map(property, (getA, getA1, getT, getH, getI))  # noqa: E741


def _reduction(name: str) -> Callable:
    def reduce(self: matrix, axis: int | None = None, *more: Any, out: Any = None, **keywords: Any) -> Any:
        result = (np.ptp if name == "ptp" else getattr(np.ndarray, name))(self.A, axis, *more, **keywords)
        result = _as_matrix(result, axis in (1, -1))
        if out is None:
            return result
        out[...] = result
        return out

    return reduce


def _reshaping(name: str) -> Callable:
    return lambda self, *arguments, **keywords: _as_matrix(getattr(self.A, name)(*arguments, **keywords))


for _name in "all any argmax argmin max mean min prod ptp std sum var".split():
    setattr(matrix, _name, _reduction(_name))
for _name in "cumprod cumsum diagonal flatten ravel reshape squeeze take repeat".split():
    setattr(matrix, _name, _reshaping(_name))
matrix.trace = lambda self, *arguments, **keywords: _as_matrix(np.asarray(self.A.trace(*arguments, **keywords)))


def asmatrix(data: Any, dtype: Any = None) -> matrix:
    return data if isinstance(data, matrix) and dtype is None else matrix(data, dtype, copy=False)


def bmat(obj: Any) -> matrix:
    if isinstance(obj, str):
        raise Unsupported("numpy.bmat of a string")
    return matrix(obj if isinstance(obj, np.ndarray) else np.block(list(obj)))
