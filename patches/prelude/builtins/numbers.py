"""The parts of int, bool and float that need Python code: keywords, conversions by special methods, and long loops."""

int_max_str_digits = 4300  # The core reads this limit. 0 means no limit.


def get_int_max_str_digits() -> int:
    return int_max_str_digits


def set_int_max_str_digits(maxdigits: int) -> None:
    global int_max_str_digits
    if (limit := as_index(maxdigits)) and limit < 640:
        raise ValueError("maxdigits must be 0 or larger than 640")
    int_max_str_digits = min(limit, 2**31 - 1)


def refuse_result(method: str, kind: str, result: object) -> TypeError:
    return TypeError(f"{method} returned non-{kind} (type {type_name(result)})")


@constructor(int)
def _(x: object = MISSING, /, base: object = MISSING) -> int:
    value = payload(x)
    if base is not MISSING:
        if x is MISSING:
            raise TypeError("int() missing string argument")
        if not (2 <= (base := as_index(base)) <= 36 or base == 0):
            raise ValueError("int() base must be >= 2 and <= 36, or 0")
        if type(value) not in (str, bytes, bytearray):
            raise TypeError("int() can't convert non-string with explicit base")
        return int(value, base)
    if x is MISSING:
        return 0
    if method := special(x, "__int__"):
        if not isinstance(result := method(), int):
            raise refuse_result("__int__", "int", result)
        return int(payload(result))
    if special(x, "__index__"):
        return as_index(x)
    if method := special(x, "__trunc__"):
        if not special(result := method(), "__index__"):
            raise refuse_result("__trunc__", "Integral", result)
        return as_index(result)
    if type(value) in (str, bytes, bytearray):
        return int(value)
    if is_bytes_like(x):
        return int(buffer_bytes(x))
    raise TypeError(f"int() argument must be a string, a bytes-like object or a real number, not '{type_name(x)}'")


@constructor(float)
def _(x: object = 0.0, /) -> float:
    if method := special(x, "__float__"):
        if not isinstance(result := method(), float):
            raise refuse_result(f"{type_name(x)}.__float__", "float", result)
        return payload(result)
    if special(x, "__index__"):
        return float(as_index(x))
    if type(payload(x)) in (str, bytes, bytearray):
        return float(payload(x))
    if is_bytes_like(x):
        return float(buffer_bytes(x))
    raise TypeError(f"float() argument must be a string or a real number, not '{type_name(x)}'")


@constructor(bool)
def _(x: object = False, /) -> bool:
    return True if x else False


@body
def abs(x: object, /) -> object:
    if method := special(x, "__abs__"):
        return method()
    raise TypeError(f"bad operand type for abs(): '{type_name(x)}'")


@body
def round(number: object, ndigits: object = None) -> object:
    if method := special(number, "__round__"):
        return method() if ndigits is None else method(ndigits)
    raise TypeError(f"type {type_name(number)} doesn't define __round__ method")


@body
def divmod(x: object, y: object, /) -> object:
    attempts = [(x, "__divmod__", y)]
    if type(x) is not type(y):
        attempts.insert(0 if isinstance(y, type(x)) else 1, (y, "__rdivmod__", x))
    for operand, name, other in attempts:
        if (method := special(operand, name)) and (result := method(other)) is not NotImplemented:
            return result
    raise TypeError(f"unsupported operand type(s) for divmod(): '{type_name(x)}' and '{type_name(y)}'")


@body
def pow(base: object, exp: object, mod: object = None) -> object:
    if mod is None:
        return base**exp
    if (method := special(base, "__pow__")) and (result := method(exp, mod)) is not NotImplemented:
        return result
    if isinstance(exp, float) or isinstance(mod, float):
        raise TypeError("pow() 3rd argument not allowed unless all arguments are integers")
    names = "', '".join([type_name(base), type_name(exp), type_name(mod)])
    raise TypeError(f"unsupported operand type(s) for ** or pow(): '{names}'")


def modular_inverse(number: int, modulus: int) -> int:
    rest, factor, next_factor = modulus, 1, 0
    while rest:
        quotient, remainder = divmod(number, rest)
        number, rest, factor, next_factor = rest, remainder, next_factor, factor - quotient * next_factor
    if number != 1:
        raise ValueError("base is not invertible for the given modulus")
    return factor % modulus


