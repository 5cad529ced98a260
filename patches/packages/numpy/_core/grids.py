"""Grids of coordinates, and the objects that build arrays from subscripts."""

from __future__ import annotations

import math

from _runtime import Any, Unsupported, load_module

from .classes import ndarray
from .conversion import array, asarray
from .creation import arange, linspace
from .dtypes import WEAK_DTYPES, result_type
from .elements import flattened
from .joining import concatenate, stack
from .selection import ix_
from .shapes import broadcast_arrays, moveaxis

__all__ = ["c_", "index_exp", "meshgrid", "mgrid", "ogrid", "r_", "s_"]


def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> tuple[ndarray, ...]:
    if indexing not in ("xy", "ij"):
        raise ValueError("Valid values for `indexing` are 'xy' and 'ij'.")
    grids = [
        flattened(asarray(each))[(None,) * axis + (...,) + (None,) * (len(xi) - axis - 1)]
        for axis, each in enumerate(xi)
    ]
    if indexing == "xy" and len(xi) > 1:
        grids = [each.swapaxes(0, 1) for each in grids]
    return tuple([each.copy() if copy else each for each in (grids if sparse else broadcast_arrays(*grids))])


def _line(span: slice) -> ndarray:
    """An imaginary step is a count of points, which include the end."""
    start, step = span.start or 0, 1 if span.step is None else span.step
    return linspace(start, span.stop, int(abs(step))) if isinstance(step, complex) else arange(start, span.stop, step)


def _grid_line(span: slice) -> ndarray:
    start, step = span.start or 0, 1 if span.step is None else span.step
    if not isinstance(step, complex):
        return arange(math.ceil((span.stop - start) / step)) * step + start + 0 * span.stop
    count = int(abs(step))
    return arange(count) * ((span.stop - start) / float(max(count - 1, 1))) + start


class _Grid:
    def __init__(self, is_sparse: bool) -> None:
        self.sparse = is_sparse

    def __getitem__(self, key: Any) -> Any:
        if type(key) is slice:
            return _grid_line(key) if isinstance(key.step, complex) else _line(key)
        of = result_type(*(lines := [_grid_line(span) for span in key]))
        grids = ix_(*[line.astype(of) for line in lines])
        return grids if self.sparse else stack(broadcast_arrays(*grids))


class _Joiner:
    """`place` is where the axes of a part go, among those that are added to it."""

    def __init__(self, axis: int, least_axes: int, place: int) -> None:
        self._settings = axis, least_axes, place

    def __getitem__(self, key: Any) -> ndarray:
        parts, (axis, least, place) = list(key) if type(key) is tuple else [key], self._settings
        if isinstance(parts[0], str):
            directive = parts.pop(0)
            if not parts:
                raise Unsupported("numpy.r_ and numpy.c_ of a string")
            if directive in ("r", "c"):
                made = load_module("numpy").matrix(joined := self[tuple(parts)])
                return made.T if directive == "c" and len(joined.shape) == 1 else made
            given = [int(word) for word in directive.split(",")]
            axis, least, place = *given, *self._settings[len(given) :]
        parts = [
            _line(each) if type(each) is slice else each if type(each) in WEAK_DTYPES else asarray(each)
            for each in parts
        ]
        of, arrays = result_type(*parts), []
        for part in parts:
            own, widened = asarray(part).ndim, array(part, of, ndmin=least)
            if 0 < own < least:
                first = place if place >= 0 else place + least - own + 1
                widened = moveaxis(widened, range(least - own, least), range(first, first + own))
            arrays.append(widened)
        return concatenate(arrays, axis)


class _Subscript:
    def __init__(self, makes_tuple: bool) -> None:
        self.maketuple = makes_tuple

    def __getitem__(self, key: Any) -> Any:
        return (key,) if self.maketuple and type(key) is not tuple else key


mgrid, ogrid = _Grid(False), _Grid(True)
r_, c_ = _Joiner(0, 1, -1), _Joiner(-1, 2, 0)
s_, index_exp = _Subscript(False), _Subscript(True)
