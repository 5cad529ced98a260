"""NumPy's values go to tasks and come back as themselves."""

import numpy as np
import pytest
from comparing import require_numpy_2
from numpy.testing import assert_array_equal

import pysnek

RECORDS = np.array([(2, 1.5, "ab", [1, 2]), (3, 0.5, "c", [3, 4])], "i4, f8, U3, (2,)i2")
GRID = np.arange(12).reshape(3, 4)
VALUES = [
    *(np.arange(3).astype(code) for code in "?bBhHiIlLefdFDO"),
    *(np.dtype(code).type(1) for code in "?bBhHiIlLefdFD"),
    *(GRID.T, GRID[::-1, 1::2], np.zeros((0, 2)), np.array(2.5), np.array(["a", "bé"]), np.array([b"xy"])),
    *(
        RECORDS,
        RECORDS[1],
        RECORDS.view(np.recarray),
        np.array(["2024-02-29", "NaT"], "M8[D]"),
        np.array([[1], None], "O"),
    ),
    *(np.datetime64("2024-02"), np.timedelta64(3, "h"), np.str_("a"), np.bytes_(b"a"), np.dtype("U2"), RECORDS.dtype),
    np.float32,
]


class Measured(np.ndarray):
    def __array_finalize__(self, source):
        self.unit = getattr(source, "unit", None)


def shown(values):
    return [(type(value), repr(value)) for value in values]


def test_inputs_and_results_keep_their_class_dtype_and_elements(run):
    results = run(lambda value: (value, repr(value)), VALUES).values()
    assert shown(value for value, _ in results) == shown(VALUES)
    require_numpy_2()
    assert [text for _, text in results] == list(map(repr, VALUES))


def test_captured_values_keep_their_class_dtype_and_elements(run):
    assert shown(run(lambda index: VALUES[index], range(len(VALUES))).values()) == shown(VALUES)


def test_a_source_returns_numpys_own_classes(run):
    source = "import numpy as np\nnp.arange(3)[::-1], np.float64(2), np.arange(2) > 0, np.True_, np.array([1j])[0]"
    expected = np.arange(3)[::-1], np.float64(2), np.arange(2) > 0, np.True_, np.complex128(1j)
    assert shown(run(source).values()[0]) == shown(expected)


def test_other_byte_orders_and_padding_become_the_plain_layout(run):
    inputs = [np.array([1, 256], ">i4"), np.array([(1, 2.0)], np.dtype("i1, f8", align=True)), np.longlong(3)]
    assert run(lambda value: value.tolist(), inputs).values() == [[1, 256], [(1, 2.0)], 3]


def test_a_captured_array_is_private_to_the_task_that_writes_it(run):
    table = np.zeros(100_000)

    def mark(index):
        view = table[index:]
        view[0] += 1
        return table[:3]

    assert_array_equal(run(mark, range(3)).to_numpy(), np.eye(3), strict=True)
    assert not table.any()


def test_apply_refuses_a_write_to_a_captured_array(backend):
    totals = np.zeros(3)

    def count(index):
        totals[index] += 1

    with pytest.raises(pysnek.Unsupported, match="totals"):
        pysnek.apply(count, [0, 1], backend=backend)


def test_a_subclass_keeps_its_attributes(run):
    weights = np.arange(3.0).view(Measured)
    weights.unit = "kg"
    [(doubled, given)] = run(lambda given: (weights[1:] * 2, given), [weights]).values()
    assert [(type(each), each.unit, each.tolist()) for each in (doubled, given)] == [
        (Measured, "kg", [2.0, 4.0]),
        (Measured, "kg", [0.0, 1.0, 2.0]),
    ]


@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "u8", "f2", "f4", "f8", "c16", "U2", "O"])
@pytest.mark.parametrize("shape", [(3, 4), (2, 3, 2), (2, 0)])
def test_rows_are_arrays_and_results_are_stacked(run, dtype, shape):
    inputs = np.arange(np.prod(shape)).reshape(shape).astype(dtype)
    assert_array_equal(run(lambda row: row[::-1], inputs).to_numpy(), inputs[:, ::-1], strict=True)


