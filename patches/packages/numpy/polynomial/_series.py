"""The base of Polynomial, Chebyshev and the other classes of series."""

from __future__ import annotations

from numbers import Number

from _runtime import Any, Callable, Iterator, Unsupported

import numpy as np

from ._basis import Basis, as_series

_RAISED, _LOWERED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"), str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
settings = {"style": "unicode"}


def _mapping(old: np.ndarray, new: np.ndarray) -> tuple:
    """The offset and the scale of the linear map from one interval to another."""
    return (old[1] * new[0] - old[0] * new[1]) / (old[1] - old[0]), (new[1] - new[0]) / (old[1] - old[0])


def _mapped(x: Any, old: np.ndarray, new: np.ndarray) -> Any:
    offset, scale = _mapping(old, new)
    return offset + scale * (np.asarray(x) if isinstance(x, (list, tuple, range)) else x)


def _number_text(number: Any, needs_brackets: bool = False) -> str:
    if not isinstance(number, (float, np.floating)) or not np.isfinite(number):
        return str(number)
    digits = np.get_printoptions()["precision"]
    if not number or 10 ** min(0, -(digits - 1) // 2) <= abs(number) < 1e8:
        return np.format_float_positional(number, digits, trim="0")
    text = np.format_float_scientific(number, digits, trim="0")
    return f"({text})" if needs_brackets else text


def _operator(name: str, is_reflected: bool = False, part: int | None = None) -> Callable:
    def operate(self: Series, other: Any) -> Any:
        operands = self.coef, self._coefficients_of(other)
        result = getattr(self._basis, name)(*operands[:: -1 if is_reflected else 1])
        return self._like(result if part is None else result[part])

    return operate


class Series:
    __hash__ = __array_ufunc__ = None
    _basis: Basis
    basis_name, maxpower = None, 100
    domain, window = np.array([-1.0, 1.0]), np.array([-1.0, 1.0])

    def __init__(self, coef: Any, domain: Any = None, window: Any = None, symbol: str = "x") -> None:
        self.coef, self.symbol = as_series(coef, False), symbol
        for name, given in ("domain", domain), ("window", window):
            if given is not None:
                if np.shape(given) != (2,):
                    raise ValueError(f"the {name} needs two ends")
                setattr(self, name, as_series(given, False))

    def _like(self, coef: Any) -> Series:
        return type(self)(coef, self.domain, self.window, self.symbol)

    def _coefficients_of(self, other: Any) -> Any:
        if not isinstance(other, Series):
            return other
        if not (self.has_sametype(other) and self.has_samedomain(other) and self.has_samewindow(other)):
            raise TypeError("Polynomial types, domains or windows differ")
        if self.symbol != other.symbol:
            raise ValueError("Polynomial symbols differ")
        return other.coef

    def has_samecoef(self, other: Series) -> bool:
        return np.array_equal(self.coef, other.coef)

    def has_samedomain(self, other: Series) -> bool:
        return np.array_equal(self.domain, other.domain)

    def has_samewindow(self, other: Series) -> bool:
        return np.array_equal(self.window, other.window)

    def has_sametype(self, other: object) -> bool:
        return isinstance(other, type(self))

    def __eq__(self, other: object) -> bool:
        tests = self.has_sametype, self.has_samedomain, self.has_samewindow, self.has_samecoef
        return all(test(other) for test in tests) and self.symbol == other.symbol

    def __reduce__(self) -> tuple:
        return type(self), (self.coef, self.domain, self.window, self.symbol)

    def __repr__(self) -> str:
        coef, domain, window = [repr(array)[6:-1] for array in (self.coef, self.domain, self.window)]
        return f"{type(self).__name__}({coef}, domain={domain}, window={window}, symbol='{self.symbol}')"

    def _argument_text(self) -> str:
        offset, scale = self.mapparms()
        text = self.symbol if scale == 1 else _number_text(scale) + self.symbol
        return f"{_number_text(offset)} + {text}" if offset else text

    def _basis_text(self, degree: int, argument: str, style: str) -> str:
        if self.basis_name is None:
            power = "" if degree == 1 else f"**{degree}" if style == "ascii" else str(degree).translate(_RAISED)
            text = (argument if argument == self.symbol else f"({argument})") + power
        else:
            index = f"_{degree}" if style == "ascii" else str(degree).translate(_LOWERED)
            text = f"{self.basis_name}{index}({argument})"
        return f" {text}" if style == "ascii" else f"·{text}"

    def __format__(self, style: str) -> str:
        if style not in ("", "ascii", "unicode"):
            raise ValueError(f"the style {style!r} is neither 'ascii' nor 'unicode'")
        lines, argument, width = [_number_text(self.coef[0])], self._argument_text(), np.get_printoptions()["linewidth"]
        for degree, number in enumerate(self.coef[1:], 1):
            sign = "-" if self.coef.dtype.kind != "c" and number < 0 else "+"
            term = _number_text(-number if sign == "-" else number, True)
            term += self._basis_text(degree, argument, style or settings["style"])
            if len(lines[-1]) + len(term) + 3 + 2 * (degree < self.degree()) >= width:
                lines[-1:] = f"{lines[-1]} {sign}", term
            else:
                lines[-1] += f" {sign} {term}"
        return "\n".join(lines)

    def __str__(self) -> str:
        return format(self)

    def __call__(self, arg: Any) -> Any:
        return self._basis.val(_mapped(arg, self.domain, self.window), self.coef)

    def __iter__(self) -> Iterator:
        return iter(self.coef)

    def __len__(self) -> int:
        return len(self.coef)

    def __neg__(self) -> Series:
        return self._like(-self.coef)

    def __pos__(self) -> Series:
        return self

    __add__, __radd__, __sub__, __rsub__ = _operator("add"), _operator("add"), _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __floordiv__, __rfloordiv__ = _operator("div", False, 0), _operator("div", True, 0)
    __mod__, __rmod__ = _operator("div", False, 1), _operator("div", True, 1)

    def __truediv__(self, other: Any) -> Any:
        return self // other if isinstance(other, Number) else NotImplemented

    def __divmod__(self, other: Any) -> tuple:
        return self // other, self % other

    def __pow__(self, exponent: int) -> Series:
        return self._like(self._basis.pow(self.coef, exponent, self.maxpower))

    def copy(self) -> Series:
        return self._like(self.coef)

    def degree(self) -> int:
        return len(self) - 1

    def cutdeg(self, deg: int) -> Series:
        return self.truncate(deg + 1)

    def truncate(self, size: int) -> Series:
        if size < 1:
            raise ValueError("the size is no integer above zero")
        return self._like(self.coef[:size])

    def trim(self, tol: float = 0) -> Series:
        return self._like(self._basis.trim(self.coef, tol))

    def convert(self, domain: Any = None, kind: type | None = None, window: Any = None) -> Series:
        return self((kind or type(self)).identity(domain, window, self.symbol))

    def mapparms(self) -> tuple:
        return _mapping(self.domain, self.window)

    def deriv(self, m: int = 1) -> Series:
        return self._like(self._basis.der(self.coef, m, self.mapparms()[1]))

    def integ(self, m: int = 1, k: Any = (), lbnd: float | None = None) -> Series:
        start = 0 if lbnd is None else _mapped(lbnd, self.domain, self.window)
        return self._like(self._basis.int(self.coef, m, k, start, 1 / self.mapparms()[1]))

    def roots(self) -> np.ndarray:
        return _mapped(self._basis.roots(self.coef), self.window, self.domain)

    def linspace(self, n: int = 100, domain: Any = None) -> tuple:
        x = np.linspace(*(self.domain if domain is None else domain), n)
        return x, self(x)

    @classmethod
    def fit(
        cls,
        x: Any,
        y: Any,
        deg: Any,
        domain: Any = None,
        rcond: Any = None,
        full: bool = False,
        w: Any = None,
        window: Any = None,
        symbol: str = "x",
    ) -> Any:
        if domain is None:
            low, high = np.min(x), np.max(x)
            domain = (low, high) if low != high else (low - 1, high + 1)
        blank = cls(0, domain if len(domain) else None, window, symbol)
        found = cls._basis.fit(_mapped(np.asarray(x), blank.domain, blank.window), y, deg, rcond, full, w)
        return (blank._like(found[0]), found[1]) if full else blank._like(found)

    @classmethod
    def fromroots(cls, roots: Any, domain: Any = (), window: Any = None, symbol: str = "x") -> Series:
        blank = cls(
            0, (np.min(roots), np.max(roots)) if domain is None else domain if len(domain) else None, window, symbol
        )
        coef = cls._basis.fromroots(_mapped(np.asarray(roots), blank.domain, blank.window))
        return blank._like(coef / blank.mapparms()[1] ** len(roots))

    @classmethod
    def identity(cls, domain: Any = None, window: Any = None, symbol: str = "x") -> Series:
        blank = cls(0, domain, window, symbol)
        return blank._like(cls._basis.line(*_mapping(blank.window, blank.domain)))

    @classmethod
    def basis(cls, deg: int, domain: Any = None, window: Any = None, symbol: str = "x") -> Series:
        return cls([0] * deg + [1], domain, window, symbol)

    @classmethod
    def cast(cls, series: Series, domain: Any = None, window: Any = None) -> Series:
        return series.convert(domain, cls, window)


def missing_name(module: str) -> Callable:
    """Makes the __getattr__ of a module of this package."""

    def refuse(name: str) -> None:
        raise AttributeError(name) if name.startswith("_") else Unsupported(f"{module}.{name}")

    return refuse
