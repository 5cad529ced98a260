import random
import unicodedata as ucd

rng = random.Random(4)
FUNCTIONS = [ucd.category, ucd.combining, ucd.bidirectional, ucd.east_asian_width, ucd.mirrored, ucd.decomposition]
for code in [
    *map(ord, "7\u00b2\u00bd\u0663\u2167\u4e07"),
    *(rng.randrange(2 ** rng.randrange(7, 18)) for _ in range(300)),
]:
    numbers = [function(chr(code), None) for function in (ucd.decimal, ucd.digit, ucd.numeric)]
    print(code, [function(chr(code)) for function in FUNCTIONS], numbers)
LETTERS = (
    "aes\u00e9\u1e69\u212b\ufb01\u00bd\u0301\u0307\u0323\u0323\u0344\u0958\u1100\u1161\u11a8\uac00\uac01\u0b47\u0b3e"
)
for _ in range(150 * globals().get("SCALE", 1)):
    text = "".join(rng.choices(LETTERS, k=4))
    print(ascii([ucd.normalize(form, text) for form in ("NFC", "NFD", "NFKC", "NFKD")]), ucd.is_normalized("NFC", text))
print(ucd.name("\u00e9"), ucd.name("\n", "none"), ascii(ucd.lookup("euro sign")), ucd.unidata_version)
for action in (
    lambda: ucd.category("ab"),
    lambda: ucd.digit("a"),
    lambda: ucd.normalize("N", "a"),
    lambda: ucd.name("\0"),
):
    try:
        action()
    except (TypeError, ValueError) as problem:
        print(type(problem).__name__, problem)
