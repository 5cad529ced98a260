"""Random changes to dicts of every size keep their order and contents."""

state = globals().get("SEED", 12345)


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


digest = 0


def record(value):
    global digest
    digest = hash((digest, value))


for span in (4, 12, 60, 500):
    d = {}
    for _ in range(1500):
        number, action = draw(span), draw(20)
        key = (number, number << 20, (number, 1), -number, number + 0.5)[number % 5]
        if action < 9:
            d[key] = action
        elif action < 14:
            record(d.pop(key, -1))
        elif action == 14 and d:
            record(d.popitem())
        elif action == 15 and d:
            del d[next(iter(d))]
        elif action == 16 and draw(10) == 0:
            d = d.copy()
        else:
            record((d.get(key, -1), key in d, len(d)))
    record((tuple(d.items()), tuple(reversed(d))))
    print(len(d), digest)
