"""Finds the large objects that many of a call's inputs hold, as `table` is held by `[(i, table) for i in range(n)]`.

They go into the image, where tasks share one copy until they write to it, and are not packed with each input. An input
may also hold a piece of such an object, and that must stay the same object in the task. So every piece that has a
second reference is looked up in the image too.
"""

import collections
import functools
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.shared import Classification
from pysnek._serialize.capture.forms import input_form
from pysnek._serialize.capture.generators import has_streams
from pysnek._serialize.capture.instances import follows_own_recipe, own_recipe
from pysnek._serialize.capture.packer import NO_COMMON_PARTS
from pysnek._serialize.capture.pandas_values import is_of_pandas, pandas_recipe
from pysnek._serialize.copies import IMMUTABLE, Copier

_MIN_USES, _MIN_WORDS = 16, 256
# Costs count the words that could be packed in the same time.
_WORDS_A_SECOND, _LEAST_COST_OF_AN_IMAGE = 2e8, 1 << 19
_COST_OF_A_WORD, _COST_OF_A_PIECE, _COST_OF_A_RECIPE = 12, 2000, 4000


class _Unfit(Exception):
    """The object would not behave in the image as it does in an input."""


class _Transparency(dict[type, bool | None]):
    """By class: whether what travels of an instance is what it refers to. It is None for definitions."""

    def __missing__(self, cls: type) -> bool | None:
        kind = input_form(cls).classification
        is_plain = kind != Classification.FOREIGN or cls in (bytearray, collections.deque) or issubclass(cls, IMMUTABLE)
        is_transparent = is_plain and cls is not np.ndarray and not is_of_pandas(cls)
        self[cls] = None if kind == Classification.DEFINITION else is_transparent
        return self[cls]


def _open(subject: Any) -> tuple[int, object]:
    """The words of an object that is not transparent, and a container of whatever else travels with it."""
    if type(subject) is np.ndarray:
        return subject.nbytes // 8, subject.tolist() if subject.dtype.hasobject else None
    # A captured generator gives each task its own stream, and an input's does not.
    if has_streams(subject):
        raise _Unfit
    if is_of_pandas(type(subject)):
        return _COST_OF_A_RECIPE, pandas_recipe(subject)[1]
    if not follows_own_recipe(type(subject)) or (recipe := own_recipe(subject)) is None:
        raise _Unfit
    return _COST_OF_A_RECIPE, recipe


def find_common_parts(inputs: list[Any], image_seconds: float) -> list[tuple[object, object]]:
    """Gives them and their pieces, if that saves more than the time that building a new image is likely to take.

    Each comes with a copy to capture. The function may reach the original too, and an input is never part of that.
    """
    if not (repeated := _core.repeated_parts(inputs, _MIN_USES, _MIN_WORDS)):
        return []
    parts: dict[int, object] = {}
    saving, survey = 0, functools.partial(_core.survey_part, _Transparency(), _open)
    _second_references = inputs.copy()  # The list may be a piece itself, and then so are its items.
    for part, uses in repeated:
        try:
            words, pieces = survey(part)
        except Exception:  # It is packed with each input, which reports whatever is wrong with it.
            continue
        if (gain := words * (uses - _COST_OF_A_WORD) - _COST_OF_A_PIECE * len(pieces)) > 0:
            parts.update(zip(map(id, pieces), pieces, strict=True))
            saving += gain
    if saving <= _LEAST_COST_OF_AN_IMAGE:
        return []
    originals = list(parts.values())
    # A task's steps include those that rebuild a foreign part, and must not depend on how long anything took.
    if saving <= image_seconds * _WORDS_A_SECOND and not _core.foreign_places(
        originals, NO_COMMON_PARTS, input_form, {}
    ):
        return []
    copies = Copier().together(originals)
    return [] if copies is originals else list(zip(originals, copies, strict=True))
