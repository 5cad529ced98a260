"""collections.abc: the host's own abstract classes."""

from _collections_abc import *  # noqa: F403
from _collections_abc import MutableSequence, __all__, _CallableGenericAlias  # noqa: F401

from _runtime import deque

MutableSequence.register(deque)
