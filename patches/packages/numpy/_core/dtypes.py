"""Reading and showing dtypes, and the rules for promotion and casting between them."""

from __future__ import annotations

from _runtime import Any, Unsupported, extend, made_by_new

from ..exceptions import DTypePromotionError
from .classes import (
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT32,
    FLOAT64,
    INT64,
    NUMBERS,
    OBJECT,
    RECORD_ELEMENT,
    TEXT_ELEMENT,
    UINT64,
    WORD,
    bytes_,
    datetime64,
    dtype,
    generic,
    ndarray,
    new_dtype,
    object_,
    str_,
    timedelta64,
    void,
)

__all__ = """can_cast common_type datetime_data isdtype issubdtype min_scalar_type promote_types result_type
    typecodes""".split()

TIME_UNITS = ("generic", "Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns")  # from the coarsest to the finest
WEAK_DTYPES = {bool: BOOL, int: INT64, float: FLOAT64, complex: COMPLEX128}
ALIASES = {
    **{"byte": "b", "ubyte": "B", "short": "h", "ushort": "H", "intc": "i", "uintc": "I", "half": "e", "single": "f"},
    **{"int_": "l", "intp": "l", "long": "l", "longlong": "l", "uint": "L", "uintp": "L", "ulong": "L"},
    **{"ulonglong": "L", "double": "d", "csingle": "F", "cdouble": "D"},
}
typecodes = {"Character": "c", "Integer": "bhilqnp", "UnsignedInteger": "BHILQNP", "Float": "efdg", "Complex": "FDG"}
typecodes |= {"AllInteger": "bBhHiIlLqQnNpP", "AllFloat": "efdgFDG", "Datetime": "Mm"}
typecodes["All"] = "?bhilqnpBHILQNPefdgFDGSUVOMm"
_KIND_ORDER = {"b": 0, "u": 1, "i": 2, "f": 3, "c": 4, "S": 5, "U": 6}
_sized = {}  # so that equal dtypes of text or time are one object, which the natives can see


def text_dtype(kind: str, length: int) -> dtype:
    if (made := _sized.get((kind, length))) is None:
        cls, size, name = (str_, 4 * length, "str") if kind == "U" else (bytes_, length, "bytes")
        made = _sized[kind, length] = new_dtype(TEXT_ELEMENT, cls, kind, size, f"{name}{8 * size or ''}", kind)
    return made


def time_dtype(kind: str, unit: str) -> dtype:
    if (made := _sized.get((kind, unit))) is None:
        if unit not in TIME_UNITS:
            if unit.lstrip("0123456789") in (*TIME_UNITS, "ps", "fs", "as"):
                raise Unsupported(f"a NumPy time in units of {unit}")
            raise TypeError(f'Invalid datetime unit in metadata string "[{unit}]"')
        cls = datetime64 if kind == "M" else timedelta64
        name = cls.__name__ if unit == "generic" else f"{cls.__name__}[{unit}]"
        made = _sized[kind, unit] = new_dtype(WORD, cls, kind, 8, name, kind)
        made._unit = unit
    return made


def record_dtype(fields: list[tuple[str, dtype]], cls: type = void) -> dtype:
    table, size = {}, 0
    for name, field in fields:
        if name in table:
            raise ValueError(f"field {name!r} occurs more than once")
        table[name] = field, size
        size += field.itemsize
    made = new_dtype(RECORD_ELEMENT, cls, "V", size, f"{cls.__name__}{8 * size}", "V")
    made.fields = table
    return made


def _repeated(base: dtype, shape: Any) -> dtype:
    shape, size = tuple(shape) if isinstance(shape, (tuple, list)) else (shape,), base.itemsize
    if not shape:
        return base
    for length in shape:
        size *= length
    made = new_dtype(RECORD_ELEMENT, void, "V", size, f"void{8 * size}", "V")
    made.subdtype = base, shape
    return made


KNOWN = {None: FLOAT64, object: OBJECT, object_: OBJECT, "O": OBJECT, "object": OBJECT, "object_": OBJECT}
for _each in NUMBERS:
    KNOWN |= dict.fromkeys((_each.type, _each.name, _each.char, f"{_each.kind}{_each.itemsize}"), _each)
KNOWN |= WEAK_DTYPES | {cls.__name__: found for cls, found in WEAK_DTYPES.items()}
KNOWN |= {name: KNOWN[char] for name, char in ALIASES.items()} | {"bool_": BOOL}
KNOWN |= dict.fromkeys("qpn", INT64) | dict.fromkeys("QPN", UINT64) | {"c": text_dtype("S", 1)}
KNOWN |= dict.fromkeys((str, str_, "str", "str_", "unicode"), text_dtype("U", 0))
KNOWN |= dict.fromkeys((bytes, bytes_, "bytes", "bytes_"), text_dtype("S", 0))
KNOWN |= {datetime64: time_dtype("M", "generic"), timedelta64: time_dtype("m", "generic")}


