"""Puts a call's inputs in the form that lanes read. Objects are packed piece by piece, while earlier tasks run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.errors import CaptureError
from pysnek._base.shared import InputForm, PackedInputWord
from pysnek._base.structs import Words
from pysnek._devices.buffers import Buffers
from pysnek._devices.cpu import host_view
from pysnek._devices.machine import Memory
from pysnek._image.programs import Programs
from pysnek._image.sessions import Image
from pysnek._serialize.capture.object_map import ObjectMap
from pysnek._serialize.inputs import Inputs

# Gives an array of at least so many words, for the objects of so many more inputs. See _core.encode_inputs().
Room = Callable[[int, int], Words]

_FIRST_PIECE, _LARGEST_PIECE, _SECONDS_FOR_A_PIECE = 64, 1 << 17, 0.0015
_WORD = np.dtype(np.uint64)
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

    def _encode(self, rows: Words, room: Room, *piece: Any) -> tuple[int, Words, int]:
        known = self.known
        count, words, word_count, foreign = _core.encode_inputs(
            self.image.handle, self.objects, known.values, known.plain_classes, known.common, rows, room, *piece
        )
        if foreign:
            raise CaptureError(
                f"inputs[{foreign[0]}] cannot travel to the tasks: a key or an attribute's name is unfit"
            )
        return count, words, word_count

    def pack_all(self) -> tuple[Words, Words]:
        """Gives the inputs' PackedInput rows, and the words of their objects."""
        rows = np.empty((self.count, PackedInputWord.COUNT), _WORD)
        return rows, self._encode(rows, lambda size, _: np.empty(size, _WORD), 0, 0, self.blank_seen(self.count))[1]

    def pack(self, first: int, rows: Words, first_word: int, room: Room, seen: Words) -> tuple[int, int]:
        """Packs an input for each row, or fewer if that takes long. Gives their number, and the end of the words."""
        if len(self.objects) != self.count:
            raise RuntimeError("the list of inputs changed size while its tasks ran")
        count, _, word_count = self._encode(rows, room, first, first_word, seen, _SECONDS_FOR_A_PIECE)
        return count, word_count


def for_job(inputs: Inputs | list[Any], programs: Programs) -> Inputs | Objects:
    return Objects(inputs, programs.image, programs.object_map, len(inputs)) if isinstance(inputs, list) else inputs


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

    def packed_sizes(self) -> Words:
        """The words of each input that has been packed."""
        width = PackedInputWord.COUNT
        return host_view(self.rows, width * self.ready, _WORD)[PackedInputWord.WORDS :: width]

    def _forecast(self, word_count: int, ready: int) -> int:
        """How many words to make room for. Repeated inputs are packed once, so the first ones may overstate it."""
        forecast = word_count * self.count // min(max(ready, 1), self.count)
        return int(_SPARE * min(forecast, max(4 * word_count, 1 << 25)))

    @property
    def word_forecast(self) -> int:
        return self._forecast(self.word_count, self.ready) if self.count else 0

    def _room(self, word_count: int, more_inputs: int) -> Words:
        if 8 * word_count > (held := self._buffers.held_bytes("packed words")):
            self._outgrown += self._buffers.detach("packed words")
            size = 8 * self._forecast(word_count, self.ready + more_inputs)
            old, self.words = self.words, self._buffers.buffer("packed words", size)
            _core.copy_memory(self.words, old, held)
        return host_view(self.words, self._buffers.held_bytes("packed words") // 8, _WORD)

    def pack_more(self) -> bool:
        """Packs one more piece, and says whether there was one."""
        if not isinstance(self.inputs, Objects) or self.ready == self.count:
            return False
        count, width = min(self._piece, self.count - self.ready), PackedInputWord.COUNT
        rows = host_view(self.rows + 8 * width * self.ready, width * count, _WORD).reshape(count, width)
        count, self.word_count = self.inputs.pack(
            self.first + self.ready, rows, self.word_count, self._room, self._seen
        )
        self.ready, self._piece = self.ready + count, min(8 * self._piece, _LARGEST_PIECE)
        return True
