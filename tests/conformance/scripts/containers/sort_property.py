"""Sorting is stable for every kind of key, and a short list meets CPython's comparisons."""

state = globals().get("SEED", 12345)


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


digest = 0


def record(value):
    global digest
    digest = hash((digest, value))


class Boxed:
    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        return self.number < other.number


for length in (0, 1, 2, 3, 7, 20, 63, 64, 65, 100, 257):
    rows = [(draw(length // 2 + 1), place) for place in range(length)]
    for key in (
        None,
        lambda r: r[0],
        lambda r: r[0] / 3,
        lambda r: str(r[0]),
        lambda r: ((r[0] % 3,), 2**70 + r[0]),
        lambda r: Boxed(r[0]),
    ):
        record((tuple(sorted(rows, key=key)), tuple(sorted(rows, key=key, reverse=True))))
    rows.sort()
    record(tuple(rows))
    print(length, digest)
print(sorted([3, float("nan"), 1, 2.5, float("nan"), 0]), sorted([{1, 2}, {3}, {1}, set()]), sorted("hello"))
for items in ([1, "a"], [(1, 2), (1, "a")], [None, None]):
    try:
        items.sort()
    except TypeError as error:
        print(error)
