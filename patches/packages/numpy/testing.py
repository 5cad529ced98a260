"""Assertions about arrays. Their messages are shorter than NumPy's."""

from __future__ import annotations

from _runtime import Any, Callable, Unsupported, is_loading_module

import numpy as np

__all__ = """assert_ assert_allclose assert_almost_equal assert_approx_equal assert_array_almost_equal
    assert_array_equal assert_array_less assert_equal""".split()


def assert_(val: Any, msg: str = "") -> None:
    if not val:
        raise AssertionError(msg)


def _check(
    holds: Callable, claim: str, actual: Any, desired: Any, message: str, strict: bool, equal_nan: bool = True
) -> None:
    x, y = np.asarray(actual), np.asarray(desired)
    if (x.shape != y.shape and (strict or (x.shape and y.shape))) or (strict and x.dtype != y.dtype):
        problem = f"(shapes {x.shape}, {y.shape} or dtypes {x.dtype}, {y.dtype} mismatch)"
    else:
        with np.errstate(all="ignore"):
            is_right = np.asarray(holds(x, y) | (x != x) & (y != y) & equal_nan)
        if is_right.all():
            return
        problem = f"Mismatched elements: {(~is_right).sum()} / {is_right.size}"
    raise AssertionError(f"\n{claim}\n{message}\n{problem}\n ACTUAL: {x!r}\n DESIRED: {y!r}")


def assert_array_equal(
    actual: Any, desired: Any, err_msg: str = "", verbose: bool = True, *, strict: bool = False
) -> None:
    _check(lambda x, y: x == y, "Arrays are not equal", actual, desired, err_msg, strict)


def assert_array_less(x: Any, y: Any, err_msg: str = "", verbose: bool = True, *, strict: bool = False) -> None:
    _check(np.less, "Arrays are not strictly ordered `x < y`", x, y, err_msg, strict)


def assert_allclose(
    actual: Any,
    desired: Any,
    rtol: float = 1e-07,
    atol: float = 0,
    equal_nan: bool = True,
    err_msg: str = "",
    verbose: bool = True,
    *,
    strict: bool = False,
) -> None:
    claim = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}"
    _check(lambda x, y: np.isclose(x, y, rtol, atol), claim, actual, desired, err_msg, strict, equal_nan)


def assert_array_almost_equal(
    actual: Any, desired: Any, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    claim = f"Arrays are not almost equal to {decimal} decimals"
    _check(lambda x, y: (x == y) | (abs(x - y * 1.0) < 1.5 * 10.0**-decimal), claim, actual, desired, err_msg, False)


def assert_almost_equal(actual: Any, desired: Any, decimal: int = 7, err_msg: str = "", verbose: bool = True) -> None:
    assert_array_almost_equal(actual, desired, decimal, err_msg)


def assert_approx_equal(
    actual: Any, desired: Any, significant: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    if actual != desired:
        step = 10.0 ** (np.floor(np.log10((abs(actual) + abs(desired)) / 2)) + 1 - significant)
        claim = f"Items are not equal to {significant} significant digits:"
        _check(lambda x, y: abs(x - y) < step, claim, actual, desired, err_msg, False)


def assert_equal(actual: Any, desired: Any, err_msg: str = "", verbose: bool = True, *, strict: bool = False) -> None:
    if isinstance(desired, dict):
        assert_(isinstance(actual, dict) and actual.keys() == desired.keys(), f"\nKeys are not equal:\n{err_msg}")
        actual, desired = [actual[key] for key in desired], list(desired.values())
    if not isinstance(actual, (list, tuple)) or not isinstance(desired, (list, tuple)):
        return _check(lambda x, y: x == y, "Items are not equal:", actual, desired, err_msg, strict)
    assert_equal(len(actual), len(desired), err_msg)
    for pair in zip(actual, desired, strict=True):
        assert_equal(*pair, err_msg)


def __getattr__(name: str) -> object:
    raise AttributeError(name) if name.startswith("_") or is_loading_module() else Unsupported(f"numpy.testing.{name}")
