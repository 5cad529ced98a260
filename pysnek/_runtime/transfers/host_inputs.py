"""Puts a call's inputs in the form that lanes read. Objects are packed piece by piece, while earlier tasks run."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.errors import CaptureError
from pysnek._base.shared import InputForm, PackedInputWord
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Memory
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


class HostInputs:
    """The inputs of the current batch, in the host's memory, where the CPU's lanes read them."""

    def __init__(self, buffers: Buffers, inputs: Inputs | Objects, copies_arrays: bool) -> None:
        """`copies_arrays` says that the caller's code may run during the job, and so may change them."""
        self.inputs, self._buffers, self._copies_arrays = inputs, buffers, copies_arrays
        self.first = self.count = self.ready = 0  # the first `ready` of the batch's inputs can be used
        self.elements: Words = np.empty(0, np.uint64)
        self.rows = self.words = 0  # the addresses of the PackedInputs and of their objects
        self.word_count = 0
        self._outgrown: list[Memory] = []  # lanes may still be reading these

    def begin_batch(self, first: int, count: int) -> None:
        self.first, self.count, self.ready = first, count, count
        if isinstance(self.inputs, Objects):
            self.rows = self._buffers.buffer("packed inputs", 8 * PackedInputWord.COUNT * count)
            self.words = self._buffers.buffer("packed words", 0)
            self.ready = self.word_count = 0
            self._piece, self._seen, self._outgrown = _FIRST_PIECE, Objects.blank_seen(count), []
        elif self.inputs.form not in (InputForm.RANGE, InputForm.COLUMNS):
            elements = self.inputs.words(first, count)
            self.elements = elements.copy() if self._copies_arrays else elements

    @property
    def word_forecast(self) -> int:
        """How many words to make room for. Repeated inputs are packed once, so the first ones may overstate it."""
        forecast = self.word_count * self.count // max(self.ready, 1)
        return int(_SPARE * min(forecast, max(4 * self.word_count, 1 << 25)))

    def _grow(self, kept_words: int) -> None:
        self._outgrown += self._buffers.detach("packed words")
        old, self.words = self.words, self._buffers.buffer("packed words", 8 * self.word_forecast)
        _core.copy_memory(self.words, old, 8 * kept_words)

    def pack_more(self) -> bool:
        """Packs one more piece, and says whether there was one."""
        if not isinstance(self.inputs, Objects) or self.ready == self.count:
            return False
        count, first_word, machine = min(self._piece, self.count - self.ready), self.word_count, self._buffers.machine
        rows, words = self.inputs.pack(self.first + self.ready, count, first_word, self._seen)
        machine.write(self.rows + 8 * PackedInputWord.COUNT * self.ready, rows)
        self.ready, self.word_count = self.ready + count, first_word + len(words)
        if 8 * self.word_count > self._buffers.held_bytes("packed words"):
            self._grow(first_word)
        machine.write(self.words + 8 * first_word, words)
        self._piece = max(1, min(4 * count, _LARGEST_PIECE, count * _PIECE_WORDS // (len(words) + 1)))
        return True
