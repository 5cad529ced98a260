# An object that compiled code makes late, or makes twice after a failed guard, must not show it.
SAMPLED = 2
VARIANTS = 6
KEY = (1, 2)


class Node:
    pass


class Table:
    def __missing__(self, key):
        return key


def same(x):
    return x


def either(flag, first, second):
    return first if flag else second


def check_aliases(variant):
    log = []
    for x in range(4):
        pair, other, kept = (x, variant), (x, variant), []
        chosen = either(x % 2, pair, other)
        kept.append(chosen)
        log.append((chosen is pair, chosen is other, same(pair) is pair, kept[0] is chosen))
    return log


def check_objects_that_a_native_has_seen(variant):
    log = []
    for x in range(4):
        if x % 2:
            kept = {}.get(x, first := (x, variant))
        else:
            kept = {}.get(x, first := (variant, x))
        log.append((kept is first, max((pair := (x, 1)), (0, 0), key=len) is pair, tuple(pair) is pair))
    return log


def check_serials(variant):
    seen, table = set(), {}
    for x in range(300):
        seen.add(Node())
        table[Node(), lambda: x] = {Node(): [x] * (40 * variant)}
        hash((x for x in ())), hash(iter([x])), hash(Node().__eq__), hash(enumerate([x]))
    return id(Node()) - id(seen)


def check_floats(variant):
    x = [1.5, 2.5, float("nan"), 1e300, 1e-300, -0.0][variant] * 1.0
    y, items = x, [x]
    return y is x, items[0] is x, x in items, (x, 1) == (x, 1), max(x, 0.0) is x, float(x) is x, abs(x) == x, +x is x


def check_large_ints(variant):
    x = (2**64 + variant) * 3
    y = x
    return y is x, [x][0] is y, (x + 0) is x, (x * 1) is x, (x >> 0) is x, (x % 2**100) is x, (x | 0) is x, x // 1 is x


def pick(first, second, index):
    return (first, second, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)[index]


def check_literal_indexes(variant):
    log = []
    for x in range(3):
        index = x
        if variant > 2:
            index = 0.0
        log.append(pick(x, variant, index))
    return log
