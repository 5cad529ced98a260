"""Read a batch of HL7-style laboratory messages and write alerts for results outside their reference range."""
import random

KIND = "text"

ASSAYS = [
    ("NA", "Sodium", "mmol/L", "135-145", 140, 4), ("K", "Potassium", "mmol/L", "3.5-5.1", 4.3, 0.6),
    ("CRP", "C-reactive protein", "mg/L", "<10", 8, 4), ("GFR", "Filtration rate", "mL/min", ">60", 80, 18),
    ("HB", "Haemoglobin", "g/L", "120-165", 138, 17), ("GLU", "Glucose", "mmol/L", "3.9-7.8", 6, 1.4),
    ("ALB", "Albumin", "g/L", "35-50", 41, 5), ("PLT", "Platelets", "10\\S\\9/L", "150-400", 260, 80),
]
NAMES = ["O'NEILL^SIOBHAN", "ADEYEMI^TUNDE^K", "LARSEN^PIA", "CHEN^WEI", "GARCIA LOPEZ^ANA^M", "BYRNE^HUGH"]
NOTES = ["Sample haemolysed \\T\\ repeated", "Phoned to ward\\.br\\Read back by nurse", "Fasting \\F\\ morning draw"]
ESCAPES = {"\\F\\": "|", "\\S\\": "^", "\\T\\": "&", "\\.br\\": " / "}


def make_batch(rng: random.Random) -> str:
    segments = []
    for number in range(rng.randint(5, 10)):
        stamp = f"202403{rng.randint(1, 28):02}{rng.randrange(24):02}{rng.randrange(60):02}"
        segments.append(f"MSH|^~\\&|LAB|CITY|WARD{rng.randint(1, 4)}|CITY|{stamp}||ORU^R01|{number}|P|2.5")
        segments.append(f"PID|1||{rng.randrange(10 ** 7):07}^^^MRN||{rng.choice(NAMES)}")
        for i, (code, name, unit, limits, mean, spread) in enumerate(rng.sample(ASSAYS, rng.randint(3, 8)), 1):
            segments.append(f"OBX|{i}|NM|{code}^{name}||{abs(rng.gauss(mean, spread)):.1f}|{unit}|{limits}|||F")
        if rng.random() < 0.4:
            segments.append(f"NTE|1||{rng.choice(NOTES)}")
    return "\r".join(segments)


def unescape(value: str) -> str:
    for code, plain in ESCAPES.items():
        value = value.replace(code, plain)
    return value


def parse_batch(batch: str) -> list[dict]:
    messages = []
    for segment in batch.split("\r"):
        name, *fields = segment.split("|")
        if name == "MSH":
            stamp = fields[5]
            sent = f"{stamp[6:8]}/{stamp[4:6]} {stamp[8:10]}:{stamp[10:]}"
            messages.append({"ward": fields[3], "sent": sent, "results": [], "notes": []})
        elif name == "PID":
            family, *given = fields[4].split("^")
            messages[-1]["patient"] = f"{family.title()}, {''.join(part[0] for part in given)}"
            messages[-1]["record"] = fields[2].split("^")[0].lstrip("0")
        elif name == "OBX":
            messages[-1]["results"].append((fields[2].split("^")[1], float(fields[4]), unescape(fields[5]), fields[6]))
        elif name == "NTE":
            messages[-1]["notes"].append(unescape(fields[2]))
    return messages


def flag(value: float, limits: str) -> str:
    if limits.startswith("<"):
        return "high" if value >= float(limits[1:]) else ""
    if limits.startswith(">"):
        return "low" if value <= float(limits[1:]) else ""
    low, high = map(float, limits.split("-"))
    return "low" if value < low else "high" if value > high else ""


def task(x: int) -> tuple[str, int, int]:
    alerts = {}
    for message in parse_batch(make_batch(random.Random(x))):
        findings = [f"{name} {value:g} {unit} ({verdict.upper()})"
                    for name, value, unit, limits in message["results"] if (verdict := flag(value, limits))]
        if findings:
            header = "{sent} {patient} #{record}: ".format_map(message)
            alerts.setdefault(message["ward"], []).append(header + "; ".join(findings + message["notes"]))
    busiest = max(alerts, key=lambda ward: len(alerts[ward]), default="none")
    lines = [line for ward_lines in alerts.values() for line in ward_lines]
    return busiest, len(lines), sum(map(len, lines))


def inputs(n: int) -> range:
    return range(1000, 1000 + n)
