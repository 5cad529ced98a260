"""Count syllables by rule of thumb and find the accidental haiku in a passage."""

import random
import re

KIND = "text"

VOCABULARY = """the a of in and under over old pond river evening morning silence little candle window autumn
leaves falling drifted quietly mountain stone smoke rises across empty station waited yellow lantern
snow settles beside temple bicycle rain whispers home distant thunder table"""
WORDS = VOCABULARY.split()
EXCEPTIONS = {"evening": 2, "quietly": 3, "every": 2}
VOWEL_RUN = re.compile(r"[aeiouy]+")


def syllables(word):
    word = word.lower().strip(".,;!?")
    if word in EXCEPTIONS:
        return EXCEPTIONS[word]
    count = len(VOWEL_RUN.findall(word))
    if word.endswith(("e", "ed", "es")) and not word.endswith(("le", "ted", "ded", "ses", "ces", "les")):
        count -= 1
    return max(count, 1)


def as_haiku(words):
    remaining = iter(words)
    lines = []
    for target in (5, 7, 5):
        line = []
        for word in remaining:
            line.append(word)
            target -= syllables(word)
            if target <= 0:
                break
        if target:
            return None
        lines.append(" ".join(line).rstrip(",.").capitalize())
    return " / ".join(lines)


def passage(seed):
    rng = random.Random(seed)
    sentences = (" ".join(rng.choices(WORDS, k=rng.randint(9, 14))) for _ in range(22))
    return " ".join(s.capitalize().replace(" and ", ", and ") + rng.choice("..!?") for s in sentences)


def task(seed):
    sentences = re.split(r"(?<=[.!?])\s+", passage(seed))
    found = [poem for sentence in sentences if (poem := as_haiku(sentence.split()))]
    longest = max(sum(map(syllables, sentence.split())) for sentence in sentences)
    return len(found), longest, found[0] if found else ""


def inputs(n):
    return list(range(575, 575 + n))
