"""Ordinary Python on a GPU, one interpreter for each thread."""

from ._api import run_many
from ._errors import BackendError, CaptureError, ResultError, StepLimitExceeded, Timeout, Unsupported
from ._profile import profile
from ._results import Result, Results

__all__ = [
    "BackendError",
    "CaptureError",
    "Result",
    "ResultError",
    "Results",
    "StepLimitExceeded",
    "Timeout",
    "Unsupported",
    "profile",
    "run_many",
]
