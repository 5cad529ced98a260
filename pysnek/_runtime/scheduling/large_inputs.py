"""Finds the few inputs that are far larger than the rest.

Their tasks are likely to be the longest. If one began late, or on a GPU's lane, the job would end with it alone.
"""

import numpy as np

from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.transfers.host_inputs import HostInputs

# A large input has this many words, this many times the mean, and this part of a thread's share of all the words.
_FEWEST_WORDS, _TIMES_THE_MEAN, _PART_OF_A_SHARE = 1 << 13, 8, 0.25


def find_large_inputs(spec: JobSpec, inputs: HostInputs, threads: int) -> list[int]:
    """Their tasks, largest first, for at most half of the threads. All the inputs must have been packed.

    A job that may stop early has none, since it must then finish every task before the last one that has begun.
    """
    if inputs.word_count < _FEWEST_WORDS or spec.needs_every_input:
        return []
    if spec.result_budget is not None or spec.drain is not None:
        return []
    sizes = inputs.packed_sizes()
    total = int(sizes.sum())
    least = max(_FEWEST_WORDS, _TIMES_THE_MEAN * total / len(sizes), _PART_OF_A_SHARE * total / threads)
    return sorted(np.flatnonzero(sizes >= least).tolist(), key=sizes.item, reverse=True)[: threads // 2]
