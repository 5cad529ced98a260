"""Polynomials as arrays of coefficients with the highest power first, and poly1d."""

from __future__ import annotations

import warnings

from _runtime import Any, Iterator

import numpy as np

from .signals import convolve

__all__ = [
    *("poly", "poly1d", "polyadd", "polyder", "polydiv", "polyfit", "polyint", "polymul", "polysub", "polyval"),
    *("roots", "vander"),
]


def vander(x: Any, N: int | None = None, increasing: bool = False) -> np.ndarray:
    x = np.asarray(x)
    if x.ndim != 1:
        raise ValueError("vander() takes an array with one dimension")
    powers = np.ones((len(x), len(x) if N is None else N), np.result_type(x.dtype, int))
    rising = powers if increasing else powers[:, ::-1]
    for power in range(1, powers.shape[1]):
        rising[:, power] = rising[:, power - 1] * x
    return powers


def _inexact(array: np.ndarray) -> np.ndarray:
    return array if array.dtype.kind in "fc" else array.astype(float)


def _like(coefficients: np.ndarray, *operands: Any) -> Any:
    return poly1d(coefficients) if any([isinstance(operand, poly1d) for operand in operands]) else coefficients


def poly(seq_of_zeros: Any) -> Any:
    zeros = np.atleast_1d(seq_of_zeros)
    if zeros.ndim == 2 and zeros.shape[0] == zeros.shape[1] != 0:
        zeros = np.linalg.eigvals(zeros)
    if zeros.ndim != 1:
        raise ValueError("poly() takes a vector of roots or a square matrix")
    zeros = zeros if zeros.dtype.kind == "O" else _inexact(zeros)
    product = np.ones(1, zeros.dtype)
    for zero in zeros:
        product = convolve(product, np.array([1, -zero], zeros.dtype))
    is_real = zeros.dtype.kind == "c" and (np.sort(zeros) == np.sort(zeros.conj())).all()
    return 1.0 if not len(zeros) else product.real.copy() if is_real else product


