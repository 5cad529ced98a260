"""
>>> 1 + 1
2
"""

import doctest
import functools
import sys
import unittest

__test__ = {"extra": ">>> int('x')\nTraceback (most recent call last):\nValueError: other"}


@functools.cache
def square(n):
    """
    >>> square(3)
    9
    >>> square(4)  # doctest: +SKIP
    0
    """
    return n * n


class Box:
    @property
    def size(self):
        """
        >>> Box().size
        2
        """
        return 1


runner = doctest.DocTestRunner()
for test in doctest.DocTestFinder().find(sys.modules[__name__]):
    print(test.name, [(each.source, each.want, each.exc_msg, each.lineno) for each in test.examples])
    print(runner.run(test, out=lambda text: None))
print(runner.failures, runner.tries)

result = doctest.DocTestSuite().run(unittest.TestResult())
print(result.testsRun, len(result.failures))
try:
    doctest.testmod(raise_on_error=True)
except doctest.DocTestFailure as failure:
    print(failure.test.name, repr(failure.got))
