"""Turn BibTeX-like entries into a sorted author-date reference list."""
import random
import re

KIND = "text"

NAMES = ["Okafor, Ngozi A.", "Jan van der Berg", "M{\\\"u}ller, Hans-Peter", "Li Wei",
         "Ana Maria de Souza", "Tremblay, Ren{\\'e}e", "John Q. Whitfield", "Sato, Yui"]
TOPICS = ["Soil Carbon", "{DNA} Repair", "Urban Foxes", "Sleep in {Arctic} Towns", "Reading Age"]
FRAMES = ["On the Measurement of %s", "%s: A Review", "Rethinking  %s", "Ten Years of %s"]
ACCENTS = {'{\\"u}': "ü", "{\\'e}": "é"}
TEMPLATE = """@article{ref%d,
  Author = {%s},
  title  = {%s},
  year   = %d,
  pages  = {%d--%d},
}"""


def parse(entry):
    fields = {}
    for line in entry.splitlines()[1:-1]:
        key, value = line.split("=", 1)
        value = value.strip().rstrip(",")
        if value.startswith("{"):
            value = value[1:-1]
        for tex, letter in ACCENTS.items():
            value = value.replace(tex, letter)
        fields[key.strip().lower()] = " ".join(value.split())
    return fields


def short_name(name):
    if "," in name:
        family, given = name.split(", ")
    else:
        parts = name.split()
        cut = next((i for i, p in enumerate(parts) if p.islower()), len(parts) - 1)
        family, given = " ".join(parts[cut:]), " ".join(parts[:cut])
    initials = ["-".join(bit[0] + "." for bit in g.split("-")) for g in given.split()]
    return family + ", " + " ".join(initials)


def sentence_case(title):
    pieces = re.split(r"\{(.*?)\}", title)
    title = "".join(p if i % 2 else p.lower() for i, p in enumerate(pieces))
    return re.sub(r"(^|: )([a-z])", lambda m: m.group(1) + m.group(2).upper(), title)


def reference(fields):
    authors = [short_name(a) for a in fields["author"].split(" and ")]
    if len(authors) > 1:
        authors[-1] = "& " + authors[-1]
    return "{0} ({year}). {1}. pp. {2}.".format(
        ", ".join(authors), sentence_case(fields["title"]),
        fields["pages"].replace("--", "–"), **fields)


def task(paper):
    rnd = random.Random(paper)
    entries = []
    for i in range(rnd.randint(16, 26)):
        page = rnd.randint(1, 900)
        entries.append(TEMPLATE % (i, " and ".join(rnd.sample(NAMES, rnd.randint(1, 4))),
                                   rnd.choice(FRAMES) % rnd.choice(TOPICS),
                                   rnd.randint(1975, 2023), page, page + 14))
    refs = sorted((reference(parse(e)) for e in entries), key=str.casefold)
    return len(refs), sum(len(r) for r in refs), refs[0][:60]


def inputs(n):
    return list(range(100, 100 + n))
