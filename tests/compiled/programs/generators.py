# Compiled code keeps a running generator's registers and state to itself, for as long as nothing could tell.
import inspect
import itertools

SAMPLED = 1
VARIANTS = 7


def running_total(start):
    total, count = start, 0
    while count < 6:
        sent = yield total, count
        total, count = total + (sent or 0.5), count + 1
    return total


def relay(inner):
    yield (yield from inner)


def check_sending(variant):
    generator = relay(running_total(1))
    log = [generator.send(1 if variant == 1 else None)]
    for turn in range(5 + variant // 2):
        log.append(generator.send([2, None, 1e300, 2**70, "a", 1, 1][variant]))
    return log, next(generator)


def guarded(log):
    try:
        for x in range(4):
            try:
                yield x * 1.5
            except KeyError:
                yield "caught"
    finally:
        log.append("closed")


def check_throwing_and_closing(variant):
    log, plain = [], running_total(2)
    generator = guarded(log) if variant > 3 else plain
    for item in generator:
        log.append(item)
        if len(log) == 2 and variant:
            log.append(generator.close() if variant % 2 else generator.throw(KeyError))
    return log, next(generator, "finished"), inspect.getgeneratorstate(plain)


def peeking(box):
    for x in range(3):
        yield x, next(box[0])


def check_reentry(variant):
    box = [running_total(0)]
    generator = peeking(box)
    outer = relay(generator)
    log = [next(outer)]
    box[0] = [box[0], generator, outer, iter([1, 2]), peeking([generator]), running_total(1), 5][variant]
    return log + [item for item in outer]


def watching(box):
    for x in range(3):
        yield x, box[0].gi_running, box[0].gi_frame is None


def check_running_state(variant):
    box = [running_total(0)]
    generator = watching(box)
    if variant % 2:
        box[0] = generator
    return [item for item in generator], generator.gi_running


def check_one_generator_in_two_loops(variant):
    first = running_total(1)
    second = first if variant % 2 else running_total(2)
    return [(a, b, c) for a, b in first for c in zip(second, range(2))]


def rows(variant):
    for x in range(4):
        row = (x, x * [1.0, 1e-200, 1e200][variant % 3]) if x < 2 or variant < 3 else (x,) * variant
        yield row
        yield (x, 2**63 + x)


def check_rows(variant):
    kept = [row for row in rows(variant)]
    print(kept, kept[0] is kept[0])
    return [a + b for a, b in rows(variant)]


def ending(value):
    yield 1
    if value == 5:
        raise StopIteration
    return value or None


def check_endings(variant):
    return list(map(abs, ending(variant))), [x for x in ending(variant)], list(relay(ending(variant)))


SHARED = running_total(10)
next(SHARED)


def check_a_generator_of_the_top_level(variant):
    return [total for total, _ in (SHARED if variant % 2 else running_total(10))]


async def add(x):
    return x + 1


async def twice(x):
    return await add(await add(x))


def check_coroutines(variant):
    subject = twice(variant) if variant % 2 else ending(0)
    try:
        if variant == 3:
            return [x for x in subject]
        subject.send(None), subject.send(None)
    except StopIteration as stop:
        return stop.value


COLOURS, NUMBERS, SHARED = itertools.cycle("rgb"), itertools.count(5), (turn * turn for turn in range(30))


def check_iterators_that_tasks_share(variant):
    taken = [(next(COLOURS), next(NUMBERS)) for _ in range(10 + variant)]
    for square in SHARED:
        taken.append((square, next(SHARED, None), SHARED.gi_running))
        if square > 100 * variant:
            break
    return taken