def real_if_possible(values: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The eigenvalues of a matrix, as real numbers if both it and they are real."""
    return values if matrix.dtype.kind == "c" or values.imag.any() else values.real


def roots(p: Any) -> np.ndarray:
    p = np.atleast_1d(p)
    if p.ndim != 1:
        raise ValueError("the coefficients need one dimension")
    powers = p.nonzero()[0]
    if not len(powers):
        return np.array([])
    kept, found = _inexact(p[powers[0] : powers[-1] + 1]), np.array([])
    if len(kept) > 1:
        companion = np.eye(len(kept) - 1, k=-1, dtype=kept.dtype)
        companion[0] = -kept[1:] / kept[0]
        found = real_if_possible(np.linalg.eigvals(companion), companion)
    return np.concatenate([found, np.zeros(len(p) - 1 - powers[-1], found.dtype)])


def polyval(p: Any, x: Any) -> Any:
    x = x if isinstance(x, poly1d) else np.asanyarray(x)
    total = 0 if isinstance(x, poly1d) else np.zeros_like(x)
    for coefficient in np.asarray(p):
        total = total * x + coefficient
    return total


def _aligned(first: Any, second: Any) -> list[np.ndarray]:
    both = np.atleast_1d(first), np.atleast_1d(second)
    return [np.concatenate([np.zeros(max(map(len, both)) - len(each), each.dtype), each]) for each in both]


def polyadd(a1: Any, a2: Any) -> Any:
    return _like(np.add(*_aligned(a1, a2)), a1, a2)


def polysub(a1: Any, a2: Any) -> Any:
    return _like(np.subtract(*_aligned(a1, a2)), a1, a2)


def polymul(a1: Any, a2: Any) -> Any:
    return _like(convolve(poly1d(a1).coeffs, poly1d(a2).coeffs), a1, a2)


def polydiv(u: Any, v: Any) -> tuple:
    dividend, divisor = np.atleast_1d(u) + 0.0, np.atleast_1d(v) + 0.0
    rest, steps = dividend.astype(np.result_type(dividend, divisor)), len(dividend) - len(divisor) + 1
    quotient = np.zeros(max(steps, 1), rest.dtype)
    for place in range(steps):
        quotient[place] = 1.0 / divisor[0] * rest[place]
        rest[place : place + len(divisor)] -= quotient[place] * divisor
    while len(rest) > 1 and abs(rest[0]) <= 1e-8:
        rest = rest[1:]
    return _like(quotient, u, v), _like(rest, u, v)


def polyder(p: Any, m: int = 1) -> Any:
    if m < 0:
        raise ValueError("the order of a derivative is negative")
    coefficients = np.asarray(p)
    for _ in range(int(m)):
        coefficients = coefficients[:-1] * np.arange(len(coefficients) - 1, 0, -1)
    return _like(coefficients, p)


def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    if m < 0:
        raise ValueError("the order of an integral is negative")
    coefficients, constants = np.asarray(p), np.atleast_1d(0.0 if k is None else k)
    if 1 != len(constants) < m:
        raise ValueError("polyint() takes one constant, or one for each integration")
    for step in range(int(m)):
        coefficients = np.append(coefficients / np.arange(len(coefficients), 0, -1), constants[step % len(constants)])
    return _like(coefficients, p)


def fitted(design: np.ndarray, y: np.ndarray, weights: Any, rcond: float | None, warns: bool) -> tuple:
    """Solves a least squares problem after giving each column a length of 1.

    Gives the coefficients, the details that `full` asks for, the scaled matrix and the scales.
    """
    if not len(design):
        raise TypeError("x is empty, or is no vector")
    if y.ndim not in (1, 2) or len(y) != len(design):
        raise TypeError("y needs a value or a row for each x")
    if weights is not None:
        if np.shape(weights) != (len(y),):
            raise TypeError("expected w to be 1D and as long as y")
        design, y = design * np.asarray(weights)[:, None], (y.T * np.asarray(weights)).T
    rcond = len(design) * np.finfo(design.dtype).eps if rcond is None else rcond
    scales = np.linalg.norm(design, axis=0)
    scales[scales == 0] = 1
    design = design / scales
    solution, residuals, rank, values = np.linalg.lstsq(design, y, rcond)
    if warns and rank < len(scales):
        warnings.warn("The fit may be poorly conditioned", np.exceptions.RankWarning, stacklevel=3)
    return (solution.T / scales).T, [residuals, rank, values, rcond], design, scales


def polyfit(x: Any, y: Any, deg: int, rcond: Any = None, full: bool = False, w: Any = None, cov: Any = False) -> Any:
    x, y = np.asarray(x) + 0.0, np.asarray(y) + 0.0
    if deg < 0:
        raise ValueError("expected deg >= 0")
    if x.ndim != 1:
        raise TypeError("x is no vector")
    coefficients, details, design, scales = fitted(vander(x, int(deg) + 1), y, w, rcond, not full)
    if full or not cov:
        return (coefficients, *details) if full else coefficients
    if cov != "unscaled" and len(x) <= deg + 1:
        raise ValueError("scaling the covariance needs more points than coefficients")
    unscaled = np.linalg.inv(design.T @ design) / (scales[:, None] * scales)
    variance = 1 if cov == "unscaled" else details[0] / (len(x) - deg - 1)
    return coefficients, (unscaled if y.ndim == 1 else unscaled[..., None]) * variance


def _coefficient_text(number: Any) -> str:
    if not number.imag:
        return f"{number.real:.4g}"
    return f"({number.real:.4g} + {number.imag:.4g}j)" if number.real else f"{number.imag:.4g}j"


def _with_raised_powers(terms: list[tuple[str, str]]) -> str:
    """Writes each term's exponent on the line above, and starts a new pair of lines after 70 columns."""
    done, upper, lower = "", "", ""
    for text, exponent in terms:
        if exponent and len(lower + text) + len(exponent) - 1 > 70:
            done, upper, lower = f"{done}{upper}\n{lower}\n ", "", ""
        if exponent:
            upper += (
                " " * (len(text) - 1) + exponent if not upper else " " * (len(lower + text) - len(upper)) + exponent
            )
            upper = " " + upper if not lower else upper
        lower += text + " " * (len(exponent) - 1)
    return f"{done}{upper or ' '}\n{lower}"


class poly1d:
    __module__ = "numpy"
    __hash__ = None

    def __init__(self, c_or_r: Any, r: bool = False, variable: str | None = None) -> None:
        self.variable = variable or (c_or_r.variable if isinstance(c_or_r, poly1d) else "x")
        given = np.atleast_1d(poly(c_or_r) if r else c_or_r)
        if given.ndim > 1:
            raise ValueError("the coefficients need one dimension")
        powers = given.nonzero()[0]
        self.coeffs = given[powers[0] :] if len(powers) else np.zeros(1, given.dtype)

    c = coef = coefficients = property(lambda self: self.coeffs)
    o = order = property(lambda self: len(self.coeffs) - 1)
    r = roots = property(lambda self: roots(self.coeffs))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.coeffs, dtype, copy=copy)

    def __reduce__(self) -> tuple:
        return poly1d, (self.coeffs, False, self.variable)

    def __repr__(self) -> str:
        return f"poly1d({repr(self.coeffs)[6:-1]})"

    def __str__(self) -> str:
        terms = []
        for power, number in zip(range(self.order, -1, -1), self.coeffs.tolist(), strict=True):
            text = _coefficient_text(number)
            if text == "0" and (power or terms):
                continue
            if terms:
                text = f" - {text[1:]}" if text[0] == "-" else f" + {text}"
            terms.append((f"{text} {self.variable}" if power else text, str(power) if power > 1 else ""))
        return _with_raised_powers(terms)

    def __len__(self) -> int:
        return self.order

    def __iter__(self) -> Iterator:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> Any:
        return self.coeffs[self.order - power] if 0 <= power <= self.order else self.coeffs.dtype.type(0)

    def __setitem__(self, power: int, value: Any) -> None:
        if power < 0:
            raise ValueError("the power is negative")
        if power > self.order:
            self.coeffs = _aligned(self.coeffs, np.zeros(power + 1))[0]
        self.coeffs[self.order - power] = value

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, poly1d):
            return NotImplemented
        return self.order == other.order and (self.coeffs == other.coeffs).all()

    def __neg__(self) -> poly1d:
        return poly1d(-self.coeffs)

    def __pos__(self) -> poly1d:
        return self

    def __add__(self, other: Any) -> poly1d:
        return polyadd(self, other)

    def __sub__(self, other: Any) -> poly1d:
        return polysub(self, other)

    def __rsub__(self, other: Any) -> poly1d:
        return polysub(other, self)

    def __mul__(self, other: Any) -> poly1d:
        return poly1d(self.coeffs * other) if np.isscalar(other) else polymul(self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Any) -> Any:
        return poly1d(self.coeffs / other) if np.isscalar(other) else polydiv(self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return poly1d(other / self.coeffs) if np.isscalar(other) else polydiv(other, self)

    def __pow__(self, exponent: int) -> poly1d:
        if not np.isscalar(exponent) or exponent < 0 or int(exponent) != exponent:
            raise ValueError("the power is negative, or is no integer")
        product = poly1d([1])
        for _ in range(exponent):
            product = polymul(self, product)
        return product

    def deriv(self, m: int = 1) -> poly1d:
        return polyder(self, m)

    def integ(self, m: int = 1, k: Any = 0) -> poly1d:
        return polyint(self, m, k)
