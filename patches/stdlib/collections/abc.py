"""collections.abc: the host's own abstract classes."""

from _collections_abc import *  # noqa: F403
from _collections_abc import MutableSequence, __all__, _CallableGenericAlias  # noqa: F401

from _runtime import deque

MutableSequence.register(deque)

# The library of a 3.11 host lacks Buffer.
if "Buffer" not in __all__:

    class Buffer(metaclass=type(MutableSequence)):
        __slots__ = ()

        @classmethod
        def __subclasshook__(cls, subclass: type) -> object:
            return True if cls is Buffer and hasattr(subclass, "__buffer__") else NotImplemented

    __all__ = [*__all__, "Buffer"]

# That of a 3.15 host no longer exports ByteString.
if "ByteString" not in __all__:

    class ByteString(Sequence):  # noqa: F405
        __slots__ = ()

    __all__ = [*__all__, "ByteString"]
    ByteString.register(bytes), ByteString.register(bytearray)

for _ in (bytes, bytearray, memoryview):
    Buffer.register(_)
