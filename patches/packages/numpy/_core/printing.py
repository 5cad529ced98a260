"""The text of arrays."""

from __future__ import annotations

import math

from _runtime import Any, Callable, Unsupported, extend

from .._release import RELEASE
from .classes import BOOL, COMPLEX128, FLOAT64, INT64, ndarray
from .conversion import asarray
from .digits import LARGEST_POSITIONAL, positional_parts, scientific_parts, sign_of
from .elements import scalars_of, single, values_of
from .layout import field_of, plain

__all__ = ["array2string", "array_repr", "array_str", "get_printoptions", "printoptions", "set_printoptions"]

_options = {"edgeitems": 3, "threshold": 1000, "floatmode": "maxprec", "precision": 8, "suppress": False}
_options |= {"linewidth": 75, "nanstr": "nan", "infstr": "inf", "sign": "-", "formatter": None, "legacy": False}
_options["override_repr"] = None
_FORMATTER_KEYS = {"b": ("bool",), "i": ("int", "int_kind"), "u": ("int", "int_kind"), "f": ("float", "float_kind")}
_FORMATTER_KEYS |= {"c": ("complexfloat", "complex_kind"), "O": ("object",), "M": ("datetime",), "m": ("timedelta",)}
_FORMATTER_KEYS |= dict.fromkeys("US", ("numpystr", "str_kind")) | {"V": ("void",)}


def _changed(given: dict) -> dict:
    if unknown := given.keys() - _options.keys():
        raise TypeError(f"set_printoptions() got an unexpected keyword argument {unknown.pop()!r}")
    if given.get("legacy"):
        raise Unsupported("numpy.set_printoptions(legacy=...)")
    if given.get("floatmode") not in (None, "fixed", "unique", "maxprec", "maxprec_equal"):
        raise ValueError('floatmode option must be one of "fixed", "unique", "maxprec", "maxprec_equal"')
    if given.get("sign") not in (None, "-", "+", " "):
        raise ValueError("sign option must be one of ' ', '+', or '-'")
    return _options | {name: value for name, value in given.items() if value is not None}


def set_printoptions(*given: Any, **keywords: Any) -> None:
    keywords |= zip(
        "precision threshold edgeitems linewidth suppress nanstr infstr formatter".split(), given, strict=False
    )
    _options.update(_changed(keywords), formatter=keywords.get("formatter"))


def get_printoptions() -> dict:
    return _options.copy()


class printoptions:
    def __init__(self, *given: Any, **keywords: Any) -> None:
        self._given, self._keywords = given, keywords

    def __enter__(self) -> dict:
        self._before = get_printoptions()
        set_printoptions(*self._given, **self._keywords)
        return get_printoptions()

    def __exit__(self, *exception: object) -> None:
        _options.update(self._before)


class _FloatFormat:
    """Writes floats with their points in one column."""

    def __init__(self, array: ndarray, options: dict, sign: str) -> None:
        values, mode = values_of(array), options["floatmode"]
        finite = [value for value in values if math.isfinite(value)]
        self.dtype, self.options, self.shows_plus = array.dtype, options, sign == "+"
        self.unique, self.precision = mode != "fixed", None if mode == "unique" else options["precision"]
        self.is_scientific = self._needs_exponents([abs(value) for value in finite if value])
        self.least = self.left = self.right = self.exponent_width = 0
        if finite:
            parts = [self._parts(value) for value in finite]
            self.left, self.right = (max([len(each[which]) for each in parts]) for which in (0, 1))
            self.left += sign == " " and not any(each[0][0] == "-" for each in parts)
            if self.is_scientific or mode == "maxprec_equal":
                self.least = self.precision = self.right
            if self.is_scientific:
                self.exponent_width = max([len(f"{each[2]:+03}") for each in parts])
                self.right += self.exponent_width + 1
        if len(finite) < len(values):
            is_signed = sign != "-" or -math.inf in values
            self.left = max(self.left, max(len(options["nanstr"]), len(options["infstr"]) + is_signed) - self.right - 1)

    def _needs_exponents(self, sizes: list[float]) -> bool:
        if not sizes:
            return False
        scalar, smallest, largest = self.dtype.type, min(sizes), max(sizes)
        is_spread = scalar(smallest) < 0.0001 or scalar(largest / smallest) > 1000
        return largest >= min(1e8, LARGEST_POSITIONAL[self.dtype.itemsize]) or (
            is_spread and not self.options["suppress"]
        )

    def _parts(self, value: float) -> tuple:
        split = scientific_parts if self.is_scientific else positional_parts
        whole, *rest = split(abs(value), self.dtype, self.precision, self.unique, self.least)
        return sign_of(value, self.shows_plus) + whole, *rest

    def __call__(self, scalar: Any) -> str:
        if not math.isfinite(value := float(scalar)):
            word = self.options["infstr" if value == value else "nanstr"]
            return (sign_of(value, self.shows_plus) + word).rjust(self.left + self.right + 1)
        whole, fraction, *exponent = self._parts(value)
        if exponent:
            fraction += f"e{exponent[0]:+0{self.exponent_width}}"
        return f"{whole.rjust(self.left)}.{fraction.ljust(self.right)}"


def _complex_format(array: ndarray, options: dict) -> Callable:
    real, imag = _FloatFormat(array.real, options, options["sign"]), _FloatFormat(array.imag, options, "+")

    def write(value: Any) -> str:
        text = imag(value.imag)
        return real(value.real) + (text.rstrip() + "j").ljust(len(text) + 1)

    return write


