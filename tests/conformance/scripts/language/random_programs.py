# Seeded random functions, which mix the statements and expressions whose registers and jumps are hardest to get right.
COUNT = 60
FIRST_SEED = globals().get("SEED", 0) * COUNT
NAMES = "abcde"

# E is an expression, V a variable, and X an expression that binds nothing. The walrus forms come last.
EXPRESSIONS = """
(E + E)|(E - E)|(E * E % 101)|(E // E)|(3 - E)|(2 * E % 50)|(-E)|(not E)|(E and E)|(E or E)|(E and E or E)|(E < E)
(E <= E < E)|(E == E != E)|(E in (E, 1))|(E not in [0, 2])|(E if E else E)|note(E)|note(E, extra=E)|note(*[E, E])
[E, E][E & 1]|(E, *[E])[1]|{0: E, 1: E}[0]|len(f'{ E }{ E }')|items[E % 3]|box.value|(lambda: X)()|(lambda V=E: X)()
[X for V in (X, X)][-1]|len({X for V in range(3) if X})|sum(X for V in [X, 2] for w in range(2))
max(X for V in range(2))|any(X for V in (0, X))|next(X for V in (X, 1))|(yield E)|(V := E)|(V := E)|(V := E)
""".strip().replace("\n", "|").split("|")  # fmt: skip
SIMPLE = """
V = E|V = E|V += E|V = V = E|V, V = E, E|V, V = V, V|V, V, V = V, E, V|V, (V, V) = E, (E, E)|V, *_ = E, E|del V|note(E)
items[E % 3] = E|items[V % 3], V = V, E|V, items[V % 3] = E, V|items[E % 3] += E|box.value -= E|V = box.value = E
assert E|return E|raise KeyError(E)|V, V = pair(E)|if E: break|if E: continue|break|continue
""".strip().replace("\n", "|").split("|")  # fmt: skip
# B is a block, and L the block of a loop.
COMPOUND = [
    ["if E:", "B"],
    ["if E:", "B", "elif E:", "B", "else:", "B"],
    ["for V in range(E % 3):", "L"],
    ["for V, V in enumerate((E, E)):", "L", "else:", "B"],
    ["while has_fuel() and E:", "L", "else:", "B"],
    ["try:", "B", "except Exception:", "B"],
    ["try:", "B", "except KeyError as error:", "B", "except NameError:", "B", "else:", "B"],
    ["try:", "B", "finally:", "B"],
    ["with Manager(E) as V:", "B"],
    ["match E, E:", " case V, 0:", " B", " case (1 | 2, V) if E:", " B"],
]


class Writer:
    def __init__(self, seed):
        self.state = seed * 7919 + 1
        self.yields = self.below(4) == 0

    def below(self, limit):
        self.state = (self.state * 1103515245 + 12345) % 2**31
        return (self.state >> 8) % limit

    def pick(self, choices):
        return choices[self.below(len(choices))]

    def expression(self, depth, plain):
        if depth <= 0 or self.below(4) == 0:
            return self.pick(NAMES + NAMES + "0123")
        shape = self.pick(EXPRESSIONS[:-4] if plain else EXPRESSIONS)
        return self.fill(shape if self.yields or "yield" not in shape else "E", depth - 1, plain)

    def fill(self, shape, depth, plain=False):
        text = ""
        for index, letter in enumerate(shape):
            if letter in "EX" and not shape[index + 1 : index + 2].isalpha():
                text += self.expression(depth, plain or letter == "X")
            else:
                text += self.pick(NAMES) if letter == "V" else letter
        return text

    def block(self, indent, depth, in_loop):
        for _ in range(1 + self.below(3)):
            if depth == 0 or self.below(2):
                yield indent + self.fill(self.pick(SIMPLE if in_loop else SIMPLE[:-4]), self.below(3))
                continue
            for line in self.pick(COMPOUND):
                if line[-1] in "BL":
                    yield from self.block(indent + line[:-1] + " ", depth - 1, in_loop or line == "L")
                else:
                    yield indent + self.fill(line, self.below(3))

    def function(self):
        lines = ["def run(a, b):", " c = d = 1", " if a: e = 2", *self.block(" ", 3, False), " return a, b, c, d"]
        return "\n".join(lines)


class Manager:
    def __init__(self, value):
        self.value = value

    def __enter__(self):
        return note(self.value)

    def __exit__(self, cls, error, trace):
        note(cls is None)
        return self.value % 2


def note(value, extra=0):
    log.append(value)
    return value + extra


def pair(value):
    return value, 5


def has_fuel():
    log.append(-1)
    return log.count(-1) < 5


def outcome(a, b):
    try:
        result = run(a, b)
        if not isinstance(result, (int, tuple)):
            note(next(result))
            while True:
                note(result.send(len(log)))
        return result
    except StopIteration as stop:
        return stop.value
    except NameError:
        return "unbound"
    except Exception as error:
        return type(error).__name__


for seed in range(FIRST_SEED, FIRST_SEED + COUNT):
    exec(Writer(seed).function())
    for arguments in ((0, 1), (2, 3)):
        log, items, box = [], [1, 2, 3], Manager(4)
        print(seed, outcome(*arguments), log, items, box.value)
