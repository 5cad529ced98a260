"""Making floats, printing and rounding them, and the errors of their operators."""


def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


inf, nan = float("inf"), float("nan")
show(
    lambda: (
        [
            0.1,
            1e16,
            1e15,
            1e-4,
            1e-5,
            -0.0,
            5e-324,
            1.7976931348623157e308,
            2.2250738585072014e-308,
            1e22,
            1e23,
            2.0**63,
            1 / 3,
            inf,
            -inf,
            nan,
        ]
    )
)
show(
    lambda: float(),
    lambda: float(" +1_0.5e-1_0\n"),
    lambda: float(".5"),
    lambda: float("5."),
    lambda: float("-Infinity"),
    lambda: float("nAn"),
    lambda: float(b"1e3"),
    lambda: float("1e999"),
    lambda: float("-1e-999"),
    lambda: float("١.٥"),
    lambda: float("0e99999999999999999999"),
)
show(
    lambda: float(""),
    lambda: float("."),
    lambda: float("1e"),
    lambda: float("1_.0"),
    lambda: float("1._0"),
    lambda: float("e5"),
    lambda: float("0x1"),
    lambda: float("infinit"),
    lambda: float(None),
    lambda: float(1j),
)
show(
    lambda: float("9007199254740993"),
    lambda: float("9007199254740993." + "0" * 900 + "1"),
    lambda: float("2.4703282292062327e-324"),
    lambda: float("2.4703282292062328e-324"),
    lambda: float("0." + "0" * 400 + "1e401"),
    lambda: float("1" * 900 + "e-900"),
)
show(
    lambda: 1.0 / 0,
    lambda: 1.0 // 0,
    lambda: 1.0 % 0,
    lambda: divmod(1.0, 0),
    lambda: 0.0**-1,
    lambda: 10.0**400,
    lambda: 10.0**-400,
    lambda: 1.0 & 1,
    lambda: ~1.0,
)
show(
    lambda: (
        (
            7.5 // 2,
            -7.5 // 2,
            7.5 % -2,
            -0.0 % 2,
            0.0 % -2,
            1 // 0.1,
            1 % 0.1,
            -1 % inf,
            1 // inf,
            inf // 1,
            divmod(-1e-100, 1.0),
        )
    )
)
show(
    lambda: (
        (
            2.0**10,
            2**0.5,
            4**-0.5,
            10.0**22,
            10.0**-5,
            (-2.0) ** 3,
            (-0.0) ** 3,
            nan**0,
            1**nan,
            (-1) ** inf,
            0.5**inf,
            (-inf) ** 3,
            0.0**-inf,
            2.0**-1074,
            8 ** (1 / 3),
        )
    ),
    lambda: (-8) ** (1 / 3),
    lambda: pow(-1.0, 0.5),
)
show(
    lambda: ([round(x) for x in (0.5, 1.5, -2.5, 1e20)]),
    lambda: (
        [
            round(2.675, 2),
            round(0.125, 2),
            round(-0.04, 1),
            round(1234.5, -2),
            round(5e-324, 400),
            round(1.5, -400),
            round(inf, 1),
            round(0.1, 30),
        ]
    ),
    lambda: round(inf),
    lambda: round(nan),
    lambda: round(1.7e308, -308),
)
show(
    lambda: (
        (
            2**53 + 1 > 2.0**53,
            2**53 + 1 == 2.0**53,
            10**400 < inf,
            -(10**400) < -1e308,
            2**70 == 2.0**70,
            10**30 == 1e30,
            2**70 > nan,
            2**62 > 0.5,
            -(2**62) < -0.0,
        )
    )
)
show(
    lambda: ([hash(x) for x in (0.5, -1.0, 1e100, 5e-324, inf, -inf, -0.0)]),
    lambda: (
        (
            (0.75).as_integer_ratio(),
            (1e20).as_integer_ratio(),
            (2.0).is_integer(),
            inf.is_integer(),
            (1.5).real,
            (1.5).imag,
        )
    ),
    lambda: inf.as_integer_ratio(),
    lambda: nan.as_integer_ratio(),
)
show(
    lambda: ([x.hex() for x in (0.1, -0.0, 5e-324, 1.0, inf)]),
    lambda: ([float.fromhex(x) for x in ("0x1.8p1", " -.8 ", "1p-1075", "1.1p-1075", "inf", "-0")]),
    lambda: float.fromhex("1p1024"),
    lambda: float.fromhex("0xg"),
)
show(
    lambda: (1.5).__add__(1),
    lambda: (1.5).__rtruediv__(3),
    lambda: (1.5).__lt__(2),
    lambda: (1.5).__eq__("a"),
    lambda: (((1.5).__floor__(), (1.5).__ceil__(), (1.5).__trunc__(), (1.5).__round__(), (1.5).__divmod__(1))),
)
