"""Parse a reagent list of chemical formulas, normalise them and work out molar masses."""
import random

KIND = "text"

MASSES = {
    "H": 1.008, "C": 12.011, "N": 14.007, "O": 15.999, "Na": 22.990, "Mg": 24.305,
    "Al": 26.982, "P": 30.974, "S": 32.06, "Cl": 35.45, "K": 39.098, "Ca": 40.078,
    "Fe": 55.845, "Cu": 63.546, "Zn": 65.38,
}
CATIONS = ["Na", "K", "Ca", "Mg", "Al", "Fe", "Cu", "Zn", "(NH4)", "[Cu(NH3)4]"]
ANIONS = ["Cl", "O", "(OH)", "(SO4)", "(NO3)", "(PO4)", "(CH3COO)", "[Fe(CN)6]"]
CLOSERS = {"(": ")", "[": "]"}
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def read_number(text, pos):
    end = pos
    while end < len(text) and text[end].isdigit():
        end += 1
    return int(text[pos:end] or 1), end


def read_group(text, pos, closer=None):
    atoms = {}
    while pos < len(text):
        ch = text[pos]
        if ch == closer:
            return atoms, pos + 1
        if ch in CLOSERS:
            inner, pos = read_group(text, pos + 1, CLOSERS[ch])
        else:
            symbol = text[pos:pos + 2] if text[pos + 1:pos + 2].islower() else ch
            if symbol not in MASSES:
                raise ValueError(f"unexpected {symbol!r} at column {pos + 1}")
            inner, pos = {symbol: 1}, pos + len(symbol)
        times, pos = read_number(text, pos)
        for symbol, count in inner.items():
            atoms[symbol] = atoms.get(symbol, 0) + count * times
    if closer:
        raise ValueError(f"missing {closer!r}")
    return atoms, pos


def parse(formula):
    total = {}
    for part in formula.strip().removesuffix("(aq)").split("."):
        times, pos = read_number(part, 0)
        for symbol, count in read_group(part, pos)[0].items():
            total[symbol] = total.get(symbol, 0) + count * times
    return total


def standard_order(atoms):
    first = ["C", "H"] if "C" in atoms else []
    symbols = [s for s in first if s in atoms] + sorted(s for s in atoms if s not in first)
    return "".join(s if atoms[s] == 1 else f"{s}{atoms[s]}" for s in symbols)


def reagent_list(rng):
    entries = []
    for _ in range(20):
        formula = "".join(rng.choice(ions) + rng.choice(["", "2", "3"]) for ions in (CATIONS, ANIONS))
        formula += rng.choice(["", "", "(aq)", ".2H2O", ".5H2O", ".12H2O"])
        if rng.random() < 0.1:
            slip = rng.randrange(len(formula))
            formula = formula[:slip] + formula[slip + 1:]
        entries.append(formula)
    return "; ".join(entries)


def task(batch):
    weighed, problems = [], []
    for formula in reagent_list(random.Random(batch)).split(";"):
        try:
            atoms = parse(formula)
        except ValueError as error:
            problems.append(f"{formula.strip()}: {error}")
            continue
        mass = sum(MASSES[symbol] * count for symbol, count in atoms.items())
        weighed.append((mass, standard_order(atoms)))
    mass, name = max(weighed)
    return f"{name.translate(SUBSCRIPTS)} {mass:.2f} g/mol", len(problems), "".join(problems[:1])


def inputs(n):
    return range(n)
