"""Pool and Executor, which take the place of the standard library's pools of processes."""

from .executor import Executor
from .pool import Pool

__all__ = ["Executor", "Pool"]
