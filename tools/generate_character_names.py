"""Writes core_cu/compiler/parse/character_names.inc: the names that the compiler knows in a \\N{...} escape.

All of Unicode's would take a megabyte, so these are the everyday ones.
"""

import unicodedata

from cpp_tables import table, write

RANGES = [(0x20, 0xFF), (0x391, 0x3C9), (0x2000, 0x2030), (0x2190, 0x2194), (0x2200, 0x222B), (0x2260, 0x2265)]
OTHERS = [0x20AC, 0x2122, 0x2248, 0x2588, 0x2603, 0x2605, 0x2713, 0xFEFF, 0xFFFD]


def main() -> None:
    wanted = [code for first, last in RANGES for code in range(first, last + 1)] + OTHERS
    names = {code: name for code in wanted if (name := unicodedata.name(chr(code), ""))}
    spelled = [f'  "{name};"' for name in names.values()]
    parts = ["TABLE char CHARACTER_NAMES[] =", *spelled, "  ;", table("u16", "NAMED_CHARACTERS", map(hex, names))]
    write("compiler/parse/character_names.inc", __file__, parts)


if __name__ == "__main__":
    main()
