"""Pool and Executor, which take the place of the standard library's pools of processes."""

from pysnek._api.pools.executor import Executor
from pysnek._api.pools.pool import Pool

__all__ = ["Executor", "Pool"]
