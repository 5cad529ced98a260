# Whatever looks at frames must find those that were inlined.
import contextlib
import sys
import traceback

SAMPLED = 1
VARIANTS = 8


class Wrapper:
    def __init__(self, value):
        self.value = 12 // (value - 1)

    def __add__(self, other):
        return NotImplemented if other == 2 else self.value // (other - 3)

    def __lt__(self, other):
        return [True, 0, [1], NotImplemented, Wrapper(5), None, "", 1.5][other]

    def __iter__(self):
        return [iter((1, 2)), (x for x in (3, 4)), 5, self, iter([1]), iter("abc"), [1, 2], None][self.value % 8]

    def __next__(self):
        raise StopIteration

    @property
    def inverse(self):
        return 1 / (self.value - 4)


class Returning:
    def __init__(self, value):
        return value or None


def innermost(x, look):
    half, pair = x * 0.5, (x, 2**64 + x)
    if look:
        frame = sys._getframe(1)
        print(locals(), frame.f_code.co_name, frame.f_lineno, frame.f_back.f_lineno)
        print([(each.name, each.lineno) for each in traceback.extract_stack()])
    return half / (x - 5), pair


def middle(x, *rest, look=False):
    bound, span = rest.count, range(x)
    return innermost(x, look), bound(1), span


def check_locals(variant):
    return [middle(x, 1, 2, look=x == variant > 0) for x in range(5 + variant // 7)]


def check_errors_in_methods(variant):
    wrapper = Wrapper(variant)
    return wrapper + variant, wrapper.inverse


def check_results_of_methods(variant):
    wrapper = Wrapper(2)
    wrapper.value = variant
    for action in (lambda: wrapper < variant, lambda: 1 if wrapper < variant else 2, lambda: Returning(variant) and 1):
        with contextlib.suppress(TypeError):
            print(type(action()).__name__)
    print([x for x in wrapper])
    first, second = wrapper


def check_handlers(variant):
    log = []
    for x in range(6):
        try:
            try:
                total = x * 1.5
                total += middle(x if variant else 0)[0][0]
                [1, 2, 3][x if variant % 2 else 0]
            finally:
                log.append((total, repr(sys.exception())))
        except ZeroDivisionError as error:
            log.append(traceback.format_exception(error))
            if variant > 3:
                raise KeyError(x)
        except IndexError:
            continue
    return log


def descend(n):
    return 0 if n == 0 else descend(n - 1) + 1


def even(n):
    return n == 0 or not even(n - 1)


def nested(n):
    if n:
        yield from nested(n - 1)
    yield n


def check_deep_recursion(variant):
    n = [6, 100, 400, 980, 995, 998, 999, 5000][variant]
    return descend(n), even(n), sum(nested(n // 8))


def check_depth_that_is_reached(variant):
    sys.setrecursionlimit(40 + variant)
    reached = 0

    def go(n):
        nonlocal reached
        reached = middle(n + 6) and n
        go(n + 1)

    try:
        go(0)
    except RecursionError as error:
        return reached, traceback.format_exception(error)[-2:]


def check_unbound(variant):
    for x in range(3):
        if x or not variant:
            y = x
        if variant == 2:
            y = 1
            del y
        print(y)
