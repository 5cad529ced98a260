"""The math module: the natives, their bodies for big ints and user classes, and the functions that need no native."""

# A native's Python body has the same name as the native, which ruff takes for a redefinition.
# ruff: noqa: F811
from __future__ import annotations

from _math import *  # noqa: F403
from _math import (
    _as_float,
    _euclid_matrix,
    _is_close,
    _product_error,
    _step_towards,
    ceil,
    comb,
    dist,
    factorial,
    floor,
    fsum,
    gcd,
    isqrt,
    lcm,
    nextafter,
    perm,
    sumprod,
    trunc,
)
from _runtime import as_index as _as_index
from _runtime import body as _body
from _runtime import special as _special

e = 2.718281828459045
pi = 3.141592653589793
tau = 2 * pi
inf = float("inf")
nan = float("nan")


def _natural(value: object, refusal: str) -> int:
    if (number := _as_index(value)) < 0:
        raise ValueError(refusal)
    return number


@_body
def floor(x: object, /) -> int:
    return method() if (method := _special(x, "__floor__")) else floor(_as_float(x))


@_body
def ceil(x: object, /) -> int:
    return method() if (method := _special(x, "__ceil__")) else ceil(_as_float(x))


@_body
def trunc(x: object, /) -> int:
    if method := _special(x, "__trunc__"):
        return method()
    raise TypeError(f"type {type(x).__name__} doesn't define __trunc__ method")


@_body
def nextafter(x: float, y: float, /, *, steps: int | None = None) -> float:
    return _step_towards(x, y, 1 if steps is None else steps)


@_body
def fsum(seq: object, /) -> float:
    return fsum([_as_float(x) for x in seq])


@_body
def dist(p: object, q: object, /) -> float:
    return dist([_as_float(x) for x in p], [_as_float(x) for x in q])


@_body
def gcd(*integers: int) -> int:
    common = 0
    for other in integers:
        other = abs(_as_index(other))
        while other and (common | other) >> 128:
            if common > other and other >> 128:
                shift = common.bit_length() - 61
                a, b, c, d = _euclid_matrix(common >> shift, other >> shift)
                if b:
                    common, other = a * common + b * other, c * common + d * other
                    continue
            common, other = other, common % other
        if other:
            common = gcd(common, other)
    return common


@_body
def lcm(*integers: int) -> int:
    multiple = 1
    for other in integers:
        other = abs(_as_index(other))
        multiple = multiple and other and multiple // gcd(multiple, other) * other
    return multiple


@_body
def isqrt(n: int, /) -> int:
    n = _natural(n, "isqrt() argument must be nonnegative")
    if not n >> 62:
        return isqrt(n)
    # The root of the upper half is near enough that one step of Newton's method leaves it at most one too large.
    shift = (n.bit_length() - 3) // 4
    root = isqrt(n >> 2 * shift) + 1 << shift
    root = (root + n // root) >> 1
    return root - (root * root > n)


def _product_between(start: int, stop: int) -> int:
    """Multiplies the ints of a range. It splits the range in halves, so that the big factors are alike in size."""
    if stop - start <= 16:
        return prod(range(start, stop))
    middle = (start + stop) // 2
    return _product_between(start, middle) * _product_between(middle, stop)


@_body
def factorial(n: int, /) -> int:
    if (n := _natural(n, "factorial() not defined for negative values")) >> 63:
        raise OverflowError(f"factorial() argument should not exceed {2**63 - 1}")
    return _product_between(1, n + 1)


@_body
def perm(n: int, k: int | None = None, /) -> int:
    if k is None:
        return factorial(n)
    n, k = _natural(n, "n must be a non-negative integer"), _natural(k, "k must be a non-negative integer")
    return _product_between(n - k + 1, n + 1) if k <= n else 0


@_body
def comb(n: int, k: int, /) -> int:
    n, k = _natural(n, "n must be a non-negative integer"), _natural(k, "k must be a non-negative integer")
    return perm(n, min(k, n - k)) // factorial(min(k, n - k)) if k <= n else 0


def prod(iterable: object, /, *, start: object = 1) -> object:
    for factor in iterable:
        start = start * factor
    return start


@_body
def sumprod(p: object, q: object, /) -> object:
    if not {type(p), type(q)} <= {list, tuple}:
        return sumprod(list(p), list(q))
    if len(p) != len(q):
        raise ValueError("Inputs are not the same length")
    pairs, terms = list(zip(p, q, strict=True)), []
    for x, y in pairs:
        kinds = {type(x), type(y)}
        if float not in kinds or not kinds <= {float, int, bool} or not abs(x * y) < 1e300:
            break
        terms += x * y, _product_error(x, y)
    total = fsum(terms) if terms else 0
    for x, y in pairs[len(terms) // 2 :]:
        total = total + x * y
    return total


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    return _is_close(a, b, rel_tol, abs_tol)
