"""Random slices of lists, tuples and ranges."""

state = globals().get("SEED", 12345)


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


digest = 0


def record(value):
    global digest
    digest = hash((digest, value))


def bound():
    return None if draw(4) == 0 else draw(25) - 12


for trial in range(1200):
    items = list(range(draw(10)))
    picker = slice(bound(), bound(), bound() or None)
    picked = items[picker]
    record((tuple(picked), tuple(items)[picker], tuple(range(3, 3 + 2 * len(items), 2)[picker])))
    record(picker.indices(len(items)))
    if draw(2):
        del items[picker]
    else:
        items[picker] = range(100, 100 + (draw(5) if picker.step in (None, 1) else len(picked)))
    record(tuple(items))
    if trial % 200 == 199:
        print(digest)
