"""Makes inputs fit for the native encoder.

The classes and functions that they mention go into the image. An input that needs Python code to be rebuilt becomes
(UNFINISHED, steps), and its task follows the steps before the call.
"""

import datetime
from typing import Any

from pysnek import _core
from pysnek._base.shared import Classification
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.forms import Form, encoder_form
from pysnek._serialize.capture.instances import DataPacker
from pysnek._serialize.capture.object_map import ObjectMap
from pysnek._serialize.capture.packer import ITEM, NAME, Packing, Slot, Way, collector_paused

UNFINISHED = object()
_INPUTS: Way = (None, NAME, "inputs")


class _InputPacker(DataPacker):
    def __init__(self, object_map: ObjectMap) -> None:
        super().__init__()
        self._object_map = object_map

    def finished_or_not(self, subject: object, way: Way) -> object:
        self.steps = []
        self.forget()
        packed = self.pack(subject, way)
        if not self.steps:
            return packed
        if type(packed) is not Slot or packed != len(self.steps) - 1:
            self.step("itself", packed)
        self._object_map.want(UNFINISHED, way)
        return UNFINISHED, self.steps

    def by_name(self, subject: object, module: str = "", qualname: str = "") -> Packing:
        self._object_map.want(subject, self.way or _INPUTS)
        return subject
        yield

    def handle(self, subject: Any) -> Packing:
        return self.by_name(subject) if is_definition_class(type(subject)) else super().handle(subject)


@collector_paused()
def pack_inputs(inputs: list[Any], object_map: ObjectMap) -> list[Any]:
    """Gives the same list if all are fit as they are. What they refer to becomes what `object_map` wants."""
    object_map.wanted, object_map.wanted_plain = {}, {}
    found: dict[int, object] = {}

    def judge(cls: type) -> Form:
        form = Form(Classification.DEFINITION) if is_definition_class(cls) else encoder_form(cls)
        if form.classification not in (Classification.FOREIGN, Classification.DEFINITION):
            found[id(cls)], object_map.wanted_plain[id(cls)] = cls, form.state_of
        if cls is datetime.timezone:
            found[id(datetime.UTC)] = datetime.UTC  # It must stay the only one of its kind.
        return form

    places = _core.foreign_places(inputs, judge, found)
    for subject in found.values():
        object_map.want(subject, (_INPUTS, NAME, getattr(subject, "__name__", type(subject).__name__)))
    if places:
        packer, inputs = _InputPacker(object_map), inputs.copy()
        for place in places:
            inputs[place] = packer.finished_or_not(inputs[place], (_INPUTS, ITEM, place))
    return inputs
