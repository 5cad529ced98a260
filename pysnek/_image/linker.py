"""Adds modules and classes to an image that is in use, and packs the values that the host sends to interpreters."""

import contextlib
import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from pysnek import _core
from pysnek._base.errors import CaptureError
from pysnek._base.limits import Limits
from pysnek._base.shared import (
    SPAN_SHIFT,
    PackedInputWord,
)
from pysnek._base.structs import Words
from pysnek._image.programs import Programs
from pysnek._image.sessions import Image, Session, base_image, libraries
from pysnek._serialize.answers import TaggedAnswer, failure
from pysnek._serialize.capture.bundle import capture
from pysnek._serialize.capture.inputs import UNFINISHED, pack_inputs
from pysnek._serialize.capture.object_map import ObjectMap

_MAX_LATE_IMPORTS = 1000


@dataclasses.dataclass(frozen=True)
class PackedValues:
    """Values that lanes can copy in: the word of each, the span of the objects that it refers to, and those objects'
    words.
    """

    values: Words
    spans: Words
    words: Words


def image_words(image: Image, name: str) -> list[int]:
    """The word of a global of the prelude, or for a list the words of its items."""
    words: list[int] = np.frombuffer(_core.image_values(image.handle, name), np.uint64).tolist()
    return words


@functools.cache
def prelude_word(name: str) -> int:
    """The word of a function or a command of the prelude, which is the same in every image."""
    (word,) = image_words(base_image(), name)
    return word


def _refused_for_their_keys(answers: list[Any]) -> list[Any]:
    return [failure(TypeError("the host function's value has a key or an attribute that cannot travel"))] * len(answers)


class IncrementalLinker:
    def __init__(self, programs: Programs, limits: Limits) -> None:
        """It works on a copy of `programs`, since a task that is run again must start from the same image."""
        known = programs.object_map
        copied = ObjectMap(dict(known.values), dict(known.plain_classes), dict(known.objects))
        self.programs, self.limits = dataclasses.replace(programs, object_map=copied), limits
        self._asked: set[str] = set()  # the modules that tasks have asked for
        self._bundled: list[object] = []  # they are known by id, so they must stay alive

    @property
    def image(self) -> Image:
        return self.programs.image

    def open_session(self) -> Session:
        return Session(self.image, self.limits.for_setup(), self.programs.imports, sources=self.programs.sources)

    @contextlib.contextmanager
    def extending(self) -> Iterator[Session]:
        """Gives a session whose work is then added to the image.

        References into the image stay valid. If the block raises, the image stays as it was.
        """
        session = self.open_session()
        yield session
        session.preload_waiting()
        session.call("image_programs")
        self.programs.image = session.freeze()
        libraries.expect(self.programs.imports.libraries)

    def add_module(self, name: object) -> object:
        """Loads a module for a task. Gives True, or a message that says why it was not looked for."""
        asked = self._asked
        if not isinstance(name, str) or (name not in asked and len(asked) >= _MAX_LATE_IMPORTS):
            return f"No module named {name!r}: {_MAX_LATE_IMPORTS} others that no source names were imported before it"
        if name not in asked:
            with self.extending() as session:
                session.preload(name)
            asked.add(name)
        return True

    def _link_wanted(self) -> None:
        """Puts the classes and functions that the object map wants in the image, unless they are there."""
        known = self.programs.object_map
        if not (missing := [entry for key, entry in known.wanted.items() if key not in known.values]):
            return known.add([], [])
        bundle = capture([], missing, False, functools.partial(libraries.failed_imports, limits=self.limits))
        with self.extending() as session:
            session.call("begin_bundle")
            for name in ("_unpacking", *bundle.libraries):
                session.preload(name)
            session.receive(bundle)
            session.preload_waiting()
            session.call("end_bundle")
        self._bundled += bundle.objects
        known.add(bundle.objects, image_words(self.image, "bundled"))

    def encodable(self, values: list[Any]) -> list[Any]:
        """Converts values to a form that the native encoder accepts. Raises CaptureError."""
        fit = pack_inputs(values, self.programs.object_map)
        self._link_wanted()
        if fit is values:
            return fit
        return [
            TaggedAnswer.steps(item[1]) if type(item) is tuple and item and item[0] is UNFINISHED else item
            for item in fit
        ]

    def _answers_made_fit(self, answers: list[Any]) -> list[Any]:
        errors = list(map(TaggedAnswer.error_in, answers))
        try:
            fit = self.encodable(
                [answer if error is None else error for answer, error in zip(answers, errors, strict=True)]
            )
        except CaptureError as problem:
            if len(answers) > 1:
                return [self._answers_made_fit([answer])[0] for answer in answers]
            unfit = TypeError(f"the host function's value cannot travel: {problem}".replace("inputs[0]", "the value"))
            return [failure(unfit if errors[0] is None else errors[0], plainly=True)]
        return [item if error is None else TaggedAnswer.raising(item) for item, error in zip(fit, errors, strict=True)]

    def _encode(self, values: list[Any]) -> tuple[Words, Words, list[int]]:
        known, rows = self.programs.object_map, np.empty((len(values), PackedInputWord.COUNT), np.uint64)
        _, words, _, foreign = _core.encode_inputs(
            self.image.handle,
            values,
            known.values,
            known.plain_classes,
            known.common,
            rows,
            lambda size, _: np.empty(size, np.uint64),
        )
        return rows, words, foreign

    def pack_answers(self, answers: list[Any]) -> PackedValues:
        """Packs answers for their tasks, in order. One that cannot be sent becomes a TypeError in its task."""
        rows, words, foreign = self._encode(answers)
        for repair in (self._answers_made_fit, _refused_for_their_keys):
            if foreign:
                answers = answers.copy()
                for place, answer in zip(foreign, repair([answers[place] for place in foreign]), strict=True):
                    answers[place] = answer
                rows, words, foreign = self._encode(answers)
        spans = rows[:, PackedInputWord.FIRST_WORD] << np.uint64(SPAN_SHIFT) | rows[:, PackedInputWord.WORDS]
        return PackedValues(rows[:, PackedInputWord.VALUE], spans, words)
