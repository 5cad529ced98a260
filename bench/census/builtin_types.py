"""The operators and methods of the builtin types."""

from group import Group

GROUPS = [
    Group(
        "numbers",
        "",
        "i, x, z, wide, big, huge = 123456, 2.567, 1 + 2j, 2**61 - 1, 2**127 - 1, 7**365 + 2",
        """
        int("12345") ¦ int("ff", 16) ¦ int(x) ¦ str(i) ¦ float("2.567") ¦ float(i) ¦ str(x) ¦ i.bit_length()
        i.bit_count() ¦ i.to_bytes(4, "big") ¦ int.from_bytes(b"abcd", "little") ¦ x.is_integer() ¦ x.hex()
        x.as_integer_ratio() ¦ x // 2 ¦ x % 2 ¦ z * z + z ¦ z / z ¦ abs(z) ¦ z.real ¦ z.conjugate() ¦ complex(x, x)
        i * wide % (wide - 2) ¦ wide * 6364136223846793005 + 1 & 0xFFFFFFFFFFFFFFFF ¦ big + big ¦ big ^ big >> 7
        big * big % (big - 2) ¦ huge * huge ¦ huge * huge % (huge - 2) ¦ huge // big ¦ huge // 10 ¦ big / wide
        pow(i, i, 1000003) ¦ pow(i, wide - 1, wide) ¦ pow(i, big - 1, big) ¦ pow(i, big, huge) ¦ pow(i, -1, wide)
        pow(i, -1, big) ¦ str(big) ¦ str(huge) ¦ int("1234567890" * 4) ¦ 3 ** (i % 300) ¦ hash(big) ¦ float(big)
        """,
    ),
    Group(
        "str",
        "",
        """
        s, w, u = "The quick brown fox, jumps over 12 lazy dogs ", "word", "naïve café ☕ au lait"
        words, table = s.split(), str.maketrans("abc", "xyz")
        """,
        """
        s + w ¦ w * 3 ¦ s[5] ¦ s[4:9] ¦ s[::-1] ¦ w in s ¦ s == w ¦ s < w ¦ list(w) ¦ for c in s: pass ¦ repr(s)
        s.capitalize() ¦ s.casefold() ¦ w.center(9) ¦ s.count("o") ¦ s.encode() ¦ u.encode("utf-8") ¦ s.endswith(w)
        s.expandtabs() ¦ s.find("dog") ¦ "{} {:>5}".format(w, 1) ¦ "{a}".format(a=w) ¦ "{a}".format_map({"a": 1})
        s.index("fox") ¦ w.isalnum() ¦ w.isalpha() ¦ s.isascii() ¦ w.isdecimal() ¦ w.isdigit() ¦ w.isidentifier()
        w.islower() ¦ w.isnumeric() ¦ s.isprintable() ¦ w.isspace() ¦ w.istitle() ¦ w.isupper() ¦ " ".join(words)
        "".join(c for c in w) ¦ w.ljust(9) ¦ s.lower() ¦ u.upper() ¦ s.lstrip() ¦ s.partition(",") ¦ s.rfind("q")
        s.removeprefix("The") ¦ s.removesuffix(w) ¦ s.replace("o", "0") ¦ s.rindex("q") ¦ w.rjust(9) ¦ s.rstrip("s ")
        s.rpartition(" ") ¦ s.rsplit(" ", 1) ¦ s.split() ¦ s.split(",") ¦ s.split(maxsplit=1) ¦ s.splitlines()
        s.startswith(("A", "T")) ¦ s.strip() ¦ s.swapcase() ¦ s.title() ¦ s.translate(table) ¦ w.zfill(9)
        str.maketrans("abc", "xyz") ¦ u.encode("ascii", "ignore") ¦ u.encode("utf-16")
        """,
    ),
    Group(
        "bytes",
        "",
        'b, a, table = b"GET /index.html HTTP/1.1", bytearray(64), bytes(range(256)); view = memoryview(b)',
        """
        b + b ¦ b[3] ¦ b[4:9] ¦ b"HTTP" in b ¦ b.decode() ¦ b.hex() ¦ bytes.fromhex("00ff10") ¦ b.split() ¦ b.upper()
        b.find(b"/") ¦ b.replace(b"/", b"-") ¦ b.strip() ¦ b"".join([b, b]) ¦ b.translate(table) ¦ bytes([1, 2, 3])
        b.startswith(b"GET") ¦ b"%d" % 5 ¦ sum(b) ¦ bytes(a) ¦ bytearray(b) ¦ a[3] = 1 ¦ a[2:4] = b"xy"
        a.append(1); a.pop() ¦ a.extend(b); del a[64:] ¦ memoryview(b) ¦ view[3] ¦ view[2:6] ¦ bytes(view)
        """,
    ),
    Group(
        "list",
        "",
        "xs = [v * 7 % 20 for v in range(20)]; ys, t = xs[:], tuple(xs)",
        """
        xs[3] ¦ xs[3] = 1 ¦ xs[2:9] ¦ xs[::-1] ¦ xs[2:4] = 1, 2 ¦ xs + ys ¦ [0] * 20 ¦ xs == ys ¦ xs < ys ¦ 13 in xs
        xs.append(1); xs.pop() ¦ xs.insert(0, 1); xs.pop(0) ¦ xs.extend(t); del xs[20:] ¦ xs.copy() ¦ xs.count(3)
        xs.index(13) ¦ xs.remove(13); xs.append(13) ¦ xs.reverse() ¦ xs[:].sort() ¦ xs[:].sort(key=abs) ¦ ys.clear()
        tuple(xs) ¦ list(t) ¦ t + t ¦ t[1:] ¦ hash(t) ¦ t.index(13) ¦ t.count(3) ¦ list(zip(*[t, t]))
        """,
    ),
    Group(
        "dict",
        "",
        'ks = "the quick brown fox jumps".split(); d = dict.fromkeys(ks, 1); e, grid = dict(d), {(1, 2): 3}; i = 1',
        """
        d["fox"] ¦ d["fox"] += 1 ¦ "cat" in d ¦ grid[i, 2] ¦ d.get("cat", 0) ¦ d.setdefault("fox", 1) ¦ d.copy()
        d[1] = 1; del d[1] ¦ d[1] = 1; d.pop(1) ¦ d[1] = 1; d.popitem() ¦ d.update(e) ¦ d.update(a=1) ¦ d | e ¦ d == e
        list(d) ¦ list(d.values()) ¦ list(d.items()) ¦ dict(zip(ks, ks)) ¦ dict(a=1, b=2) ¦ dict.fromkeys(ks)
        d.keys() & e.keys() ¦ d.keys() - ks ¦ next(iter(d)) ¦ list(reversed(d)) ¦ e.clear() ¦ d.items() <= e.items()
        """,
    ),
    Group(
        "set",
        "",
        "xs = list(range(10)); s, o = set(xs), set(range(5, 15)); f = frozenset(s); keyed = {f: 1}",
        """
        3 in s ¦ s.add(20); s.remove(20) ¦ s.discard(30) ¦ s.add(s.pop()) ¦ set(xs) ¦ frozenset(xs) ¦ s.copy() ¦ s | o
        s & o ¦ s - o ¦ s ^ o ¦ s <= o ¦ s == f ¦ s.union(xs) ¦ s.intersection(xs) ¦ s.difference(xs) ¦ s.update(xs)
        s.isdisjoint(o) ¦ s.issubset(xs) ¦ s.issuperset(xs) ¦ s.symmetric_difference(xs) ¦ o.difference_update(xs)
        s.intersection_update(f) ¦ keyed[f] ¦ sorted(s)
        """,
    ),
]
