"""Pull the year, mileage, price and extras out of free-text car adverts and rank them against a buyer's search."""
import random
import re

KIND = "text"

MODELS = ["Ford Focus", "VW Golf", "Volkswagen Polo", "Toyota Yaris", "Skoda Octavia", "Honda Jazz", "Mazda 3"]
REMARKS = ["FSH", "full service history", "a/c", "air con", "sat-nav", "tow bar", "one owner", "no rust", "some rust",
           "heated seats", "new clutch", "no sat nav", "small dent on door", "first to see will buy!!"]
SYNONYMS = {"vw": "volkswagen", "fsh": "full service history", "a/c": "aircon", "air con": "aircon",
            "sat-nav": "satnav", "sat nav": "satnav", "tow bar": "towbar"}
WEIGHTS = {"full service history": 6, "aircon": 2, "satnav": 1, "towbar": 1, "one owner": 4, "rust": -8, "dent": -3}
SYNONYM = re.compile(r"\b(?:" + "|".join(map(re.escape, SYNONYMS)) + r")\b")
YEAR = re.compile(r"\b20[0-2]\d\b")
MILEAGE = re.compile(r"(\d[\d,]*)(k?) ?(?:miles|mi)\b")
PRICE = re.compile(r"(?:£|gbp )(\d[\d,]*)( ono)?")
PHONE = re.compile(r"\b07\d{3} ?\d{6}\b")


def write_advert(rng: random.Random) -> str:
    miles, price = rng.randint(12, 150), rng.randrange(1500, 14000, 50)
    details = rng.sample(REMARKS, rng.randint(2, 5))
    details.append(f"{miles}k miles" if rng.random() < 0.5 else f"{miles * 1000:,} mi")
    details.append(rng.choice([f"£{price:,}", f"£{price} ono", f"GBP {price}", "offers invited"]))
    phone = f"07700 900{rng.randrange(1000):03}"
    text = f"{rng.randint(2008, 2022)} {rng.choice(MODELS)},  {', '.join(details)}. Call {phone}"
    return text.upper() if rng.random() < 0.15 else text


def read_advert(advert: str) -> dict | None:
    text = SYNONYM.sub(lambda match: SYNONYMS[match.group()], " ".join(advert.lower().split()))
    text = PHONE.sub("[phone]", text)
    year, mileage, price = YEAR.search(text), MILEAGE.search(text), PRICE.search(text)
    if not (year and mileage and price):
        return None
    title, *clauses = [clause.strip(" .!") for clause in text.split(", ")]
    asking = int(price[1].replace(",", ""))
    return {
        "title": title.removeprefix(year[0]).strip().title(),
        "year": int(year[0]),
        "miles": int(mileage[1].replace(",", "")) * (1000 if mileage[2] else 1),
        "price": asking * 95 // 100 if price[2] else asking,
        "features": [word for clause in clauses if not clause.startswith("no ") for word in WEIGHTS if word in clause],
    }


def appeal(car: dict) -> float:
    return sum(WEIGHTS[name] for name in car["features"]) + car["year"] - 2008 - car["miles"] / 12000


def task(x: tuple[int, int]) -> tuple[int, str]:
    page, budget = x
    rng = random.Random(page)
    adverts = [write_advert(rng) for _ in range(rng.randint(9, 17))]
    cars = [car for car in map(read_advert, adverts) if car and car["price"] <= budget]
    if not cars:
        return 0, "nothing within budget"
    return len(cars), "{year} {title}, {miles:,} miles, {price:,}".format(**max(cars, key=appeal))


def inputs(n: int) -> list[tuple[int, int]]:
    return [(page, 5000 + page % 17 * 500) for page in range(n)]
