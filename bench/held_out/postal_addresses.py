"""Tidy a batch of hand-typed postal addresses and drop the duplicates."""
import random
import re

KIND = "text"

SUFFIXES = {"street": "ST", "str": "ST", "avenue": "AVE", "av": "AVE", "road": "RD",
            "boulevard": "BLVD", "lane": "LN", "drive": "DR"}
COMPASS = {"north": "N", "south": "S", "east": "E", "west": "W"}
STREETS = ["Maple Street", "maple st.", "North  Oak Avenue", "N. Oak Av", "Mill Road",
           "MILL RD", "west Harbor Boulevard", "O'Leary Lane", "5th Avenue"]
UNITS = ["", "", "", " Apt 4b", " #4B", ", suite 210", " unit  7"]
TOWNS = ["Dayton, OH 45402", "dayton oh 45402-1187", "Santa Fe, nm 87501",
         "Bangor ME 4401", "Eau Claire,WI  54701", "Salem, Oregon"]

UNIT_RE = re.compile(r"(?:\b(?:apt|suite|unit)\s+|#)(\w+)", re.I)
TAIL_RE = re.compile(r"^(?P<city>.+?)[, ]+(?P<state>[A-Za-z]{2})\s+(?P<zip>\d{4,5})(-\d{4})?$")


def clean(raw):
    first, _, last = raw.strip().partition("\n")
    tail = TAIL_RE.match(last.strip())
    if not tail:
        return None
    unit = UNIT_RE.search(first)
    if unit:
        first = first[:unit.start()]
    words = []
    for word in first.replace(",", " ").split():
        word = word.rstrip(".").lower()
        words.append(SUFFIXES.get(word) or COMPASS.get(word) or word.upper())
    if not words[0].isdigit():
        return None
    if unit:
        words.append("UNIT " + unit.group(1).upper())
    return "{}, {} {} {}".format(" ".join(words), tail["city"].title(),
                                 tail["state"].upper(), tail["zip"].zfill(5))


def task(batch):
    rng = random.Random(batch)
    seen = {}
    rejected = 0
    for _ in range(60):
        number = rng.choice(["12", "12", " 340", "1108", "No. 9"])
        raw = f"{number} {rng.choice(STREETS)}{rng.choice(UNITS)}\n{rng.choice(TOWNS)} "
        address = clean(raw)
        if address is None:
            rejected += 1
        else:
            seen[address] = seen.get(address, 0) + 1
    walk_order = sorted(seen, key=lambda a: (a[-5:], a.split(" ", 1)[1], a))
    return len(seen), rejected, walk_order[0]


def inputs(n):
    return ["batch-%07d" % i for i in range(n)]
