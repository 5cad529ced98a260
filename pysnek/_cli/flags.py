"""Rewrites pysnek's messages to name the command's flags, where they would name keywords of run_many().

Each pattern is a whole phrase of pysnek's own, so that a user's message which mentions a keyword stays as it is.
"""

import re

_PHRASES = {
    r"(more than \d+ (?:steps|characters|subtasks) \()max_(steps|stdout)": r"\1--max-\2",
    r"unless mounts= grants": "unless --mount grants",
    r"use max_steps or max_heap": "use --max-steps or --max-heap",
    r"the data exceeds max_heap": "the data exceeds --max-heap",
    r"more than max_result (or .*), or pass max_result=None": r"more than --max-result \1, or raise --max-result",
    r"^max_(\w+) (must be at least \d+), or None for no limit": r"--max-\1 \2",
    r"^(threads|timeout) (must be at least 1|must be a number of seconds), or None[^,]*": r"--\1 \2",
    r"^device (picks one of this machine's GPUs)": r"--device \1",
    r"the timeout came (before|while)": r"the --timeout came \1",
    r"""(^|or pass |go with )backend=["'](cpu|cuda|ray)["']""": r"\1--backend \2",
    r"(tasks have no network)\. Reach it in a host function, given by host=\{'name': function\}": r"\1",
    r"(?m)^MemoryError$": "MemoryError (--max-heap limits a task's memory)",
}


def naming_flags(message: str) -> str:
    for phrase, replacement in _PHRASES.items():
        message = re.sub(phrase, replacement, message)
    return message
