"""Says how tasks make their copies of NumPy's random generators: see patches/packages/numpy/random."""

import sys
from types import MethodType
from typing import Any

from pysnek._serialize.capture.task_names import in_task

_BIT_GENERATORS = "MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64"


def _is_named(cls: type, *names: str) -> bool:
    """NumPy loads its module `random` only when that is first used."""
    return cls.__name__ in names and cls is getattr(sys.modules.get("numpy.random"), cls.__name__, None)


def _is_a(subject: object, *names: str) -> bool:
    return _is_named(type(subject), *names)


def is_bit_generator_class(cls: type) -> bool:
    return _is_named(cls, *_BIT_GENERATORS)


def is_bit_generator(subject: object) -> bool:
    return is_bit_generator_class(type(subject))


def bit_generator_recipe(generator: Any, state: dict[str, Any]) -> tuple[Any, ...]:
    sequence = generator.seed_seq if _is_a(generator.seed_seq, "SeedSequence") else None
    return in_task("numpy.random._bit_generators", "restored"), (type(generator).__name__, state, sequence)


def generator_recipe(subject: Any) -> tuple[Any, ...] | None:
    if is_bit_generator(subject):
        return bit_generator_recipe(subject, subject.state)
    if _is_a(subject, "Generator"):
        return in_task("numpy.random", "Generator"), (subject.bit_generator,)
    if _is_a(subject, "RandomState"):
        state = subject.get_state(legacy=False)
        arguments = subject._bit_generator, state["has_gauss"], state["gauss"]
        return in_task("numpy.random.mtrand", "restored_random_state"), arguments
    if _is_a(subject, "SeedSequence"):
        parts = subject.entropy, subject.spawn_key, subject.pool_size, subject.n_children_spawned
        return in_task("numpy.random._seed_sequence", "restored_sequence"), parts
    if type(subject) is MethodType and _is_a(subject.__self__, "Generator", "RandomState"):
        return getattr, (subject.__self__, subject.__name__)
    return None
