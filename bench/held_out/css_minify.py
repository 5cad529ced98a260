"""Minify a small stylesheet: drop comments, shorten colours and numbers, and merge identical rules."""

import random
import re

KIND = "text"

SELECTORS = ["body", "h1 , h2", ".card > p", "#nav a:hover", "ul  li", ".btn.primary", "table td + td", "footer"]


def stylesheet(seed):
    rng = random.Random(seed)
    blocks = []
    for number in range(rng.randint(10, 16)):
        r, g, b = (rng.choice((0, 51, 128, 255)) for _ in range(3))
        options = [
            f"color : rgb({r}, {g}, {b})",
            f"background: #{b:02X}{r:02X}{g:02X}",
            "margin: 0px {0}px 0px {0}px".format(rng.randrange(0, 24, 8)),
            f"opacity:  {rng.random():.2f}",
            "font-weight: bold",
        ]
        body = "".join(f"    {line};\n" for line in rng.sample(options, rng.randint(1, 4)))
        blocks.append(f"/* rule {number} */\n{rng.choice(SELECTORS)} {{\n{body}}}\n")
    return "\n".join(blocks)


def to_hex(match):
    return "#" + "".join(format(int(part), "02x") for part in match.group(1).split(","))


def shorten(name, value):
    value = re.sub(r"rgb\(([^)]*)\)", to_hex, value.strip().lower())
    value = re.sub(r"#(\w)\1(\w)\2(\w)\3\b", r"#\1\2\3", value)
    value = re.sub(r"\b0px", "0", value)
    if value.startswith("0."):
        value = value[1:].rstrip("0").rstrip(".") or "0"
    if name == "margin":
        sides = value.split()
        if sides[:2] == sides[2:]:
            value = sides[0] if sides[0] == sides[1] else " ".join(sides[:2])
    return "700" if value == "bold" else value


def minify(css):
    rules = {}
    for block in re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL).split("}"):
        selector, brace, body = block.partition("{")
        if not brace:
            continue
        selector = re.sub(r" ?([,>+]) ?", r"\1", " ".join(selector.split()))
        for declaration in filter(str.strip, body.split(";")):
            name, value = declaration.split(":", 1)
            rules.setdefault(selector, {})[name.strip()] = shorten(name.strip(), value)
    merged = {}
    for selector, properties in rules.items():
        merged.setdefault(";".join(map(":".join, sorted(properties.items()))), []).append(selector)
    return "".join(",".join(selectors) + "{" + body + "}" for body, selectors in merged.items())


def task(seed):
    source = stylesheet(seed)
    small = minify(source)
    return len(source), len(small), small[:60]


def inputs(n):
    return [11 * i for i in range(n)]
