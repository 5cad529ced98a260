"""Retime an SRT subtitle file, strip its markup and flag cues that are too fast to read."""
import random
import re

KIND = "text"

LINES = [
    "<i>Where were you last night?</i>", "I told you, I was at the harbour.", "[door slams]",
    "MARA: Nobody leaves until we find it.", "That's not... that isn't what I meant!",
    "♪ Down by the river ♪", "<b>Run!</b>", "(sighs) Fine.  Have it your way.",
]
STAMP = re.compile(r"(\d\d):(\d\d):(\d\d),(\d{3})")
NOISE = re.compile(r"</?\w+>|\[.*?\]|\(.*?\)|^[A-Z]+:")


def stamp(ms):
    seconds, ms = divmod(ms, 1000)
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02},{ms:03}"


def millis(text):
    h, m, s, ms = map(int, STAMP.match(text).groups())
    return ((h * 60 + m) * 60 + s) * 1000 + ms


def sample_file(rng):
    blocks, now = [], rng.randrange(5000, 5_000_000)
    for number in range(1, 21):
        end = now + rng.randint(700, 4000)
        text = "\n".join(rng.sample(LINES, rng.randint(1, 2)))
        blocks.append(f"{number}\n{stamp(now)} --> {stamp(end)}\n{text}")
        now = end + rng.randint(-200, 2500)
    return "\n\n".join(blocks) + "\n"


def task(job):
    episode, offset = job
    out, too_fast, previous_end = [], [], 0
    for block in sample_file(random.Random(episode)).strip().split("\n\n"):
        _, timing, *lines = block.splitlines()
        start, end = (round(millis(t) * 25 / 23.976) + offset for t in timing.split(" --> "))
        lines = [" ".join(NOISE.sub("", line).split()) for line in lines]
        lines = [line for line in lines if line and not line.startswith("♪")]
        if not lines:
            continue
        start = max(start, previous_end + 40)
        previous_end = end
        if len(lines) > 1:
            lines = ["- " + line for line in lines]
        if sum(map(len, lines)) * 1000 > 20 * (end - start):
            too_fast.append(len(out) + 1)
        out.append("\n".join([str(len(out) + 1), stamp(start) + " --> " + stamp(end), *lines]))
    return len("\n\n".join(out)), too_fast, out[-1]


def inputs(n):
    return [(i, (i % 41 - 20) * 100) for i in range(n)]
