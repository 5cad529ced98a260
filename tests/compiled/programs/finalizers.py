# Finalizers run at the same steps in compiled code. A search costs steps for all that it reaches, so a stale variable
# or a missing one shows in the count even when no finalizer moves.
import contextlib
import gc
import weakref

SAMPLED = 3
VARIANTS = 6


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("finalized", self.name)


class Plain:
    def method(self):
        return 1


def hold(name):
    first, second, third = Noisy(name), [name] * 40, (Plain().method, name)
    return len(second)


def collect_early(is_assigned):
    if is_assigned:
        first = second = third = Noisy("assigned")
    return gc.collect()


def collect_in_a_generator():
    yield gc.collect()
    first = second = third = None
    yield first, second, third


def check_stale_variables(variant):
    for turn in range(4):
        hold(turn)
        print("collected", collect_early(turn < variant))
        hold(-turn)
        for found in collect_in_a_generator():
            print(found)


def check_dead_variables(variant):
    for turn in range(3 + variant):
        pair, method = (Noisy(turn), turn), Noisy(-turn).__init__
        print("collected", gc.collect())


def guarded(count):
    try:
        for number in range(count):
            with contextlib.suppress(ZeroDivisionError):
                yield 12 // (number % 4)
    finally:
        print("closed", count)


def check_abandoned_generators(variant):
    for count in range(8):
        for item in guarded(count):
            if item < variant + 3:
                break
        print(any(item == 6 for item in guarded(count)), next(guarded(count), None), sum(guarded(count)))
        for item in [1, 2] if variant < 4 else enumerate(guarded(3)):
            break


@contextlib.contextmanager
def logged(log, name):
    log.append(name)
    try:
        yield Plain()
    finally:
        log.append(-name)


def check_context_managers(variant):
    log = []
    for turn in range(100):
        with logged(log, turn) as outer, logged(log, turn + variant) as inner:
            log.append(outer.method() + inner.method())
    return sum(log), len(log)


def check_weak_references(variant):
    cache, kept, sizes = weakref.WeakValueDictionary(), [], []
    for turn in range(300):
        cache[turn] = made = Plain()
        if turn % (variant + 2) == 0:
            kept.append(made)
        sizes.append(len(cache))
    return sizes


def check_resizing_a_viewed_bytearray(variant):
    data, other, outcomes = bytearray(b"abc"), bytearray(), []
    view = memoryview(data)
    for turn in range(12):
        target = data if variant > 2 and turn % 3 == 0 else other
        if turn == 7:
            view = None
        try:
            outcomes.append(6 // (turn - variant - 3))
            target.append(turn)
            target += b"x"
        except (BufferError, ZeroDivisionError) as error:
            outcomes.append(type(error).__name__)
    return outcomes, bytes(data), bytes(other)
