"""The discrete Fourier transform along the last axis of a complex array."""

from __future__ import annotations

from _fourier import combine, fill_roots

import numpy as np

_LARGEST_RADIX = 127


def _roots_of_unity(whole: int) -> np.ndarray:
    roots = np.empty(whole, complex)
    fill_roots(roots._storage)
    return roots


def _by_convolution(x: np.ndarray, is_inverse: bool) -> np.ndarray:
    """Bluestein's method, for a length with a large prime factor."""
    n = x.shape[-1]
    turns, size = np.arange(n) ** 2 % (2 * n), 1 << (2 * n - 2).bit_length()
    roots = _roots_of_unity(2 * n)
    chirp, opposite = (roots[-turns], roots[turns]) if is_inverse else (roots[turns], roots[-turns])
    signal, kernel = np.zeros((*x.shape[:-1], size), complex), np.zeros(size, complex)
    signal[..., :n], kernel[:n], kernel[:-n:-1] = x * chirp, opposite, opposite[1:]
    product = (transformed(signal, False) * transformed(kernel, False)).copy()
    return transformed(product, True)[..., :n] * (chirp * (1 / size))


def transformed(x: np.ndarray, is_inverse: bool) -> np.ndarray:
    """Stockham's form of Cooley and Tukey's method. It takes a new array, which it overwrites, and does not scale."""
    n = rest = x.shape[-1]
    radices, radix = [], 4
    while rest > 1 and radix <= _LARGEST_RADIX:
        if rest % radix:
            radix = 2 if radix == 4 else radix + 1 | 1 if radix * radix < rest else rest
        else:
            radices.append(radix)
            rest //= radix
    if rest > 1:
        return _by_convolution(x, is_inverse)
    done, roots, spare = 1, _roots_of_unity(n), np.empty(x.shape, complex)
    for radix in radices:
        combine(x._storage, spare._storage, roots._storage, done, radix, is_inverse)
        x, spare, done = spare, x, done * radix
    return x
