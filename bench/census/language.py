"""The constructs of the language, and the builtin functions."""

from group import Group

GROUPS = [
    Group(
        "syntax",
        """
        LIMIT = 5
        def plain(a, b=2): return a
        def starred(*args, **keywords): return args
        def counting(n):
            for i in range(n): yield i
        def nested(depth):
            if depth: yield from nested(depth - 1)
            else: yield from range(20)
        def tree(depth):
            if depth:
                yield from tree(depth - 1)
                yield depth
                yield from tree(depth - 1)
        def echo():
            while True: yield
        def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
        def fail(): raise ValueError("bad")
        async def leaf(): return 1
        async def branch(): return await leaf()
        class Refused(Exception):
            def __init__(self, code):
                super().__init__("refused")
                self.code = code
        class Managed:
            def __enter__(self): return self
            def __exit__(self, *error): return False
        """,
        """
        i, x, s, t, d, m = 7, 2.5, "word", (1, 2, 3), {"a": 1, "b": 2}, Managed()
        xs, g = list(range(20)), echo(); next(g)
        """,
        """
        i + i * i ¦ x * x - x ¦ i // 3 % 2 ¦ i / 3 ¦ i ** 2 ¦ x ** 0.5 ¦ i << 3 & i ¦ 0 < i < LIMIT ¦ i and x or s
        a, b, c = t ¦ a, *b = xs ¦ a, b = d ¦ a, b = counting(2) ¦ [*t, *xs] ¦ {**d, "c": 3} ¦ {i, x, s} ¦ {"k": i}
        plain(i) ¦ plain(i, b=x) ¦ plain(*t[:2]) ¦ plain(**d) ¦ starred(i, k=x) ¦ (lambda: i)() ¦ fib(6)
        plain.__name__ ¦ plain.__doc__ ¦ def inner(a, b=i): return a ¦ class Local: pass
        [v * 2 for v in xs] ¦ {v: v for v in xs} ¦ {v for v in xs} ¦ sum(v for v in xs) ¦ list(counting(20))
        list(nested(1)) ¦ list(nested(10)) ¦ list(nested(50)) ¦ list(tree(6)) ¦ g.send(1) ¦ next(g)
        h = counting(3); next(h); h.close() ¦ for v in xs: pass ¦ for k, v in d.items(): pass ¦ with m: pass
        try: branch().send(None) ↵except StopIteration: pass
        try: i ↵finally: x ¦ try: fail() ↵except ValueError: pass ¦ try: d["z"] ↵except KeyError: pass
        try: int(s) ↵except ValueError as e: str(e) ¦ try: raise Refused(3) ↵except Refused as e: e.code
        try: i / 0 ↵except (KeyError, ZeroDivisionError): pass ¦ try: m.absent ↵except AttributeError: pass
        try: raise KeyError(s) from None ↵except KeyError: pass
        f"{i} {s}" ¦ f"{x:.2f}" ¦ f"{s!r:>10}" ¦ f"{i:04d}" ¦ f"{x:,.1%}" ¦ "%s %d" % (s, i) ¦ "%(a)s" % d
        match i: ↵ case 1 | 2: pass ↵ case 7: pass ¦ match t: ↵ case (a, b): pass ↵ case (1, *b): pass
        match d: ↵ case {"z": a}: pass ↵ case {"a": 1, "b": b}: pass ¦ match s: ↵ case int(): pass ↵ case str(a): pass
        match s: ↵ case [a]: pass ↵ case {"a": a}: pass ¦ eval("1 + 2")
        """,
    ),
    Group(
        "classes",
        """
        class Point:
            __match_args__ = ("x", "y")
            kind = "point"
            def __new__(cls, *args): return super().__new__(cls)
            def __init__(self, x, y): self.x, self.y = x, y
            def norm(self, scale=1): return self.x
            @property
            def first(self): return self.x
            @classmethod
            def make(cls): return cls
            @staticmethod
            def unit(): return 1
            def __add__(self, other): return self
            def __rmul__(self, other): return self
            def __neg__(self): return self
            def __eq__(self, other): return self.x == other.x
            def __lt__(self, other): return self.x < other.x
            def __hash__(self): return hash((self.x, self.y))
            def __bool__(self): return True
            def __repr__(self): return "Point"
            def __call__(self): return 1
            def __float__(self): return 1.0
        class Child(Point):
            def norm(self): return super().norm()
            def forward(self, *args, **keywords): return super().norm(*args, **keywords)
            def inherited(self): return super().first
        class Slotted:
            __slots__ = ("x",)
            def __init__(self, x): self.x = x
        class Row:
            def __init__(self): self.items = [1, 2, 3]
            def __len__(self): return 3
            def __getitem__(self, i): return self.items[i]
            def __setitem__(self, i, v): self.items[i] = v
            def __contains__(self, v): return True
            def __iter__(self): return iter(self.items)
        class Countdown:
            def __init__(self): self.n = 10
            def __iter__(self): return self
            def __next__(self):
                if not self.n: raise StopIteration
                self.n -= 1
        class Field:
            def __get__(self, instance, owner): return 1
        class Dynamic:
            field = Field()
            def __getattr__(self, name): return 1
            def __setattr__(self, name, value): object.__setattr__(self, name, value)
        class Table(dict):
            def __missing__(self, key): return 0
        class Stack(list): pass
        """,
        """
        p, q, c, r, o, table, stack = Point(1, 2), Point(1, 2), Child(1, 2), Row(), Dynamic(), Table(a=1), Stack([1])
        keyed, points = {p: 1}, [Point(i * 7 % 10, i) for i in range(10)]
        """,
        """
        Slotted(1) ¦ Point(1, 2) ¦ p.x ¦ p.x = 1 ¦ p.kind ¦ Point.kind ¦ p.norm() ¦ p.first ¦ p.make() ¦ Point.unit()
        c.norm() ¦ c.forward(2) ¦ c.inherited() ¦ p + q ¦ 2 * p ¦ -p ¦ p == q ¦ p != q ¦ p > q ¦ hash(p) ¦ not p ¦ p()
        repr(p) ¦ str(p) ¦ f"{p}" ¦ float(p) ¦ keyed[q] ¦ q in keyed ¦ set(points) ¦ sorted(points) ¦ q in points
        (p, 1) < (q, 2) ¦ len(r) ¦ not r ¦ r[1] ¦ r[1] = 2 ¦ 1 in r ¦ for v in r: pass ¦ list(r) ¦ list(Countdown())
        o.field ¦ o.other ¦ o.x = 1 ¦ table["a"] ¦ table["z"] ¦ table.get("a") ¦ stack.append(1); stack.pop()
        isinstance(c, Point) ¦ isinstance(c, (int, str)) ¦ issubclass(Child, Point) ¦ type(p).__name__ ¦ p.__class__
        getattr(p, "x") ¦ getattr(p, "z", 0) ¦ hasattr(p, "z") ¦ setattr(p, "x", 1) ¦ vars(p) ¦ callable(p) ¦ id(p)
        match p: ↵ case Child(): pass ↵ case Point(1, y): pass ¦ match p: ↵ case Point(x=1, y=y): pass
        """,
    ),
    Group(
        "builtins",
        "",
        """
        i, x, xs, words = 1234, -2.567, [v * 7 % 20 for v in range(20)], "the quick brown fox jumps over".split()
        d, fs = dict.fromkeys(words, 1), [v / 3 for v in xs]
        """,
        """
        abs(x) ¦ all(xs) ¦ any(v > 18 for v in xs) ¦ bin(i) ¦ hex(i) ¦ chr(i) ¦ ord("a") ¦ divmod(i, 7) ¦ bool(xs)
        list(enumerate(xs)) ¦ list(zip(xs, xs)) ¦ list(zip(xs, xs, strict=True)) ¦ list(map(abs, xs)) ¦ ascii(words)
        list(map(max, xs, xs)) ¦ list(filter(None, xs)) ¦ list(reversed(xs)) ¦ next(iter(xs)) ¦ len(xs) ¦ hash(x)
        max(i, 3) ¦ max(xs) ¦ min(d) ¦ max(d, key=d.get) ¦ min(d.values()) ¦ max(words, key=len) ¦ min(xs, default=0)
        sum(xs) ¦ sum(fs) ¦ sum(d.values()) ¦ sorted(xs) ¦ sorted(words, key=len) ¦ sorted(xs, reverse=True)
        sorted(d.items(), key=lambda p: (-p[1], p[0])) ¦ round(x) ¦ round(x, 2) ¦ round(i, -2) ¦ format(i, ",")
        repr(xs) ¦ repr(d) ¦ range(i)[5] ¦ 5 in range(i) ¦ list(range(20)) ¦ range(i)[2:9] ¦ slice(1, 5).indices(i)
        """,
    ),
]
