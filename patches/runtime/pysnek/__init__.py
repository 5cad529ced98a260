"""The part of the pysnek package that a task can import."""

from __future__ import annotations

from _runtime import Unsupported as Unsupported
from _runtime import lacking

from . import device as device

run_many, Interpreters = lacking("in a task, pysnek.run_many"), lacking("in a task, pysnek.Interpreters")