def _parts_between_commas(text: str) -> list[str]:
    """Those in parentheses do not count."""
    parts = []
    for piece in text.split(","):
        is_open = parts and parts[-1].count("(") > parts[-1].count(")")
        parts.append(f"{parts.pop()},{piece}" if is_open else piece)
    return parts


def _parse(text: str) -> dtype:
    if len(parts := _parts_between_commas(text)) > 1:
        return record_dtype([(f"f{place}", as_dtype(part.strip())) for place, part in enumerate(parts) if part])
    bare = text[1:] if text[:1] in "<>=|" else text
    if bare[:1] == "(" and ")" in bare:
        lengths, _, rest = bare[1:].partition(")")
        base = as_dtype(text.removesuffix(bare) + rest.strip())
        return _repeated(base, [int(length) for length in lengths.split(",") if length.strip()])
    name, _, unit = bare.removesuffix("]").partition("[")
    if bare in KNOWN:
        made = KNOWN[bare]
    elif name in ("M8", "M", "datetime64", "m8", "m", "timedelta64"):
        made = time_dtype("M" if name[0] in "Md" else "m", unit or "generic")
    elif bare[:1] in ("U", "S") and (bare[1:] or "0").isdigit():
        made = text_dtype(bare[0], int(bare[1:] or 0))
    elif bare[:1].isdigit() and (rest := bare.lstrip("0123456789")):
        return _repeated(as_dtype(text.removesuffix(bare) + rest), int(bare[: -len(rest)]))
    elif bare in ("g", "G", "f16", "c32", "longdouble", "float128", "T") or bare[:1] == "V" or bare == "void":
        raise Unsupported(f"numpy.dtype({text!r})")
    else:
        raise TypeError(f"data type {text!r} not understood")
    if text[0] == ">" and made.byteorder != "|":
        raise Unsupported(f"the big-endian numpy.dtype({text!r})")
    return made


def as_dtype(given: Any) -> dtype:
    if type(given) is dtype:
        return given
    if given is None or isinstance(given, (type, str)):
        if (found := KNOWN.get(given)) is not None:
            return found
        if isinstance(given, str):
            return _parse(given)
        if not issubclass(given, generic):
            return OBJECT
    elif type(given) is list:
        return record_dtype([_field(place, entry) for place, entry in enumerate(given)])
    elif type(given) is dict:
        if given.keys() != {"names", "formats"}:
            raise Unsupported("a numpy.dtype from a dict with more than names and formats")
        return as_dtype(list(zip(given["names"], given["formats"], strict=True)))
    elif type(given) is tuple and len(given) == 2:
        if isinstance(given[0], type) and issubclass(given[0], void):
            if hasattr(given[1], "__index__"):
                raise Unsupported("a numpy.void without fields")
            return record_dtype(_fields(as_dtype(given[1])), given[0])
        base = as_dtype(given[0])
        return text_dtype(base.kind, given[1]) if base.kind in "US" and not base.itemsize else _repeated(base, given[1])
    elif type(found := getattr(given, "dtype", None)) is dtype and not isinstance(given, ndarray):
        return found
    raise TypeError(f"Cannot interpret '{given!r}' as a data type")


def _field(place: int, entry: tuple) -> tuple[str, dtype]:
    if type(entry) is not tuple or len(entry) not in (2, 3):
        raise TypeError(f"Field elements must be 2- or 3-tuples, got '{entry!r}'")
    return entry[0] or f"f{place}", as_dtype(entry[1] if len(entry) == 2 else entry[1:])


def _fields(record: dtype) -> list[tuple[str, dtype]]:
    return [(name, field[0]) for name, field in record.fields.items()]


def _description(of: dtype, is_short: bool) -> Any:
    """What np.dtype() would take to make it. A short one leaves out the mark of a type that has no byte order."""
    if of.fields is not None:
        return [
            (name, _description(field.base, is_short), *([field.shape] if field.shape else ()))
            for name, field in _fields(of)
        ]
    if of.subdtype is not None:
        return _description(of.base, is_short), of.shape
    if is_short:
        return "?" if of is BOOL else of.str.lstrip("|").removesuffix("" if of.itemsize else "0")
    return of.str


