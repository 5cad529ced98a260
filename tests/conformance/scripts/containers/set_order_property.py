"""Sets of numbers and tuples iterate in CPython's order after any operations."""

state = globals().get("SEED", 12345)


def draw(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


digest = 0


def record(value):
    global digest
    digest = hash((digest, value))


def member(span):
    number = draw(span)
    return (number, number * 64, -number, (number, number % 3), number / 4, number << 59)[number % 6]


def operand(span):
    items = [member(span) for _ in range(draw(span // 2))]
    return (set, set, frozenset, list, dict.fromkeys, iter)[draw(6)](items)


NAMES = "union intersection difference symmetric_difference".split()
UPDATES = "update update intersection_update difference_update symmetric_difference_update".split()
for span in (8, 24, 80):
    members = set()
    for _ in range(250):
        action = draw(8)
        if action < 2:
            members.add(member(span))
        elif action == 2:
            members.discard(member(span))
        elif action == 3 and members:
            record(members.pop())
        elif action == 4:
            record(tuple(getattr(members, NAMES[draw(4)])(operand(span))))
        elif action == 5:
            record((tuple(members.copy()), tuple(frozenset(operand(span)))))
        else:
            getattr(members, UPDATES[draw(5)])(operand(span))
        record(tuple(members))
    print(len(members), digest)
