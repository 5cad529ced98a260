"""Parse chemical formulas with brackets and hydrates, and tabulate their molar masses."""
import random

KIND = "text"

MASS = {"H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "Na": 22.990, "Mg": 24.305, "Al": 26.982,
        "P": 30.974, "S": 32.06, "Cl": 35.45, "K": 39.098, "Ca": 40.078, "Fe": 55.845, "Cu": 63.546}
METALS = ["Na", "K", "Mg", "Ca", "Al", "Fe", "Cu", "(NH4)", "[Cu(NH3)4]", "Zz"]
GROUPS = ["SO4", "NO3", "PO4", "OH", "CH3COO", "Cl", "Fe(CN)6", "HCO3"]
CLOSERS = {"(": ")", "[": "]"}


def read_count(text, i):
    start = i
    while i < len(text) and text[i].isdigit():
        i += 1
    return int(text[start:i] or 1), i


def parse(text, i=0, closer=None):
    atoms = {}
    while i < len(text):
        ch = text[i]
        if ch == closer:
            return atoms, i + 1
        if ch in CLOSERS:
            inner, i = parse(text, i + 1, CLOSERS[ch])
        else:
            symbol = text[i:i + 2] if text[i + 1:i + 2].islower() else ch
            if symbol not in MASS:
                raise ValueError(f"unknown symbol {symbol!r} at {i}")
            inner, i = {symbol: 1}, i + len(symbol)
        count, i = read_count(text, i)
        for symbol, k in inner.items():
            atoms[symbol] = atoms.get(symbol, 0) + k * count
    if closer:
        raise ValueError(f"missing {closer!r}")
    return atoms, i


def describe(formula):
    salt, _, water = formula.partition("*")
    if water:
        count, i = read_count(water, 0)
        salt += f"({water[i:]}){count}"
    atoms, _ = parse(salt)
    order = sorted(atoms, key=lambda s: ("C" in atoms and s not in ("C", "H"), s))
    hill = "".join(s + (str(atoms[s]) if atoms[s] > 1 else "") for s in order)
    mass = sum(MASS[s] * k for s, k in atoms.items())
    return f"{hill:<18}{mass:9.3f}{MASS['O'] * atoms.get('O', 0) / mass:7.1%}"


def task(shelf):
    rng = random.Random(shelf)
    rows = []
    for _ in range(14):
        formula = f"{rng.choice(METALS)}{rng.choice(['', 2, 3])}({rng.choice(GROUPS)}){rng.randint(2, 4)}"
        if rng.random() < 0.3:
            formula += f"*{rng.randint(2, 12)}H2O"
        try:
            rows.append(describe(formula))
        except ValueError as err:
            rows.append(f"{formula}: {err}")
    return "\n".join(rows)


def inputs(n):
    return range(n)
