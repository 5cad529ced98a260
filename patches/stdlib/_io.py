"""The name under which CPython's library finds the classes of `io`."""

from io import *  # noqa: F403
