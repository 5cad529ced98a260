"""Decode airport METAR weather reports and summarise the flying conditions along a route."""
import random
import re

KIND = "text"

AIRPORTS = "KSEA KPDX KSFO KLAX KDEN KORD KATL KBOS KJFK KMIA KDFW KPHX".split()
WEATHER = {"RA": "rain", "SN": "snow", "BR": "mist", "FG": "fog", "TS": "thunder", "DZ": "drizzle"}
CATEGORIES = [("LIFR", 500, 1), ("IFR", 1000, 3), ("MVFR", 3100, 6)]


def observe(rng, airport):
    speed, temp = rng.randint(0, 25), rng.randint(-12, 32)
    gust = f"G{speed + rng.randint(8, 15):02d}" if rng.random() < 0.25 else ""
    parts = [airport, "%02d%02d53Z" % (rng.randint(1, 28), rng.randrange(24)),
             f"{rng.randrange(36) * 10:03d}{speed:02d}{gust}KT",
             rng.choice(["10", "10", "10", "7", "4", "2", "1/2"]) + "SM"]
    if rng.random() < 0.4:
        parts.append(rng.choice(["-RA", "+TSRA", "BR", "FG", "-SN", "DZ"]))
    for height in sorted(rng.sample(range(3, 120), rng.randrange(4))):
        parts.append(rng.choice(["FEW", "SCT", "BKN", "OVC"]) + str(height).zfill(3))
    parts.append(f"{temp:+03d}/{temp - rng.randrange(9):+03d}".replace("+", "").replace("-", "M"))
    return " ".join(parts) + " RMK AO2"


def decode(report):
    station, _, *groups = report.split(" RMK")[0].split()
    info = {"station": station, "ceiling": 99999, "weather": "dry"}
    for group in groups:
        if m := re.match(r"(\d{3})(\d\d)(?:G(\d\d))?KT$", group):
            info["wind"] = int(m.group(3) or m.group(2))
        elif group.endswith("SM"):
            top, _, bottom = group.removesuffix("SM").partition("/")
            info["miles"] = int(top) / int(bottom or 1)
        elif group.startswith(("BKN", "OVC")):
            info["ceiling"] = min(info["ceiling"], int(group[3:]) * 100)
        elif re.match(r"M?\d\d/M?\d\d$", group):
            info["temp"], info["dew"] = (int(t.replace("M", "-")) for t in group.split("/"))
        elif m := re.match(r"([+-]?)((?:[A-Z]{2})+)$", group):
            strength = {"+": "heavy ", "-": "light ", "": ""}[m.group(1)]
            info["weather"] = strength + " and ".join(WEATHER[c] for c in re.findall("..", m.group(2)))
    return info


def task(flight):
    rng = random.Random(flight)
    briefing = []
    for airport in rng.sample(AIRPORTS, 9):
        info = decode(observe(rng, airport))
        category = next((name for name, feet, miles in CATEGORIES
                         if info["ceiling"] < feet or info["miles"] < miles), "VFR")
        line = "{station} {0:<4} {wind:>2} kt {temp:+d}C {weather}".format(category, **info)
        if info["temp"] <= 2 and info["temp"] - info["dew"] < 3:
            line += ", icing likely"
        briefing.append(line)
    return briefing


def inputs(n):
    return range(n)
