"""Gathers the public names of the array core: arrays, dtypes, scalars, ufuncs, reductions, shapes and sorting."""

# ruff: noqa: F401, F403
from math import e, inf, nan, pi

from ._core import dtypes as _dtypes
from ._core import methods as _methods
from ._core import operators as _operators
from ._core.classes import *
from ._core.classes import bool_ as bool
from ._core.conversion import *
from ._core.creation import *
from ._core.digits import *
from ._core.dtypes import *
from ._core.errors import *
from ._core.grids import *
from ._core.iteration import *
from ._core.joining import *
from ._core.memory import *
from ._core.numeric import *
from ._core.numeric import around as round
from ._core.printing import *
from ._core.products import *
from ._core.records import *
from ._core.reductions import FUNCTIONS as _REDUCTIONS
from ._core.scalars import *
from ._core.selection import *
from ._core.shapes import *
from ._core.sorting import *
from ._core.times import *
from ._core.ufunc import *
from ._core.ufuncs import UFUNCS as _UFUNCS

newaxis, euler_gamma, little_endian = None, 0.5772156649015329, True
globals().update(_UFUNCS | _REDUCTIONS | {name: _dtypes.KNOWN[name].type for name in _dtypes.ALIASES})