@extend(dtype)
class _:
    names = property(lambda self: None if self.fields is None else tuple(self.fields))
    base = property(lambda self: self if self.subdtype is None else self.subdtype[0])
    shape = property(lambda self: () if self.subdtype is None else self.subdtype[1])
    ndim = property(lambda self: len(self.shape))
    byteorder = property(lambda self: "|" if self.kind in "bOSV" or self.itemsize == 1 else "=")
    descr = property(lambda self: [("", self.str)] if self.fields is None else _description(self, False))
    alignment = property(lambda self: {"U": 4, "S": 1, "V": 1}.get(self.kind) or part_dtype(self).itemsize)
    num = property(lambda self: "?bBhHiIlLqQfdgFDGOSUVMme".index(self.char))
    isnative, metadata = True, None

    def __new__(cls, dtype: Any, align: bool = False, copy: bool = False, metadata: Any = None) -> dtype:
        if metadata is not None:
            raise Unsupported("numpy.dtype(metadata=...)")
        made = as_dtype(dtype)
        if align and made.fields:
            raise Unsupported("numpy.dtype(align=True)")
        return made

    @property
    def str(self) -> str:
        size = "" if self is OBJECT else text_length(self) if self.kind == "U" else self.itemsize
        unit = "" if self._unit in (None, "generic") else f"[{self._unit}]"
        return f"{self.byteorder.replace('=', '<')}{self.kind}{size}{unit}"

    @property
    def hasobject(self) -> bool:
        return self.base is OBJECT or any(field[0].hasobject for field in (self.base.fields or {}).values())

    def __eq__(self, other: Any) -> bool:
        if self is other:
            return True
        try:
            other = as_dtype(other)
        except TypeError:
            return False
        if self.kind in "biufcO" or self.kind != other.kind:
            return self is other
        return _description(self, False) == _description(other, False)

    def __hash__(self) -> int:
        return hash(self.kind) + self.itemsize

    def __le__(self, other: Any) -> bool:
        return can_cast(self, other)

    def __lt__(self, other: Any) -> bool:
        return self != other and can_cast(self, other)

    def __ge__(self, other: Any) -> bool:
        return can_cast(other, self)

    def __gt__(self, other: Any) -> bool:
        return self != other and can_cast(other, self)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.fields or ())

    def __getitem__(self, key: str | int) -> dtype:
        if self.fields is None:
            raise KeyError(f"There are no fields in dtype {self}.")
        return self.fields[key if isinstance(key, str) else self.names[key]][0]

    def __str__(self) -> str:
        if self.kind != "V":
            return self.str if self.kind in "US" else self.name
        text = repr(_description(self, True))
        return text if self.type is void else f"(numpy.{self.type.__name__}, {text})"

    def __repr__(self) -> str:
        if self.kind == "V":
            return f"dtype({self})"
        return f"dtype({self.name if self.kind in 'biufc' else _description(self, True)!r})"

    def __reduce__(self) -> tuple:
        description = _description(self, False)
        return dtype, (description if self.kind != "V" or self.type is void else (self.type, description),)

    def __class_getitem__(cls, item: Any) -> type:
        return cls


made_by_new(dtype)


def part_dtype(of: dtype) -> dtype:
    """The dtype of the real part."""
    return FLOAT64 if of is COMPLEX128 else FLOAT32 if of is COMPLEX64 else of


def text_length(of: dtype) -> int:
    """The number of characters that NumPy allows for an element as text."""
    if of.kind in "US":
        return of.itemsize // 4 if of.kind == "U" else of.itemsize
    if of.kind in "iu":
        return {1: 3, 2: 5, 4: 10, 8: 20}[of.itemsize] + (of.kind == "i")
    if of.kind == "M":
        return (4, 21, 24, 28, 28, 32, 35, 38, 42, 45, 48)[TIME_UNITS.index(of._unit)]
    return {"b": 5, "f": 32, "c": 64, "m": 21}.get(of.kind, 0)


def _holds(target: dtype, source: dtype) -> bool:
    """Whether one type of number can be safely cast to another."""
    if _KIND_ORDER[target.kind] < _KIND_ORDER[source.kind]:
        return False
    size, needed = part_dtype(target).itemsize, part_dtype(source).itemsize
    if source.kind in "bfc" or source.kind == target.kind:
        return size >= needed
    return size > needed or (size == 8 and target.kind != "i")


_HOLDERS = {source.char: [target for target in NUMBERS if _holds(target, source)] for source in NUMBERS}


