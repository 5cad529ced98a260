"""Making ints, their methods, and the errors of their operators."""

import sys


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


show(
    lambda: int(),
    lambda: int(True),
    lambda: int(-3.9),
    lambda: int(1e30),
    lambda: int(" -1_000 "),
    lambda: int("٣٤"),
    lambda: int(b"12"),
    lambda: int("zz", 36),
    lambda: int("0x_ff", 0),
    lambda: int("0b11", base=2),
    lambda: int("0b11", 16),
    lambda: int("00", 0),
)
show(
    lambda: int(""),
    lambda: int("1__0"),
    lambda: int("_1"),
    lambda: int("1_"),
    lambda: int("010", 0),
    lambda: int("1.0"),
    lambda: int("0x", 16),
    lambda: int("- 1"),
    lambda: int(b"\xa01"),
    lambda: int("9", 8),
    lambda: int("1", 1),
    lambda: int(1, 10),
    lambda: int(None),
    lambda: int([]),
    lambda: int(base=2),
)
show(
    lambda: int(float("inf")),
    lambda: int(float("nan")),
    lambda: int("1" * 4301),
    lambda: str(10**4300),
    lambda: len(str(10**4300 - 1)),
    lambda: len(hex(10**5000)),
    lambda: int("f" * 5000, 16).bit_length(),
)
sys.set_int_max_str_digits(0)
show(
    lambda: len(str(7**9000)),
    lambda: int("1" * 5000) % 97,
    lambda: sys.set_int_max_str_digits(5),
    lambda: sys.set_int_max_str_digits(640),
    lambda: str(10**640),
    lambda: len(f"{1e308:.400f}"),
    lambda: sys.get_int_max_str_digits(),
)
show(
    lambda: 1 // 0,
    lambda: 1 % 0,
    lambda: 1 / 0,
    lambda: divmod(1, 0),
    lambda: 2**70 // 0,
    lambda: 2**70 % 0,
    lambda: divmod(2**70, False),
    lambda: 0**-1,
    lambda: 1 << -1,
    lambda: 1 >> -1,
    lambda: 1 << 10**30,
    lambda: 0 << 10**30,
    lambda: -5 >> 10**30,
    lambda: 10**400 / 1,
    lambda: 1 / 10**400,
    lambda: float(2**1024),
    lambda: 2**1024 + 0.5,
)
show(
    lambda: ((2**62, -(2**62), -(-(2**62)), abs(-(2**62)), ~(2**62), -(2**62) // -1, 2**62 - 1 + 1, -(2**62) - 1)),
    lambda: ((2**-2, (-2) ** 63, (-1) ** 10**30, 0**0, 1**10**30)),
)
show(
    lambda: (
        (
            True + True,
            True & False,
            True | 2,
            True ^ True,
            -True,
            +True,
            abs(False),
            True / 2,
            True**True,
            round(True),
            True.real,
            True << 70,
        )
    )
)
show(
    lambda: pow(3, 200, 1000),
    lambda: pow(-3, 5, -7),
    lambda: pow(3, -1, 11),
    lambda: pow(2, -1, 4),
    lambda: pow(2, 3, 0),
    lambda: pow(5, 0, 1),
    lambda: pow(7, 2**100, 2**127 - 1),
    lambda: pow(2.0, 3, 5),
    lambda: pow(2, 3.0, 5),
    lambda: pow(base=2, exp=5, mod=7),
    lambda: pow(2, 0.5),
    lambda: pow("a", 2),
)
show(
    lambda: ([round(n, -1) for n in (5, 15, 25, -15, 26)]),
    lambda: round(10**30 + 5 * 10**9, -10),
    lambda: round(7, -50),
    lambda: round(7, 2),
    lambda: round(number=7),
    lambda: round("a"),
    lambda: round(1, 1.0),
)
show(
    lambda: ((bin(-5), oct(64), hex(-(2**70)), hex(0), bin(True))),
    lambda: hex(1.0),
    lambda: (((255).bit_length(), (-(2**70)).bit_length(), (2**70 - 1).bit_count(), (-7).bit_count())),
)
show(
    lambda: (258).to_bytes(2),
    lambda: (258).to_bytes(3, "little"),
    lambda: (-128).to_bytes(signed=True),
    lambda: (128).to_bytes(signed=True),
    lambda: (-1).to_bytes(2),
    lambda: (256).to_bytes(),
    lambda: (0).to_bytes(0),
    lambda: (1).to_bytes(-1),
    lambda: (1).to_bytes(1, "middle"),
)
show(
    lambda: int.from_bytes(b"\xff\x00", "little", signed=True),
    lambda: int.from_bytes(b"\xff\x00", signed=True),
    lambda: int.from_bytes([1, 2]),
    lambda: int.from_bytes(b""),
    lambda: int.from_bytes("a"),
    lambda: int.from_bytes(3),
    lambda: bool.from_bytes(b"\2"),
)
show(
    lambda: (
        ((5).real, (5).imag, (5).numerator, (5).denominator, (5).conjugate(), (5).as_integer_ratio(), (5).is_integer())
    ),
    lambda: ([hash(n) for n in (-1, 2**61 - 1, 2**61, -(2**61), 10**40, True)]),
)
show(
    lambda: (5).__add__(1.0),
    lambda: (5).__rsub__(7),
    lambda: (5).__pow__(2, 7),
    lambda: (2).__rpow__(3),
    lambda: (7).__divmod__(2),
    lambda: (5).__lt__(7.0),
    lambda: (5).__float__(),
    lambda: int.__repr__(True),
    lambda: ((bool(), bool([]), bool("a"), bool(0.0), bool(2**70))),
)
