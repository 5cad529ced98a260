"""Every public name of NumPy works in a task, or says that it is missing."""

import numpy as np
import pytest
from comparing import require_numpy_2

import pysnek


def has(subject, name):
    try:
        return hasattr(subject, name)
    except ValueError:
        return True


@pytest.mark.parametrize("owner", ["np", "np.zeros(1)", "np.int8(1)", "np.dtype(int)", "np.add", "np.nditer(1)"])
def test_every_public_name_is_known(run, owner):
    require_numpy_2()
    subject = eval(owner)  # Some releases list names that they have removed.
    names = [name for name in getattr(subject, "__all__", dir(subject)) if name[0] != "_" and has(subject, name)]
    results = run(f"import numpy as np\ndef f(name): getattr({owner}, name)", names, entry="f")
    assert [names[place] for place, error in results.errors.items() if isinstance(error, AttributeError)] == []


def test_the_version_is_that_of_the_installed_numpy(run):
    assert run("import numpy\nnumpy.__version__, numpy.version.version").values() == [(np.__version__,) * 2]


@pytest.mark.parametrize(
    "use, name",
    [
        ("np.load('a')", "numpy.load"),
        ("np.sort(np.ma.array([1], mask=[1]))", "numpy.ma.MaskedArray"),
        ("np.ones(1) @ np.ma.array([1], mask=[1])", "numpy.ma.MaskedArray"),
        ("np.ma.array([1]).harden_mask()", "numpy.ma.MaskedArray.harden_mask"),
        ("np.add.types", "numpy.ufunc.types"),
        ("__import__('numpy.lib.recfunctions').lib.recfunctions.merge_arrays([])", "recfunctions.merge_arrays"),
        ("np.sort(type('Units', (), {'__array_function__': 0})())", "Units.__array_function__"),
        ("np.ma.polyfit([1], [1], 0)", "numpy.ma.polyfit"),
        ("np.dtype('>(2,)i4')", ">i4"),
        ("np.zeros(1).tofile('a')", "numpy.ndarray.tofile"),
        ("np.zeros(1, '>i4')", ">i4"),
    ],
)
def test_what_is_missing_is_unsupported_only_if_reached(run, use, name):
    source = f"import numpy as np\ndef f(is_reached):\n    return is_reached and {use}"
    skipped, reached = run(source, [False, True], entry="f")
    assert skipped.value is False
    assert isinstance(reached.error, pysnek.Unsupported) and name in str(reached.error)
    assert reached.error.__traceback__.tb_lineno == 3


def test_a_name_that_numpy_lacks_too_is_an_attribute_error(run):
    assert run("import numpy\nhasattr(numpy, 'float')").values() == [False]


def test_a_warning_names_the_programs_line(run):
    [result] = run("import numpy as np\n\nnp.log(np.zeros(2))")
    assert ":3: RuntimeWarning: divide by zero encountered in log" in result.stderr
