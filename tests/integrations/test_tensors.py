"""Arrays: captured by a function, and lent to and by pysnek, on the host and on a device."""

import gc

import numpy as np
import pytest

import pysnek
from pysnek import _core

DTYPES = "bool int8 uint8 int16 int32 int64 float16 float32 float64".split()


class Lender:
    """Has only DLPack. The pretend driver's memory is the host's, so an array may claim to be on its device."""

    def __init__(self, array, device=(1, 0)):
        self.array, self.__dlpack_device__ = array, lambda: device

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)


class Described:
    def __init__(self, array):
        self.array, self.__cuda_array_interface__ = array, array.__array_interface__


def views(dtype):
    grid = (np.arange(24).reshape(6, 4) % 5).astype(dtype)
    return grid[0], grid[:, 1], grid[::-2, 2], grid, grid.T, grid[1::2, ::3], grid[:0]


def expected_of(array):
    return [
        np.array(row, str(array.dtype).removeprefix("torch.")) if array.ndim == 2 else row for row in array.tolist()
    ]


def borrowed(results):
    address, kind, bits, shape, _ = _core.describe_tensor(capsule := results.__dlpack__())
    interface = {"data": (address, True), "shape": shape, "typestr": f"<{'iuf   b'[kind]}{bits // 8}", "version": 3}
    return np.asarray(type("Borrowed", (), {"__array_interface__": interface, "capsule": capsule})())


@pytest.mark.parametrize("dtype", [*DTYPES, "uint64"])
def test_device_arrays_are_read_in_place(dtype, driver):
    for array in views(dtype):
        for lent in (Lender(array, (2, 0)), Described(array)):
            assert pysnek.run_many(repr, lent, backend="cuda").values() == list(map(repr, expected_of(array)))


@pytest.mark.parametrize(
    "function", [lambda n: n * 2**55 - 1, lambda n: n / 2, lambda n: n > 1, lambda n: n % 2 or 0.5]
)
def test_numeric_results_stay_on_the_device(function, driver):
    numbers, read = np.arange(4).repeat(1000), []
    copy = driver.memcpy_dtoh
    driver.memcpy_dtoh = lambda array, address: read.append(array.nbytes) or copy(array, address)
    results = pysnek.run_many(function, Described(numbers), backend="cuda")
    array = borrowed(results)
    assert results.__dlpack_device__() == (2, 0) and max(read) < len(numbers)
    assert pysnek.run_many(lambda n: n, results, backend="cuda").values() == array.tolist()
    assert results.values() == array.tolist() == list(map(function, numbers.tolist()))
    del results
    gc.collect()
    assert array.tolist() == list(map(function, numbers.tolist()))


def test_other_results_are_sent_to_the_device(driver):
    assert borrowed(pysnek.run_many([abs, float], range(-2, 0), backend="cuda")).tolist() == [[2, 1], [-2, -1]]
    with pytest.raises(ZeroDivisionError):
        pysnek.run_many(lambda n: 1 // n, Described(np.arange(3)), backend="cuda").__dlpack__()
    with pytest.raises(TypeError, match="numbers"):
        pysnek.run_many(str, Described(np.arange(3)), backend="cuda").__dlpack__()
    with pytest.raises(ValueError, match="on device 0"):
        pysnek.run_many(str, Described(np.arange(3)), device=1)


def test_device_picks_a_card(driver):
    opened = []
    driver.Device = lambda card: opened.append(card) or driver
    driver.Device.count = lambda: 2
    assert pysnek.run_many(abs, [-1], device="cuda:1").__dlpack_device__() == (2, 1)
    assert pysnek.run_many(abs, [-1], device=0).values() == [1]
    assert opened == [1, 0]
    with pytest.raises(pysnek.BackendError, match="no device 2"):
        pysnek.run_many(abs, [1], device=2)
    for keywords in ({"device": -1}, {"device": "tpu"}, {"device": 0, "backend": "cpu"}):
        with pytest.raises(ValueError, match="device"):
            pysnek.run_many(abs, [1], **keywords)


def test_host_arrays(backend):
    for array in views("int32"):
        assert pysnek.run_many(repr, Lender(array), backend=backend).values() == list(map(repr, expected_of(array)))
    assert np.from_dlpack(pysnek.run_many(abs, [-1, 2], backend="cpu")).tolist() == [1, 2]
    halves = pysnek.apply(lambda row: sum(row) / 2, np.arange(6).reshape(3, 2), backend=backend)
    assert halves.dtype == np.float64 and halves.tolist() == [0.5, 2.5, 4.5]
    assert pysnek.apply(str, np.arange(2), backend=backend).tolist() == ["0", "1"]
    assert pysnek.apply(lambda n: [1, "two", None, 0.5][n], range(4), backend=backend) == [1, "two", None, 0.5]
    assert pysnek.apply(lambda n: [1, None, 0.5][n], range(3), backend=backend) == [1, None, 0.5]


@pytest.mark.parametrize("where", ["cuda", "cpu"])
@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_real_device_arrays(library, where, gpu):
    module = pytest.importorskip(library)
    move = module.asarray if library == "cupy" else lambda array: module.from_numpy(array).cuda()
    for dtype in DTYPES:
        grid = move(views(dtype)[3])
        for array in (grid[0], grid[:, 1], grid, grid.T, grid[1::2, ::3]):
            assert pysnek.run_many(repr, array, backend=where).values() == list(map(repr, expected_of(array)))
    numbers = move(np.arange(300_000)) * 3
    for function in (lambda n: n + 1, lambda n: n / 2, lambda n: n % 2 == 0):
        applied = pysnek.apply(function, numbers, backend=where)
        assert type(applied) is type(numbers) and applied.device == numbers.device
        assert applied.tolist() == list(map(function, numbers.tolist()))
    assert module.from_dlpack(pysnek.run_many(abs, range(-3, 0), backend="cuda")).tolist() == [3, 2, 1]
    if library == "torch":
        halves = module.tensor([0.5, -2.0], dtype=module.bfloat16, device="cuda", requires_grad=True)
        assert pysnek.run_many(abs, halves, backend=where).values() == [0.5, 2.0]


@pytest.mark.parametrize("dtype", [*DTYPES, "uint64", ">i4", "U2", "complex128", object])
def test_a_captured_array_is_a_table(dtype, run):
    grid = views(dtype)[4]

    def look(_):
        rows = [[item for item in row] for row in grid]
        return (
            len(grid),
            grid.shape,
            rows,
            grid[1, -1],
            grid[2][3],
            list(grid[0][1:3]),
            list(grid[:, 2]),
            grid[1, ::2][1],
        )

    assert run(look, [0]).values() == [look(0)]


def test_a_captured_array_is_current(run):
    table = np.arange(3)
    assert isinstance(run(lambda place: table[place], [3])[0].error, IndexError)
    for value in (5, 6):
        table[1] = value
        assert run(lambda place: table[place], [1]).values() == [value]
