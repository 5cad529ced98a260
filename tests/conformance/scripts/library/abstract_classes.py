"""Verdicts on the builtin types are made ahead, and must follow later registrations."""

import collections.abc
import numbers

SAMPLES = 1, True, 1.5, 1j, "a", b"a", [], (), {}, set(), frozenset(), range(1), None
CLASSES = [getattr(module, name) for module in (collections.abc, numbers) for name in sorted(module.__all__)]


def show():
    for cls in CLASSES:
        if cls.__name__ != "ByteString":
            print(cls.__name__, [isinstance(sample, cls) + issubclass(type(sample), cls) for sample in SAMPLES])


class Bag(collections.abc.Collection):
    pass


show()
Bag.register(int)
numbers.Real.register(collections.abc.Mapping)
print(isinstance(True, collections.abc.Sized), isinstance({}, numbers.Complex), isinstance(1.5, Bag))
show()
