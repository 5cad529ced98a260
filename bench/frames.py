"""Times apply() beside Series.apply, and Pool.map beside run_many()."""

import argparse
import functools
import random

import numpy as np
import pandas as pd
from pools import timed

import pysnek

PANDAS_SAMPLE = 1_000_000


def tidy_code(text):
    text = text.strip()
    if not text:
        return "empty"
    if "@" in text:
        user, _, host = text.partition("@")
        return "mail:" + host.split(".")[0].lower() if user else "bad"
    digits = letters = 0
    for character in text:
        if character.isdigit():
            digits += 1
        elif character.isalpha():
            letters += 1
    if digits >= 7 and not letters:
        return "tel:" + text[-4:]
    return text[:3].upper() + str(digits) if digits else "name"


def checksum(text):
    total = 0
    for place, character in enumerate(text):
        if character.isdigit():
            total += int(character) * (3 if place % 2 else 1)
        elif character in "-.@ ":
            total += 7
    return total % 97


def is_mail(text):
    user, _, host = text.strip().partition("@")
    return bool(user) and "." in host and not host.endswith(".")


def collatz(number):
    steps = 0
    while number > 1:
        number = 3 * number + 1 if number % 2 else number // 2
        steps += 1
    return steps


def contacts(count):
    draw = random.Random(1)
    forms = "user{}@Example.com", " +1 555-{:07} ", "AB-{}-x", "Zoë Müller", "Ada Lovelace", "  ", "order {} of May"
    distinct = pd.Series([draw.choice(forms).format(draw.randrange(10**7)) for _ in range(50_000)], dtype="str")
    return distinct.take(np.random.default_rng(1).integers(len(distinct), size=count)).reset_index(drop=True)


def best(call, repeats=3):
    seconds = []
    for _ in range(repeats):
        answer = None  # freed before the clock starts
        taken, answer = timed(call)
        seconds.append(taken)
    return answer, min(seconds), seconds[0]


def time_apply(rows, backend):
    series = contacts(rows)
    sample = series[:PANDAS_SAMPLE]
    print(f"{rows:,} rows of {series.dtype}; pandas {pd.__version__} is timed on {len(sample):,} of them, and scaled")
    for function in (tidy_code, checksum, is_mail):
        ours, seconds, first = best(functools.partial(pysnek.apply, function, series, backend=backend))
        theirs, scaled, _ = best(functools.partial(sample.apply, function), 1)
        scaled *= rows / len(sample)
        pd.testing.assert_series_equal(ours[: len(sample)], theirs)
        pd.testing.assert_series_equal(ours[-1000:], series[-1000:].apply(function))
        print(
            f"{function.__name__:10} Series.apply {scaled:.2f} s, pysnek {1000 * seconds:.1f} ms"
            f" (the first call {1000 * first:.0f} ms): {scaled / seconds:.1f} times as fast"
        )


def time_pool(tasks, backend):
    with pysnek.Pool(backend=backend) as pool:
        for name, inputs in (("a range", range(tasks)), ("a list", list(range(tasks)))):
            plain, seconds, _ = best(
                lambda inputs=inputs: pysnek.run_many(collatz, inputs, backend=backend).values(), 5
            )
            pooled, pool_seconds, _ = best(functools.partial(pool.map, collatz, inputs), 5)
            assert pooled == plain and plain[-1] == collatz(tasks - 1)
            print(
                f"{tasks:,} tasks from {name}: run_many {1000 * seconds:.1f} ms, Pool.map {1000 * pool_seconds:.1f} ms"
                f" ({pool_seconds / seconds - 1:+.1%})"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--rows", type=int, default=10_000_000)
    options = parser.parse_args()
    time_apply(options.rows, options.backend)
    time_pool(options.rows // 10, options.backend)
