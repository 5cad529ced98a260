"""What tasks print, as the core keeps it: one list, in the order of writing, for both streams."""

import itertools
import sys
from collections.abc import Iterable

# A str went to standard output, and a tuple holds one that went to standard error.
Piece = str | tuple[str]


def stdout_of(pieces: Iterable[Piece]) -> str:
    return "".join(filter(str.__instancecheck__, pieces))  # type: ignore[arg-type]


def stderr_of(pieces: Iterable[Piece]) -> str:
    return "".join([piece[0] for piece in pieces if isinstance(piece, tuple)])


def pass_on(pieces: Iterable[Piece]) -> None:
    """Writes them to the caller's own streams."""
    for kind, run in itertools.groupby(pieces, type):
        if kind is str:
            sys.stdout.write(stdout_of(run))
        else:
            sys.stderr.write(stderr_of(run))
