"""Modules of patches/ that the host loads too. What they define travels to the tasks by its name."""

import functools
import importlib.util
import sys
from typing import Any

from pysnek._base.origins import PATCHES


def _load(folder: str, name: str) -> Any:
    spec = importlib.util.spec_from_file_location(f"pysnek.{name}", PATCHES / folder / "pysnek" / f"{name}.py")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    vars(module).pop("__getattr__", None)  # It is for tasks; here, pickle searches every module by its attributes.
    return sys.modules.setdefault(spec.name, module)


@functools.cache
def calls() -> Any:
    return _load("adapters", "_calls")
