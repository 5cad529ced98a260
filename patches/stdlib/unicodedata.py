"""The properties of characters, and normalization. Names are known only for everyday characters."""

from __future__ import annotations

from bisect import bisect_right as _bisect

import _unicode_data as _data
from _character_names import character_named as _character_named
from _character_names import name_of as _name_of
from _runtime import MISSING as _MISSING

unidata_version = _data.VERSION

# A Hangul syllable's code is computed from its leading consonant, its vowel and its trailing consonant. Trailing
# consonant number 0 means that there is none.
_SYLLABLES, _LEADING, _VOWELS, _TRAILING = range(0xAC00, 0xD7A4), 0x1100, 0x1161, 0x11A7
_VOWEL_COUNT, _TRAILING_COUNT = 21, 28


def _parse(table: str) -> tuple[list[int], list[str]]:
    words = table.replace("=", " =").split()
    return [int(word, 16) for word in words[::2]], [word[1:] for word in words[1::2]]


_CATEGORIES, _COMBINING = _parse(_data.CATEGORY_RUNS), _parse(_data.COMBINING_RUNS)
_DIRECTIONS, _WIDTHS = _parse(_data.DIRECTION_RUNS), _parse(_data.WIDTH_RUNS)
_MIRRORED, _NUMBERS = _parse(_data.MIRRORED_RUNS), _parse(_data.NUMBER_RUNS)
_DECOMPOSITIONS = dict(zip(*_parse(_data.DECOMPOSITIONS), strict=True))


def _spelled(mapping: str) -> str:
    return "".join([chr(int(word, 16)) for word in mapping.split(",") if word[0] != "<"])


def _compositions() -> dict[str, str]:
    starts = _parse(_data.COMPOSED_RUNS)[0]
    runs = map(range, starts[1::2], starts[2::2])
    return {_spelled(_DECOMPOSITIONS[code]): chr(code) for run in runs for code in run}


_COMPOSITIONS = _compositions()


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


def _decompose(text: str, compatibly: bool) -> list[str]:
    """Decomposes the text, and puts each run of combining marks in canonical order."""
    done, waiting = [], list(text[::-1])
    while waiting:
        code = ord(character := waiting.pop())
        if code < 128:
            done.append(character)
        elif (mapping := _DECOMPOSITIONS.get(code)) and (compatibly or mapping[0] != "<"):
            waiting += _spelled(mapping)[::-1]
        elif code in _SYLLABLES:
            start, trailing = divmod(code - _SYLLABLES.start, _TRAILING_COUNT)
            jamo = _LEADING + start // _VOWEL_COUNT, _VOWELS + start % _VOWEL_COUNT, _TRAILING + trailing
            done += map(chr, jamo if trailing else jamo[:2])
        else:
            place, rank = len(done), combining(character)
            while rank and place and combining(done[place - 1]) > rank:
                place -= 1
            done.insert(place, character)
    return done


def _combine(first: str, second: str) -> str | None:
    leading, vowel, trailing = ord(first) - _LEADING, ord(second) - _VOWELS, ord(second) - _TRAILING
    if 0 <= vowel < _VOWEL_COUNT and 0 <= (place := (leading * _VOWEL_COUNT + vowel) * _TRAILING_COUNT) < len(
        _SYLLABLES
    ):
        return chr(_SYLLABLES[place])
    if 0 < trailing < _TRAILING_COUNT and ord(first) in _SYLLABLES[::_TRAILING_COUNT]:
        return chr(ord(first) + trailing)
    return _COMPOSITIONS.get(first + second)


def _compose(characters: list[str]) -> list[str]:
    done, starter = [], None
    for character in characters:
        if character < "\x80":  # It is no mark, and is never the second of a pair.
            starter = len(done)
            done.append(character)
            continue
        rank = combining(character)
        reaches = starter is not None and (starter == len(done) - 1 or combining(done[-1]) < rank)
        if reaches and (composed := _combine(done[starter], character)):
            done[starter] = composed
            continue
        starter = starter if rank else len(done)
        done.append(character)
    return done


def normalize(form: str, unistr: str, /) -> str:
    if not isinstance(unistr, str):
        raise TypeError(f"normalize() argument 2 must be str, not {type(unistr).__name__}")
    if form not in ("NFC", "NFD", "NFKC", "NFKD"):
        raise ValueError("invalid normalization form")
    if unistr.isascii():
        return unistr
    characters = _decompose(unistr, "K" in form)
    return "".join(_compose(characters) if "C" in form else characters)


def is_normalized(form: str, unistr: str, /) -> bool:
    return normalize(form, unistr) == unistr
