"""The older home of the offsets."""

from _runtime import modules

from .. import offsets

modules[f"{__name__}.offsets"] = offsets
