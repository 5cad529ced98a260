"""Generates the tables of core_cu/objects/text/unicode.cpp from the str methods of CPython 3.12, which must run it."""

import sys
import unicodedata
from dataclasses import dataclass

from cpp_tables import table, write
from generate_shared import numbers_of

CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1)]
CASE_EXPANDS = 1 << 24


def is_case_ignorable(character: str) -> bool:
    """Whether the rule for a final sigma looks past this character, which is the only way that str shows it."""
    return f"A{character}Σ".lower()[-1] != f"1{character}Σ".lower()[-1]


# By their names in core_cu/objects/text/unicode.h, which gives their numbers.
TRAITS = {
    "ALPHABETIC": str.isalpha,
    "DECIMAL": str.isdecimal,
    "DIGIT": str.isdigit,
    "NUMERIC": str.isnumeric,
    "LOWERCASE": str.islower,
    "UPPERCASE": str.isupper,
    "TITLECASE": lambda character: unicodedata.category(character) == "Lt",
    "CASE_IGNORABLE": is_case_ignorable,
    "PRINTABLE": str.isprintable,
    "STARTS_IDENTIFIER": str.isidentifier,
    "CONTINUES_IDENTIFIER": lambda character: f"a{character}".isidentifier(),
}
CASES = {"LOWER": str.lower, "UPPER": str.upper, "TITLE": str.title, "FOLD": str.casefold}


@dataclass
class CaseRun:
    first: int
    change: int
    span: int = 0
    step: int = 0

    def extend(self, place: int, change: int) -> bool:
        step = place - self.first - self.span
        if change != self.change or step > 2 or self.step not in (0, step) or self.span + step > 255:
            return False
        self.span, self.step = self.span + step, step
        return True


def trait_tables() -> list[str]:
    numbers = numbers_of(["Trait"], [])
    tests = [(numbers[name], test) for name, test in TRAITS.items()]
    width = max(bit for bit, _ in tests).bit_length()
    traits = [sum(bit for bit, test in tests if test(character)) for character in CHARACTERS]
    runs = [code << width | bits for code, bits in enumerate(traits) if code == 0 or bits != traits[code - 1]]
    return [
        f"constexpr u32 TRAIT_BITS = {width};",
        table("u16", "LATIN_TRAITS", traits[:256]),
        table("u32", "TRAIT_RUNS", map(hex, runs)),
    ]


def case_tables() -> list[str]:
    runs: list[CaseRun] = []
    expansions: dict[int, int] = {}
    numbers = numbers_of(["Case"], ["CHARACTER_BITS"])
    width = numbers.pop("CHARACTER_BITS")
    for case, convert in sorted((number, CASES[name]) for name, number in numbers.items()):
        for code, character in enumerate(CHARACTERS):
            if (converted := convert(character)) == character:
                continue
            packed = sum(ord(part) << width * index for index, part in enumerate(converted))
            expands = len(converted) > 1
            change = CASE_EXPANDS + expansions.setdefault(packed, len(expansions)) if expands else packed - code
            if not (runs and runs[-1].extend(case << width | code, change)):
                runs.append(CaseRun(case << width | code, change))
    return [
        f"constexpr i32 CASE_EXPANDS = {CASE_EXPANDS};",
        table("u32", "CASE_RUNS", (hex(run.first << 9 | run.span << 1 | (run.step == 2)) for run in runs)),
        table("i32", "CASE_CHANGES", (run.change for run in runs)),
        table("u64", "CASE_EXPANSIONS", map(hex, expansions)),
    ]


if __name__ == "__main__":
    if sys.version_info[:2] != (3, 12):
        sys.exit("The tables are those of Python 3.12: run this with it.")
    write("objects/text/unicode_tables.inc", __file__, trait_tables() + case_tables())
