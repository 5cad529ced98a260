"""Key a radio message in Morse with a shaky hand, decode it again and mark the copy."""

import random
import re

KIND = "text"

CHART = """
A .-  B -...  C -.-.  D -..  E .  F ..-.  G --.  H ....  I ..  J .---  K -.-  L .-..  M --
N -.  O ---  P .--.  Q --.-  R .-.  S ...  T -  U ..-  V ...-  W .--  X -..-  Y -.--  Z --..
0 -----  1 .----  2 ..---  3 ...--  4 ....-  5 .....  6 -....  7 --...  8 ---..  9 ----.
"""
CODE = dict(re.findall(r"(\w) ([.-]+)", CHART))
LETTER = {code: letter for letter, code in CODE.items()}
SHORTHAND = {"THANKS": "TNX", "YOUR": "UR", "WEATHER": "WX", "FROM": "DE", "HERE": "HR", "PLEASE": "PSE"}


def abbreviate(message: str) -> list[str]:
    words = re.sub(r"[^A-Z0-9 ]", "", message.upper()).split()
    return [SHORTHAND.get(word, word) for word in words]


def key(words: list[str], rng: random.Random, slips: float) -> str:
    def letter(ch: str) -> str:
        return "_".join("===" if (mark == "-") != (rng.random() < slips) else "=" for mark in CODE[ch])

    return ("_" * 7).join("___".join(letter(ch) for ch in word) for word in words)


def listen(tape: str) -> list[str]:
    words = []
    for chunk in re.split(r"_{5,}", tape):
        codes = [part.replace("===", "-").replace("=", ".").replace("_", "") for part in chunk.split("___")]
        words.append("".join(LETTER.get(code, "?") for code in codes))
    return words


def task(message: str) -> str:
    sent = abbreviate(message)
    rng = random.Random(sum(map(ord, message)))
    report = []
    for slips in (0.05, 0.02, 0.01):
        tape = key(sent, rng, slips)
        wrong = [f"{a}>{b}" for a, b in zip(sent, listen(tape)) if a != b]
        report.append(f"{1 - len(wrong) / len(sent):.0%} in {len(tape) * 0.06:.1f}s [{', '.join(wrong[:2])}]")
    return "; ".join(report)


def inputs(n: int) -> list[str]:
    towns = ["Bergen", "Cork", "Quebec", "Lviv", "Oaxaca", "Perth", "Jaipur"]
    skies = ["sunny", "foggy", "wet", "freezing", "windy"]
    return [
        f"CQ from G{i % 10}{chr(65 + i % 26)}X, thanks for the call! Your signal is 5{1 + i % 9}9 in {towns[i % 7]}. "
        f"Weather here {skies[i % 5]}, {i % 31}C. Please confirm contact {i}."
        for i in range(n)
    ]
