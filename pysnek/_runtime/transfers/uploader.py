"""Takes a call's inputs to the machine. Objects are packed piece by piece, while the tasks before them run."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.errors import CaptureError
from pysnek._base.shared import (
    InputForm,
    InputSource,
    PackedInputWord,
)
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._image.sessions import Image
from pysnek._serialize.inputs import Inputs
from pysnek._serialize.object_map import ObjectMap

_FIRST_PIECE, _LARGEST_PIECE, _PIECE_WORDS = 64, 8192, 1 << 18
_SPARE = 1.25


@dataclass(frozen=True)
class Objects:
    """Inputs that the native encoder accepts, and the image that they may refer to."""

    objects: list[Any]
    image: Image
    known: ObjectMap
    count: int

    def part(self, start: int, stop: int) -> "Objects":
        if len(self.objects) != self.count:
            raise RuntimeError("the list of inputs has changed size since the call")
        return replace(self, objects=self.objects[start:stop], count=stop - start)

    @staticmethod
    def blank_seen(count: int) -> Words:
        return np.zeros(_core.SEEN_INPUT_WORDS * min(4 * count + 1, 1 << 16), np.uint64)

    def pack(self, first: int, count: int, first_word: int, seen: Words) -> tuple[Words, Words]:
        """Packs `count` of the inputs. Gives their PackedInput rows, and the words of their objects."""
        rows, words, foreign = _core.encode_inputs(
            self.image.handle, self.objects, self.known.values, self.known.plain_classes, first, count, first_word, seen
        )
        if foreign:
            raise CaptureError(
                f"inputs[{foreign[0]}] cannot travel to the tasks: a key or an attribute's name is unfit"
            )
        if len(self.objects) != self.count:
            raise RuntimeError("the list of inputs changed size while its tasks ran")
        return np.frombuffer(rows, np.uint64), np.frombuffer(words, np.uint64)


class Uploader:
    def __init__(self, buffers: Buffers, source: InputSource, inputs: Inputs | Objects, skipped: int) -> None:
        """Keeps `source` up to date. `skipped` is the index that the first of the inputs has among all the call's."""
        self._buffers, self._source, self._inputs, self._skipped = buffers, source, inputs, skipped
        self.ready = self._first = self._count = 0  # the first `ready` inputs of the batch are on the device
        self._words_wanted = 0
        source.form = InputForm.PACKED if isinstance(inputs, Objects) else inputs.form
        if isinstance(inputs, Objects):
            return
        if inputs.form == InputForm.RANGE:
            source.range_start = inputs.numbers.start - skipped * inputs.numbers.step
            source.range_step = inputs.numbers.step
        elif inputs.array.ndim == 2:
            source.has_rows, source.row_length = True, inputs.array.shape[1]

    def begin_batch(self, first: int, count: int) -> None:
        self._first, self._count, self.ready = first, count, count
        self._source.first = self._skipped + first
        if isinstance(self._inputs, Objects):
            self._source.packed = self._buffers.buffer("inputs", 8 * PackedInputWord.COUNT * count)
            self._piece = _FIRST_PIECE
            self._start_packing(0)
        elif self._inputs.form != InputForm.RANGE:
            self._source.elements = self._buffers.upload("inputs", self._inputs.words(first, count))

    def _start_packing(self, words: int) -> None:
        self._source.packed_words = self._buffers.buffer("input words", 8 * words)
        self.ready = self._words = self._words_wanted = 0
        self._seen: Words = Objects.blank_seen(self._count)

    def work_ahead(self) -> bool:
        """Sends one more piece, unless there is none or the words' buffer must first grow."""
        if not isinstance(self._inputs, Objects) or self.ready == self._count or self._words_wanted:
            return False
        count = min(self._piece, self._count - self.ready)
        rows, words = self._inputs.pack(self._first + self.ready, count, self._words, self._seen)
        if 8 * (self._words + len(words)) > self._buffers.held_bytes("input words"):
            # Repeated inputs are packed once, so the first ones may overstate the total. The forecast is therefore
            # capped.
            needed = self._words + len(words)
            forecast = needed * self._count // (self.ready + count)
            self._words_wanted = int(_SPARE * min(forecast, max(4 * needed, 1 << 25)))
            return False
        write = self._buffers.machine.write
        write(self._source.packed + 8 * PackedInputWord.COUNT * self.ready, rows)
        write(self._source.packed_words + 8 * self._words, words)
        self.ready, self._words = self.ready + count, self._words + len(words)
        self._piece = max(1, min(4 * count, _LARGEST_PIECE, count * _PIECE_WORDS // (len(words) + 1)))
        return True

    def send(self, count: int) -> None:
        """Makes sure that the batch's first `count` inputs are on the device. Call it between slices."""
        count = max(self.ready, min(count, self._count))
        while self.ready < count or self._words_wanted:
            if self._words_wanted:
                self._start_packing(self._words_wanted)
            self.work_ahead()
