"""Evaluates lines of NumPy code in tasks and on the host, and compares their outcomes.

A line is an expression, after any statements, with "; " between them. One that ends in "# close" is compared to a
relative 1e-13 (1e-6 for float32 and 2e-3 for float16), as NumPy's own digits depend on the machine. Any other must have
the same bits and the same text. A line that raises must raise the same class, and "# same message" asks for more.
"# since 2.5" leaves a line out under an older NumPy.
"""

import math
import re

import numpy as np
import pytest

RELEASE = tuple(map(int, np.__version__.split(".")[:2]))
PROGRAM = """
import math
import warnings
import numpy as np

def describe(value):
    if isinstance(value, (tuple, list)):
        return [type(value).__name__, [describe(item) for item in value]]
    if isinstance(value, (np.dtype, np.ma.MaskedArray)):
        return describe(repr(value))
    if not isinstance(value, (np.ndarray, np.generic)):
        return [type(value).__name__, "", (), [value] if type(value) in (float, complex) else [], repr(value), ""]
    numbers = np.asarray(value).ravel().tolist() if value.dtype.kind in "fc" else []
    return [type(value).__name__, str(value.dtype), value.shape, numbers, repr(value), str(value)]

def outcome(line):
    *statements, expression = line.split("; ")
    names = {"np": np, "math": math, "nan": np.nan, "inf": np.inf}
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(SETTING + "\\n".join(statements), names)
            return describe(eval(expression, names))
    except Exception as error:
        return ["raises", [cls.__name__ for cls in type(error).__mro__ if cls.__module__ == "builtins"][0], str(error)]

SETTING = '''
v = np.array([3.5, -1.25, 0.0, 8.0, 2.0])
i = np.array([4, -2, 7, 0, 7, 1])
m = np.arange(12).reshape(3, 4)
t = np.arange(24.0).reshape(2, 3, 4)
z = np.array([1 + 2j, -0.5j, 3.0])
s = np.array(["pear", "fig", "apple"])
'''
"""
_TOLERANCES = {"float16": 2e-3, "float32": 1e-6, "complex64": 1e-6}


def _is_close(first, second, tolerance):
    size = max((abs(part) for part in (first.real, first.imag) if math.isfinite(part)), default=0)
    return all(
        (x != x and y != y) or math.isclose(x, y, rel_tol=tolerance, abs_tol=tolerance * max(size, 0.01))
        for x, y in ((first.real, second.real), (first.imag, second.imag))
    )


def _agrees(ours, theirs, line):
    if ours[0] != theirs[0] or len(ours) != len(theirs):
        return False
    if ours[0] == "raises":
        return ours == theirs if "# same message" in line else ours[1] == theirs[1]
    if len(ours) == 2:
        return len(ours[1]) == len(theirs[1]) and all(map(_agrees, ours[1], theirs[1], [line] * len(ours[1])))
    if "# close" not in line or not theirs[3]:
        return repr(ours) == repr(theirs)
    tolerance = _TOLERANCES.get(theirs[1], 1e-13)
    return ours[:3] == theirs[:3] and all(map(_is_close, ours[3], theirs[3], [tolerance] * len(ours[3])))


def require_numpy_2():
    if RELEASE < (2, 0):
        pytest.skip("tasks follow NumPy 2, and the installed NumPy is older")


def first_release(line):
    found = re.search(r"# since (\d+)\.(\d+)", line)
    return tuple(map(int, found.groups())) if found else (2, 0)


def differences(run, lines):
    """Describes each line whose outcome in a task is not NumPy's."""
    require_numpy_2()
    host = {}
    exec(PROGRAM, host)
    results = run(PROGRAM, lines, entry="outcome")
    found = []
    for index, line in enumerate(lines):
        ours = ["fails", repr(results.errors[index])] if index in results.errors else results[index].value
        if not _agrees(ours, theirs := host["outcome"](line), line):
            found.append(f"{line}\n  pysnek: {str(ours)[:700]}\n  NumPy:  {str(theirs)[:700]}")
    return found