def modular_power(base: int, exponent: int, modulus: int) -> int:
    if not modulus:
        raise ValueError("pow() 3rd argument cannot be 0")
    size = abs(modulus)
    base = modular_inverse(base, size) if exponent < 0 else base % size
    if size.bit_length() <= 64:
        return pow(base, abs(exponent), size) % modulus
    result = 1
    for bit in format(abs(exponent), "b"):
        result = result * result % size
        if bit == "1":
            result = result * base % size
    return result % modulus


def real_power(base: object, exponent: object, modulus: object) -> object:
    if modulus is not None:
        raise TypeError("pow() 3rd argument not allowed unless all arguments are integers")
    if not isinstance(base, (int, float)) or not isinstance(exponent, (int, float)):
        return NotImplemented
    base, exponent = float(payload(base)), float(payload(exponent))
    if base < 0 and exponent % 1 > 0 and base - base == 0:
        return complex(base) ** exponent
    return base**exponent


def format_builtin(self: object, spec: str, /) -> str:
    if not isinstance(spec, str):
        raise TypeError(f"__format__() argument must be str, not {type_name(spec)}")
    return format(payload(self), spec) if spec else str(self)


REAL_OPERATORS = "hash bool compare neg pos abs add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod"


@extend(int, REAL_OPERATORS + " invert and rand or ror xor rxor lshift rlshift rshift rrshift")
class _:
    __format__ = format_builtin

    def __pow__(self, exponent: object, modulus: object = None, /) -> object:
        if not isinstance(exponent, int) or not (modulus is None or isinstance(modulus, int)):
            return NotImplemented
        if modulus is None:
            return payload(self) ** payload(exponent)
        return modular_power(payload(self), payload(exponent), payload(modulus))

    def __rpow__(self, base: object, modulus: object = None, /) -> object:
        return int.__pow__(base, self, modulus) if isinstance(base, int) else NotImplemented

    def __divmod__(self, other: object, /) -> object:
        return divmod(payload(self), payload(other)) if isinstance(other, int) else NotImplemented

    def __rdivmod__(self, other: object, /) -> object:
        return divmod(payload(other), payload(self)) if isinstance(other, int) else NotImplemented

    def __repr__(self) -> str:
        return str(+payload(self))

    def __getnewargs__(self) -> tuple:
        return (int(payload(self)),)

    def to_bytes(self, /, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> bytes:
        return integer_to_bytes(self, length, byteorder, bool(signed))

    @classmethod
    def from_bytes(cls, /, bytes: object, byteorder: str = "big", *, signed: bool = False) -> int:
        data = bytes_of_object(bytes)
        number = integer_from_bytes(data, byteorder)
        if signed and data and number.bit_length() == 8 * len(data):
            number -= 1 << 8 * len(data)
        return number if cls is int else cls(number)


@extend(bool, "repr and rand or ror xor rxor")
class _:
    pass


def float_from_hex(text: str) -> float:
    text = text.strip(" \t\n\r\v\f").lower()
    unsigned = text[1:] if text.startswith(("+", "-")) else text
    if unsigned in ("inf", "infinity", "nan"):
        return float(text)
    mantissa, marker, power = unsigned.removeprefix("0x").partition("p")
    whole, _, fraction = mantissa.partition(".")
    digits, size = whole + fraction, power[1:] if power.startswith(("+", "-")) else power
    if not digits or digits.strip("0123456789abcdef") or marker and not (size.isascii() and size.isdigit()):
        raise ValueError("invalid hexadecimal floating-point string")
    number = int(digits, 16)
    exponent = max(-1100 - number.bit_length(), min(int(power or 0) - 4 * len(fraction), 1100))
    try:
        result = float(number << exponent) if exponent >= 0 else number / (1 << -exponent)
    except OverflowError:
        raise OverflowError("hexadecimal value too large to represent as a float") from None
    return -result if text[0] == "-" else result


@extend(float, REAL_OPERATORS + " repr")
class _:
    __format__ = format_builtin

    def __pow__(self, exponent: object, modulus: object = None, /) -> object:
        return real_power(self, exponent, modulus)

    def __rpow__(self, base: object, modulus: object = None, /) -> object:
        return real_power(base, self, modulus)

    def __divmod__(self, other: object, /) -> object:
        return divmod(payload(self), payload(other)) if isinstance(other, (int, float)) else NotImplemented

    def __rdivmod__(self, other: object, /) -> object:
        return divmod(payload(other), payload(self)) if isinstance(other, (int, float)) else NotImplemented

    def __getnewargs__(self) -> tuple:
        return (payload(self),)

    @classmethod
    def fromhex(cls, string: str, /) -> float:
        if not isinstance(string, str):
            raise TypeError("bad argument type for built-in operation")
        return cls(float_from_hex(payload(string)))
