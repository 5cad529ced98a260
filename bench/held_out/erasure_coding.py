"""Protect a stripe of data with parity shards over GF(256), lose some shards and rebuild them."""
import random

KIND = "numeric"


def build_tables() -> tuple[list[int], list[int]]:
    exp, log = [0] * 510, [0] * 256
    value = 1
    for power in range(255):
        exp[power] = exp[power + 255] = value
        log[value] = power
        value <<= 1
        if value & 0x100:
            value ^= 0x11D
    return exp, log


EXP, LOG = build_tables()


def multiply(a: int, b: int) -> int:
    return EXP[LOG[a] + LOG[b]] if a and b else 0


def divide(a: int, b: int) -> int:
    return EXP[LOG[a] + 255 - LOG[b]] if a else 0


def interpolate(positions: list[int], shards: list[list[int]], target: int) -> list[int]:
    """Work out the shard at one position from the shards at the known positions."""
    result = [0] * len(shards[0])
    for position, shard in zip(positions, shards):
        weight = 1
        for other in positions:
            if other != position:
                weight = multiply(weight, divide(target ^ other, position ^ other))
        for i, byte in enumerate(shard):
            result[i] ^= multiply(weight, byte)
    return result


def task(x: int) -> tuple[int, int]:
    rng = random.Random(x)
    data_count, parity_count = rng.randint(6, 12), rng.randint(2, 4)
    data = [[rng.getrandbits(8) for _ in range(48)] for _ in range(data_count)]
    shards = data + [interpolate(list(range(data_count)), data, data_count + i) for i in range(parity_count)]
    lost = rng.sample(range(len(shards)), parity_count)
    alive = [i for i in range(len(shards)) if i not in lost]
    repaired = checksum = 0
    for position in lost:
        rebuilt = interpolate(alive, [shards[i] for i in alive], position)
        if rebuilt == shards[position]:
            repaired += 1
        for byte in rebuilt:
            checksum = (checksum * 31 + byte) % 65521
    return repaired, checksum


def inputs(n: int) -> range:
    return range(n)
