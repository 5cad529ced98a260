"""Makes inputs fit for the native encoder.

The classes and functions that they mention go into the image. An input that needs Python code to be rebuilt becomes
(UNFINISHED, steps), and its task follows the steps before the call.
"""

import datetime
from dataclasses import dataclass, field
from typing import Any

from pysnek import _core
from pysnek._base.shared import Classification
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.forms import Form, encoder_form
from pysnek._serialize.capture.instances import DataPacker
from pysnek._serialize.capture.packer import ITEM, NAME, Packing, Slot, Way, collector_paused

UNFINISHED = object()
_INPUTS: Way = (None, NAME, "inputs")


@dataclass
class CapturedInputs:
    inputs: list[Any]
    definitions: dict[int, tuple[object, Way]] = field(default_factory=dict)  # by id
    # Those whose instances the encoder copies, each with its Form.state_of.
    plain_classes: list[tuple[type, object]] = field(default_factory=list)

    def add(self, subject: object, name: str) -> int:
        """Adds an object to those that go into the image, and gives its index among them."""
        self.definitions[id(subject)] = subject, (None, NAME, name)
        return len(self.definitions) - 1

    def unfinished_place(self, first: int) -> int | None:
        """The number of UNFINISHED when the definitions are numbered from `first`, or None if no input needs it."""
        return first + list(self.definitions).index(id(UNFINISHED)) if id(UNFINISHED) in self.definitions else None


class _InputPacker(DataPacker):
    def __init__(self, captured: CapturedInputs) -> None:
        super().__init__()
        self._captured = captured

    def finished_or_not(self, subject: object, way: Way) -> object:
        self.steps = []
        self.forget()
        packed = self.pack(subject, way)
        if not self.steps:
            return packed
        if type(packed) is not Slot or packed != len(self.steps) - 1:
            self.step("itself", packed)
        self._captured.definitions.setdefault(id(UNFINISHED), (UNFINISHED, way))
        return UNFINISHED, self.steps

    def by_name(self, subject: object, module: str = "", qualname: str = "") -> Packing:
        self._captured.definitions.setdefault(id(subject), (subject, self.way or _INPUTS))
        return subject
        yield

    def handle(self, subject: Any) -> Packing:
        return self.by_name(subject) if is_definition_class(type(subject)) else super().handle(subject)


@collector_paused()
def pack_inputs(inputs: list[Any]) -> CapturedInputs:
    captured = CapturedInputs(inputs)

    found: dict[int, object] = {}

    def judge(cls: type) -> Form:
        form = Form(Classification.DEFINITION) if is_definition_class(cls) else encoder_form(cls)
        if form.classification not in (Classification.FOREIGN, Classification.DEFINITION):
            captured.plain_classes.append((cls, form.state_of))
            found[id(cls)] = cls
        if cls is datetime.timezone:
            found[id(datetime.UTC)] = datetime.UTC  # It must stay the only one of its kind.
        return form

    places = _core.foreign_places(inputs, judge, found)
    for subject in found.values():
        captured.definitions[id(subject)] = (
            subject,
            (_INPUTS, NAME, getattr(subject, "__name__", type(subject).__name__)),
        )
    if places:
        packer, captured.inputs = _InputPacker(captured), inputs.copy()
        for place in places:
            captured.inputs[place] = packer.finished_or_not(inputs[place], (_INPUTS, ITEM, place))
    return captured
