"""Inject a stuck-at fault into a gate-level adder and see which test vectors expose it."""

KIND = "objects"

WIDTH = 6


class Node:
    def __init__(self, name, *sources):
        self.name = name
        self.sources = sources
        self.stuck = None

    def value(self, known):
        if self.stuck is not None:
            return self.stuck
        if self.name not in known:
            known[self.name] = self.combine(*[s.value(known) for s in self.sources])
        return known[self.name]

    def combine(self, *levels):
        raise NotImplementedError(f"{self.name} is not driven")


class And(Node):
    def combine(self, a, b):
        return a and b


class Or(Node):
    def combine(self, a, b):
        return a or b


class Xor(Node):
    def combine(self, a, b):
        return a != b


class Adder:
    def __init__(self, width):
        self.width = width
        self.nodes = []
        self.outputs = []
        carry = self.add(Node, "cin")
        for i in range(width):
            a, b = self.add(Node, f"a{i}"), self.add(Node, f"b{i}")
            half = self.add(Xor, f"half{i}", a, b)
            self.outputs.append(self.add(Xor, f"sum{i}", half, carry))
            made = self.add(And, f"gen{i}", a, b)
            passed = self.add(And, f"prop{i}", half, carry)
            carry = self.add(Or, f"carry{i}", made, passed)
        self.outputs.append(carry)

    def add(self, gate, name, *sources):
        node = gate(name, *sources)
        self.nodes.append(node)
        return node

    def __call__(self, a, b):
        known = {"cin": False}
        for i in range(self.width):
            known[f"a{i}"] = bool(a >> i & 1)
            known[f"b{i}"] = bool(b >> i & 1)
        return sum(out.value(known) << i for i, out in enumerate(self.outputs))


def test_vectors(state, count):
    for _ in range(count):
        state = (state * 1103515245 + 12345) % 2**31
        yield divmod((state >> 12) % 4**WIDTH, 2**WIDTH)


def task(x):
    adder = Adder(WIDTH)
    victim = adder.nodes[x // 2 % len(adder.nodes)]
    victim.stuck = bool(x % 2)
    exposed = 0
    offsets = set()
    for a, b in test_vectors(x, 10):
        error = adder(a, b) - (a + b)
        if error:
            exposed += 1
            offsets.add(error)
    return f"{victim.name}/{victim.stuck:d}", exposed, tuple(sorted(offsets))


def inputs(n):
    return range(n)
