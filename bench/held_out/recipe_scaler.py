"""Rescale a recipe's ingredient list for a different number of servings."""
import random
import re

KIND = "text"

GLYPHS = {"¼": 0.25, "½": 0.5, "¾": 0.75}
TEASPOONS = {"cup": 48, "tbsp": 3, "tsp": 1}
ALIASES = {
    "cups": "cup", "c": "cup", "tablespoons": "tbsp", "tbs": "tbsp", "teaspoons": "tsp",
    "grams": "g", "ounces": "oz",
}
LINE = re.compile(r"(?P<amount>[\d¼½¾][\d¼½¾/. ]*)(?P<unit>[A-Za-z]+)\.?\s+(?:of )?(?P<rest>.+)")

AMOUNTS = ["1", "2", "3", "1/2", "3/4", "1 1/2", "2¼", "½", "0.75", "12"]
UNITS = ["cups", "C.", "Tbsp", "tablespoons", "tsp.", "teaspoons", "ounces", "oz"]
FOODS = [
    "plain flour, sifted", "of caster sugar", "butter (softened)", "whole milk", "rolled oats",
    "crème fraîche", "walnuts, roughly chopped", "of olive oil", "ground ginger", "honey",
]
EXTRAS = ["salt, to taste", "a pinch of nutmeg", "3 large eggs, beaten", "250g dark chocolate"]


def parse_amount(text):
    total = 0.0
    for part in text.split():
        if part[-1] in GLYPHS:
            total += GLYPHS[part[-1]] + int(part[:-1] or 0)
        elif "/" in part:
            top, bottom = part.split("/")
            total += int(top) / int(bottom)
        else:
            total += float(part)
    return total


def kitchen_number(value):
    whole, quarters = divmod(max(1, round(value * 4)), 4)
    return (str(whole) if whole else "") + ["", "¼", "½", "¾"][quarters]


def measure(amount, unit):
    if unit in TEASPOONS:
        spoons = amount * TEASPOONS[unit]
        unit = "cup" if spoons >= 12 else "tbsp" if spoons >= 3 else "tsp"
        amount = spoons / TEASPOONS[unit]
        plural = "s" if unit == "cup" and amount > 1.125 else ""
        return f"{kitchen_number(amount)} {unit}{plural}"
    if unit in ("g", "oz"):
        grams = amount * 28.35 if unit == "oz" else amount
        return f"{grams / 1000:.2f} kg" if grams >= 1000 else f"{grams:.0f} g"
    return f"{max(1, round(amount))} {unit}"


def rescale(line, factor):
    found = LINE.fullmatch(line.lstrip("-* ").rstrip())
    if not found:
        return "", line.strip("-* ").capitalize()
    unit = found["unit"].lower()
    food, _, note = found["rest"].replace(" (", ", ").rstrip(")").partition(", ")
    quantity = measure(parse_amount(found["amount"]) * factor, ALIASES.get(unit, unit))
    return quantity, food.capitalize() + (f" [{note}]" if note else "")


def task(x):
    recipe_id, servings = x
    rng = random.Random(recipe_id)
    factor = servings / rng.choice([2, 4, 6, 8])
    lines = []
    for section in ("base", "filling", "topping", "sauce"):
        lines.append(f"For the {section}:")
        for food in rng.sample(FOODS, rng.randint(5, 9)):
            lines.append(f"- {rng.choice(AMOUNTS)} {rng.choice(UNITS)} {food}")
        lines.append("* " + rng.choice(EXTRAS))

    card = []
    for line in lines:
        if line.endswith(":"):
            card.append(line.removeprefix("For the ").rstrip(":").upper().center(40, "-"))
        else:
            quantity, food = rescale(line, factor)
            card.append(f"{quantity:>10}  {food}")
    text = "\n".join(card)
    return len(text), text.count("cup"), card[1].strip()


def inputs(n):
    return [(i // 12, i % 12 + 1) for i in range(n)]
