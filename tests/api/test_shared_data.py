"""Bound arrays, and the module pysnek.device."""

import operator

import numpy as np
import pytest

import pysnek
from pysnek import device
from pysnek.device import index

DEVICE = "from pysnek.device import *\n"


@pytest.mark.parametrize(
    "dtype", "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64".split()
)
def test_elements_of_each_type(group_of, dtype):
    group, given, out = group_of(4), np.arange(4).astype(dtype), np.zeros(4, dtype)
    group.bind("given", given)
    group.bind("out", out, writable=True)
    assert group.exec(DEVICE + "out[index()] = given[-1 - index()]\ngiven[index()]").values() == given.tolist()
    assert out.tolist() == given.tolist()[::-1]


def test_shapes_slices_and_strides(group_of):
    group, whole = group_of(1), np.arange(60).reshape(3, 4, 5)
    view = whole[::-1, 1:, ::2]
    group.bind("a", view, writable=True)
    expressions = "a.shape, len(a), a.ndim, a.size, a[1, 2, 0], a[2][0][-1], a[::-2].tolist(), list(a[1][1][1:])"
    assert group.eval(expressions).values() == [eval(expressions, {"a": view})]
    expected = whole.copy()
    changes = "a[0, 1] = -1; a[1][:2] = [[1, 2, 3], [4, 5, 6]]; a[2, 2, 2] += 100"
    exec(changes, {"a": expected[::-1, 1:, ::2]})
    group.exec(changes).values()
    assert (whole == expected).all()


def test_bounds_and_permissions(group_of):
    group, fixed, small = group_of(1), np.arange(3), np.zeros(3, np.uint8)
    group.bind("fixed", fixed)
    group.bind("small", small, writable=True)
    failures = dict.fromkeys(["fixed[3]", "fixed[-4]", "fixed[0, 0]", "small[3] = 1", "fixed[2**70]"], IndexError)
    failures |= {"fixed[0] = 1": ValueError, "atomic_add(fixed, 0, 1)": ValueError, "small[0] = 256": OverflowError}
    failures |= {"small[0] = 'a'": ValueError, "fixed[1.0]": IndexError, "atomic_add([0], 0, 1)": TypeError}
    failures |= {"fixed.flags.writeable = True": ValueError, "fixed._offset = 0; fixed[0] = 1": IndexError}
    failures |= {"fixed._offset = 9; fixed[0]": IndexError}
    assert {source: type(group.exec(DEVICE + source)[0].error) for source in failures} == failures
    assert fixed.tolist() == [0, 1, 2] and not small.any()


def test_what_cannot_be_bound(group_of):
    group, frozen = group_of(1), np.broadcast_to(1, 3)
    for array, error in (
        ([1], TypeError),
        (np.array(["a"]), TypeError),
        (np.array(1), ValueError),
        (frozen, ValueError),
    ):
        with pytest.raises(error):
            group.bind("a", array, writable=True)


def test_each_command_sees_the_hosts_changes(group_of):
    group, array = group_of(2), np.zeros(1)
    group.bind("a", array)
    array[0] = 2.5
    assert group.exec("old = a\na[0]").values() == [2.5, 2.5]
    group[1:].bind("a", np.ones(1))
    assert group.eval("a[0]").values() == [2.5, 1.0]
    group.bind("a", np.empty(0))
    assert "no longer bound" in str(group.eval("old[0]")[0].error) and group.eval("list(a)").values() == [[], []]


def test_a_device_array_is_used_in_place(backend, group_of):
    if backend != "cuda":
        pytest.skip("it needs a GPU")
    from pycuda import gpuarray

    group = group_of(100)
    with group._group.backend.machine.in_use():
        array = gpuarray.to_gpu(np.arange(100, dtype=np.float32))
        group.bind("a", array, writable=True)
        group.exec(DEVICE + "a[index()] *= 2").values()
        assert array.get().tolist() == list(range(0, 200, 2))
        group.close()
        del array


@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "float32", "float64"])
def test_atomics(group_of, dtype):
    group, cells = group_of(1000), np.array([0, 1000, 5000, 0, 0, 7], dtype)
    group.bind("cells", cells, writable=True)
    results = group.exec(
        DEVICE + "atomic_sub(cells, 1); atomic_min(cells, 2, index() + 3); atomic_max(cells, 3, index())\n"
        "atomic_add(cells, 0, 1), atomic_cas(cells, 4, 0, 9) == 0, atomic_exchange(cells, 5, 8) == 7"
    )
    tickets, swapped, exchanged = zip(*results.values(), strict=True)
    assert sorted(tickets) == list(range(1000)) and sum(swapped) == sum(exchanged) == 1
    assert cells.tolist() == [1000, 0, 3, 999, 9, 8]


@pytest.mark.parametrize("dtype", ["int32", "uint32", "int64", "uint64"])
def test_an_atomic_that_overflows_is_an_error_and_changes_nothing(group_of, dtype):
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    edges = sorted({least, least + 1, max(least, -1), 0, 1, most - 1, most})
    cases = [(start, amount, sign) for start in edges for amount in edges for sign in (1, -1)]
    group, cells = group_of(len(cases)), np.array([case[0] for case in cases], dtype)
    group.bind("cells", cells, writable=True)
    group.exec(DEVICE + "def f(_, n, sign): return (atomic_add if sign > 0 else atomic_sub)(cells, index(), n)")
    for (start, amount, sign), result, cell in zip(cases, group.call("f", cases, star=True), cells, strict=True):
        if least <= start + sign * amount <= most:
            assert (result.value, cell) == (start, start + sign * amount)
        else:
            assert (type(result.error), cell) == (OverflowError, start)
    with pytest.raises(OverflowError):
        device.atomic_add(np.array([most], dtype), 0, 1)


