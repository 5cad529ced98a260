"""Ints of a few words, at each boundary of a limb and of a word, and at the sizes where the method changes."""

import random

draw = random.Random(5)
sizes = [0, 1, 31, 32, 33, 61, 64, 65, 96, 128, 129, 160, 191, 192, 1024, 1025, 1248, 1280, 2048, 2049, 4096, 4097]
for bits in sizes:
    checksum = 0
    for other in sizes:
        pairs = [((1 << bits) - 1, (1 << other) - 1), (1 << bits, (1 << other) + 1)]
        pairs.append((draw.getrandbits(bits), draw.getrandbits(other)))
        for a, b in pairs:
            results = [a + b, a - b, -a + b, -a - b, a * b, a * -b, (a + 3) - a, a - (a + b)]
            results += [a // b, a % b, a * b // b, (a * b - 1) % b, -a % b] if b else []
            checksum = hash((checksum, *results, *map(int.bit_length, results)))
    print(bits, checksum)
