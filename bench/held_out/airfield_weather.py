"""Decode a day of METAR reports into a plain-language airfield briefing."""
import random
import re

KIND = "text"

WIND = re.compile(r"(\d{3}|VRB)(\d{2})(?:G(\d{2}))?KT")
CLOUD = re.compile(r"(FEW|SCT|BKN|OVC)(\d{3})")
TEMPS = re.compile(r"(M?\d\d)/(M?\d\d)")
WEATHER = {"RA": "rain", "SN": "snow", "SH": "showers of", "FG": "fog",
           "BR": "mist", "TS": "thunder and", "DZ": "drizzle"}


def observe(station, hour, r):
    speed, temp = r.randrange(28), r.randint(-6, 19)
    gust = f"G{speed + 11}" if speed > 19 else ""
    groups = [station, f"14{hour:02}50Z", f"{r.randrange(36) * 10:03}{speed:02}{gust}KT",
              r.choice(["9999", "9999", "7000", "3500", "0800"]),
              r.choice(["", "", "-RA", "+SHRA", "BR", "-DZ FG", "TSRA", "SHSN"]),
              r.choice(["FEW", "SCT", "BKN", "OVC"]) + f"{r.randint(2, 60):03}",
              f"{temp:02}/{temp - 2:02}".replace("-", "M0"), f"Q{r.randint(985, 1035):04}"]
    return " ".join(g for g in groups if g) + "="


def decode(report):
    _, stamp, *groups = report.removesuffix("=").split()
    said = []
    ceiling = visibility = 99999
    for g in groups:
        if m := WIND.fullmatch(g):
            said.append(f"wind {m[1]} at {int(m[2])} kt" + (f" gusting {m[3]}" if m[3] else ""))
        elif g.isdigit():
            visibility = int(g)
            said.append(f"visibility {visibility / 1000:.1f} km")
        elif m := CLOUD.fullmatch(g):
            if m[1] in ("BKN", "OVC"):
                ceiling = int(m[2]) * 100
                said.append(f"ceiling {ceiling:,} ft")
        elif m := TEMPS.fullmatch(g):
            said.append("%+d C, dew point %+d" % tuple(int(t.replace("M", "-")) for t in m.groups()))
        elif g[0] == "Q":
            said.append(g[1:].lstrip("0") + " hPa")
        else:
            codes = g.lstrip("+-")
            words = [WEATHER[codes[i:i + 2]] for i in range(0, len(codes), 2)]
            said.append({"+": "heavy ", "-": "light "}.get(g[0], "") + " ".join(words))
    if ceiling < 1000 or visibility < 5000:
        rules = "IFR"
    else:
        rules = "MVFR" if ceiling <= 3000 or visibility < 8000 else "VFR"
    return rules, f"{stamp[2:4]}:{stamp[4:6]} {rules:<4} " + "; ".join(said)


def task(x):
    station, day = x
    r = random.Random(f"{station}{day}")
    decoded = [decode(observe(station, hour, r)) for hour in range(24)]
    briefing = "\n".join(line for _, line in decoded)
    return "".join(rules[0] for rules, _ in decoded), len(briefing), briefing.count("rain")


def inputs(n):
    stations = ["EGPH", "EIDW", "ENBR", "EKCH", "EHAM"]
    return [(stations[i % 5], i // 5) for i in range(n)]
