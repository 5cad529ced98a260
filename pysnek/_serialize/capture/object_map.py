"""Maps the caller's objects to their copies in an image, and back."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import BuiltinFunctionType, FunctionType

import numpy as np

from pysnek._base.origins import Origin
from pysnek._base.shared import IMAGE_SPACE, OFFSET_UNIT, SPACE_MASK
from pysnek._base.structs import Words
from pysnek._serialize.capture.packer import NO_COMMON_PARTS, Way
from pysnek._serialize.libraries.names import origin_of_class


def _returns_as_itself(subject: object) -> bool:
    """Whether a task that returns the image's copy of this object gives the caller the original.

    An instance does not, since the task may have changed it. Nor does a standard class, since pysnek lays those out in
    its own way.
    """
    if isinstance(subject, type):
        return isinstance(subject, enum.EnumType) or origin_of_class(subject) is not Origin.STANDARD
    return type(subject) is object or isinstance(subject, FunctionType | BuiltinFunctionType | enum.Enum)


@dataclass
class ObjectMap:
    values: dict[int, int] = field(default_factory=dict)  # by id: the word of its copy in the image
    # The same, for the classes whose instances the encoder copies, with the function that gives their state or None.
    plain_classes: dict[int, tuple[int, object]] = field(default_factory=dict)
    objects: dict[int, object] = field(default_factory=dict)  # by offset: those that return as themselves
    # A row for each common part of the inputs, sorted: its id, and after add() the word of its copy.
    common: Words = field(default_factory=lambda: NO_COMMON_PARTS)
    _common_parts: list[tuple[object, object]] = field(default_factory=list)  # in the same order
    # By id, until add(): the objects that inputs refer to, and the state functions of the plain classes among them.
    wanted: dict[int, tuple[object, Way]] = field(default_factory=dict)
    wanted_plain: dict[int, object] = field(default_factory=dict)

    def want(self, subject: object, way: Way) -> None:
        self.wanted.setdefault(id(subject), (subject, way))

    def want_common(self, parts: Sequence[tuple[object, object]], way: Way) -> None:
        """Each part comes with the object that is captured in its place."""
        self._common_parts = sorted(parts, key=lambda pair: id(pair[0]))
        self.common = np.array([(id(part), 0) for part, _ in self._common_parts], np.uint64).reshape(-1, 2)
        for _, copy in parts:
            self.want(copy, way)

    def add(self, objects: list[object], words: list[int]) -> None:
        """Notes where objects now are in the image. After this, all that were wanted must be there."""
        for subject, word in zip(objects, words, strict=True):
            self.values.setdefault(id(subject), word)
            if word & SPACE_MASK == IMAGE_SPACE and _returns_as_itself(subject):
                self.objects[word // OFFSET_UNIT] = subject
        for key, state_of in self.wanted_plain.items():
            self.plain_classes[key] = self.values[key], state_of
        if len(self.common):
            self.common[:, 1] = [self.values[id(copy)] for _, copy in self._common_parts]
        self.wanted, self.wanted_plain = {}, {}
