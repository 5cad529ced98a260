# A register that is dead in compiled code may still hold a large object, which the interpreter has overwritten.
SAMPLED = 1
VARIANTS = 3
OPTIONS = {"max_heap": 1000000}


def size(variant):
    return [10, 70_000, 200_000][variant]


def first_of(items):
    kept = items
    return kept[0]


def small(x):
    y = x + 1
    return y * 2


def check_temporaries(variant):
    n = size(variant)
    total = max(0, 0, 0, 0, 0, 0, len(str(n).split() * n))
    for x in range(3):
        total += min(x, x, x, x) + (x + (x + (x + (x + (x + (x + (x + (x + (x + x * x)))))))))
    return total + len([0] * n)


def check_frames_that_have_returned(variant):
    n = size(variant)
    total = first_of([1] * n)
    for x in range(3):
        total += small(x)
    return total + len([0] * n) + (total + (total + (total + (total + total))))


def producer(n):
    yield (0, 0, len([1] * n))[0]
    for x in range(3):
        yield x + (x + (x + x * x))
    late = 5
    yield late


def check_generators(variant):
    generator = producer(size(variant))
    total = next(generator) + next(generator) + next(generator)
    return total + len([0] * size(variant)) + sum(generator)


def check_garbage(variant):
    total = 0
    for x in range(size(variant) // 4):
        row = [(x, x + 0.5), {"a": x}, lambda: x, 2**64 + x]
        total += len(row)
    return total


def check_running_out(variant):
    rows = None
    try:
        for x in range(size(variant) // 4):
            rows = (rows, x)
    except MemoryError:
        return "full"
    return rows[1]
