"""The complex type. Its arithmetic does the same operations in the same order as CPython's, so it rounds alike."""


def make_complex(real: float, imag: float, cls: type = complex) -> complex:
    number = new_object(cls)
    number._real_, number._imag_ = real, imag
    return number


def complex_operator(operation: object) -> tuple:
    """Returns an operator's method and its reflected method. `operation` takes both parts of both operands."""

    def forward(self: object, other: object, /) -> object:
        if type(self) is type(other) is complex:
            real, imag = operation(self._real_, self._imag_, other._real_, other._imag_)
            return make_complex(real, imag)
        left, right = complex_parts(self), complex_parts(other)
        return make_complex(*operation(*left, *right)) if left and right else NotImplemented

    return forward, lambda self, other, /: forward(other, self)


def complex_parts(value: object) -> tuple | None:
    if isinstance(value, complex):
        return value._real_, value._imag_
    return (float(payload(value)), 0.0) if isinstance(value, (int, float)) else None


def complex_product(a: float, b: float, c: float, d: float) -> tuple:
    return a * c - b * d, a * d + b * c


def complex_quotient(a: float, b: float, c: float, d: float) -> tuple:
    """Divides a + bi by c + di with Smith's method, which scales by the divisor's larger part to avoid overflow."""
    if not (c or d):
        raise ZeroDivisionError("complex division by zero")
    if abs(c) >= abs(d):
        ratio = d / c
        scale = c + d * ratio
        return (a + b * ratio) / scale, (b - a * ratio) / scale
    ratio = c / d if d else c
    scale = c * ratio + d
    return (a * ratio + b) / scale, (b * ratio - a) / scale


def complex_whole_power(square: tuple, count: int) -> tuple:
    result = 1.0, 0.0
    while count:
        if count & 1:
            result = complex_product(*result, *square)
        square, count = complex_product(*square, *square), count >> 1
    return result


def complex_power(a: float, b: float, c: float, d: float) -> tuple:
    try:
        if not d and c.is_integer() and abs(c) <= 100:
            result = complex_whole_power((a, b), abs(int(c)))
            result = result if c > 0 else complex_quotient(1.0, 0.0, *result)
        elif a or b:
            size, angle = hypotenuse(a, b), arc_tangent(b, a)
            length, phase = size**c, angle * c
            if d:
                length, phase = length / exponential(angle * d), phase + d * logarithm(size)
            result = length * cosine(phase), length * sine(phase)
        else:
            result = complex_quotient(0.0, 0.0, float(not d and c > 0), 0.0)
    except (ZeroDivisionError, ValueError):
        raise ZeroDivisionError("0.0 to a negative or complex power") from None
    except OverflowError:
        result = 1e999, 0.0
    if abs(result[0]) == 1e999 or abs(result[1]) == 1e999:
        raise OverflowError("complex exponentiation")
    return result


raise_complex = complex_operator(complex_power)[0]


def parse_complex(text: str) -> tuple:
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    real, imag = text, "0"
    if text.endswith(("j", "J")):
        signs = [index for index in range(1, len(text)) if text[index] in "+-" and text[index - 1] not in "eE"]
        real, imag = (text[: signs[-1]], text[signs[-1] : -1]) if signs else ("0", text[:-1])
    try:
        if len(text.split()) == 1:
            return float(real), float(imag + "1" if imag in ("", "+", "-") else imag)
    except ValueError:
        pass
    raise ValueError("complex() arg is a malformed string")


def complex_argument(value: object, refusal: str) -> tuple:
    """Converts an argument of complex() to its real and imaginary parts. The latter is None for a real number."""
    if isinstance(value, complex):
        return value._real_, value._imag_
    if special(value, "__float__") or special(value, "__index__"):
        return float(value), None
    raise TypeError(f"complex() {refusal} a number, not '{type_name(value)}'")


