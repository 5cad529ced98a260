"""Infer the types of randomly generated expressions in a tiny functional language."""
import random

KIND = "objects"


class Mismatch(Exception):
    pass


class Var:
    def __init__(self):
        self.bound = None


class Con:
    def __init__(self, name, *args):
        self.name = name
        self.args = args


INT, BOOL = Con("int"), Con("bool")


def resolve(t):
    while isinstance(t, Var) and t.bound is not None:
        t = t.bound
    return t


def occurs(var, t):
    t = resolve(t)
    return t is var or (isinstance(t, Con) and any(occurs(var, a) for a in t.args))


def unify(a, b):
    a, b = resolve(a), resolve(b)
    if a is b:
        return
    if isinstance(a, Var):
        if occurs(a, b):
            raise Mismatch("infinite type")
        a.bound = b
    elif isinstance(b, Var):
        unify(b, a)
    elif a.name != b.name:
        raise Mismatch(f"{a.name} is not {b.name}")
    else:
        for left, right in zip(a.args, b.args):
            unify(left, right)


def infer(expr, env):
    match expr:
        case bool():
            return BOOL
        case int():
            return INT
        case str(name):
            return env[name]
        case ("fn", name, body):
            arg = Var()
            return Con("fn", arg, infer(body, {**env, name: arg}))
        case ("call", func, arg):
            result = Var()
            unify(infer(func, env), Con("fn", infer(arg, env), result))
            return result
        case ("add", left, right):
            unify(infer(left, env), INT)
            unify(infer(right, env), INT)
            return INT
        case ("pair", left, right):
            return Con("pair", infer(left, env), infer(right, env))
    raise ValueError(f"unknown expression {expr!r}")


def show(t, letters):
    t = resolve(t)
    if isinstance(t, Var):
        return letters.setdefault(t, chr(ord("a") + len(letters)))
    if not t.args:
        return t.name
    joiner = " -> " if t.name == "fn" else ", "
    return "(" + joiner.join(show(a, letters) for a in t.args) + ")"


def generate(rng, depth, scope):
    if depth == 0 or (scope and rng.random() < 0.25):
        return rng.choice(scope) if rng.random() < 0.85 else rng.choice([0, 1, True])
    form = rng.choice(["fn", "fn", "call", "pair", "pair", "add"]) if scope else "fn"
    if form == "fn":
        name = f"v{len(scope)}"
        return form, name, generate(rng, depth - 1, scope + [name])
    return form, generate(rng, depth - 1, scope), generate(rng, depth - 1, scope)


def task(seed):
    rng = random.Random(seed)
    signatures, errors = [], {}
    for _ in range(14):
        try:
            signatures.append(show(infer(generate(rng, 4, []), {}), {}))
        except Mismatch as exc:
            errors[str(exc)] = errors.get(str(exc), 0) + 1
    commonest = max(errors, key=errors.get, default="")
    return len(signatures), max(signatures, key=len, default="")[:60], commonest


def inputs(n):
    return range(n)
