"""Mark a language student's dictation against the passage read aloud and lay out the feedback slip."""
import random
import string
import textwrap
from difflib import SequenceMatcher

KIND = "library"

SENTENCES = [
    "The lighthouse keeper climbed the narrow stairs every evening.",
    "Their neighbours had already left for the weekly market.",
    "Nobody knew whether the bridge would be open by Wednesday.",
    "She bought a loaf of bread and a piece of strong cheese.",
    "A sudden breeze scattered the letters across the courtyard.",
    "We walked through the orchard until it was too dark to see.",
    "The passengers waited patiently while the driver changed the wheel.",
    "His daughter practised the violin for an hour before breakfast.",
    "It is necessary to write your answer on a separate sheet.",
]
SOUND_ALIKES = {"their": "there", "whether": "weather", "piece": "peace", "through": "threw", "too": "to",
                "knew": "new", "write": "right", "hour": "our", "weekly": "weakly", "would": "wood"}
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def student_attempt(words: list[str], rng: random.Random) -> list[str]:
    carelessness = rng.uniform(0.05, 0.3)
    written = []
    for word in words:
        if rng.random() > carelessness:
            written.append(word)
        elif word in SOUND_ALIKES:
            written.append(SOUND_ALIKES[word])
        elif len(word) > 4:
            at = rng.randrange(1, len(word))
            written.append(word[:at] + rng.choice(["", "e", "a"]) + word[at + 1:])
        elif rng.random() < 0.4:
            written.extend([word, "the"])
    return written


def mark(expected: list[str], written: list[str]) -> list[tuple[float, str]]:
    faults = []
    for change, i1, i2, j1, j2 in SequenceMatcher(None, expected, written, autojunk=False).get_opcodes():
        wanted, got = " ".join(expected[i1:i2]), " ".join(written[j1:j2])
        if change == "delete":
            faults.append((i2 - i1, f'You left out "{wanted}".'))
        elif change == "insert":
            faults.append((0.5 * (j2 - j1), f'The passage has no "{got}" here.'))
        elif change == "replace":
            close = SequenceMatcher(None, wanted, got).ratio() >= 0.8
            advice = "Nearly right" if close else "Listen again"
            faults.append(((0.5 if close else 1) * (i2 - i1), f'{advice}: "{got}" should be "{wanted}".'))
    return faults


def task(x: int) -> tuple[float, int, int, str]:
    rng = random.Random(x)
    passage = " ".join(rng.sample(SENTENCES, rng.randint(3, 5)))
    expected = passage.lower().translate(NO_PUNCTUATION).split()
    faults = mark(expected, student_attempt(expected, rng))
    score = max(0.0, 20 - 40 * sum(cost for cost, _ in faults) / len(expected))
    comments = " ".join(comment for _, comment in faults) or "No mistakes. Well done!"
    slip = textwrap.indent(textwrap.fill(passage, 44), "| ") + "\n" + textwrap.fill(comments, 46)
    return round(score, 1), len(faults), len(slip.splitlines()), textwrap.shorten(comments, 40)


def inputs(n: int) -> range:
    return range(n)
