"""Match customers' half-remembered book titles to stock and draft the reply slip."""
import difflib
import random
import textwrap

KIND = "library"

STOCK = [
    "the salt road", "a winter of small birds", "the glassmaker's daughter",
    "notes from the allotment", "seven bridges home", "the last ferry to skye",
    "bread and patience", "an atlas of lost rivers", "the quiet engineer",
    "midnight at the laundrette", "how to mend almost anything", "the orchard thief",
]


def misremember(title, rng):
    words = title.split()
    if rng.random() < 0.5:
        del words[rng.randrange(len(words))]
    else:
        words[rng.randrange(len(words))] = rng.choice(["little", "house", "summer", "secret"])
    letters = list(" ".join(words))
    i = rng.randrange(len(letters) - 1)
    letters[i], letters[i + 1] = letters[i + 1], letters[i]
    return "".join(letters)


def task(enquiry):
    rng = random.Random(enquiry)
    sentences = []
    found = edits = 0
    for wanted in rng.sample(STOCK, 3):
        asked = misremember(wanted, rng)
        matches = difflib.get_close_matches(asked, STOCK, n=2, cutoff=0.62)
        if not matches:
            sentences.append(f'We could not find anything like "{asked}", but can try to order it.')
            continue
        matcher = difflib.SequenceMatcher(None, asked, matches[0])
        edits += sum(op[0] != "equal" for op in matcher.get_opcodes())
        found += matches[0] == wanted
        sentences.append(f'You asked for "{asked}"; we have put "{matches[0]}" aside for you.')

    slip = textwrap.fill(" ".join(sentences), width=38, initial_indent="  ")
    return found, edits, slip.count("\n") + 1, textwrap.shorten(slip, 48, placeholder="...")


def inputs(n):
    return [i + 1 for i in range(n)]
