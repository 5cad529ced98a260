"""Tensor products: einsum(), tensordot(), kron() and cross()."""

from __future__ import annotations

import math
from string import ascii_letters

from _runtime import Any

import numpy as np

from .._core.classes import MOST_AXES
from .._release import RELEASE

__all__ = ["cross", "einsum", "kron", "tensordot"]

# An operand of einsum() has a label for each axis: a letter, or a negative int for one that an ellipsis stands for.
Term = tuple[np.ndarray, list]
_MOST_PLANS, _LARGEST_PRODUCT = 64, 4096
_PLANS: dict[tuple, tuple | None] = {}


def _labels(text: str, ndim: int | None, broadcast: int = 0) -> list:
    before, dots, after = text.partition("...")
    if bad := [character for character in before + after if character not in ascii_letters]:
        raise ValueError(f"einsum() takes letters as subscripts, not {bad[0]!r}")
    spare = broadcast if ndim is None else ndim - len(before + after)
    if spare < 0 or (spare and not dots):
        raise ValueError(f"the einstein sum subscripts {text!r} do not fit the number of dimensions")
    return [*before, *range(-spare, 0), *after]


def _as_text(sublist: Any) -> str:
    return "".join(["..." if label is ... else ascii_letters[(label + 26) % 52] for label in sublist])


def _parse(operands: tuple) -> tuple[list[Term], list]:
    if not operands:
        raise ValueError("einsum() needs subscripts and an operand")
    if isinstance(operands[0], str):
        text, arrays = operands[0].replace(" ", ""), operands[1:]
    else:
        text, arrays = ",".join(map(_as_text, operands[1::2])), operands[:-1:2]
        text += f"->{_as_text(operands[-1])}" if len(operands) % 2 else ""
    inputs, arrow, output = text.partition("->")
    if inputs.count(",") + 1 != len(arrays):
        raise ValueError("the number of operands differs from that in the einstein sum subscripts string")
    pairs = zip(map(np.asarray, arrays), inputs.split(","), strict=True)
    terms = [(array, _labels(subscripts, array.ndim)) for array, subscripts in pairs]
    used = [label for _, labels in terms for label in labels]
    if not arrow:
        output = "..." + "".join(sorted([label for label in used if type(label) is str and used.count(label) == 1]))
    wanted = _labels(output, None, len({label for label in used if type(label) is int}))
    if len(set(wanted)) < len(wanted) or not set(wanted) <= set(used):
        raise ValueError("an output subscript of the einstein sum is repeated, or never appears in an input")
    return terms, wanted


def _diagonals(array: np.ndarray, labels: list) -> Term:
    while repeated := [label for label in labels if labels.count(label) > 1]:
        first = labels.index(repeated[0])
        second = labels.index(repeated[0], first + 1)
        if array.shape[first] != array.shape[second]:
            raise ValueError(f"the axes of the repeated subscript {repeated[0]!r} differ in length")
        array = array.diagonal(0, first, second)
        labels = [*labels[:first], *labels[first + 1 : second], *labels[second + 1 :], repeated[0]]
    return array, labels


def _summed(array: np.ndarray, labels: list, needed: set) -> Term:
    axes = tuple([axis for axis, label in enumerate(labels) if label not in needed])
    array = np.asarray(array.sum(axes, array.dtype), array.dtype) if axes else array
    return array, [label for label in labels if label in needed]


def _grouped(array: np.ndarray, labels: list, sizes: dict, *groups: list) -> np.ndarray:
    """Gives the array one axis for each group of labels."""
    order = [label for group in groups for label in group]
    array, shape = array.transpose(list(map(labels.index, order))), tuple([sizes[label] for label in order])
    array = array if array.shape == shape else np.broadcast_to(array, shape)
    return array.reshape([math.prod([sizes[label] for label in group]) for group in groups])


def _contracted(first: Term, second: Term, needed: set, sizes: dict) -> Term:
    (a, a_labels), (b, b_labels) = _summed(*first, needed.union(second[1])), _summed(*second, needed.union(first[1]))
    stacked = [label for label in a_labels if label in b_labels and label in needed]
    inner = [label for label in a_labels if label not in needed]
    rows, columns = (
        [each for each in a_labels if each not in b_labels],
        [each for each in b_labels if each not in a_labels],
    )
    a, b = _grouped(a, a_labels, sizes, stacked, rows, inner), _grouped(b, b_labels, sizes, stacked, inner, columns)
    labels = stacked + rows + columns
    return (a @ b if inner else a * b + a.dtype.type(0)).reshape([sizes[label] for label in labels]), labels


def _sizes(terms: list[Term]) -> dict:
    sizes = {}
    for array, labels in terms:
        for label, size in zip(labels, array.shape, strict=True):
            if sizes.setdefault(label, size) == 1:
                sizes[label] = size
            elif size not in (1, sizes[label]):
                raise ValueError("einsum() got unequal lengths for one subscript")
    return sizes


def _plan(text: str, arrays: tuple) -> tuple | None:
    """How to line the operands' axes up, with the summed ones last. It is None if a term repeats a label."""
    terms, wanted = _parse((text, *arrays))
    order = list(dict.fromkeys(wanted + [label for _, labels in terms for label in labels]))
    if len(order) > MOST_AXES or any([len(set(labels)) < len(labels) for _, labels in terms]):
        return None
    layouts, places = [], {label: [] for label in order}
    for which, (_, labels) in enumerate(terms):
        axes = [labels.index(label) for label in order if label in labels]
        key = (*[slice(None) if label in labels else None for label in order], ...)
        layouts.append((None if axes == sorted(axes) else axes, key))
        for axis, label in enumerate(labels):
            places[label].append((which, axis))
    return layouts, list(places.values()), len(wanted)


