"""The release of NumPy that the stand-in follows: the caller's, or 2.0 if that is older.

Where releases give different answers, the code compares RELEASE with the one that brought the change.
"""

from _version_of_numpy import VERSION

_NEWEST_KNOWN = "2.6"
RELEASE = max((2, 0), tuple([int(part) for part in (VERSION or _NEWEST_KNOWN).split(".")[:2]]))
