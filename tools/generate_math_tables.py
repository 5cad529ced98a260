"""Generates the constants and tables of the elementary functions, from series summed in 450 decimal digits."""

from decimal import Decimal, getcontext

from cpp_tables import table, write

getcontext().prec = 450
NEGLIGIBLE = Decimal(10) ** -440


def arc_tangent(x: Decimal) -> Decimal:
    """Euler's series, which converges for every argument."""
    term = total = x / (1 + x * x)
    n = 0
    while abs(term) > NEGLIGIBLE:
        n += 2
        term *= n * x * x / ((n + 1) * (1 + x * x))
        total += term
    return total


def sine_series(x: Decimal, n: int) -> Decimal:
    """The sine if the first power `n` is 1, and the cosine if it is 0."""
    term = total = x if n else Decimal(1)
    while abs(term) > NEGLIGIBLE:
        n += 2
        term *= -x * x / (n * (n - 1))
        total += term
    return total


PI = 4 * arc_tangent(Decimal(1))
LOG_OF_TWO = Decimal(2).ln()


def error_function(x: Decimal) -> Decimal:
    term = total = x
    n = 0
    while abs(term) > NEGLIGIBLE:
        n += 1
        term *= -x * x / n
        total += term / (2 * n + 1)
    return 2 * total / PI.sqrt()


def split(number: Decimal, count: int = 2) -> list[str]:
    parts = []
    for _ in range(count):
        parts.append(float(number).hex())
        number -= Decimal(float(number))
    return parts


def pair(number: Decimal) -> str:
    return "{" + ",".join(split(number)) + "}"


def constant(name: str, number: Decimal) -> str:
    return f"#define {name} (DoubleDouble{pair(number)})"


def log_entry(index: int) -> str:
    reciprocal = (128 if index < 64 else 256) / (128 + index)
    return f"{{{reciprocal.hex()},{pair(-Decimal(reciprocal).ln())}}}"


def main() -> None:
    constants = {
        "PI": PI,
        "LOG_OF_TWO": LOG_OF_TWO,
        "LOG2_OF_E": 1 / LOG_OF_TWO,
        "LOG10_OF_E": 1 / Decimal(10).ln(),
        "LOG_OF_ROOT_TAU": (2 * PI).ln() / 2,
        "INVERSE_ROOT_PI": 1 / PI.sqrt(),
    }
    write("objects/numbers/elementary/math_constants.inc", __file__, (constant(*item) for item in constants.items()))
    exponential = [
        table("DoubleDouble", "POWERS_OF_TWO", (pair((LOG_OF_TWO * index / 128).exp()) for index in range(128))),
        table("LogEntry", "LOGARITHMS", map(log_entry, range(128))),
    ]
    write("objects/numbers/elementary/exponential_tables.inc", __file__, exponential)
    steps = [Decimal(index) / 64 for index in range(65)]
    bits = int(2 / PI * 2 ** (64 * 19))
    trigonometric = [
        f"constexpr double HALF_PI_REST = {split(PI / 2, 3)[2]};",
        table("DoubleDouble", "SINES", (pair(sine_series(step, 1)) for step in steps[:53])),
        table("DoubleDouble", "COSINES", (pair(sine_series(step, 0)) for step in steps[:53])),
        table("DoubleDouble", "ARC_TANGENTS", (pair(arc_tangent(step)) for step in steps)),
        table("u64", "TWO_OVER_PI", (hex(bits >> 64 * index & 2**64 - 1) for index in reversed(range(21)))),
    ]
    write("objects/numbers/elementary/trigonometry_tables.inc", __file__, trigonometric)
    points = [Decimal(index) / 32 for index in range(6 * 32 + 1)]
    errors = [
        table("DoubleDouble", "ERFS", (pair(error_function(x)) for x in points)),
        table("DoubleDouble", "ERF_SLOPES", (pair(2 * (-x * x).exp() / PI.sqrt()) for x in points)),
    ]
    write("objects/numbers/elementary/error_function_tables.inc", __file__, errors)


if __name__ == "__main__":
    main()