def test_run_many_gives_pythons_numbers_and_pools_give_numpys(run, backend):
    def kinds(*values):
        return [type(value).__name__ for value in values]

    numbers, rows = np.array([0.5], np.float32), np.array([[1, 2]], np.int16)
    assert run(kinds, numbers).values() == [["float"]]
    assert run(kinds, rows, star=True).values() == [["int", "int"]]
    assert pysnek.apply(lambda value: type(value) is float, numbers, backend=backend).all()
    with pysnek.Pool(backend=backend) as pool, pysnek.Executor(backend=backend) as executor:
        assert pool.map(kinds, numbers) == list(pool.imap(kinds, numbers)) == [["float32"]]
        assert list(executor.map(kinds, numbers)) == [["float32"]]
        assert pool.starmap(kinds, rows) == [["int16", "int16"]]
        assert pool.map(kinds, rows) == [["ndarray"]]


def test_rows_are_arrays_in_a_group_and_with_stdin(run, group_of):
    group = group_of(3)
    group.exec("def total(row): return int(row.sum())")
    assert group.call("total", GRID).values() == [6, 22, 38]
    assert run(lambda row: row.sum() + int(input()), GRID, stdin=["1", "2", "3"]).values() == [7, 24, 41]


def test_to_numpy_keeps_a_common_dtype_and_fills_failures(run):
    assert_array_equal(run(np.float32, [1, 2]).to_numpy(), np.float32([1, 2]), strict=True)
    assert_array_equal(run(lambda n: n and np.float64(n / 2), [0, 1]).to_numpy(), np.array([0, 0.5]), strict=True)
    assert_array_equal(run(lambda n: np.full(2, 1 // n), [1, 0]).to_numpy(fill=np.nan), [[1, 1], [np.nan] * 2])
    assert run(np.arange, [1, 2]).to_numpy().dtype == object
    with pytest.raises(ValueError, match="would change"):
        run(lambda n: np.full(2, n), [300]).to_numpy(np.uint8)


def test_a_bound_array_is_an_array_with_any_strides(group_of):
    grid, group = GRID.copy(), group_of(2)
    group.bind("view", grid.T[::-1], writable=True)
    assert_array_equal(group.eval("(2 * view).sum(0)").to_numpy(), [2 * grid.sum(1)] * 2)
    group.exec("from pysnek.device import *\nview[index()] = -1\natomic_add(view[2:], (1, 2), view[2, 0])")
    assert grid.tolist() == [[0, 1, -1, -1], [4, 5, -1, -1], [10, 9, -1, -1]]


@pytest.mark.parametrize(
    "value, words",
    [(np.longdouble(1), "float128"), (np.ma.array([1], mask=[1]), "MaskedArray"), (np.datetime64(1, "ps"), "ps")],
)
def test_what_tasks_lack_is_refused_by_name(run, value, words):
    with pytest.raises(pysnek.CaptureError, match=words):
        run(str, [value])


def test_a_masked_array_comes_back_as_numpys(run):
    [(array, element)] = run("import numpy as np\na = np.ma.masked_equal([1, 2], 2)\na, a[1]").values()
    assert repr(array) == repr(np.ma.masked_equal([1, 2], 2))
    assert element is np.ma.masked


def test_captured_tools_of_numpy_work(agrees):
    from numpy import float32, sqrt

    double, limits, total = np.vectorize(lambda x: 2 * x), np.finfo(float32), np.add.reduce
    agrees(lambda n: (double([n]).tolist(), float32(n) + limits.eps, sqrt(n), total([n, n]), np.r_[:n].sum()), [4])


@pytest.mark.parametrize(
    "change",
    ["_offset = 99", "_strides = (2**30,)", "_storage = 0", "_storage = [1]", "_storage = None", "_strides = 'a'"],
)
@pytest.mark.parametrize("use", ["a", "a + 1", "a.sum()", "a[[2]]", "a.tolist()", "np.sort(a)", "a @ a"])
def test_a_spoiled_array_fails_only_its_own_task(run, change, use):
    good = "import numpy as np\na = np.arange(3.0)\n"
    spoiled, sound = run([f"{good}a.{change}\n{use}", f"{good}a.sum()"])
    assert sound.value == 3
    assert not spoiled.ok or change == "_strides = 'a'"