def format_complex(real: float, imag: float, spec: str) -> str:
    skipped = 2 if spec[1:2] in ("<", ">", "^", "=") else int(spec[:1] in ("<", ">", "^", "="))
    layout, rest = spec[:skipped], spec[skipped:]
    unflagged = rest.lstrip("+- z#")
    flags, style = rest[: len(rest) - len(unflagged)], unflagged.lstrip("0123456789")
    width, typed = unflagged[: len(unflagged) - len(style)], style[-1:].isalpha() or style.endswith("%")
    if typed and style[-1] not in "eEfFgGn":
        raise ValueError(f"Unknown format code '{style[-1]}' for object of type 'complex'")
    if layout[:-1] == "0" or skipped < 2 and width.startswith("0"):
        raise ValueError("Zero padding is not allowed in complex format specifier")
    if layout.endswith("="):
        raise ValueError("'=' alignment flag is not allowed in complex format specifier")
    if not typed and "." in style:
        style += "g"
    first, second = format(real, flags + style), format(imag, "+" + flags.lstrip("+- ") + style)
    bare = not typed and repr(real) == "0.0"
    if bare:
        first, second = "", format(imag, flags + style)
    if not typed and "." not in style:
        point = "." if "#" in flags else ""
        first, second = [part[:-2] + point if part.endswith(".0") else part for part in (first, second)]
    return format(f"{first}{second}j" if typed or bare else f"({first}{second}j)", (layout or ">") + width)


@extend(complex, "")
class _:
    __add__, __radd__ = complex_operator(lambda a, b, c, d: (a + c, b + d))
    __sub__, __rsub__ = complex_operator(lambda a, b, c, d: (a - c, b - d))
    __mul__, __rmul__ = complex_operator(complex_product)
    __truediv__, __rtruediv__ = complex_operator(complex_quotient)

    def __new__(cls, real: object = 0.0, imag: object = MISSING) -> complex:
        if isinstance(real, str):
            if imag is not MISSING:
                raise TypeError("complex() can't take second arg if first is a string")
            return make_complex(*parse_complex(payload(real)), cls)
        if isinstance(imag, str):
            raise TypeError("complex() second arg can't be a string")
        if (method := special(real, "__complex__")) and not isinstance(real := method(), complex):
            raise refuse_result("__complex__", "complex", real)
        a, b = complex_argument(real, "first argument must be a string or")
        if imag is MISSING:
            return make_complex(a, 0.0 if b is None else b, cls)
        c, d = complex_argument(imag, "second argument must be")
        return make_complex(a if d is None else a - d, c if b is None else c + b, cls)

    @property
    def real(self) -> float:
        return self._real_

    @property
    def imag(self) -> float:
        return self._imag_

    def conjugate(self) -> complex:
        return make_complex(self._real_, -self._imag_)

    def __pow__(self, exponent: object, modulus: object = None, /) -> object:
        if modulus is not None:
            raise ValueError("complex modulo")
        return raise_complex(self, exponent)

    def __rpow__(self, base: object, /) -> object:
        return raise_complex(base, self)

    def __neg__(self) -> complex:
        return make_complex(-self._real_, -self._imag_)

    def __pos__(self) -> complex:
        return make_complex(self._real_, self._imag_)

    __complex__ = __pos__

    def __abs__(self) -> float:
        size = hypotenuse(self._real_, self._imag_)
        if size == 1e999 and 1e999 not in (abs(self._real_), abs(self._imag_)):
            raise OverflowError("absolute value too large")
        return size

    def __bool__(self) -> bool:
        return self._real_ != 0 or self._imag_ != 0

    def __eq__(self, other: object, /) -> object:
        if isinstance(other, complex):
            return self._real_ == other._real_ and self._imag_ == other._imag_
        return self._imag_ == 0 and self._real_ == payload(other) if isinstance(other, (int, float)) else NotImplemented

    def __hash__(self) -> int:
        return (hash(self._real_) + 1000003 * hash(self._imag_) + (1 << 63)) % (1 << 64) - (1 << 63)

    def __repr__(self) -> str:
        return format_complex(self._real_, self._imag_, "")

    def __format__(self, spec: str, /) -> str:
        return format_complex(self._real_, self._imag_, spec) if spec else str(self)

    def __getnewargs__(self) -> tuple:
        return self._real_, self._imag_


@constructor(complex)
def _(real: object = 0.0, imag: object = MISSING) -> complex:
    return complex.__new__(complex, real, imag)