def promote_types(first: Any, second: Any, /) -> dtype:
    if first is second and type(first) is dtype:
        return first
    first, second = as_dtype(first), as_dtype(second)
    kinds = first.kind + second.kind
    if first.char in _HOLDERS and second.char in _HOLDERS:
        for candidate in _HOLDERS[first.char]:
            if _holds(candidate, second):
                return candidate
    if "O" in kinds:
        return OBJECT
    if first.kind in _KIND_ORDER and second.kind in _KIND_ORDER:
        return text_dtype("U" if "U" in kinds else "S", max(text_length(first), text_length(second)))
    if not kinds.strip("Mm"):
        return time_dtype("M" if "M" in kinds else "m", max(first._unit, second._unit, key=TIME_UNITS.index))
    if kinds.strip("biu") == "m":
        return first if first.kind == "m" else second
    if kinds == "VV" and first.names == second.names:
        return record_dtype([(name, promote_types(first[name], second[name])) for name in first.names])
    raise DTypePromotionError(f"The dtypes {first} and {second} have no common dtype, unless it is `object`.")


def _with_weak(strong: dtype, weak: dtype) -> dtype:
    if strong.kind not in "biufc":
        return promote_types(strong, weak)
    if _KIND_ORDER[weak.kind] <= _KIND_ORDER["i" if strong.kind == "u" else strong.kind]:
        return strong
    return promote_types(strong, COMPLEX64) if strong.kind == "f" else weak


def result_type(*arrays_and_dtypes: Any) -> dtype:
    strong = weak = None
    for given in arrays_and_dtypes:
        if (found := WEAK_DTYPES.get(type(given))) is not None:
            weak = found if weak is None else promote_types(weak, found)
        else:
            found = given.dtype if isinstance(given, ndarray) else as_dtype(given)
            strong = found if strong is None else promote_types(strong, found)
    if not arrays_and_dtypes:
        raise ValueError("at least one array or dtype is required")
    return strong if weak is None else weak if strong is None else _with_weak(strong, weak)


def can_cast(from_: Any, to: Any, casting: str = "safe") -> bool:
    if type(from_) in WEAK_DTYPES:
        raise TypeError("can_cast() does not support Python ints, floats, and complex")
    if casting not in ("no", "equiv", "safe", "same_kind", "unsafe"):
        raise ValueError("casting must be one of 'no', 'equiv', 'safe', 'same_kind', 'unsafe'")
    source, target = from_.dtype if isinstance(from_, ndarray) else as_dtype(from_), as_dtype(to)
    if casting == "unsafe" or source == target:
        return True
    if casting in ("no", "equiv"):
        return False
    if casting == "same_kind" and _KIND_ORDER.get(source.kind, 9) <= _KIND_ORDER.get(target.kind, -1):
        return True
    if source.kind == target.kind and casting == "same_kind" or (target.kind in "US" and not target.itemsize):
        return source is not OBJECT
    try:
        return promote_types(source, target) == target
    except DTypePromotionError:
        return False


def check_cast(source: dtype, target: dtype, casting: str) -> None:
    if source is not target and not can_cast(source, target, casting):
        raise TypeError(f"Cannot cast array data from {source!r} to {target!r} according to the rule {casting!r}")


def issubdtype(arg1: Any, arg2: Any) -> bool:
    classes = [
        arg if isinstance(arg, type) and issubclass(arg, generic) else as_dtype(arg).type for arg in (arg1, arg2)
    ]
    return issubclass(*classes)


def isdtype(dtype: Any, kind: Any) -> bool:
    kinds = {"bool": "b", "signed integer": "i", "unsigned integer": "u", "integral": "iu", "real floating": "f"}
    kinds |= {"complex floating": "c", "numeric": "iufc"}
    found, wanted = as_dtype(dtype), kind if type(kind) is tuple else (kind,)
    return any(found.kind in kinds[each] if type(each) is str else found == each for each in wanted)


def integer_range(of: dtype) -> range:
    bits = 8 * of.itemsize
    return range(1 << bits) if of.kind == "u" else range(-(1 << bits - 1), 1 << bits - 1)


def min_scalar_type(a: Any, /) -> dtype:
    value = a.item() if isinstance(a, (generic, ndarray)) and not a.shape else a
    if type(value) is int:
        kind = "i" if value < 0 else "u"
        return next((each for each in NUMBERS if each.kind == kind and value in integer_range(each)), OBJECT)
    if type(value) is float:
        return KNOWN["e" if not 65000 <= abs(value) < float("inf") else "f" if abs(value) < 3.4e38 else "d"]
    return result_type(a)


def common_type(*arrays: ndarray) -> type:
    if any(each.dtype.kind not in "iufc" for each in arrays):
        raise TypeError("can't get common type for non-numeric array")
    return result_type(*[FLOAT64 if each.dtype.kind in "iu" else each.dtype for each in arrays]).type


def datetime_data(dtype: Any, /) -> tuple[str, int]:
    if (unit := as_dtype(dtype)._unit) is None:
        raise TypeError("cannot get datetime metadata from non-datetime type")
    return unit, 1
