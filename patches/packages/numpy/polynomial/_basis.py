"""Arithmetic, calculus and fitting on series in any basis of polynomials that has a recurrence of three terms.

A series is an array of coefficients, with the lowest degree first.
"""

from __future__ import annotations

import math
import operator

from _runtime import Any, Callable, Unsupported

import numpy as np

from .._analysis.polynomials import fitted, real_if_possible


def trimmed(c: np.ndarray, tolerance: float = 0) -> np.ndarray:
    while len(c) > 1 and abs(c[-1]) <= tolerance:
        c = c[:-1]
    return c


def as_series(given: Any, trims: bool = True) -> np.ndarray:
    c = np.array(given, ndmin=1)
    if c.ndim > 1:
        raise Unsupported("a series of numpy.polynomial with coefficients in several dimensions")
    if not c.size:
        raise ValueError("there are no coefficients")
    c = c.astype(float) if c.dtype.kind in "biu" else c
    return trimmed(c) if trims else c


class Basis:
    """`recurrence(n)` gives a, b, c and d, such that d x P(n) = a P(n + 1) + b P(n) + c P(n - 1)."""

    def __init__(self, recurrence: Callable, total_weight: float = 0) -> None:
        self._recurrence, self._total_weight = recurrence, total_weight

    def _each(self, first: Any, times_x: Callable, count: int, minus: Callable = operator.sub) -> list:
        """Gives `first` times each of the first polynomials of the basis."""
        terms = [first]
        for n in range(count - 1):
            a, b, c, d = self._recurrence(n)
            term = minus(times_x(terms[n]) * d, terms[n] * b) if b else times_x(terms[n]) * d
            term = minus(term, terms[n - 1] * c) if c and n else term
            terms.append(term if a == 1 else term / a)
        return terms

    def add(self, c1: Any, c2: Any) -> np.ndarray:
        short, long = sorted([as_series(c1), as_series(c2)], key=len)
        total = long.astype(np.result_type(short, long))
        total[: len(short)] += short
        return trimmed(total)

    def sub(self, c1: Any, c2: Any) -> np.ndarray:
        return self.add(c1, 0 - as_series(c2))

    def mulx(self, c: Any) -> np.ndarray:
        c = as_series(c)
        product = np.zeros(len(c) + 1, c.dtype)
        for n, coefficient in enumerate(c):
            *factors, d = self._recurrence(n)
            for degree, factor in zip((n + 1, n, n - 1), factors, strict=True):
                if factor and degree >= 0:
                    product[degree] += coefficient * factor / d
        return trimmed(product)

    def combined(self, c: np.ndarray, terms: list[np.ndarray]) -> np.ndarray:
        total = c[:1] * 0
        for coefficient, term in zip(c, terms, strict=True):
            total = self.add(total, coefficient * term)
        return total

    def mul(self, c1: Any, c2: Any) -> np.ndarray:
        c1 = as_series(c1)
        return self.combined(c1, self._each(as_series(c2), self.mulx, len(c1), self.sub))

    def div(self, c1: Any, c2: Any) -> tuple[np.ndarray, np.ndarray]:
        rest, divisor = as_series(c1), as_series(c2)
        if divisor[-1] == 0:
            raise ZeroDivisionError
        count = len(rest) - len(divisor) + 1
        quotient, multiples = (
            np.zeros(max(count, 1), np.result_type(rest, divisor)),
            self._each(divisor, self.mulx, count, self.sub),
        )
        for n in reversed(range(count)):
            quotient[n] = rest[-1] / multiples[n][-1]
            rest = rest[:-1] - quotient[n] * multiples[n][:-1]
        return quotient, trimmed(rest) if len(rest) else quotient[:1] * 0

    def pow(self, c: Any, pow: int, maxpower: int | None = None) -> np.ndarray:
        if pow != int(pow) or pow < 0:
            raise ValueError("the power is negative, or is no integer")
        if maxpower is not None and pow > maxpower:
            raise ValueError("Power is too large")
        product = np.ones(1, as_series(c).dtype)
        for _ in range(int(pow)):
            product = self.mul(c, product)
        return product

    def line(self, off: float, scl: float) -> np.ndarray:
        if not scl:
            return np.array([off])
        a, b, _, d = self._recurrence(0)
        return np.array([off + scl * b, scl * a if d == 1 else scl * a / d])

    def fromroots(self, roots: Any) -> np.ndarray:
        product = np.ones(1)
        for root in np.sort(roots):
            product = self.sub(self.mulx(product), root * product)
        return product

    def _derivatives(self, count: int) -> list[np.ndarray]:
        """The derivative of each of the first polynomials of the basis, from the derivative of the recurrence."""
        found = [np.zeros(1)]
        for n in range(count - 1):
            a, b, c, d = self._recurrence(n)
            term = self.add(np.eye(1, n + 1, n)[0], self.mulx(found[n])) * d
            found.append(self.sub(self.sub(term, found[n] * b), found[n - 1] * c) / a)
        return found

    def der(self, c: Any, m: int = 1, scl: float = 1, axis: int = 0) -> np.ndarray:
        if m < 0:
            raise ValueError("the order of a derivative is negative")
        c = as_series(c, False)
        for _ in range(m):
            derivative = self.combined(c * scl, self._derivatives(len(c)))
            c = np.concatenate([derivative, np.zeros(max(len(c) - 1 - len(derivative), 0), c.dtype)])
        return c

    def int(self, c: Any, m: int = 1, k: Any = (), lbnd: float = 0, scl: float = 1, axis: int = 0) -> np.ndarray:
        c, constants = as_series(c, False), np.ravel(k).tolist()
        if not len(constants) <= m >= 0:
            raise ValueError("the order of an integral is negative, or there are too many constants")
        for constant in constants + [0] * (m - len(constants)):
            rest, derivatives = c * scl, self._derivatives(len(c) + 1)
            c = np.zeros(len(rest) + (len(rest) > 1 or bool(rest[0])), rest.dtype)
            for n in range(len(c) - 1, 0, -1):
                c[n] = rest[-1] / derivatives[n][-1]
                rest = rest[:-1] - c[n] * derivatives[n][:-1]
            c[0] += constant - self.val(lbnd, c)
        return c

    def val(self, x: Any, c: Any, tensor: bool = True) -> Any:
        """Clenshaw's method, which is Horner's for powers."""
        x, c = np.asarray(x) if isinstance(x, (list, tuple)) else x, np.array(c, ndmin=1)
        c = c.astype(float) if c.dtype.kind in "biu" else c
        if isinstance(x, np.ndarray) and tensor:
            c = c.reshape(c.shape + (1,) * x.ndim)
        total, later = c[-1] + x * 0, 0
        for n in range(len(c) - 2, -1, -1):
            (a, b, _, d), (next_a, _, next_c, _) = self._recurrence(n), self._recurrence(n + 1)
            term = c[n] + total * (x if (a, b) == (d, 0) else (x * d - b) / a)
            total, later = term - later * next_c / next_a if next_c else term, total
        return total

    def vander(self, x: Any, deg: int) -> np.ndarray:
        if deg < 0:
            raise ValueError("the degree is negative")
        x = np.array(x, ndmin=1) + 0.0
        return np.stack(self._each(x * 0 + 1, lambda term: term * x, deg + 1), -1)

    def fit(self, x: Any, y: Any, deg: Any, rcond: Any = None, full: bool = False, w: Any = None) -> Any:
        if np.ndim(x) != 1:
            raise TypeError("x is no vector")
        degrees, design = np.sort(deg) if np.ndim(deg) else slice(None), self.vander(x, np.max(deg))
        solution, details, _, _ = fitted(design[:, degrees], np.asarray(y) + 0.0, w, rcond, not full)
        c = np.zeros(design.shape[1:] + solution.shape[1:], solution.dtype)
        c[degrees] = solution
        return (c, details) if full else c

    def _jacobi_matrix(self, order: int, dtype: Any = float) -> np.ndarray:
        """Column n is x P(n), without its part of the degree `order`."""
        matrix = np.zeros((order + 2, order), dtype)
        for n in range(order):
            a, b, c, d = self._recurrence(n)
            matrix[n : n + 3, n] = c / d, b / d, a / d
        return matrix[1:-1]

    def roots(self, c: Any) -> np.ndarray:
        c = as_series(c)
        if len(c) < 2:
            return c[:0]
        companion, (a, _, _, d) = self._jacobi_matrix(len(c) - 1, c.dtype), self._recurrence(len(c) - 2)
        companion[:, -1] -= c[:-1] / c[-1] * (a / d)
        found = np.sort(np.linalg.eigvals(companion))
        # Where eigvals() is always complex, NumPy makes the roots real in only these bases.
        return real_if_possible(found, companion) if len(c) == 2 or self in (POWERS, HERMITE, LAGUERRE) else found

    def gauss(self, deg: int) -> tuple[np.ndarray, np.ndarray]:
        """Golub and Welsch's points, after a step of Newton's method, and their weights."""
        if deg <= 0:
            raise ValueError("the degree is no integer above zero")
        matrix, top = self._jacobi_matrix(deg), np.eye(1, deg + 1, deg)[0]
        x, slope = np.linalg.eigvalsh(np.sqrt(matrix * matrix.T)), self.der(top)
        x -= self.val(x, top) / self.val(x, slope)
        lower, slopes = self.val(x, top[1:]), self.val(x, slope)
        weights = 1 / (lower / abs(lower).max() * (slopes / abs(slopes).max()))
        if not matrix.trace():
            x, weights = (x - x[::-1]) / 2, (weights + weights[::-1]) / 2
        return x, weights * (self._total_weight / weights.sum())

    def converted(self, c: Any, target: Basis) -> np.ndarray:
        c = as_series(c)
        return target.combined(c, self._each(np.ones(1), target.mulx, len(c), target.sub))

    def trim(self, c: Any, tol: float = 0) -> np.ndarray:
        c = trimmed(as_series(c), tol)
        return c * 0 if abs(c[-1]) <= tol else c

    def functions(self, prefix: str) -> dict[str, Callable]:
        """Gives the functions of the basis's module, by their names."""
        names = "add sub mul mulx div pow line fromroots der int val vander fit roots trim".split()
        found = {prefix + name: getattr(self, name) for name in names}
        if self is not POWERS:
            found[f"{prefix}gauss"] = self.gauss
            found[f"{prefix}2poly"] = lambda c: self.converted(c, POWERS)
            found[f"poly2{prefix}"] = lambda pol: POWERS.converted(pol, self)
        return found


POWERS = Basis(lambda n: (1, 0, 0, 1))
CHEBYSHEV = Basis(lambda n: (1, 0, 1, 2) if n else (1, 0, 0, 1), math.pi)
LEGENDRE = Basis(lambda n: (n + 1, 0, n, 2 * n + 1), 2)
HERMITE = Basis(lambda n: (1, 0, 2 * n, 2), math.sqrt(math.pi))
HERMITE_E = Basis(lambda n: (1, 0, n, 1), math.sqrt(2 * math.pi))
LAGUERRE = Basis(lambda n: (-n - 1, 2 * n + 1, -n, 1), 1)
