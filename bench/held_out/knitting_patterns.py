"""Expand written knitting instructions into a chart and check the stitch counts."""
import random

KIND = "text"

# symbol, stitches used, stitches made
STITCHES = {"k": ("|", 1, 1), "p": ("-", 1, 1), "yo": ("o", 0, 1), "k2tog": ("/", 2, 1),
            "ssk": ("\\", 2, 1), "sl": ("v", 1, 1), "cdd": ("^", 3, 1)}
BY_SYMBOL = {symbol: (used, made) for symbol, used, made in STITCHES.values()}
MOTIFS = ["k2, p2", "yo, k2tog, k2", "K1, yo, ssk, p1", "sl1, k3", "(k1, p1) x2",
          "yo, cdd, yo, k1", "p4", "(yo, k2tog) x2"]
TYPO = "k2, yo, k3"
WRONG_SIDE = str.maketrans("|-/\\", "-|\\/")


def split_top_level(text):
    parts, depth, current = [], 0, []
    for ch in text:
        if ch == "," and depth == 0:
            parts.append("".join(current).strip())
            current = []
            continue
        if ch == "(":
            depth += 1
        elif ch == ")":
            depth -= 1
        current.append(ch)
    parts.append("".join(current).strip())
    return parts


def expand(text):
    chart = ""
    for part in split_top_level(text):
        if part.startswith("("):
            inner, _, times = part[1:].rpartition(") x")
            chart += expand(inner) * int(times)
        elif part in STITCHES:
            chart += STITCHES[part][0]
        else:
            name = part.rstrip("0123456789")
            chart += STITCHES[name][0] * int(part[len(name):])
    return chart


def task(pattern_id):
    rng = random.Random(pattern_id)
    repeats = rng.randint(3, 7)
    rows = []
    for number in range(1, 29):
        motif = TYPO if rng.random() < 0.04 else rng.choice(MOTIFS)
        side = "RS" if number % 2 else "WS"
        rows.append(f"Row {number} ({side}): k3, ({motif}, {rng.choice(MOTIFS)}) x{repeats}, k3.")

    cast_on = 8 * repeats + 6
    chart, mistakes = [], []
    for row in rows:
        label, body = row.lower().rstrip(".").split(": ")
        symbols = expand(body)
        used = sum(BY_SYMBOL[s][0] for s in symbols)
        if used != cast_on:
            mistakes.append(f"{label.split()[1]}:{used - cast_on:+d}")
        line = symbols.translate(WRONG_SIDE) if label.endswith("(ws)") else symbols[::-1]
        chart.append(line.center(cast_on + 8))
    return " ".join(mistakes) or "ok", "".join(chart).count("o"), chart[-1].strip()[:20]


def inputs(n):
    return [7 * i + 5 for i in range(n)]
