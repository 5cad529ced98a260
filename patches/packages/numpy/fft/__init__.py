"""numpy.fft."""

from __future__ import annotations

import math

from _runtime import Any, Callable

import numpy as np

from ._transform import transformed

__all__ = [
    *("fft", "fft2", "fftn", "ifft", "ifft2", "ifftn", "rfft", "rfft2", "rfftn", "irfft", "irfft2", "irfftn"),
    *("hfft", "ihfft", "fftfreq", "rfftfreq", "fftshift", "ifftshift"),
]
_SWAPPED = {None: "forward", "backward": "forward", "ortho": "ortho", "forward": "backward"}


def _signal(a: np.ndarray, n: int, axis: int) -> np.ndarray:
    """Gives a complex copy with the axis last, cut or padded to n points."""
    if n < 1:
        raise ValueError(f"a transform needs at least one point, not {n}")
    lanes = a if axis == -1 else a.swapaxes(axis, -1)
    *rows, length = lanes.shape
    signal = np.zeros((*rows, n), complex)
    (signal if a.dtype.kind == "c" else signal.real)[..., :length] = lanes[..., :n]
    return signal


def _mirror(spectrum: np.ndarray) -> np.ndarray:
    """Gives a spectrum the exact symmetry of that of a real signal, by its first half."""
    n, real, imaginary = spectrum.shape[-1], spectrum.real, spectrum.imag
    real[..., : n // 2 : -1] = real[..., 1 : (n + 1) // 2]
    imaginary[..., : n // 2 : -1] = 0.0 - imaginary[..., 1 : (n + 1) // 2]
    imaginary[..., :: n if n % 2 else n // 2] = 0.0
    return spectrum


def _spectrum(signal: np.ndarray, norm: str | None, is_inverse: bool, is_real: bool = False) -> np.ndarray:
    if norm not in _SWAPPED:
        raise ValueError(f"norm is {norm!r}, not 'backward', 'ortho' or 'forward'")
    n, result = signal.shape[-1], transformed(signal, is_inverse)
    result = _mirror(result) if is_real else result
    if norm == "ortho" or (norm == "forward") != is_inverse:
        for part in result.real, result.imag:
            part *= 1 / (math.sqrt(n) if norm == "ortho" else n)
    return result


def _delivered(result: np.ndarray, a: np.ndarray, axis: int, out: Any) -> np.ndarray:
    result = result if axis == -1 else result.swapaxes(axis, -1)
    if out is not None:
        out[...] = result
        return out
    return result.astype(("F" if result.dtype.kind == "c" else "f") if a.dtype.char in "efF" else result.dtype, "C")


def fft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None, out: Any = None) -> np.ndarray:
    a = np.asarray(a)
    signal = _signal(a, a.shape[axis] if n is None else n, axis)
    return _delivered(_spectrum(signal, norm, False, a.dtype.kind != "c"), a, axis, out)


def ifft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None, out: Any = None) -> np.ndarray:
    a = np.asarray(a)
    signal = _signal(a, a.shape[axis] if n is None else n, axis)
    return _delivered(_spectrum(signal, norm, True, a.dtype.kind != "c"), a, axis, out)


def rfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None, out: Any = None) -> np.ndarray:
    a = np.asarray(a)
    if a.dtype.kind == "c":
        raise TypeError("rfft takes real numbers, not complex ones")
    n = a.shape[axis] if n is None else n
    half = _spectrum(_signal(a, n, axis), norm, False)[..., : n // 2 + 1]
    half.imag[..., :: n if n % 2 else n // 2] = 0.0
    return _delivered(half, a, axis, out)


def irfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None, out: Any = None) -> np.ndarray:
    a = np.asarray(a)
    spectrum = _mirror(_signal(a, 2 * (a.shape[axis] - 1) if n is None else n, axis))
    return _delivered(_spectrum(spectrum, norm, True).real, a, axis, out)


def hfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None, out: Any = None) -> np.ndarray:
    return irfft(np.conj(a), n, axis, _SWAPPED.get(norm, norm), out)


def ihfft(a: Any, n: int | None = None, axis: int = -1, norm: str | None = None, out: Any = None) -> np.ndarray:
    return np.conjugate(rfft(a, n, axis, _SWAPPED.get(norm, norm)), out=out)


def _over_axes(name: str, last: Callable, others: Callable, default_axes: tuple | None) -> Callable:
    """Makes the transform over several axes, given those for the last of them and for the others."""

    def function(
        a: Any, s: Any = None, axes: Any = default_axes, norm: str | None = None, out: Any = None
    ) -> np.ndarray:
        a = np.asarray(a)
        axes = range(-(a.ndim if s is None else len(s)), 0) if axes is None else axes
        if s is not None and len(s) != len(axes):
            raise ValueError("s and axes differ in length")
        sizes = [None] * len(axes) if s is None else [a.shape[axes[i]] if n == -1 else n for i, n in enumerate(s)]
        steps = list(zip([others] * (len(axes) - 1) + [last], sizes, axes, strict=False))
        for transform, n, axis in steps if last is irfft else reversed(steps):
            a = transform(a, n, axis, norm)
        return a if out is None else _delivered(a, a, -1, out)

    function.__name__ = function.__qualname__ = name
    return function


fftn, fft2 = _over_axes("fftn", fft, fft, None), _over_axes("fft2", fft, fft, (-2, -1))
ifftn, ifft2 = _over_axes("ifftn", ifft, ifft, None), _over_axes("ifft2", ifft, ifft, (-2, -1))
rfftn, rfft2 = _over_axes("rfftn", rfft, fft, None), _over_axes("rfft2", rfft, fft, (-2, -1))
irfftn, irfft2 = _over_axes("irfftn", irfft, ifft, None), _over_axes("irfft2", irfft, ifft, (-2, -1))


def _frequency_step(n: int, d: float) -> float:
    if not isinstance(n, (int, np.integer)):
        raise ValueError("n is no integer")
    return 1.0 / (n * d)


def fftfreq(n: int, d: float = 1.0, device: str | None = None) -> np.ndarray:
    return _frequency_step(n, d) * ((np.arange(n) + n // 2) % n - n // 2)


def rfftfreq(n: int, d: float = 1.0, device: str | None = None) -> np.ndarray:
    return _frequency_step(n, d) * np.arange(n // 2 + 1)


def _shifted(x: Any, axes: Any, sign: int) -> np.ndarray:
    x = np.asarray(x)
    axes = tuple(range(x.ndim)) if axes is None else tuple(np.ravel(axes).tolist())
    for axis in axes:
        x = np.roll(x, sign * (x.shape[axis] // 2), axis)
    return x if axes else x.copy()


def fftshift(x: Any, axes: Any = None) -> np.ndarray:
    return _shifted(x, axes, 1)


def ifftshift(x: Any, axes: Any = None) -> np.ndarray:
    return _shifted(x, axes, -1)
