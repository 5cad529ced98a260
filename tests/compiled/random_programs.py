"""Writes seeded random programs, whose functions run many times on arguments of varying types."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from oracle import Oracle
from tiers import Case, Comparison

_SUPPORT = Path(__file__).with_name("random_support.py")
_VARIANTS = 24  # of the arguments

# Each of these capitals stands for an expression, which is usually an Int, a Number, a Condition, a Sequence, a Run of
# items, a Mutable list, a Text, an Object, a Function or a Key. The first row has the forms that end the recursion.
_FORMS = {
    "I": """i; j; p; q; 0; 1; 2; 3; -1; LIMIT
        (I + I); (I - I); (I * q); (3 * I); (I // I); (I % I); (I // 7); (I % 10); (I % 8); (I // 4); (I & I); (I | I)
        (I ^ I); (I << 3); (I >> 2); (I << (I & 63)); (I >> (I & 127)); (-I); (~I); abs(I); (I + C); (C * I); (C + C)
        (I * 6364136223846793005 + 1 & MASK); (I * I % 1000000007); ((I ^ I >> 33) * 0xFF51AFD7ED558CCD % 2**64)
        (I * 2**40 // 3 % 2**61); (p ** 2); (I if C else I); min(I, I); max(I, I, I); len(S); len(T); len(d); int(N)
        round(N); math.floor(N); math.ceil(N); divmod(I, I)[0]; divmod(I, 5)[1]; ord(T[0]); depth(I % 4); TABLE[I % 5]
        COUNTER; SCALE; sum(C for w in R); (C & C); len({K, K}); len({w > 1 for w in R}); (I).bit_length(); (j := I)
        len(M); len(M); len(queue); data[I % 3]; len({Slotted(I), I}); len({str(w): I for w in R})
        len((I,) * 2 + (*S,))""",
    "N": """x; y; r; i; p; 0.5; 2.0; 1e-3; 0.0; 1
        I; I; (N + N); (N - N); (N * r); (N * 1.5); (N * 1e200); (N / N); (N / 4); (I / I); (N // N); (N % N); (-N)
        (r ** 2); abs(N); min(N, N); max(N, N); max(N, 0); float(N); math.sqrt(N); math.fabs(N); sum(R); max(R)
        sum(N for w in R); sum([N, N, N]); min((N for w in R), default=N); S[I % 3]; S[0]; S[-1]; items[I]; d[K]
        d.get(K, N); O.x; O.y; O.total; O.unit; O[0]; Point.unit; O.scaled(); O.scaled(q); O.scaled(shift=N); O.half(N)
        F(N); gather(N, N, last=N); gather(*S); gather(N, other=1); (N, N)[I & 1]; (N, N)[1]; (N if C else N); note(N)
        (N or N); (N and N); next(g); next(g, N); g.send(N); items.pop(); (lambda w=N: w - y)(); math.pi; (x := N)
        M[I % 2]; M[-1]; M.pop(); (M.append(N) or M[-1]); queue.popleft(); queue[0]; queue[-1]; bump(N); cell; peek()
        gather(*(N, N), **{}); double(*M[:1]); min(N, float("inf")); z.x; z.y; o.x; next(h)
        Stack([N])[0]; Pair(N, N).y""",
    "C": """True; flag; i; x; s; o; t
        (N < N); (N >= N); (I == I); (N != N); (I <= I < I); (N > 1); (I < 3); (not C); (C and C); (C or C); (I in S)
        (K in d); (K not in seen); (T in ("ab", "b")); (T == T); (T < T); (T in T); ((I, I) == (I, I)); (O == O)
        (O < O); (O is o); (O is None); (I in O); isinstance(N, int); isinstance(O, Derived); (type(N) is float)
        isinstance(S, (list, str)); any(C for w in R); all(R); math.isfinite(N); (not S); (not O); (not d); (s is u)
        (not M); (not queue); (M is M); (I in M); ((u := (N, N)) is u); (F is f)""",
    "S": """s; u; items; TABLE; KEPT
        (N, N); [I, N, I]; S[1:]; S[:I % 3]; S[::-1]; (S + S)[:5]; ([I] * 3); range(I % 4); range(I % 3, 4); split(N)
        range(4, I % 3, -1); list(R); tuple(R); [N for w in R]; [w for w in R if C]; sorted(R); divmod(I, 3); Pair(N, N)
        (S if C else S); (*S, N)[-4:]; [a + b for a, b in zip(R, R)]; M; ((N, I) if C else (I, N))
        (split(N) if C else (I, I))""",
    "M": """items; other
        (M if C else M); [N, N]; (other := M)""",
    "R": """s; u; items; g
        S; S; S; range(I % 5); reversed(S); iter(S); d.values(); doubled(R); (N for w in R); map(F, R); filter(F, R)
        chained(R, N); Countdown(I % 4); sorted(seen, key=repr); map(ord, T[:4]); echo(N); {I % 8, 3}
        M; h; h; iter(M); queue; reversed(M)""",
    "T": """t; "a"; "ab"; v
        (T + T)[-9:]; T[I % 2]; T[1:]; f"{ I }{ T }"[:12]; f"{ N :.2f}"[:9]; f"{ O !r}"[:9]; chr(97 + I % 200)
        "-".join(str(w) for w in R)[:20]; ("%s" % (N,)); T.upper(); (T if C else T); f"{ T }"
        f"{ N }"; f"{ O }"[:5]""",
    "O": """o; o; z; ORIGIN
        Point(N, N); Point(N); Derived(N, y=N); Slotted(N); Record(N); (O + O); (N + O); O.make(N); (O if C else O)""",
    "F": """f; double; abs
        O.scaled; adder(N); (lambda w: w + i); (F if C else F)""",
    "K": """0; 1; i; t; "a"
        I; T; (I % 2, I % 3); (T, 1); (I % 3 / 2); None""",
}
_SIMPLE = """i = I; j = I; x = N; y = N; i += I; x -= N; y = y * r + N; j ^= I; i, j = j, I; x, y = y, N; x, y = S
    x, y = split(N); i, j = divmod(I, I); x, *u = S; u = S; u = s = (N, N); z = O; z += O; v = T; v += T[:2]; flag = C
    g = iter(R); g = echo(N); g = doubled(R); f = F; note(N); note(S); note(C); note(T); note(O); O.x = N; o.y += N
    O.total = N; items[I % 3] = N; items[-1] += N; items.append(N); s[0] = I; d[K] = N; d[K] += 1; seen.add(K)
    d.pop(K, 0); del items[0]; assert C; (x, y), i = (N, N), I; note(sorted(locals())[:3]); other = M; other = [I, I]
    M.append(N); M[I % 2] = N; M[0], M[-1] = M[-1], M[0]; M.insert(0, I); M.clear(); M.extend(S[:2]); other += [N]
    queue.append(N); queue.appendleft(N); data[I % 3] = I & 255; data[0] = I; h = g; h = iter(M); h = reversed(M)
    z = o; z.x = N; z.x += o.y; O[I & 1] = N; cell = N; cell += 1; bump(N); COUNTER += 1; u = (O.scaled, N)[1:]"""
_RARE = """COUNTER += 1; SCALE = I; Point.unit = N; o.unit = N; o.extra = N; del o.x; o.__class__ = Derived; del y
    Point.scaled = lambda self, *rest, **named: 9; Point.__init__.__defaults__ = (I,); globals()["abs"] = double
    KEPT.append(I); SHARED[K] = N; ORIGIN.x = N; g.close(); g.throw(KeyError); raise KeyError(N); return N
    o.__dict__["scaled"] = abs; Point.scaled.__kwdefaults__["shift"] = I; math.pi = 3"""
# B is a block, and L the body of a loop.
_COMPOUND = [
    ["if C:", "B"],
    ["if C:", "B", "elif C:", "B", "else:", "B"],
    ["for j in range(I % 5):", "L"],
    ["for x in R:", "L"],
    ["for y in R:", "L", "else:", "B"],
    ["for i, y in enumerate(R):", "L"],
    ["for j, x in enumerate(S, I):", "L"],
    ["for x, y in zip(R, R):", "L"],
    ["for u in zip(S, S, S):", "L"],
    ["for j, x in numbered(R):", "L"],
    ["for u in numbered(R):", "L"],
    ["for _, y in d.items():", "L"],
    ["for v in T[:4]:", "L"],
    ["for y in M:", "L"],
    ["for x in h:", "L"],
    ["for j in range(4):", "L"],
    ["while M and C:", "L"],
    ["def local(w: int, *, k=N) -> int: return N + k", "f = local"],
    ["while C:", "L"],
    ["try:", "B", "except (ArithmeticError, LookupError):", "B"],
    ["try:", "B", "finally:", " note(N)"],
    ["with Quiet() as i:", "B"],
    ["match N, I:", " case (0, j):", " B", " case (float(x), _) if C:", " B"],
]
_HANDLER = "except Exception as error: note((type(error).__name__, error.__traceback__.tb_lineno))"
_LIMITS = re.compile("StepLimit|MemoryError")
_PLACEHOLDER = re.compile(r"\b[INCSRMTOFK]\b")

_ORACLE = """
import sys
code = compile(open(sys.argv[1], encoding="utf-8").read(), "program", "exec")
for task in {tasks}:
    exec(code, space := {{"__name__": "__main__"}})
    pi = space["math"].pi
    print(ascii(space["main"](task)))
    space["math"].pi = pi
"""


def _split(text: str) -> list[str]:
    return [form.strip() for form in re.split("[;\n]", text)]


class _Writer:
    """Each function uses a part of the forms, so that some are short and plain, and others mix a few things often."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._leaves = {sort: _split(text.partition("\n")[0]) for sort, text in _FORMS.items()}
        self._branches = {sort: self._some(_split(text.partition("\n")[2])) for sort, text in _FORMS.items()}
        self._simple, self._compound = self._some(_split(_SIMPLE)), self._some(_COMPOUND)
        self._caught = chance.choice([0, 0.5, 1])

    def _some(self, forms: list) -> list:
        return self._chance.sample(forms, self._chance.randint(2, len(forms)))

    def _fill(self, form: str, depth: int, may_bind: bool = True) -> str:
        may_bind &= " for " not in form and "lambda" not in form

        def expression(match: re.Match[str]) -> str:
            is_leaf = depth <= 0 or self._chance.random() < 0.3
            chosen = self._chance.choice((self._leaves if is_leaf else self._branches)[match[0]])
            if ":=" in chosen and not may_bind:
                chosen = match[0]
            text = self._fill(chosen, depth - 1, may_bind)
            return f"({text})" if text[0] in "-0123456789" else text

        return _PLACEHOLDER.sub(expression, form)

    def _statement(self, depth: int, in_loop: bool) -> Iterator[str]:
        chance = self._chance
        if depth and chance.random() < 0.45:
            for line in chance.choice(self._compound):
                if line.strip() not in ("B", "L"):
                    yield self._fill(line, chance.randint(0, 2), not line.startswith("def"))
                    continue
                if line == "L":
                    yield " if (fuel := fuel - 1) < 0: break"
                yield from (f"{line[:-1]} {each}" for each in self._block(depth - 1, in_loop or line == "L"))
        elif chance.random() < 0.06:
            yield self._fill(f"if p {chance.choice(['> 12', '< 1', '== 2'])}: {chance.choice(_split(_RARE))}", 1)
        elif in_loop and chance.random() < 0.15:
            yield self._fill(f"if C: {chance.choice(['break', 'continue'])}", 1)
        else:
            yield self._fill(chance.choice(self._simple), chance.randint(0, 3))

    def _block(self, depth: int, in_loop: bool) -> Iterator[str]:
        for _ in range(self._chance.randint(1, 3)):
            yield from self._statement(depth, in_loop)

    def function(self, name: str) -> Iterator[str]:
        yield f"def {name}(p, q, r, s, items, d, o, f, t):"
        yield " global COUNTER, SCALE"
        yield " i, j, x, y, u, v, z, flag, seen, fuel, g = p, q, r, 1.5, s, t, o, False, {1}, 30, echo(q)"
        yield " other, queue, data, cell, h = items, collections.deque([q, 2], 9), bytearray(b'abc'), q, iter(items)"
        yield " def bump(w):\n  nonlocal cell\n  cell += w\n  return cell"
        yield " peek = lambda: cell"
        for _ in range(self._chance.randint(1, 4)):
            lines = list(self._statement(3, False))
            if self._chance.random() < self._caught:
                lines = ["try:", *(f" {line}" for line in lines), _HANDLER]
            yield from (f" {line}" for line in lines)
        yield " return i, j, x, y, u, v, z, flag, sorted(seen, key=repr), other, queue, data, cell"


def random_case(seed: int, function_count: int = 16) -> Case:
    """The compiler sees only the first few variants of the arguments, or sometimes all."""
    chance, names = random.Random(seed), [f"function_{number}" for number in range(function_count)]
    lines = [line for name in names for line in _Writer(chance).function(name)]
    lines += [f"FUNCTIONS = [{', '.join(names)}]", "def main(task):"]
    lines += [" return report(FUNCTIONS[task % len(FUNCTIONS)], task // len(FUNCTIONS))"]
    sampled = range(function_count * chance.choice([1, 4, 8, 12, _VARIANTS]))
    source = _SUPPORT.read_text(encoding="utf-8") + "\n".join(lines)
    return Case(f"seed {seed}", source, range(function_count * _VARIANTS), sampled, {"max_steps": 200_000})


def differences_from_cpython(case: Case, comparison: Comparison, oracle: Oracle, folder: Path) -> list[str]:
    """It leaves out the tasks that reached a limit, since CPython has none and might never finish them."""
    outcomes = {task: each for task, each in enumerate(comparison.outcomes) if not _LIMITS.search(str(each))}
    (path := folder / "program.py").write_text(case.source, encoding="utf-8")
    done = oracle.run("-c", _ORACLE.format(tasks=list(outcomes)), path)
    assert done.returncode == 0, done.stderr.decode()
    return [
        f"{case.name}, input {task}: {outcome.error or outcome.value}, but CPython gives {expected}"
        for (task, outcome), expected in zip(outcomes.items(), done.stdout.decode().splitlines(), strict=True)
        if outcome.value.encode("ascii", "backslashreplace").decode() != expected
    ]
