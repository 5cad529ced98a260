"""Tidy a SubRip subtitle file: shift it, strip markup and balance over-long lines."""
import random
import re

KIND = "text"

MAX_LINE = 37
TIMING = re.compile(r"(\d+):(\d\d):(\d\d)[,.](\d{3})")
MARKUP = re.compile(r"</?[ibu]>|\[[^\]]*\]")
PHRASES = [
    "we should have turned left at the bridge", "<i>nobody told me</i>", "[door slams]",
    "is that the last train ?", "i  thought you had the key", "keep your voice down !",
    "it was <b>never</b> about the money...", "GUARD: stay where you are", "[music] wait",
    "well , i suppose it can't hurt", "the lights went out an hour ago",
]


def stamp(ms):
    seconds, ms = divmod(max(ms, 0), 1000)
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02},{ms:03}"


def sample_file(rng):
    blocks, clock = [], rng.randrange(4_000_000)
    for number in range(1, 13):
        end = clock + rng.randrange(900, 4500)
        text = "\n".join(rng.sample(PHRASES, rng.randint(1, 2)))
        blocks.append(f"{number}\n{stamp(clock)} --> {stamp(end)}\n{text}")
        clock = end + rng.randrange(-300, 2000)
    return "\n\n".join(blocks)


def parse(source):
    for block in source.split("\n\n"):
        _, timing, *lines = block.splitlines()
        start, end = (
            ((int(h) * 60 + int(m)) * 60 + int(s)) * 1000 + int(ms)
            for h, m, s, ms in TIMING.findall(timing)
        )
        yield start, end, lines


def clean(line):
    speaker, colon, speech = line.partition(": ")
    if colon and speaker.isupper():
        line = speech
    words = MARKUP.sub("", line).split()
    line = " ".join("I" if word == "i" else word for word in words)
    line = re.sub(r" ([,?!])", r"\1", line).replace("...", "…")
    if line and line[-1].isalpha():
        line += "."
    return line[:1].upper() + line[1:]


def balance(text):
    if len(text) <= MAX_LINE:
        return text
    spaces = [i for i, ch in enumerate(text) if ch == " "]
    cut = min(spaces, key=lambda i: abs(i - len(text) // 2))
    return text[:cut] + "\n" + text[cut + 1:]


def task(x):
    seed, shift = x
    out = []
    too_fast = previous_end = 0
    for start, end, lines in parse(sample_file(random.Random(seed))):
        text = " ".join(filter(None, map(clean, lines)))
        if not text:
            continue
        start, end = max(start + shift, previous_end + 40), end + shift
        if len(text) * 1000 > 20 * (end - start):
            too_fast += 1
        out.append(f"{len(out) + 1}\n{stamp(start)} --> {stamp(end)}\n{balance(text)}\n")
        previous_end = end
    return len(out), too_fast, len("\n".join(out).encode()), stamp(previous_end)


def inputs(n):
    return [(i, i % 41 * 125 - 2500) for i in range(n)]
