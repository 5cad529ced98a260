"""The core's structs and enumerations, built from the names that the core declares."""

import numpy as np
from numpy.typing import NDArray

from pysnek import _core

Words = NDArray[np.uint64]

TIER = np.dtype([(name, np.uint64) for name in _core.TIER_FIELDS.split()])
JOB = np.dtype([*((name, np.uint64) for name in _core.JOB_FIELDS.split()), ("tiers", TIER, _core.TIER_COUNT)])
INPUT_FORM = {name: number for number, name in enumerate(_core.INPUT_FORMS.split())}
ENDING = {name: number for number, name in enumerate(_core.ENDINGS.split())}
ENDING_BITS = 3
PACKED_INPUT_WORDS = 3
SMALL_INTS = range(-(2**62), 2**62)
VALUE, MESSAGE, OUTPUT = range(3)  # the parts of a PackedResult
NONE_WORD = 2 << 8 | 1  # see core_cu/memory/value.h
REASON = {name: number for number, name in enumerate(_core.REASONS.split())}
HALF_SHIFT = np.uint64(32)
