"""The text of masked arrays."""

from __future__ import annotations

from _runtime import Any

import numpy as np


class _Dashes:
    def __repr__(self) -> str:
        return "--"


def _shown(array: Any) -> np.ndarray:
    """With a mask, the elements print as Python's objects do."""
    return array.data if array.mask is np.False_ else np.where(array.mask, _Dashes(), array.data.astype(object))


def masked_str(array: Any) -> str:
    return str(_shown(array))


def masked_repr(array: Any) -> str:
    of, fill_value = array.dtype, array.fill_value
    is_one_row = all(length == 1 for length in array.shape[:-1])

    def label(name: str) -> str:
        return f"{name}=".rjust(len("masked_array(data=")) if is_one_row else f"  {name}="

    lines = [
        label(name) + np.array2string(np.asarray(part), separator=", ", prefix=label(name), suffix=",")
        for name, part in (("data", _shown(array)), ("mask", array.mask))
    ]
    is_alike = fill_value.dtype == of or of.kind in "US"
    lines.append(label("fill_value") + (repr(fill_value.item()) if is_alike else repr(fill_value)))
    if of not in (bool, int, float, complex) or array.mask.all() or not array.size:
        lines.append(label("dtype") + (repr(str(of)) if of.kind in "US" else str(of)))
    text = ",\n".join(lines)
    return f"masked_array({text.lstrip()})" if is_one_row else f"masked_array(\n{text})"
