"""Lint a gettext catalogue for missing placeholders, unbalanced tags and punctuation lost in translation."""
import random
import re

KIND = "text"

PHRASES = [
    ("Welcome back, {user}!", "Willkommen zurück, {user}!"),
    ("<b>{count}</b> files were moved to {folder}.", "<b>{count}</b> Dateien wurden nach {folder} verschoben."),
    ('Delete "{name}" for good?', '"{name}" endgültig löschen?'),
    ("Read the <a>terms</a> <i>before</i> you go on.", "Lesen Sie <i>zuerst</i> die <a>Bedingungen</a>."),
    ("Uploaded %d of %s.", "%d von %s hochgeladen."),
    ("Settings:", "Einstellungen:"),
    ("Your trial ends on {date}.", "Ihr Testzeitraum endet am {date}."),
]
SLIPS = [("{user}", "{Benutzer}"), ("</b>", "<b>"), ("%d", "%s"), (".", ""), ("</i>", ""), (" ", "  ")]
PLACEHOLDER = re.compile(r"\{\w+\}|%[sd]")
TAG = re.compile(r"<(/?)(\w+)>")


def quote(text: str) -> str:
    escaped = text.replace('"', '\\"')
    return '"' + escaped.replace(". ", '. "\n"') + '"'


def make_catalogue(rng: random.Random) -> str:
    entries = []
    for _ in range(rng.randint(20, 40)):
        source, target = (" ".join(side) for side in zip(*rng.sample(PHRASES, rng.randint(1, 3))))
        if rng.random() < 0.5:
            target = target.replace(*rng.choice(SLIPS), 1)
        if rng.random() < 0.08:
            target = ""
        location = f"{rng.choice(['account', 'files', 'billing'])}/views.py:{rng.randint(1, 600)}"
        entries.append(f"#: {location}\nmsgid {quote(source)}\nmsgstr {quote(target)}\n")
    return "\n".join(entries)


def parse_catalogue(text: str) -> list[dict[str, str]]:
    entries = []
    for block in text.split("\n\n"):
        entry, key = {}, ""
        for line in block.splitlines():
            if line.startswith("#:"):
                entry["where"] = line[2:].strip()
                continue
            if not line.startswith('"'):
                key, line = line.split(" ", 1)
            entry[key] = entry.get(key, "") + line[1:-1].replace('\\"', '"')
        entries.append(entry)
    return entries


def tags_balanced(text: str) -> bool:
    opened = []
    for closing, name in TAG.findall(text):
        if not closing:
            opened.append(name)
        elif not opened or opened.pop() != name:
            return False
    return not opened


def check(source: str, target: str) -> list[str]:
    if not target:
        return ["untranslated"]
    problems = []
    if sorted(PLACEHOLDER.findall(source)) != sorted(PLACEHOLDER.findall(target)):
        problems.append("placeholders")
    if not tags_balanced(target):
        problems.append("markup")
    if source.endswith((".", "!", "?", ":")) and source[-1] != target[-1]:
        problems.append("punctuation")
    if "  " in target or target != target.strip():
        problems.append("spacing")
    return problems


def task(x: int) -> tuple[int, str]:
    entries = parse_catalogue(make_catalogue(random.Random(x)))
    by_package = {}
    for entry in entries:
        by_package.setdefault(entry["where"].partition("/")[0], []).extend(check(entry["msgid"], entry["msgstr"]))
    return len(entries), " ".join(f"{name}={len(found)}" for name, found in sorted(by_package.items()))


def inputs(n: int) -> range:
    return range(n)
