"""Break a screenplay down into scenes, speaking parts and night shoots for the production office."""
import random
import re

KIND = "text"

CAST = ["MARA", "DETECTIVE OKAFOR", "OLD TOM", "JUNE", "THE CLERK", "DR. WEISS", "PAVEL"]
PLACES = ["HARBOUR OFFICE", "MARA'S KITCHEN", "FERRY DECK", "MOTEL - ROOM 9", "COAST ROAD", "BOATYARD"]
ACTIONS = [
    "Rain hammers the glass. {} pockets a BRASS KEY and waits.",
    "{} unfolds a TORN MAP, turns it over, frowns.",
    "A long silence. Somewhere a RADIO is playing. {} looks up.",
    "{} backs away, still holding the LANTERN.",
]
SPEECHES = [
    "You said the boat left at nine.", "I never saw him. Not that night, not ever.", "Then who locked the gate?",
    "Sit down, you're making the dog nervous.", "It isn't about the money -- it never was.", "Ask June. She knows.",
]
HEADING = re.compile(r"(INT|EXT)\.\s+(.+)\s+-\s+(DAY|NIGHT|DAWN|CONTINUOUS)$")
PROP = re.compile(r"\b[A-Z]{3,}(?: [A-Z]{3,})*\b")


def draft(rng: random.Random) -> str:
    blocks = []
    for _ in range(rng.randint(7, 13)):
        when = rng.choice(["DAY", "NIGHT", "DAWN", "CONTINUOUS"])
        present = rng.sample(CAST, rng.randint(2, 3))
        blocks.append(f"{rng.choice(['INT', 'EXT'])}. {rng.choice(PLACES)} - {when}")
        blocks.append(rng.choice(ACTIONS).format(present[0].title()))
        for turn in range(rng.randint(2, 7)):
            cue = present[turn % len(present)] + rng.choice(["", "", " (O.S.)", " (CONT'D)"])
            aside = "(quietly)\n" if rng.random() < 0.2 else ""
            blocks.append(f"{cue}\n{aside}{' '.join(rng.choices(SPEECHES, k=2))}")
        if rng.random() < 0.3:
            blocks.append("CUT TO:")
    return "\n\n".join(blocks)


def parse_scenes(script: str) -> list[dict]:
    scenes = []
    time_of_day = "DAY"
    for block in script.split("\n\n"):
        first, *rest = block.splitlines()
        if heading := HEADING.match(first):
            setting, place, when = heading.groups()
            if when != "CONTINUOUS":
                time_of_day = when
            scenes.append({"outside": setting == "EXT", "place": place.split(" - ")[0], "time": time_of_day,
                           "words": {}, "props": set()})
        elif first.endswith("TO:"):
            continue
        elif first.isupper() and rest:
            speaker = first.partition("(")[0].strip()
            spoken = " ".join(line for line in rest if not line.startswith("("))
            words = scenes[-1]["words"]
            words[speaker] = words.get(speaker, 0) + len(spoken.replace("--", " ").split())
        else:
            scenes[-1]["props"].update(prop.lower() for prop in PROP.findall(block))
    return scenes


def task(x: int) -> tuple[str, int, int, int]:
    scenes = parse_scenes(draft(random.Random(x)))
    totals = {}
    sheet = []
    for number, scene in sorted(enumerate(scenes, 1), key=lambda item: (item[1]["place"], item[1]["time"])):
        for speaker, count in scene["words"].items():
            totals[speaker] = totals.get(speaker, 0) + count
        cast = ", ".join(name.title() for name in sorted(scene["words"]))
        sheet.append(f"{number:>3}  {scene['place']:<16}{scene['time']:<6}{cast} [{'; '.join(sorted(scene['props']))}]")
    lead = max(totals, key=totals.get)
    night_shoots = sum(scene["outside"] and scene["time"] == "NIGHT" for scene in scenes)
    return lead.title(), totals[lead], night_shoots, len("\n".join(sheet))


def inputs(n: int) -> range:
    return range(n)
