"""Summarise a wiki paragraph's edit history: churn, reverts and surviving original words."""
import difflib
import random
import string
import textwrap
from collections import Counter
from itertools import pairwise

KIND = "library"

ARTICLE = textwrap.dedent("""\
    The canal was opened in 1794 to carry coal from the upland pits to the estuary.
    It climbs through fourteen locks and crosses the river on a stone aqueduct.
    Traffic declined after the railway arrived, and the upper section closed in 1931.
    Volunteers have since restored six miles for leisure boats.
""")
INSERTS = [
    "reportedly", "[citation needed]", "narrow", "(now disused)", "and limestone", "gradually",
    "historic", "at great expense,",
]


def edit(words, rng):
    words = list(words)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(words))
        roll = rng.random()
        if roll < 0.45:
            words[at:at] = rng.choice(INSERTS).split()
        elif roll < 0.8:
            del words[at:at + rng.randint(1, 4)]
        else:
            words[at] = words[at].strip(string.punctuation).title() or "the"
    return words


def history(page_id):
    rng = random.Random(page_id)
    revisions = [ARTICLE.split()]
    for _ in range(rng.randint(2, 4)):
        if len(revisions) > 1 and rng.random() < 0.2:
            revisions.append(revisions[-2])
        else:
            revisions.append(edit(revisions[-1], rng))
    return revisions


def task(page_id):
    revisions = history(page_id)
    origin = [0] * len(revisions[0])
    churn = Counter()
    added = []
    for number, (old, new) in enumerate(pairwise(revisions), start=1):
        updated = []
        for tag, i1, i2, j1, j2 in difflib.SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                updated += origin[i1:i2]
            else:
                updated += [number] * (j2 - j1)
                churn[tag] += max(i2 - i1, j2 - j1)
                added += new[j1:j2]
        origin = updated

    reverts = sum(text in revisions[:i] for i, text in enumerate(revisions))
    lines = textwrap.wrap(" ".join(revisions[-1]), width=48)
    summary = textwrap.shorten(" ".join(added), width=36, placeholder="...")
    return origin.count(0), churn.total(), reverts, len(lines), summary


def inputs(n):
    return range(n)
