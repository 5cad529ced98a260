"""Seeded random operations on arrays of every dtype and layout give what the installed NumPy gives."""

import os
import random

import pytest
from comparing import differences

SEEDS = range(int(os.environ.get("PYSNEK_SEEDS", "1")))
INTEGERS = "int8 uint8 int16 uint16 int32 uint32 int64 uint64".split()
DTYPES = ["bool", *INTEGERS, "float16", "float32", "float64", "float64", "int64"]
OPERATORS = "+ - * / // % & | ^ << >> < <= == != > >=".split()
EXACT = """negative absolute sign square sqrt floor ceil trunc rint isnan isinf isfinite signbit logical_not invert
    cumsum cumprod sort""".split()
CLOSE = "exp expm1 log log2 log10 log1p sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh cbrt".split()


def element(rng, dtype):
    if dtype == "bool":
        return rng.random() < 0.5
    if dtype.startswith("float"):
        return (
            rng.choice([0.0, 1.0, -2.5, "nan", "inf"]) if rng.random() < 0.1 else rng.gauss(0, 10 ** rng.randint(-2, 2))
        )
    bits = int(dtype.lstrip("uint"))
    low, high = (0, 2**bits - 1) if dtype[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    return rng.choice([low, high, rng.randint(low, high)]) if rng.random() < 0.15 else rng.randint(max(low, -9), 9)


def array(rng, shape, dtype=None, is_view=None):
    dtype, size = dtype or rng.choice(DTYPES), 1
    for length in shape:
        size *= length
    values = ", ".join(str(element(rng, dtype)) for _ in range(size))
    if not shape or not (rng.random() < 0.4 if is_view is None else is_view):
        return f"np.array([{values}], '{dtype}').reshape({shape})"
    return f"np.array([{values}], '{dtype}').reshape({shape[::-1]}).T[::{rng.choice([1, -1])}]"


def any_shape(rng, least=0):
    return tuple(rng.choice([1, 2, 3, 3, 4, 9]) for _ in range(rng.randint(least, 3)))


def operand(rng, shape):
    choice, dtype = rng.random(), rng.choice(DTYPES)
    if choice < 0.2:
        return f"({element(rng, rng.choice(['bool', 'int8', 'int16', 'float64']))})"
    if choice < 0.4:
        return f"np.dtype('{dtype}').type({element(rng, dtype)})"
    return array(rng, tuple(rng.choice([length, length, 1]) for length in shape[rng.randint(0, len(shape)) :]))


def arithmetic(rng):
    shape, symbol = any_shape(rng), rng.choice(OPERATORS)
    if rng.random() < 0.2 and symbol[-1] != "=" and symbol not in "<>":
        return f"a = {array(rng, shape)}; a {symbol}= {operand(rng, shape)}; a"
    if rng.random() < 0.2:
        name = rng.choice("maximum minimum fmod copysign logical_and logical_xor gcd".split())
        return f"np.{name}({operand(rng, shape)}, {operand(rng, shape)}) + 0"
    return (
        f"{array(rng, shape)} {symbol} {operand(rng, shape)}"
        if rng.random() < 0.5
        else (f"{operand(rng, shape)} {symbol} {array(rng, shape)}[()]")
    )


def functions(rng):
    name = rng.choice(EXACT + CLOSE)
    return f"np.{name}({array(rng, any_shape(rng, 1))})" + "  # close" * (name in CLOSE)


def reductions(rng):
    shape = any_shape(rng, 1) if rng.random() < 0.7 else (rng.randint(100, 700),)
    name = rng.choice("sum sum mean var std prod max min argmax argmin any all".split())
    axis, dtype = rng.choice([None, *range(-1, len(shape))]), rng.choice([d for d in DTYPES if d != "float16"])
    return f"{array(rng, shape, dtype, False)}.{name}(axis={axis}, keepdims={rng.random() < 0.2})"


def index(rng, length):
    def bound():
        return rng.choice(["", rng.randint(-length - 1, length + 1)])

    picked = [rng.randint(-length, length - 1) for _ in range(2)]
    mask = [rng.random() < 0.5 for _ in range(length)]
    span = f"{bound()}:{bound()}:{rng.choice(['', 2, -1, -2])}"
    return str(rng.choice([span, span, ":", picked[0], length, picked, [picked], mask, "None", "..."]))


def subscripts(rng):
    shape = any_shape(rng, 1)
    key = ", ".join(index(rng, length) for length in shape[: rng.randint(1, len(shape))])
    if rng.random() < 0.5:
        return f"{array(rng, shape)}[{key}]"
    return f"a = {array(rng, shape, 'int64')}; a[{key}] = np.flip(a[{key}]) // 2; a"


def products(rng):
    rows, depth, columns = (rng.randint(1, 5) for _ in range(3))
    left, right = rng.choice([(depth,), (rows, depth), (2, rows, depth)]), rng.choice([(depth,), (depth, columns)])
    if rng.random() < 0.5:
        return f"{array(rng, left, rng.choice(INTEGERS[:6]))} @ {array(rng, right, rng.choice(INTEGERS[:7]))}"
    return f"np.dot(abs({array(rng, left, 'float64')}), abs({array(rng, right, 'float64')}))  # close"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("make", [arithmetic, functions, reductions, subscripts, products])
def test_random_operations_agree_with_numpy(run, make, seed):
    rng = random.Random(seed)
    assert not (found := differences(run, [make(rng) for _ in range(400)])), "\n".join(found[:10])
