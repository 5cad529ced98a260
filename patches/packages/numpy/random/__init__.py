"""numpy.random, which gives NumPy's numbers for a seed."""

from __future__ import annotations

from _runtime import Unsupported

from . import mtrand
from ._bit_generators import MT19937, PCG64, PCG64DXSM, SFC64, BitGenerator, Philox
from ._generator import Generator, default_rng
from ._seed_sequence import SeedSequence
from .mtrand import RandomState

__all__ = [
    *("MT19937", "PCG64", "PCG64DXSM", "SFC64", "Philox", "BitGenerator"),
    *("Generator", "RandomState", "SeedSequence", "default_rng"),
    *mtrand.FUNCTIONS,
]
globals().update(mtrand.FUNCTIONS)


def __getattr__(name: str) -> object:
    if name in ("get_bit_generator", "set_bit_generator", "bit_generator", "test"):
        raise Unsupported(f"numpy.random.{name}")
    raise AttributeError(f"module 'numpy.random' has no attribute {name!r}")
