"""Refuses the directives of strftime and strptime that mean something else in the caller's locale."""

from __future__ import annotations

from time import _foreign_directives

from ._writing import _FAST_DIRECTIVES


def refuse_directives(letters: str) -> None:
    """Removes the fast paths of these directives, so that they reach the code that refuses them."""
    from ._reading import _OTHERS

    _foreign_directives.update(letters)
    for letter in letters:
        _FAST_DIRECTIVES.pop(letter, None)
        _OTHERS.pop(letter, None)
