"""Ordinary Python on a GPU, one interpreter for each thread."""

import importlib
from typing import TYPE_CHECKING

from ._api import run_many
from ._errors import BackendError, CaptureError, ResultError, StepLimitExceeded, Timeout, Unsupported
from ._profile import profile
from ._results import Result, Results

if TYPE_CHECKING:
    from . import device
    from ._apply import apply
    from ._compare import compare
    from ._embedding import embedding_image, get_include
    from ._interpreters import Interpreters
    from ._pools import Executor, Pool

__all__ = [
    "BackendError",
    "CaptureError",
    "Executor",
    "Interpreters",
    "Pool",
    "Result",
    "ResultError",
    "Results",
    "StepLimitExceeded",
    "Timeout",
    "Unsupported",
    "apply",
    "compare",
    "device",
    "embedding_image",
    "get_include",
    "profile",
    "run_many",
]
_HOMES = {
    "Executor": "._pools",
    "Pool": "._pools",
    "Interpreters": "._interpreters",
    "apply": "._apply",
    "compare": "._compare",
    "embedding_image": "._embedding",
    "get_include": "._embedding",
}


def __getattr__(name: str) -> object:
    """These are imported on first use, since most programs need only run_many()."""
    if name == "device":
        return importlib.import_module(".device", __name__)
    if name in _HOMES:
        return getattr(importlib.import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
