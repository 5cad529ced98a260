"""Ordinary Python on a GPU, one interpreter for each thread."""

import importlib
from typing import TYPE_CHECKING

from pysnek._api.profile import profile
from pysnek._api.results import Result, Results
from pysnek._api.run_many import run_many
from pysnek._base.errors import BackendError, CaptureError, ResultError, StepLimitExceeded, Timeout, Unsupported
from pysnek._base.import_hooks import after_import as _after_import
from pysnek._runtime.backends.local import release_memory

if TYPE_CHECKING:
    from pysnek import device
    from pysnek._api.apply.dispatch import apply
    from pysnek._api.compare import compare
    from pysnek._api.embedding import embedding_image, get_include
    from pysnek._api.interpreters import Interpreters
    from pysnek._api.pools import Executor, Pool
    from pysnek._api.scoring.score import score
    from pysnek._api.scoring.scores import Outcome, Score, Scores

__all__ = [
    "BackendError",
    "CaptureError",
    "Executor",
    "Interpreters",
    "Outcome",
    "Pool",
    "Result",
    "ResultError",
    "Results",
    "Score",
    "Scores",
    "StepLimitExceeded",
    "Timeout",
    "Unsupported",
    "apply",
    "compare",
    "device",
    "embedding_image",
    "get_include",
    "profile",
    "release_memory",
    "run_many",
    "score",
]
_LAZY_MODULES = {
    "Executor": "._api.pools",
    "Pool": "._api.pools",
    "Interpreters": "._api.interpreters",
    "Outcome": "._api.scoring.scores",
    "Score": "._api.scoring.scores",
    "Scores": "._api.scoring.scores",
    "score": "._api.scoring.score",
    "apply": "._api.apply.dispatch",
    "compare": "._api.compare",
    "embedding_image": "._api.embedding",
    "get_include": "._api.embedding",
}


def __getattr__(name: str) -> object:
    """These are imported on first use, since most programs need only run_many()."""
    if name == "device":
        return importlib.import_module(".device", __name__)
    if name in _LAZY_MODULES:
        return getattr(importlib.import_module(_LAZY_MODULES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _joblib_backend(**keywords: object) -> object:
    return importlib.import_module("._api.pools.joblib_backend", __name__).SharedBackend(**keywords)


_after_import("joblib", lambda joblib: joblib.register_parallel_backend("pysnek", _joblib_backend))
