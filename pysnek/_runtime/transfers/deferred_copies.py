"""Makes the copies that are too long for a GPU's lane. See copy_or_defer() in core_cu/runtime/waiting/waiting.h."""

import numpy as np

from pysnek._base.shared import DeferredCopies, DeferredCopyWord
from pysnek._devices.buffers import Buffers
from pysnek._devices.machine import Machine

# A lane copies this much in about 6 ms, so even a warp whose lanes take turns is done in a fraction of a second.
_MIN_WORDS = 1 << 18


def allow_deferred_copies(buffers: Buffers, copies: DeferredCopies, lanes: int) -> None:
    copies.rows, copies.min_words = buffers.buffer("deferred copies", 8 * DeferredCopyWord.COUNT * lanes), _MIN_WORDS


def make_deferred_copies(machine: Machine, copies: DeferredCopies) -> None:
    """Call it after a slice, before anything that the lanes wrote is read."""
    rows = machine.view(copies.rows, copies.count * DeferredCopyWord.COUNT, np.dtype(np.uint64))
    for row in rows.reshape(-1, DeferredCopyWord.COUNT).tolist():
        machine.copy(row[DeferredCopyWord.DESTINATION], row[DeferredCopyWord.SOURCE], 8 * row[DeferredCopyWord.WORDS])
    copies.count = 0
