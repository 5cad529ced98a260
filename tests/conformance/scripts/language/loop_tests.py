"""The test of a `while` loop is compiled twice, with the scopes inside it. Both copies must mean the same."""

EXPRESSIONS = """
    sorted(x * n for x in items)
    sorted(x + y for x in items for y in items if x != y)
    sorted((a, b) for a, b in zip(items, names))
    min((len(name) for name in names), default=0)
    next((name for name in names if name > "a"), None)
    sum(x for x in items if x), any(x > n for x in items), [x for x in items], {x: n for x in items}
    sorted((last := x) for x in items), last
    sorted(sum(y for y in items if y < x) for x in items)
    sorted([y * x for y in items] for x in items)
    [f() for f in sorted(((lambda: x + n) for x in items), key=lambda f: f())]
    [f() for f in [lambda: x for x in items]]
    (lambda a, b=n: (c := a + b) * (d := c + 1) + c + d)(3)
    (lambda a: (lambda: a + n)())(1)
    (lambda a: ((b := a + 1), (lambda: b)(), [b + x for x in items]))(2)
    (lambda a: ([sorted(locals()) for x in "a"], (b := 2), sorted(locals())))(1)
    (lambda *a, **k: (z := len(a)) + len(k) + z)(1, 2, k=3)
    list((lambda: (yield (kept := n)) or (yield kept))())
"""

for expression in EXPRESSIONS.strip().splitlines():
    body = f"""
    n, seen, items, names = 3, [], [2**62, 1, 2], ["a", "bc", "d"]
    while seen.append(({expression.strip()})) or n:
        n -= 1
    print(seen)
"""
    exec("def run():" + body + "run()", {})
    exec("if True:" + body, {})
