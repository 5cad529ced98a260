"""Texts that are long enough to be read and written a word or a block at a time, from every alignment."""

import random
import zlib

rng = random.Random(globals().get("SEED", 2025))


def show(*results):
    print(zlib.crc32(ascii(results).encode()))


def changed(text, place, character):
    return text[:place] + character + text[place + 1 :]


for length in [7, 8, 15, 16, 17, 40, 63, 64, 129, 255, 256, 290, 600, 4400, rng.randint(20, 2000)]:
    for alphabet in "ab", "aZ\0é", "a\u0141":
        plain = ("".join(rng.choices(alphabet, k=23)) * 200)[:length]
        place, start, step = rng.randrange(length), rng.randrange(8), rng.choice([-3, -1, 2, 5])
        text = changed(plain, place, "#")
        for part in "#", "A", text[max(place - 2, 0) : place + 3], text[place:], "\u0123", "a\u0161":
            show(text.find(part, start), text.rfind(part, 0, length - start), text.count(part, start), part in text)
        show(text < plain, text == plain, text.startswith(plain[start:], start), text.endswith(plain[place + 1 :]))
        show(sorted([text[:50], plain[:50], text[:9], text[:9] + "\0", text[:8], plain[:9]]))
        show(text[::step], text[start::step].isascii(), f"{text[:start]}{text}{plain}.", text.center(length + 99, "é"))
        show(text.replace("a", "é"), text.replace("a", "b", length // 4), text.encode(), text.encode().decode() == text)
        for table in {97: 98, 35: None}, {97: "é", 300: 1}, {97: "xy"}, {97.0: 98}, {35: 0x141}, {}:
            show(text.translate(table))
        data = text.encode()[start:]
        array = bytearray(text.encode())
        del array[:start]
        show(array == data, array.find(b"#"), array.rfind(35), array[::step], data.upper(), zlib.crc32(array, 7))
        images = bytes(range(256))[::-1]
        show(data.translate(images), array.translate(None, b"a#"), data.translate(images, b"\xc3"), data.hex())
        digits = data.hex().upper()
        print(bytes.fromhex(digits) == data, changed(text, place, "é").encode("latin-1", "ignore").isascii())
        try:
            bytes.fromhex(changed(digits, place % (len(digits) or 1), rng.choice("g:@/`")))
        except ValueError as error:
            print(error)

pairs = [(word[:3], word[3:]) for word in ["abcdef", "abcdeg", "abcdef", "abc" + "x" * 70, "abc" + "x" * 70]]
counts = {}
for pair in pairs:
    counts[pair] = counts.get(pair, 0) + 1
print(list(counts.values()), len(set(pairs)), [pair == pairs[0] for pair in pairs], pairs[3] == pairs[4])
print(len("{:>40}{:b}{:x}".format("", 3**2000, 3**150)), ("%s%o" % ("é" * 90, 7**90))[-20:])
