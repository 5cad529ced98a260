"""The exceptions that the stand-in raises."""

from _runtime import Absent


def __getattr__(name: str) -> object:
    if name[:1].isupper():
        return Absent(f"pandas.errors.{name}")
    raise AttributeError(f"module 'pandas.errors' has no attribute {name!r}")


class OutOfBoundsDatetime(ValueError):
    pass


class OutOfBoundsTimedelta(ValueError):
    pass


class IntCastingNaNError(ValueError):
    pass


class ParserError(ValueError):
    pass


class IndexingError(Exception):
    pass
