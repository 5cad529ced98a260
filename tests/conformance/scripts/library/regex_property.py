"""Random patterns, right and wrong, over random subjects. SCALE multiplies their number."""

import random
import re

SCALE = globals().get("SCALE", 1)
rng = random.Random(globals().get("SEED", 7))
ATOMS = [
    *"aaabbcA -.\u00e9\u0394",
    r"\d",
    r"\w",
    r"\W",
    r"\s",
    r"\n",
    "[ab]",
    "[^a]",
    "[a-c1]",
    r"[^\W\d]",
    "[\u03b1-\u03c9]",
]
ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\Z"]
COUNTS = ["*", "+", "?", "{2}", "{1,2}", "{,2}", "{2,}"]
FLAGS = [0, 0, 0, re.I, re.M, re.S, re.A, re.I | re.A, re.M | re.S]


def sequence(depth, groups):
    return "".join(item(depth, groups) for _ in range(rng.randrange(4) if depth else rng.randrange(1, 5)))


def item(depth, groups):
    roll = rng.random()
    if roll < 0.08:
        return rng.choice(ANCHORS)
    if roll < 0.13 and groups:
        number = rng.randrange(len(groups)) + 1
        return rng.choice([rf"(?:\{number})", f"(?({number})a|b)", f"(?({number})c)"]) if groups[number - 1] else "a"
    if roll < 0.16:
        return rng.choice(["(?<=", "(?<!"]) + rng.choice(ATOMS) * rng.randrange(3) + ")"
    if roll < 0.65 or depth > 1:
        text, manners = rng.choice(ATOMS), ["", "", "?", "+"]
    else:
        opening, number = rng.choice(["(", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?>", "(?i:"]), len(groups)
        if opening == "(":
            groups.append(False)
        text = opening + "|".join(sequence(depth + 1, groups) for _ in range(rng.choice([1, 1, 2, 3]))) + ")"
        if opening == "(":
            groups[number] = True
        # CPython keeps stale groups in a possessive repeat.
        manners = ["", "", "?"] if len(groups) > number else ["", "", "?", "+"]
    return text + rng.choice(COUNTS) + rng.choice(manners) if rng.random() < 0.4 else text


def outcome(found):
    return found and (found.regs, found.lastindex)


for _ in range(150 * SCALE):
    pattern = re.compile(sequence(0, []), rng.choice(FLAGS))
    for _ in range(3):
        subject = "".join(rng.choices("aaaabbbcAB1 -\n\u00e9\u00c9\u03b4\u0394", k=rng.randrange(9)))
        results = [outcome(method(subject)) for method in (pattern.search, pattern.match, pattern.fullmatch)]
        results += [pattern.findall(subject, 1, 6), pattern.split(subject), pattern.sub(r"<\g<0>>", subject)]
        print(ascii((pattern, subject, results)))

PIECES = [*"()()[]{}|*+?^$.\\\\-,:=!<>#12abPiZx ", "(?", "(?P<n>", "(?P=n)", "(?("]
for _ in range(400 * SCALE):
    source = "".join(rng.choices(PIECES, k=rng.randrange(1, 7)))
    # CPython warns of the first three. It reads an escape ahead, and so may report another of two faults.
    if any(part in source + "\n" for part in ("[[", "--", "||", "\\\n", "?\\", "P\\", "<\\", "\\)")):
        continue
    try:
        pattern = re.compile(source)
        print(source, pattern.groups, pattern.flags, outcome(pattern.search("ab12{,}-:")))
    except re.error as problem:
        print(source, problem)