def _record_format(array: ndarray, options: dict) -> Callable:
    formats = [_format_for(field_of(array, name), options) for name in array.dtype.names]

    def write_field(field: Any, write: Callable) -> str:
        if not isinstance(field, ndarray):
            return write(field)
        return f"[{', '.join([write_field(each, write) for each in field])}]"

    return lambda record: f"({', '.join(map(write_field, record, formats))}{',' * (len(formats) == 1)})"


def _aligned(array: ndarray, write: Callable) -> Callable:
    width = max([len(write(scalar)) for scalar in scalars_of(array)], default=0)
    return lambda scalar: write(scalar).rjust(width)


def _format_for(array: ndarray, options: dict) -> Callable:
    kind = array.dtype.kind
    for key in (*_FORMATTER_KEYS[kind], "all"):
        if (write := (options["formatter"] or {}).get(key)) is not None:
            return write
    if kind in "iu":
        sign = "-" if options["sign"] == " " and array.size and array.min() < 0 else options["sign"]
        return _aligned(array, lambda scalar: format(int(scalar), sign))
    if kind == "f":
        return _FloatFormat(array, options, options["sign"])
    if kind in "cV":
        return (_complex_format if kind == "c" else _record_format)(array, options)
    if kind == "b":
        return lambda scalar: str(scalar).rjust(5 * bool(array.shape))
    if kind in "Mm":
        return _aligned(array, lambda time: f"'{time}'" if kind == "M" or time != time else str(time._ticks))
    if kind == "O":
        return lambda value: f"list({value!r})" if type(value) is list else repr(value)
    return lambda scalar: repr(scalar.item())


class _Layout:
    """Arranges the elements in rows and brackets. `edge` is how many are shown at each end, or None for all."""

    def __init__(self, write: Callable, separator: str, edge: int | None) -> None:
        self.write, self.separator, self.edge = write, separator, edge

    def _shown(self, length: int) -> list[int | None]:
        if self.edge is None or length <= 2 * self.edge:
            return list(range(length))
        return [*range(self.edge), None, *range(length - max(self.edge, 1), length)]

    def text(self, array: ndarray, indent: str, width: int) -> str:
        if not array.shape:
            return self.write(single(array))
        places, bare = self._shown(len(array)), self.separator.rstrip()
        if len(array.shape) > 1:
            rows = ["..." if place is None else self.text(array[place], indent + " ", width - 1) for place in places]
            return "[" + (bare + "\n" * (len(array.shape) - 1) + indent).join(rows) + "]"
        words = ["..." if place is None else self.write(array[place]) for place in places]
        return "[" + self._filled(words, indent, width - max(len(bare), 1))[len(indent) :] + "]"

    def _filled(self, words: list[str], indent: str, width: int) -> str:
        lines, line = [], indent
        for turn, word in enumerate(words):
            first, *others = pieces = word.splitlines() or [""]
            longest = max(map(len, pieces))
            if len(line) + longest > width and len(line) > len(indent):
                lines.append(line.rstrip())
                line = indent
            margin, line = " " * len(line), line + first
            for piece in others:
                lines.append(line.rstrip())
                line = margin + piece
            line += " " * (longest - len(pieces[-1])) + self.separator * (turn < len(words) - 1)
        return "\n".join([*lines, line])


def array2string(
    a: ndarray,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    separator: str = " ",
    prefix: str = "",
    *,
    suffix: str = "",
    **more: Any,
) -> str:
    options = _changed({"linewidth": max_line_width, "precision": precision, "suppress": suppress_small, **more})
    shown = array = asarray(a)
    if not array.size:
        return "[]"
    edge = options["edgeitems"] if array.size > options["threshold"] else None
    for axis, length in enumerate(array.shape):
        if edge is not None and length > 2 * edge:
            shown = shown[(slice(None),) * axis + ([*range(edge), *range(-edge, 0)],)]
    layout = _Layout(_format_for(shown, options), separator, edge)
    return layout.text(array, " " * (len(prefix) + 1), options["linewidth"] - len(suffix))


def array_str(a: ndarray, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None) -> str:
    if a.shape:
        return array2string(a, max_line_width, precision, suppress_small)
    return (repr if a.dtype.kind == "S" else str)(single(plain(a)))


def array_repr(arr: ndarray, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None) -> str:
    if _options["override_repr"] is not None:
        return _options["override_repr"](arr)
    prefix, of, extras = ("array" if type(arr) is ndarray else type(arr).__name__) + "(", arr.dtype, []
    text = prefix + array2string(arr, max_line_width, precision, suppress_small, ", ", prefix, suffix=")")
    if (not arr.size and arr.shape != (0,)) or (arr.size > _options["threshold"] and RELEASE >= (2, 2)):
        extras.append(f"shape={arr.shape}")
    if not arr.size or of not in (INT64, FLOAT64, COMPLEX128, BOOL):
        extras.append(f"dtype={str(of)!r}" if of.kind in "US" or "[" in of.name else f"dtype={of}")
    if not extras:
        return text + ")"
    ending = ", ".join(extras) + ")"
    fits = len(text) - text.rfind("\n") + len(ending) + 1 <= (max_line_width or _options["linewidth"])
    return text + (", " if fits else ",\n" + " " * len(prefix)) + ending


@extend(ndarray)
class _:
    def __repr__(self) -> str:
        return array_repr(self)

    def __str__(self) -> str:
        return array_str(self)

    def __format__(self, spec: str) -> str:
        if not self.shape:
            return format(single(plain(self)), spec)
        if spec:
            raise TypeError("unsupported format string passed to numpy.ndarray.__format__")
        return str(self)