def test_bitwise_atomics(group_of):
    group, cells = group_of(8), np.array([[0, 511, 1]])
    group.bind("cells", cells, writable=True)
    source = (
        "bit = 1 << index()\natomic_or(cells, (0, 0), bit), atomic_and(cells[0], 1, ~bit), atomic_xor(cells[0], 2, bit)"
    )
    group.exec(DEVICE + source).values()
    assert cells.tolist() == [[255, 256, 254]]


def test_a_spinning_interpreter_lets_the_others_start(group_of):
    group = group_of(6)
    group.bind("arrived", np.zeros(1, int), writable=True)
    assert group.exec(DEVICE + "atomic_add(arrived, 0, 1)\nwhile arrived[0] < count(): pass").values() == [None] * 6


def test_barrier(group_of):
    group, cells = group_of(3000), np.zeros(3000, int)
    group.bind("cells", cells, writable=True)
    source = "for turn in range(3):\n    cells[index()] += index()\n    barrier()\n"
    source += "    seen = cells[index() - 1]\n    barrier()\nseen"
    assert group.exec(DEVICE + source).values() == [3 * ((n - 1) % 3000) for n in range(3000)]


def test_allreduce(group_of):
    group = group_of(2500)
    group.exec(DEVICE + "import operator")
    assert set(group.eval("allreduce(index()), allreduce(index() / 2, max), allreduce(2**62)").values()) == {
        (sum(range(2500)), 1249.5, 2500 * 2**62)
    }
    assert set(group[::-1].eval("allreduce(str(index() % 7))").values()) == {"".join(str(n % 7) for n in range(2500))}


def test_allreduce_of_any_values_in_order(group_of):
    group = group_of(5)
    group.exec(DEVICE + "class Box:\n    def __init__(self, items): self.items = items")
    assert group.eval("allreduce(index(), op=lambda a, b: a * 10 - b)").values() == [-1234] * 5
    source = "box = allreduce(Box([index()]), lambda a, b: Box(a.items + b.items))\ntype(box) is Box, box.items"
    assert group.exec(source).values() == [(True, [0, 1, 2, 3, 4])] * 5
    assert group.eval("allreduce(None, lambda a, b: a)").values() == [None] * 5
    assert group_of(1).exec(DEVICE + "barrier(), allreduce([1])").values() == [(None, [1])]


@pytest.mark.parametrize(
    "source",
    [
        "if index(): barrier()",
        "1 / index()\nallreduce(1)",
        "barrier() if index() else allreduce(1)",
        "allreduce(1, lambda a, b: 1 / 0)",
    ],
)
def test_a_barrier_that_cannot_be_met_is_an_error(group_of, source):
    group = group_of(4)
    assert [type(result.error) for result in group.exec(DEVICE + source)[1:]] == [RuntimeError] * 3
    assert "only 2 of the 4" in str(group[:2].eval("barrier()")[0].error)
    assert group.eval("allreduce(1)").values() == [4] * 4


def share(value):
    device.barrier()
    return index(), pysnek.device.count(), value / device.allreduce(value, op=operator.add)


def test_under_cpython_the_group_is_of_one(run):
    assert share(5) == (0, 1, 1.0)
    assert run(share, [1, 3]).values() == [(0, 2, 0.25), (1, 2, 0.75)]
    cells = np.array([5, 0])
    assert (device.atomic_add(cells, 0, 2), device.atomic_cas(cells, 1, 0, 4), cells.tolist()) == (5, 0, [7, 4])
    assert run("import pysnek.device\nsorted(pysnek.device.__all__)").values() == [sorted(device.__all__)]


def test_a_view_does_not_leave_its_interpreter(group_of):
    group = group_of(1)
    group.bind("rows", np.eye(2))
    with pytest.raises(pysnek.ResultError, match="copy"):
        group.eval("rows[0]").values()
    assert group.eval("rows[0].copy()").to_numpy().tolist() == [[1, 0]]


def check_views_of_one_array(group):
    grid = np.zeros((2, 4), np.int64)
    group[:2].bind("row", grid[0], writable=True)
    group[2:].bind("row", grid[0], writable=True)
    group.bind("column", grid[::-1, 1], writable=True)
    group.bind("whole", grid)
    group.exec("from pysnek.device import *\nrow[index()] = index() + 1\natomic_add(column, 0, 10)\nbarrier()").values()
    assert grid.tolist() == [[1, 2, 3, 4], [0, 40, 0, 0]]
    assert group[0].exec("column[1] = 7\nwhole[0, 1], row[1]").values() == [(7, 7)]


def test_views_of_one_array_share_their_writes(group_of):
    check_views_of_one_array(group_of(4))


def test_views_of_one_array_share_their_copy_on_a_device(driver):
    with pysnek.Interpreters(4, backend="cuda") as group:
        check_views_of_one_array(group)