def _by_broadcasting(text: str, arrays: tuple) -> Any:
    """Sums the whole product of small operands, which takes far fewer steps than contracting them. Else gives None."""
    name = (text, *[len(a.shape) if type(a) is np.ndarray and a.dtype.char in "ldD" else None for a in arrays])
    if None in name:
        return None
    if name not in _PLANS:
        if len(_PLANS) >= _MOST_PLANS:
            _PLANS.clear()
        _PLANS[name] = _plan(text, arrays)
    if not (plan := _PLANS[name]):
        return None
    (layouts, places, kept), size, product = plan, 1, None
    for uses in places:
        length = 1
        for which, axis in uses:
            length = arrays[which].shape[axis] if length == 1 else length
        size *= length
    if not 0 < size <= _LARGEST_PRODUCT:
        return None
    for which, (axes, key) in enumerate(layouts):
        factor = (arrays[which].transpose(axes) if axes else arrays[which])[key]
        product = factor if product is None else product * factor
    return product.reshape((*product.shape[:kept], -1)).sum(-1)


def einsum(
    *operands: Any, out: Any = None, dtype: Any = None, order: str = "K", casting: str = "safe", optimize: Any = False
) -> Any:
    if len(operands) > 2 and type(operands[0]) is str and out is None and dtype is None and order == "K":
        if casting == "safe" and (result := _by_broadcasting(operands[0], operands[1:])) is not None:
            return result
    terms, wanted = _parse(operands)
    dtype = np.result_type(*[array.dtype for array, _ in terms]) if dtype is None else dtype
    terms = [_diagonals(array.astype(dtype, casting=casting, copy=False), labels) for array, labels in terms]
    sizes, term = _sizes(terms), terms.pop(0)
    while terms:
        # A term that shares labels with what has been multiplied so far keeps the product small.
        shared = [len(set(labels).intersection(term[1])) for _, labels in terms]
        other = terms.pop(shared.index(max(shared)))
        term = _contracted(term, other, set(wanted).union(*[labels for _, labels in terms]), sizes)
    array, labels = _summed(*term, set(wanted))
    array = array.transpose(list(map(labels.index, wanted)))
    if out is not None:
        np.copyto(out, array, casting=casting)
        return out
    return array[()] if not wanted else array if order in "KA" else np.asarray(array, order=order)


def tensordot(a: Any, b: Any, axes: Any = 2) -> np.ndarray:
    a, b = np.asarray(a), np.asarray(b)
    of_a, of_b = (range(-axes, 0), range(axes)) if isinstance(axes, (int, np.integer)) else axes
    of_a, of_b = [list(each) if hasattr(each, "__len__") else [each] for each in (of_a, of_b)]
    if [a.shape[axis] for axis in of_a] != [b.shape[axis] for axis in of_b]:
        raise ValueError("shape-mismatch for sum")
    of_a, of_b = [axis % a.ndim for axis in of_a], [axis % b.ndim for axis in of_b]
    rows, columns = (
        [axis for axis in range(a.ndim) if axis not in of_a],
        [axis for axis in range(b.ndim) if axis not in of_b],
    )
    left = _grouped(a, list(range(a.ndim)), dict(enumerate(a.shape)), rows, of_a)
    right = _grouped(b, list(range(b.ndim)), dict(enumerate(b.shape)), of_b, columns)
    return left.dot(right).reshape([a.shape[axis] for axis in rows] + [b.shape[axis] for axis in columns])


def kron(a: Any, b: Any) -> Any:
    is_matrix = isinstance(a, np.matrix) or isinstance(b, np.matrix)
    a, b = np.asarray(a), np.asarray(b)
    ndim = max(a.ndim, b.ndim)
    outer, inner = (1,) * (ndim - a.ndim) + a.shape, (1,) * (ndim - b.ndim) + b.shape
    blocks = a.reshape([n for size in outer for n in (size, 1)]) * b.reshape([n for size in inner for n in (1, size)])
    product = blocks.reshape([x * y for x, y in zip(outer, inner, strict=True)]) if ndim else blocks
    return np.asmatrix(product) if is_matrix else product


def _components(vectors: np.ndarray, axis: int) -> list:
    if (length := vectors.shape[axis]) != 3 and (length != 2 or RELEASE >= (2, 5)):
        raise ValueError(f"cross() takes vectors of 3 components, not {length}")
    return list(vectors if vectors.ndim == 1 else np.moveaxis(vectors, axis, 0))


def cross(a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None) -> np.ndarray:
    axisa, axisb, axisc = (axisa, axisb, axisc) if axis is None else (axis,) * 3
    a, b = np.asarray(a), np.asarray(b)
    if not a.ndim or not b.ndim:
        raise ValueError("cross() takes vectors, not scalars")
    (ax, ay, *az), (bx, by, *bz) = _components(a, axisa), _components(b, axisb)
    z = ax * by - ay * bx
    if az and bz:
        x, y = ay * bz[0] - az[0] * by, az[0] * bx - ax * bz[0]
    elif az or bz:
        x, y = (-(az[0] * by), az[0] * bx) if az else (ay * bz[0], -(ax * bz[0]))
    else:
        return np.asarray(z)
    return np.array([x, y, z]) if a.ndim == b.ndim == 1 else np.moveaxis(np.stack([x, y, z], -1), -1, axisc)
