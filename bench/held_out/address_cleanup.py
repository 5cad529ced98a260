"""Normalise hand-typed US mailing addresses and merge the duplicates."""
import random
import re

KIND = "text"

SUFFIXES = {"street": "ST", "str": "ST", "avenue": "AVE", "av": "AVE", "road": "RD", "boulevard": "BLVD"}
COMPASS = {"north": "N", "south": "S", "east": "E", "west": "W"}
STREETS = ["Maple", "O'Connor", "Martin Luther King", "5th", "Lake View", "Cañada"]
CITIES = [("Austin", "TX", 78701), ("St. Paul", "MN", 55101), ("Boston", "MA", 2108)]

ADDRESS = re.compile(
    r"""(?P<number>\d+)\s+(?P<street>[^,#]+?)
        (?:,?\s*(?:\bapt\.?|\bunit|\#)\s*(?P<unit>\w+))?
        \s*,\s*(?P<city>[a-z. ]+?),?\s+(?P<state>[a-z]{2})
        \s+(?P<zip>\d{5})(?:-\d{4})?""",
    re.IGNORECASE | re.VERBOSE,
)


def typed_address(rng):
    house = rng.randrange(10)
    city, state, zip_code = CITIES[house % 3]
    side = rng.choice(["North ", "N. ", "n "]) if house % 2 else ""
    suffix = rng.choice(["Street", "St.", "str"] if house < 5 else ["Avenue", "Ave", "av."])
    unit = rng.choice([" Apt. 4b", ", unit 4B", " #4B"]) if house % 4 == 0 else ""
    postal = rng.choice(["%05d", "%05d", "%05d-1204", "%d"]) % zip_code
    line = f" {100 + house * 37}  {side}{STREETS[house % 6]} {suffix}{unit}, {city}, {state} {postal}"
    return rng.choice([str.lower, str.upper, str.strip])(line)


def normalise(line):
    m = ADDRESS.fullmatch(" ".join(line.split()))
    if not m:
        return None
    words = [w.rstrip(".") for w in m["street"].lower().split()]
    words[0] = COMPASS.get(words[0], words[0])
    words[-1] = SUFFIXES.get(words[-1], words[-1])
    first = " ".join([m["number"], *words])
    if m["unit"]:
        first += " APT " + m["unit"]
    return "{}, {} {} {}".format(first, m["city"].replace(".", ""), m["state"], m["zip"]).upper()


def task(batch):
    rng = random.Random(batch)
    seen, rejected = {}, 0
    for _ in range(30):
        clean = normalise(typed_address(rng))
        if clean is None:
            rejected += 1
        else:
            seen[clean] = seen.get(clean, 0) + 1
    return len(seen), rejected, max(seen, key=seen.get)


def inputs(n):
    return range(n)
