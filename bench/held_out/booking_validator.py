"""Validate JSON hotel bookings against a small schema and report every problem found."""
import json
import random
import re

KIND = "text"

GUEST = {"type": dict, "fields": {
    "name": {"type": str, "pattern": r"\S+( \S+)+"},
    "age": {"type": int, "range": (0, 120)},
}}
SCHEMA = {"type": dict, "fields": {
    "reference": {"type": str, "pattern": r"[A-Z]{2}-\d{6}"},
    "email": {"type": str, "pattern": r"[\w.+-]+@[\w-]+(\.[\w-]+)+"},
    "nights": {"type": int, "range": (1, 28)},
    "board": {"type": str, "options": ["room", "breakfast", "half"]},
    "guests": {"type": list, "items": GUEST},
}}


def problems(value, schema, path="$"):
    if not isinstance(value, schema["type"]):
        return [f"{path}: expected {schema['type'].__name__}, got {value!r}"]
    found = []
    if "pattern" in schema and not re.fullmatch(schema["pattern"], value):
        found.append(f"{path}: malformed value {value!r}")
    if "range" in schema and not schema["range"][0] <= value <= schema["range"][1]:
        found.append("%s: must be between %d and %d" % (path, *schema["range"]))
    if "options" in schema and value not in schema["options"]:
        found.append(f"{path}: must be one of {', '.join(schema['options'])}")
    for key, rule in schema.get("fields", {}).items():
        found += problems(value[key], rule, f"{path}.{key}") if key in value else [f"{path}.{key}: missing"]
    if "items" in schema:
        for i, item in enumerate(value):
            found += problems(item, schema["items"], f"{path}[{i}]")
    return found


def request_body(rng):
    names = ["Ana Silva", "Jürgen Roth", "Mei Lin", "Tom de Vries", "Priya Nair", "Sam"]
    booking = {
        "reference": f"HB-{rng.randrange(1_050_000):06d}",
        "email": rng.choice(names).lower().replace(" ", ".") + rng.choice(["@example.com"] * 6 + ["@example"]),
        "nights": rng.randint(0, 20) if rng.random() < 0.9 else "two",
        "board": rng.choice(["room", "breakfast", "half"] * 3 + ["full"]),
        "guests": [{"name": rng.choice(names), "age": rng.randint(-2, 90)} for _ in range(rng.randint(1, 4))],
    }
    if rng.random() < 0.1:
        del booking[rng.choice(list(booking))]
    body = json.dumps(booking)
    return body[:-7] if rng.random() < 0.05 else body


def task(seed):
    rng = random.Random(seed)
    report = {}
    for number in range(10):
        try:
            errors = problems(json.loads(request_body(rng)), SCHEMA)
        except json.JSONDecodeError:
            errors = ["not JSON"]
        if errors:
            report[f"request-{number}"] = errors
    return json.dumps(report, sort_keys=True)


def inputs(n):
    return range(n)
