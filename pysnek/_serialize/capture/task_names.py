"""Refers to the functions of patches/ that the host cannot load, so that they can travel like any library's."""

import functools
from dataclasses import dataclass
from typing import NoReturn


@dataclass(frozen=True)
class TaskName:
    module: str
    name: str

    def __call__(self, *arguments: object) -> NoReturn:
        raise TypeError(f"{self.module}.{self.name} exists only in tasks")


@functools.cache
def in_task(module: str, name: str) -> TaskName:
    """Gives the same object each time, since an image knows its definitions by their identity."""
    return TaskName(module, name)
