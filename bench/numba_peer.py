"""Times six numeric workloads on pysnek as they are, and on Numba CUDA once they are rewritten for it.

The rewrites use fixed-size arrays and machine words, and give the same answers. Each time is the median of three warm
calls, from the call to a NumPy array. Where a workload returns a tuple, the array holds its first item.
"""

import argparse
import math
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numba import cuda, int32, uint8, uint32, uint64
from pools import load, timed

import pysnek

HERE = Path(__file__).parent
BLOCK_THREADS = 128
TWISTER_WORDS = 624
device = cuda.jit(device=True)


def integer_loop(seed: int) -> int:
    state = seed
    for step in range(6400):
        state = (state * 31 + step) % 1000003
    return state


def collatz(block: int) -> int:
    longest = 0
    for start in range(1 + block * 32, 33 + block * 32):
        n, steps = start, 0
        while n != 1:
            n = 3 * n + 1 if n % 2 else n // 2
            steps += 1
        if steps > longest:
            longest = steps
    return longest


@device
def slope(x: float, v: float, force: float, damping: float) -> tuple[float, float]:
    return v, force - damping * v + x - x * x * x


def oscillator(case: int) -> float:
    damping, drive, step = 0.05 + case % 1000 / 2000, 0.2 + case // 1000 % 1000 / 1000, 0.02
    x, v, peak = 1.0, 0.0, 0.0
    for tick in range(400):
        force = drive if tick // 50 % 2 else -drive
        a, b = slope(x, v, force, damping)
        c, d = slope(x + a * step / 2, v + b * step / 2, force, damping)
        e, f = slope(x + c * step / 2, v + d * step / 2, force, damping)
        g, h = slope(x + e * step, v + f * step, force, damping)
        x += step * (a + 2 * c + 2 * e + g) / 6
        v += step * (b + 2 * d + 2 * f + h) / 6
        if abs(x) > peak:
            peak = abs(x)
    return peak


def knapsack(case: int) -> int:
    best = cuda.local.array((21, 121), int32)
    best[0, :] = 0
    state = case * 2654435761 % 2**32
    for i in range(20):
        state = (state * 1103515245 + 12345) % 2**31
        weight, value = 3 + (state >> 8) % 25, 1 + (state >> 16) % 100
        for room in range(121):
            taken = best[i, room - weight] + value if room >= weight else 0
            best[i + 1, room] = taken if taken > best[i, room] else best[i, room]
    return best[20, 120]


@device
def seed_twister(words: Any, seed: int) -> None:
    """Seeds a Mersenne Twister as `random.Random` does for an int of 32 bits."""
    words[0] = 19650218
    for i in range(1, TWISTER_WORDS):
        words[i] = uint32(1812433253 * (words[i - 1] ^ words[i - 1] >> 30) + i)
    i = 1
    for turn in range(2 * TWISTER_WORDS - 1):
        spread = words[i - 1] ^ words[i - 1] >> 30
        if turn < TWISTER_WORDS:
            words[i] = uint32((words[i] ^ uint32(spread * 1664525)) + seed)
        else:
            words[i] = uint32((words[i] ^ uint32(spread * 1566083941)) - i)
        i += 1
        if i == TWISTER_WORDS:
            words[0], i = words[i - 1], 1
    words[0] = 0x80000000


@device
def twist(words: Any, drawn: int) -> int:
    i = drawn % TWISTER_WORDS
    joined = words[i] & 0x80000000 | words[(i + 1) % TWISTER_WORDS] & 0x7FFFFFFF
    y = words[(i + 397) % TWISTER_WORDS] ^ joined >> 1 ^ (0x9908B0DF if joined & 1 else 0)
    words[i] = y
    y ^= y >> 11
    y ^= y << 7 & 0x9D2C5680
    y ^= y << 15 & 0xEFC60000
    return y ^ y >> 18


@device
def draw(words: Any, number: int) -> float:
    high = twist(words, 2 * number) >> 5
    return (high * 2**26 + (twist(words, 2 * number + 1) >> 6)) / 2**53


def retirement(seed: int) -> int:
    words = cuda.local.array(TWISTER_WORDS, uint32)
    seed_twister(words, seed)
    balance, spending = 1_000_000.0, 4_200.0
    for month in range(480):
        low, high = (-0.25, -0.05) if draw(words, 2 * month) < 0.01 else (-0.04, 0.055)
        balance = balance * (1 + (low + (high - low) * draw(words, 2 * month + 1))) - spending
        if balance <= 0:
            return month
        if month % 12 == 11:
            spending = math.ceil(spending * (1.03 if balance > 250 * spending else 1.01))
    return 480


@device
def mix(z: int) -> int:
    z = (z ^ z >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> uint64(27)) * uint64(0x94D049BB133111EB)
    return z ^ z >> uint64(31)


def bloom_filter(seed: int) -> int:
    members, hashes = 15 + seed * 7 % 46, 2 + seed % 4
    bits = cuda.local.array(32, uint8)
    bits[:] = 0
    state, false_hits = uint64(seed), 0
    for number in range(members + 40):
        state += uint64(0x9E3779B97F4A7C15)
        key, h = mix(state), uint64(0xCBF29CE484222325)
        for byte in range(3 + int32(state % uint64(5))):
            h = (h ^ key >> uint64(8 * byte) & uint64(255)) * uint64(0x100000001B3)
        h, found = mix(h), True
        for i in range(hashes):
            p = (int32(h & uint64(255)) + i * int32(h >> uint64(32) & uint64(255))) % 256
            if number < members:
                bits[p >> 3] |= 1 << (p & 7)
            elif not bits[p >> 3] >> (p & 7) & 1:
                found = False
                break
        false_hits += found and number >= members
    return false_hits


REWRITES: list[Callable[[int], Any]] = [integer_loop, collatz, oscillator, knapsack, retirement, bloom_filter]


def as_kernel(rewrite: Callable[[int], Any]) -> Any:
    task = device(rewrite)

    @cuda.jit
    def kernel(results: Any) -> None:
        index = cuda.grid(1)
        if index < results.size:
            results[index] = task(index)

    return kernel


def warm_time(call: Callable[[], Any]) -> tuple[float, Any]:
    answers = call()
    return statistics.median(timed(call)[0] for _ in range(3)), answers


def compare(rewrite: Callable[[int], Any], count: int) -> tuple[float, float]:
    """The seconds that pysnek and Numba take."""
    workload = load(next(HERE.rglob(f"{rewrite.__name__}.py")))
    inputs, whole = workload.inputs(count), workload.task
    task = (lambda x: whole(x)[0]) if isinstance(whole(inputs[0]), tuple) else whole
    ours, expected = warm_time(lambda: pysnek.run_many(task, inputs, backend="cuda", jit="wait").to_numpy())
    kernel = as_kernel(rewrite)

    def call() -> Any:
        results = cuda.device_array(count, expected.dtype)
        kernel[-(-count // BLOCK_THREADS), BLOCK_THREADS](results)
        return results.copy_to_host()

    theirs, answers = warm_time(call)
    # Numba fuses multiplications with additions, so the last digits of floats differ.
    assert np.isclose(answers, expected).mean() > 0.999
    return ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=1_000_000)
    count = parser.parse_args().tasks
    print("| workload | pysnek, ms | Numba, ms | pysnek / Numba |\n|---|--:|--:|--:|")
    for rewrite in REWRITES:
        ours, theirs = compare(rewrite, count)
        print(f"| {rewrite.__name__} | {ours * 1000:.1f} | {theirs * 1000:.1f} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
