"""Transpose a song sheet and lay its chords out above the lyrics."""
import random

KIND = "text"

SHARPS = "C C# D D# E F F# G G# A A# B".split()
FLATS = "C Db D Eb E F Gb G Ab A Bb B".split()
CHORDS = "C G Am F Dm7 G7 Em C/E Bb Fmaj7 D/F# Asus4".split()
WORDS = ("down by the river where we used to go morning light is slow "
         "carry me home over fields of snow and rain").split()


def write_song(rng):
    out = []
    for verse in range(1, 9):
        out.append("{comment: verse %d}" % verse)
        for _ in range(6):
            words = rng.choices(WORDS, k=8)
            for at in (0, 3, 6):
                words[at] = "[" + rng.choice(CHORDS) + "]" + words[at]
            out.append(" ".join(words))
        out.append("")
    return "\n".join(out)


def shift(chord, steps):
    if "/" in chord:
        return "/".join(shift(part, steps) for part in chord.split("/"))
    root = chord[:2] if chord[1:2] in ("#", "b") else chord[0]
    index = (FLATS if root.endswith("b") else SHARPS).index(root)
    names = FLATS if steps in (1, 3, 5, 8, 10) else SHARPS
    return names[(index + steps) % 12] + chord[len(root):]


def layout(line, steps):
    above = ""
    lyric = ""
    pos = 0
    while pos < len(line):
        if line[pos] == "[":
            end = line.index("]", pos)
            if len(above) > len(lyric):
                lyric = lyric.ljust(len(above), "-")
            above = above.ljust(len(lyric)) + shift(line[pos + 1:end], steps) + " "
            pos = end + 1
        else:
            lyric += line[pos]
            pos += 1
    return above.rstrip(), lyric.capitalize()


def task(request):
    song, steps = request
    page = []
    for line in write_song(random.Random(song)).splitlines():
        if line.startswith("{"):
            title = line.strip("{}").split(":")[1]
            page.append(f"{title.upper() + ' ':=^44}")
        elif "[" in line:
            page.extend(layout(line, steps))
        else:
            page.append(line)
    text = "\n".join(page)
    return len(text), text.count("#"), max(map(len, page)), page[1]


def inputs(n):
    return [(i // 11, 1 + i % 11) for i in range(n)]
