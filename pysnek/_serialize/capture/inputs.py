"""Makes inputs fit for the native encoder.

The classes and functions that they mention go into the image. An input that needs Python code to be rebuilt becomes
(UNFINISHED, steps), and its task follows the steps before the call.
"""

import datetime
from collections.abc import Sequence
from typing import Any

from pysnek import _core
from pysnek._base.origins import Origin
from pysnek._base.shared import Classification
from pysnek._serialize.capture.bundle import is_definition_class
from pysnek._serialize.capture.forms import Form, input_form
from pysnek._serialize.capture.instances import DataPacker
from pysnek._serialize.capture.object_map import ObjectMap
from pysnek._serialize.capture.packer import ITEM, NAME, Packing, Slot, Way, collector_paused
from pysnek._serialize.libraries.names import origin_of_class

UNFINISHED = object()
_INPUTS: Way = (None, NAME, "inputs")


class _InputPacker(DataPacker):
    def __init__(self, object_map: ObjectMap) -> None:
        super().__init__()
        self._object_map, self.common = object_map, object_map.common
        self._common_ids = set(self.common[:, 0].tolist())

    def may_have_split_a_common_part(self) -> bool:
        """Whether a recipe may have reached into one, and taken an object that is not known as a piece."""
        return bool(self._common_ids) and any(
            origin_of_class(cls) is not Origin.STANDARD for cls in self._with_own_recipes
        )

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

    def handler_for(self, subject: Any) -> Packing:
        return self.by_name(subject) if id(subject) in self._common_ids else super().handler_for(subject)

    def handle(self, subject: Any) -> Packing:
        return self.by_name(subject) if is_definition_class(type(subject)) else super().handle(subject)


@collector_paused()
def pack_inputs(
    inputs: list[Any], object_map: ObjectMap, common_parts: Sequence[tuple[object, object]] = ()
) -> list[Any]:
    """Gives the same list if all are fit as they are. What they refer to becomes what `object_map` wants.

    So do their common parts, as find_common_parts() gives them.
    """
    object_map.wanted, object_map.wanted_plain = {}, {}
    if common_parts:
        object_map.want_common(common_parts, _INPUTS)
    found: dict[int, object] = {}

    def judge(cls: type) -> Form:
        form = input_form(cls)
        if form.classification not in (Classification.FOREIGN, Classification.DEFINITION):
            found[id(cls)], object_map.wanted_plain[id(cls)] = cls, form.state_of
        if cls is datetime.timezone:
            found[id(datetime.UTC)] = datetime.UTC  # It must stay the only one of its kind.
        return form

    places = _core.foreign_places(inputs, object_map.common, judge, found)
    for subject in found.values():
        object_map.want(subject, (_INPUTS, NAME, getattr(subject, "__name__", type(subject).__name__)))
    if not places:
        return inputs
    packer, fit = _InputPacker(object_map), inputs.copy()
    for place in places:
        fit[place] = packer.finished_or_not(inputs[place], (_INPUTS, ITEM, place))
        if packer.may_have_split_a_common_part():
            object_map.want_common([], _INPUTS)
            return pack_inputs(inputs, object_map)
    return fit
