"""Gives each task its own random stream from a captured generator whose class replaces the Mersenne Twister.

The core cannot derive separate streams from such a generator's state. So it derives them from the unused twister that
the generator inherits, and the task's first draw seeds the generator from that, with the class's own seed().
"""

from __future__ import annotations

import _random
from random import Random, _keep_exact

from _runtime import Any, Callable, define

# The twister gives this in the one task that continues the caller's stream, which must not be reseeded.
_UNBRANCHED = Random(0).getrandbits(64)
_wrapped = set()


def _after(prepare: Callable, method: Callable) -> Callable:
    def run(self: Random, /, *arguments: Any, **keywords: Any) -> Any:
        if hasattr(self, "_state_") and _random.pending_origin(self):
            prepare(self)
        return method(self, *arguments, **keywords)

    run.__name__, run.__qualname__, run.__wrapped__ = method.__name__, method.__qualname__, method
    return run


def _derive_stream(generator: Random) -> None:
    if (stream := _random.getrandbits(generator, 64)) != _UNBRANCHED:
        generator.seed(stream ^ int(generator.random() * 2**53))


def prepare(generator: Random) -> None:
    spare, cls = generator.gauss_next, type(generator)
    Random.seed(generator, 0)
    generator.gauss_next = spare
    if cls not in _wrapped:
        _wrapped.add(cls)
        for name in ("random", "getrandbits", "gauss", "getstate", "seed", "setstate"):
            action = _keep_exact if name in ("seed", "setstate") else _derive_stream
            define(cls, name, _after(action, getattr(cls, name)))
