"""Misuses NumPy's natives and arrays. This is a program for pysnek: each case is one task.

Arguments that are all junk would be refused at once. So this records the calls that ordinary code makes, and a case
repeats one with a few arguments replaced or spoiled.
"""

import copy
import random
import sys

import numpy as np
import numpy.fft
import numpy.linalg
import numpy.random

NATIVE_MODULES = "_numpy", "_numpy_random", "_fourier", "_linear_systems"
USES = [
    eval(f"lambda a, b: {form.strip()}")
    for form in """a + b; a * 2; a @ b; a < b; -a; a ** b; a // b; a[1]; a[-1, 0]; a[::-1]; a[b]; a[..., b]; a[a > 1];
    a[:, [1, 0]]; a.__setitem__(1, b); a.__setitem__(b, 1); a.__setitem__(..., b); a.__iadd__(b); a.T + 1; list(a);
    a.sum(); a.mean(0); a.argmax(-1); a.std(); a.cumsum(); a.tolist(); a.copy(); a.reshape(-1); a.astype("i1");
    a.view("u1"); a.tobytes(); np.nonzero(a); repr(a); hash(a); float(a); range(9)[a]; np.sort(a); np.argsort(a);
    np.array([a, b]); np.concatenate([a, b]); np.where(a, b, 0); np.searchsorted(a, b); np.add.at(a, [0, 0], 1);
    np.add(a, b, out=a); np.sqrt(a); np.add.reduce(a, 0); np.zeros(3, a.dtype)[0]; np.arange(5, dtype=a.dtype);
    np.take(a, b); np.put(a, [0], b); np.broadcast_to(a, (2, *a.shape)) + 1; np.linspace(0, 1, 3); a.dtype.type(3);
    np.count_nonzero(a); np.unique(a); np.fft.fft(a); np.linalg.solve(a, b); np.random.default_rng(1).normal(a, 1);
    np.random.default_rng(1).permutation(a); np.random.RandomState([1]).randint(9, size=3); a.dot(b);
    np.linalg.svd(a); np.linalg.svd(a[:2] * 1j); np.linalg.eigh(a); np.linalg.eig(a); np.linalg.eig(a * 1j);
    np.linalg.eig(a[:2, 1:]); np.linalg.cholesky(a @ a.T); np.interp(a, b, b); np.convolve(a, b); np.bincount(b, a);
    np.fft.rfft(a, 40); np.exp(a * 1j); np.log(a * 1j); np.sqrt(a * 1j); abs(a); a * 1j @ (b * 1j); np.sin(a);
    np.random.RandomState(1).rand(); np.random.default_rng(1).integers(9);
    np.random.default_rng(1).bit_generator.state""".split(";")
]
SIZES = [0, 1, 2, 3, 4, 8, -1, -2, 13, 64, 255, 2**16, 2**30, 2**31 - 1, 2**31, 2**32, 2**32 + 1, -(2**31), 2**62 - 1]
SIZES += [-(2**62), 2**64]


def fresh_values():
    grid = np.arange(9.0).reshape(3, 3) ** 2
    arrays = [grid, grid.T, grid[::-1, 1], np.array([2, 0, 1]), np.array([True, False, True]), np.ones(3, "i1")]
    arrays += [np.array([1j, 2, 3]), np.array([[], 1, None], object), np.array(["a", "b", "c"]), np.array(2), grid[:0]]
    return [*arrays, np.float64(2), np.int8(1), np.float32(1), np.True_, np.complex128(1j)]


def junk(chance):
    sizes = tuple(chance.choices(SIZES[: chance.choice((8, 99))], k=chance.choice((0, 1, 1, 2, 2, 3, 12, 13))))
    others = [
        None,
        True,
        0.5,
        1e308,
        float("nan"),
        "a",
        b"12345678" * 9,
        [1, [2]],
        [None] * 9,
        ...,
        slice(*sizes[:3] or [1]),
    ]
    others += [
        bytearray(chance.choice((0, 1, 24, 72))),
        object(),
        int,
        np.ndarray,
        np.float64,
        np.add,
        (None, ..., 0.5),
    ]
    others += [np.dtype(chance.choice(("?", "i1", "u8", "f2", "f8", "c8", "c16", "O", "U1", "i1, f8")))]
    return chance.choice((chance.choice(SIZES), sizes, chance.choice(others), chance.choice(fresh_values())))


def slots_of(value):
    return [name for cls in type(value).__mro__ for name, member in vars(cls).items() if type(member) is SLOT]


SLOT = type(vars(np.ndarray)["_storage"])


def spoiled(chance, value, depth=2):
    """The value with a part of it changed, in place if it can be."""
    if type(value) is bytearray and value:
        start = chance.randrange(len(value))
        value[start : start + chance.choice((1, 8, 9999))] = bytes([chance.choice((0, 1, 255))]) * chance.choice(
            (0, 1, 8)
        )
    elif type(value) in (tuple, list) and value and depth:
        items, place = list(value), chance.randrange(len(value))
        items[place] = spoiled(chance, items[place], depth - 1)
        return type(value)(items)
    elif (names := slots_of(value)) and depth:
        name = chance.choice(names)
        part = getattr(value, name, None)
        object.__setattr__(value, name, spoiled(chance, part, depth - 1) if chance.randrange(2) else junk(chance))
    else:
        return chance.choice(SIZES) if type(value) is int else junk(chance)
    return value


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except BaseException:
        return None


def record_calls():
    """For each native, some lists of arguments."""
    natives = [member for name in NATIVE_MODULES for member in vars(sys.modules[name]).values() if callable(member)]
    calls, replaced = {native: [] for native in natives}, []

    def recorder(native):
        def record(*arguments):
            calls[native].append([copy.copy(each) if type(each) is bytearray else each for each in arguments])
            return native(*arguments)

        return record

    for module in [module for name, module in sys.modules.items() if name.startswith("numpy.")]:
        for name, member in list(vars(module).items()):
            if type(member) is type(len) and member in calls:
                replaced.append((module, name, member))
                setattr(module, name, recorder(member))
    for use in USES:
        for place in 0, 3, 4:
            attempt(use, fresh_values()[place], np.array([2, 0, 1]))
    for place in replaced:
        setattr(*place)
    # The others are methods of arrays and ufuncs.
    grid = fresh_values()[0]
    return [(native, found or [[grid, 0], [grid, grid], [np.add, grid, grid]]) for native, found in calls.items()]


with np.errstate(all="ignore"):
    CALLS = record_calls()


def misuse_native(chance):
    native, examples = chance.choice(CALLS)
    arguments = list(chance.choice(examples))
    for _ in range(chance.randint(1, 2) if arguments else 0):
        place = chance.randrange(len(arguments))
        arguments[place] = spoiled(chance, arguments[place]) if chance.randrange(3) else junk(chance)
    return [attempt(native, *arguments) for _ in range(2)]


def misuse_array(chance):
    values = fresh_values()
    first, second = spoiled(chance, chance.choice(values)), chance.choice(values)
    return first, [attempt(chance.choice(USES), *chance.sample([first, second], 2)) for _ in range(8)]


def run_case(seed):
    """Its result holds what was spoiled, for the host to decode."""
    chance = random.Random(seed)
    made = attempt(misuse_array if seed % 2 else misuse_native, chance)
    return attempt(repr, made) is not None if seed % 8 > 1 else made
