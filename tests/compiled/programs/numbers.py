# Each operation is compiled for everyday numbers, and for wide ints, and then meets those at the edges.
import math
import random

SAMPLED = 3
VARIANTS = 39
NUMBERS = [7, 0.75, 2**64 + 9, 0, 1, -1, -7, 63, 64, 128, 2**31, 2**53 + 1, 2**61, 2**62 - 1, -(2**62), 2**62, 2**63]
NUMBERS += [2**64 - 1, 2**127, 2**128 - 1, 2**128, -(2**64), True, False, 0.0, -0.0, 2.0, -2.5, 0.5, 1e-200, 1e200]
NUMBERS += [5e-324, 1.7e308, 1e-76, 1e76, 2.0**61, math.inf, -math.inf, math.nan]
BINARY = (
    "a + b; a - b; a * b; a / b; a // b; a % b; a & b; a | b; a ^ b; a >> b; a << b % 200; divmod(a, b); a < b; a == b"
)
BINARY += "; not a >= b; min(a, b); max(a, b, 1); a * b % 1000003; a * b & 2**64 - 1; a * 1.0 * b / b; (a * 1.0) ** b"
BINARY += "; math.pow(a, b); math.atan2(a, b); sum([a, b, a]); sum(x for x in (a, 0.1, b)); range(a, b); {a: 1}.get(b)"
BINARY += "; math.hypot(a, b); math.copysign(a, b)"
BINARY += "; random.uniform(a, b); random.randint(a, b); random.randrange(a, b); [x for x, _ in enumerate('ab', a)]"
UNARY = "-a; ~a; not a; abs(a); a ** 2; a // 4; a % 4; a // 7; a % 7; a / 8; 3 - a; int(a); float(a); round(a); chr(a)"
UNARY += "; (1, 2)[a]; 'ab'[a]; b'ab'[a]; random.randrange(a); [x for x in range(a, a + 2)]; hash((a, 1)); a in (0, 7)"
UNARY += "".join(
    f"; math.{name}(a)" for name in "floor ceil sqrt exp log log2 log10 sin cos tan tanh asin acos".split()
)
UNARY += "".join(f"; math.{name}(a)" for name in "expm1 log1p sinh cosh erf erfc radians degrees".split())
UNARY += "; math.atan(a); math.fabs(a); math.isfinite(a)"
BINARY_FUNCTIONS = [eval(f"lambda a, b: {text}") for text in BINARY.split("; ")]
UNARY_FUNCTIONS = [eval(f"lambda a: {text}") for text in UNARY.split("; ")]


def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except (ArithmeticError, ValueError, TypeError, IndexError) as error:
        print(repr(error))


def check_binary(variant):
    for other in NUMBERS[: SAMPLED if variant < SAMPLED else None]:
        for function in BINARY_FUNCTIONS:
            attempt(function, NUMBERS[variant], other)
            attempt(function, other, NUMBERS[variant])


def check_unary(variant):
    for function in UNARY_FUNCTIONS:
        attempt(function, NUMBERS[variant])


def check_growth(variant):
    """The variables of a loop stop fitting their registers."""
    x, y, n = 1.0, 1.0, 1
    for _ in range(3 + 10 * variant * (variant >= SAMPLED)):
        x, y, n = x * 10.5, y / 10.5, n * 3
    return x, y, n
