"""The properties of characters, and normalization. Names are known only for everyday characters."""

from __future__ import annotations

from bisect import bisect_right as _bisect

import _unicode_data as _data
from _character_names import character_named as _character_named
from _character_names import name_of as _name_of
from _normalization import normalize as _normalize
from _runtime import MISSING as _MISSING
from _runtime import payload as _payload

unidata_version = _data.VERSION


def _parse(table: str) -> tuple[list[int], list[str]]:
    words = table.replace("=", " =").split()
    return [int(word, 16) for word in words[::2]], [word[1:] for word in words[1::2]]


_CATEGORIES, _COMBINING = _parse(_data.CATEGORY_RUNS), _parse(_data.COMBINING_RUNS)
_DIRECTIONS, _WIDTHS = _parse(_data.DIRECTION_RUNS), _parse(_data.WIDTH_RUNS)
_MIRRORED, _NUMBERS = _parse(_data.MIRRORED_RUNS), _parse(_data.NUMBER_RUNS)
_DECOMPOSITIONS = dict(zip(*_parse(_data.DECOMPOSITIONS), strict=True))


def _parts(code: int) -> list[int]:
    return [int(word, 16) for word in _DECOMPOSITIONS[code].split(",") if word[0] != "<"]


def _decomposed(code: int, compatibly: bool) -> str:
    if code not in _DECOMPOSITIONS or (_DECOMPOSITIONS[code][0] == "<" and not compatibly):
        return chr(code)
    return "".join([_decomposed(part, compatibly) for part in _parts(code)])


def _forms() -> dict[str, tuple]:
    """The tables that core_cu/modules/text/normalization.cpp needs for each form."""
    canonical = {code: _decomposed(code, False) for code, mapping in _DECOMPOSITIONS.items() if mapping[0] != "<"}
    compatible = {code: _decomposed(code, True) for code in _DECOMPOSITIONS}
    starts, classes = _COMBINING
    runs = zip(starts, starts[1:], classes, strict=False)
    ranks = {code: int(rank) for start, stop, rank in runs if rank != "0" for code in range(start, stop)}
    starts = _parse(_data.COMPOSED_RUNS)[0]
    runs = map(range, starts[1::2], starts[2::2])
    pairs = {_parts(code)[0] << 24 | _parts(code)[1]: code for run in runs for code in run}
    return {
        "NFD": (canonical, ranks, None),
        "NFC": (canonical, ranks, pairs),
        "NFKD": (compatible, ranks, None),
        "NFKC": (compatible, ranks, pairs),
    }


_FORMS = _forms()


def _code(character: str, function: str) -> int:
    if not isinstance(character, str) or len(character) != 1:
        raise TypeError(f"{function}() argument must be a unicode character, not {type(character).__name__}")
    return ord(character)


def _value(runs: tuple[list[int], list[str]], code: int) -> str:
    return runs[1][_bisect(runs[0], code) - 1]


def category(character: str, /) -> str:
    return _value(_CATEGORIES, _code(character, "category"))


def combining(character: str, /) -> int:
    code = _code(character, "combining")
    return int(_value(_COMBINING, code)) if code >= 0x300 else 0


def bidirectional(character: str, /) -> str:
    return _value(_DIRECTIONS, _code(character, "bidirectional"))


def east_asian_width(character: str, /) -> str:
    return _value(_WIDTHS, _code(character, "east_asian_width"))


def mirrored(character: str, /) -> int:
    return int(_value(_MIRRORED, _code(character, "mirrored")))


def decomposition(character: str, /) -> str:
    return _DECOMPOSITIONS.get(_code(character, "decomposition"), "").replace(",", " ")


def _fall_back(default: object, complaint: str) -> object:
    if default is _MISSING:
        raise ValueError(complaint)
    return default


def numeric(character: str, default: object = _MISSING, /) -> object:
    spelling = _value(_NUMBERS, _code(character, "numeric"))
    return float(spelling or character) if character.isnumeric() else _fall_back(default, "not a numeric character")


def digit(character: str, default: object = _MISSING, /) -> object:
    is_digit = chr(_code(character, "digit")).isdigit()
    return int(numeric(character)) if is_digit else _fall_back(default, "not a digit")


def decimal(character: str, default: object = _MISSING, /) -> object:
    return int(character) if chr(_code(character, "decimal")).isdecimal() else _fall_back(default, "not a decimal")


_IDEOGRAPH = "CJK UNIFIED IDEOGRAPH-"


def _is_ideograph(code: int) -> bool:
    return (0x3400 <= code <= 0x9FFF or 0x20000 <= code < 0x2F800 or code >= 0x30000) and category(chr(code)) == "Lo"


def name(character: str, default: object = _MISSING, /) -> object:
    if known := _name_of(_code(character, "name")):
        return known
    if category(character) in ("Cc", "Cn", "Co", "Cs"):
        return _fall_back(default, "no such name")
    if _is_ideograph(ord(character)):
        return f"{_IDEOGRAPH}{ord(character):04X}"
    return __import__("_rare_names").NAMES.get(character) or _fall_back(default, "no such name")


def lookup(name: str, /) -> str:
    if code := _character_named(name):
        return chr(code)
    digits = name.removeprefix(_IDEOGRAPH)
    if (
        digits != name
        and len(digits) in (4, 5)
        and not digits.strip("0123456789ABCDEF")
        and _is_ideograph(int(digits, 16))
    ):
        return chr(int(digits, 16))
    if found := __import__("_rare_names").CHARACTERS.get(name.upper()):
        return found
    raise KeyError(f"undefined character name '{name}'")


def normalize(form: str, unistr: str, /) -> str:
    if not isinstance(unistr, str):
        raise TypeError(f"normalize() argument 2 must be str, not {type(unistr).__name__}")
    if not isinstance(form, str):
        raise TypeError(f"normalize() argument 1 must be str, not {type(form).__name__}")
    if not unistr:
        return unistr
    if form not in _FORMS:
        raise ValueError("invalid normalization form")
    if unistr.isascii():
        return unistr
    decompositions, ranks, pairs = _FORMS[form]
    return _normalize(_payload(unistr), decompositions, ranks, pairs)


def is_normalized(form: str, unistr: str, /) -> bool:
    return normalize(form, unistr) == unistr
