"""Tasks' values as one column, which lanes write: see core_cu/runtime/columns.h."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._base.shared import (
    CellType,
)
from pysnek._base.structs import Words

_TYPES = {
    "False": CellType.FALSE,
    "True": CellType.TRUE,
    "Int": CellType.INT,
    "LongInt": CellType.LONG_INT,
    "Float": CellType.FLOAT,
    "NaN": CellType.NAN,
    "None": CellType.NONE,
    "Other": CellType.OTHER,
    "Text": CellType.IMAGE_TEXT,  # The higher types are texts too.
}
SEEN = sorted(_TYPES, key=_TYPES.__getitem__)  # the names of the flags in ColumnOutput.types_seen
_PIECE = 1 << 17  # rows that one core takes at a time; a multiple of 8

Texts = tuple[NDArray[Any], NDArray[np.uint8], NDArray[np.uint8] | None]


@dataclass
class Cells:
    count: int
    image: "_core.ImageHandle"
    seen: frozenset[str] = frozenset()
    # These stay empty if the cells are left on the device.
    words: Words = field(default_factory=lambda: np.empty(0, np.uint64))
    types: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    kept_texts: Words = field(default_factory=lambda: np.empty(0, np.uint64))

    def has_only(self, *names: str) -> bool:
        return self.seen <= set(names)

    def are(self, name: str) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = self.types == _TYPES[name]
        return found

    @property
    def dtype(self) -> type | None:
        """The dtype that holds every value other than None exactly, if they are all bools or all numbers."""
        kinds = {np.bool_: ("False", "True"), np.int64: ("Int", "LongInt"), np.float64: ("Int", "Float", "NaN")}
        found = (dtype for dtype, names in kinds.items() if self.has_only("None", *names))
        return None if self.has_only("None") else next(found, None)

    @property
    def is_regular(self) -> bool:
        """Whether the values are all of one kind, or missing."""
        return self.dtype is not None or self.has_only("Text", "None", "NaN")

    def numbers(self) -> NDArray[Any] | None:
        """The values as an array of `dtype`, if there is one. Where a value is None, the element is arbitrary."""
        if self.dtype is np.bool_:
            return self.are("True") if "None" in self.seen else self.types.view(np.bool_)
        if self.dtype is np.float64 and "Int" in self.seen:
            return np.where(self.are("Int"), self.words.view(np.int64), self.words.view(np.float64))
        return None if self.dtype is None else self.words.view(self.dtype)

    def texts(self, large: bool) -> Texts:
        """Gives the offsets, data and validity buffers of an Arrow array of texts.

        Any other value counts as missing.
        """
        cells = self.image, self.words, self.types, self.kept_texts, _PIECE
        bounds = np.zeros(1 + -(-self.count // _PIECE), np.uint64)
        _core.measure_texts(*cells, bounds[1:])
        np.cumsum(bounds, out=bounds)
        offsets: NDArray[Any] = np.empty(self.count + 1, np.int64 if large or bounds[-1] >= 2**31 else np.int32)
        offsets[0] = 0
        data = np.empty(int(bounds[-1]), np.uint8)
        validity = np.empty(0 if self.has_only("Text") else -(-self.count // 8), np.uint8)
        _core.write_texts(*cells, bounds, offsets, data, validity)
        return offsets, data, validity if len(validity) else None

    def values(self, others: Callable[[], list[Any]]) -> list[Any]:
        """The values as Python objects.

        If the column is not regular, `others` is called for them, and gives None in the places of texts.
        """
        if self.is_regular:
            objects = np.full(self.count, None)
            kinds = {"Int": np.int64, "LongInt": np.int64, "Float": np.float64, "NaN": np.float64}
            for name in self.seen - {"Text", "None"}:
                chosen = self.are(name)
                objects[chosen] = self.words[chosen].view(kinds[name]) if name in kinds else name == "True"
        values: list[Any] = objects.tolist() if self.is_regular else others()
        if "Text" in self.seen:
            offsets, data, _ = self.texts(large=True)
            encoded, bounds = data.tobytes(), offsets.tolist()
            for row in np.flatnonzero(self.types >= CellType.IMAGE_TEXT).tolist():
                values[row] = encoded[bounds[row] : bounds[row + 1]].decode()
        return values
