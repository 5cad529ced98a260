"""A data frame clean-up: puts telephone numbers into one form, and says how each contact can be reached."""

import argparse
import random

import pandas as pd

import pysnek

DIALLING_CODES = {"GB": "44", "FR": "33", "US": "1"}


def tidy_phone(text: object) -> str | None:
    if pd.isna(text):
        return None
    number = text.lower().partition("ext")[0].replace("(0)", "").strip()
    digits = "".join(character for character in number if character.isdigit())
    if len(digits) < 9:
        return None
    return "+" + digits.removeprefix("00") if number.startswith(("+", "00")) else digits


def best_contact(row: pd.Series) -> str:
    if pd.notna(row.phone):
        return row.phone if row.phone.startswith("+") else f"+{DIALLING_CODES[row.country]}{row.phone.lstrip('0')}"
    return row.email.strip().lower() if pd.notna(row.email) and "@" in row.email else "unreachable"


def messy_contacts(count: int) -> pd.DataFrame:
    draw = random.Random(1)
    phones = "020 7946 {}", "+44 (0)20 7946 {}", "0033 1 9900 {}", "(202) 555-{} Ext. 12", "n/a", ""
    emails = " User{}@Example.org", "ask at desk {}", ""

    def column(forms: tuple[str, ...]) -> list[str | None]:
        return [draw.choice(forms).format(draw.randrange(1000, 10_000)) or None for _ in range(count)]

    return pd.DataFrame({"phone": column(phones), "email": column(emails), "country": column(tuple(DIALLING_CODES))})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=500_000, help="rows")
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    contacts = messy_contacts(options.n)
    tidy = contacts.assign(phone=pysnek.apply(tidy_phone, contacts["phone"], backend=options.backend))
    tidy["contact"] = pysnek.apply(best_contact, tidy, backend=options.backend)
    print(tidy.head())
    sample = contacts.head(1000).assign(phone=lambda frame: frame["phone"].apply(tidy_phone))
    assert tidy["contact"].head(1000).equals(sample.apply(best_contact, axis=1))
    print(f"The first {len(sample):,} rows agree with pandas")
