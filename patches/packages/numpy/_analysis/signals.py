"""Convolution, correlation and window functions."""

from __future__ import annotations

import math

from _numpy import sliding_products
from _runtime import Any, Callable

import numpy as np

__all__ = ["bartlett", "blackman", "convolve", "correlate", "hamming", "hanning", "i0", "kaiser", "sinc"]


def _vector(given: Any, name: str) -> np.ndarray:
    array = np.asarray(given)
    if array.ndim > 1:
        raise ValueError("object too deep for desired array")
    if not array.size:
        raise ValueError(f"{name} cannot be empty")
    return array if array.ndim else array[None]


def _slid(signal: np.ndarray, kernel: np.ndarray, mode: Any) -> np.ndarray:
    """The dot products of the kernel with the stretches of a signal that is at least as long."""
    mode = ("valid", "same", "full")[mode] if mode in (0, 1, 2) else mode
    if mode not in ("valid", "same", "full"):
        raise ValueError(f"the mode is {mode!r}, not 'full', 'same' or 'valid'")
    width, dtype = len(kernel), np.result_type(signal, kernel)
    before = 0 if mode == "valid" else width // 2 if mode == "same" else width - 1
    count = len(signal) + (1 - width if mode == "valid" else 0 if mode == "same" else width - 1)
    signal, kernel = signal.astype(dtype), kernel.astype(dtype)
    if count < width:
        return np.array([signal[start : start + width].dot(kernel) for start in range(count)], dtype)
    if (total := sliding_products(signal, kernel, -before, count)) is not None:
        return total
    total = np.zeros(count, dtype)
    for place in range(width):
        offset = place - before
        first, stop = max(0, -offset), min(count, len(signal) - offset)
        total[first:stop] += signal[first + offset : stop + offset] * kernel[place : place + 1]
    return total


def convolve(a: Any, v: Any, mode: str = "full") -> np.ndarray:
    a, v = _vector(a, "a"), _vector(v, "v")
    return _slid(a, v[::-1], mode) if len(a) >= len(v) else _slid(v, a[::-1], mode)


def correlate(a: Any, v: Any, mode: str = "valid") -> np.ndarray:
    a, v = _vector(a, "first array argument"), _vector(v, "second array argument")
    v = v.conj() if v.dtype.kind == "c" else v
    return _slid(a, v, mode) if len(a) >= len(v) else _slid(v, a, mode)[::-1].copy()


def _window(count: int, shape: Callable) -> np.ndarray:
    """`shape` takes the places from 1 - count to count - 1, in steps of 2, and the last of them."""
    return np.ones(max(int(count), 0)) if count <= 1 else shape(np.arange(1 - count, count, 2, float), count - 1)


def bartlett(M: int) -> np.ndarray:
    return _window(M, lambda n, last: 1 - abs(n) / last)


def blackman(M: int) -> np.ndarray:
    return _window(M, lambda n, last: 0.42 + 0.5 * np.cos(math.pi * n / last) + 0.08 * np.cos(2 * math.pi * n / last))


def hamming(M: int) -> np.ndarray:
    return _window(M, lambda n, last: 0.54 + 0.46 * np.cos(math.pi * n / last))


def hanning(M: int) -> np.ndarray:
    return _window(M, lambda n, last: 0.5 + 0.5 * np.cos(math.pi * n / last))


def kaiser(M: int, beta: float) -> np.ndarray:
    return _window(M, lambda n, last: i0(beta * np.sqrt(1 - (n / last) ** 2)) / i0(beta))


def _bessel(x: float) -> float:
    """Sums the power series, whose terms are all positive."""
    total, term, order = 1.0, x * x / 4, 1
    while total + term > total:
        total, order = total + term, order + 1
        term *= x * x / (4 * order * order)
    return total + term


def i0(x: Any) -> np.ndarray:
    x = np.asarray(x)
    if x.dtype.kind == "c":
        raise TypeError("i0() takes real numbers")
    return np.array(list(map(_bessel, x.ravel().tolist())), x.dtype if x.dtype.kind == "f" else float).reshape(x.shape)


def sinc(x: Any) -> Any:
    angle = math.pi * np.asanyarray(x)
    angle = np.where(angle, angle, 1e-4 if angle.dtype.char == "e" else 1e-20)
    return np.sin(angle) / angle
