"""Long strings made by `+` share a buffer. Each must still behave as a string of its own."""

import json
import re


def grown(pieces, start=""):
    text, stages = start, []
    for piece in pieces:
        text += piece
        stages.append(text)
    return stages


def describe(text):
    flat = "".join(list(text))
    assert text == flat and flat == text and not text < flat and hash(text) == hash(flat)
    assert {flat: 1}[text] == 1 and flat in {text} and (text, 1) in {(flat, 1)} and [flat].index(text) == 0
    assert text != flat + "x" and text != flat[:-1] + "\1"
    assert text.lower() == flat.lower() and text.upper() == flat.upper() and text.title() == flat.title()
    assert text.split("b") == flat.split("b") and text.strip("a ") == flat.strip("a ")
    assert text.encode() == flat.encode() and repr(text) == repr(flat) and json.dumps(text) == json.dumps(flat)
    assert f"<{text}>" == "<%s>" % text == "<" + flat + ">" == text.join("<>") == "".join(["<", text, ">"])
    assert text * 2 == flat + flat == text + text and text[::-1] == flat[::-1] and list(text) == list(flat)
    assert text.replace("a", "") == flat.replace("a", "") and text.endswith(flat[-9:]) and text in flat
    assert re.findall(r"\w$", text) == re.findall(r"\w$", flat)
    return len(text), text[-5:], text[-1], text.count("b"), text.rfind("c"), text.isascii(), text.isalpha(), max(text)


for extra in ["c", "é", "λ", "😀", "\0"]:
    stages = grown(["Ab", "c", "", "bbb b", extra, "abcdefgh", "z"] * 4, "a" * 245)
    for stage in stages:
        print(describe(stage))

# Two strings that grow from one leave each other, and the first, as they were.
trunk = grown(["xy"] * 10, "t" * 300)[-1]
left, right = trunk + "L", trunk + "R"
further = left + "l"
print([(len(text), text[-4:]) for text in (trunk, left, right, further, right + "r")])

# What follows a string in its buffer is not part of it.
documents = grown([" ", " ", "]", " ", "x"], "[" + "1, " * 100 + "2")
for document in documents:
    try:
        print(len(json.loads(document)))
    except ValueError as error:
        print(error)
print([int(digits) % 1009 for digits in grown("123456789", "7" * 260)])
print([float(digits) for digits in grown("5e12", "0" * 260)[2:]])


class Bag:
    pass


bag = Bag()
names = grown("abc", "n" * 300)
for name in names:
    setattr(bag, name, len(name))
print(
    [getattr(bag, "".join(list(name))) for name in names], [eval(text) for text in grown(["+1"] * 3, "0" + " " * 300)]
)

# The buffer moves in collections.
bag.text, table = "", {"text": ""}
for number in range(3000):
    bag.text += str(number)
    table["text"] = table["text"] + chr(97 + number % 26)
    garbage = [number] * 20
print(describe(bag.text), describe(table["text"]))
