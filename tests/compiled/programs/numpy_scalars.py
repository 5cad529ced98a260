# NumPy's scalars stay unboxed, and elements are read and written in line. Both are compiled for everyday cases.
import numpy as np

SAMPLED = 2
VARIANTS = 18
SCALARS = [np.int64(7), np.float64(0.75), np.int64(0), np.int64(-3), np.int64(2**61), np.int64(2**63 - 1), np.True_]
SCALARS += [np.float64(each) for each in (-0.0, 1e-300, 1e308, np.inf, np.nan)]
SCALARS += [np.uint8(200), np.float32(0.1), np.uint64(5), 3, 2.5, True]
BINARY = (
    "a + b; a - b; a * b; a / b; a // b; a % b; a & b; a ** b; a < b; 1 if a == b else -a; (a * 2 - 0.5) ** 2; not a"
)
FUNCTIONS = [eval(f"lambda a, b: {text}") for text in BINARY.split("; ")]
TABLE = np.arange(12.0).reshape(3, 4)


def attempt(function, *arguments):
    try:
        print(repr(function(*arguments)))
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        print(repr(error))


def check_operators(variant):
    for other in SCALARS[: SAMPLED if variant < SAMPLED else None]:
        for function in FUNCTIONS:
            attempt(function, SCALARS[variant], other)


def totals(values, count):
    total, best, previous = 0, values[0], values[0]
    first = best
    for index in range(count):
        total += values[index] * 2
        if values[index] > best:
            best = previous = values[index] + 0
    return total, best, best is previous, best is first


def collatz(n):
    steps = 0
    while n > 1 and steps < 200:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    return n, steps


def check_loops(variant):
    for count in 0, 1, 50:
        attempt(totals, np.arange(50) % 7 * SCALARS[variant], count)
        attempt(totals, -np.arange(50) * SCALARS[variant], count)
    attempt(collatz, SCALARS[variant] + 20)


def smooth(grid, item):
    rows, columns = grid.shape
    for i in np.arange(rows):
        for j in range(1, columns):
            grid[i, j] = grid[i, j - 1] + grid[-1, -j] + item
    grid[0, 0] = item
    return grid, grid[0][1], grid[1, 2]


def check_elements(variant):
    item = SCALARS[variant]
    for dtype in float, int, np.uint8, bool:
        grid = np.arange(12).reshape(3, 4).astype(dtype)
        attempt(smooth, grid, item)
        if variant >= SAMPLED:
            for other in grid.T, grid[::-1, 1:], grid[:1], np.broadcast_to(grid[0], (3, 4)), np.asmatrix(grid):
                attempt(smooth, other, item)


def check_captured(variant):
    for index in range(3 + variant // 9):
        attempt(lambda: TABLE[index, 1] + TABLE[index, index])
        if variant % 3 == 2:
            TABLE[2, 2] += 1


def check_memory_that_changes(variant):
    memory = bytearray(80)
    array = np.frombuffer(memory)
    for index in range(10):
        array[index] = index + 0.5
        print(array[index] + array[0], memory[7])
        if index == variant > 3:
            del memory[16:]


def check_signs_of_arrays(variant):
    operand = [np.arange(3), np.ones(2), np.array([True, False]), np.array(["a"]), np.array([1j]), np.ma.ones(1)][
        variant % 6
    ]
    for _ in range(3):
        attempt(lambda: (-operand).tolist())
        attempt(lambda: (~operand).tolist())
