"""Operations on thousands of items, where the cost of each item counts and that of the call does not."""

from group import Group

GROUPS = [
    Group(
        "long str",
        "import re, json",
        """
        s, u, dna = "It was a dark,\\tstormy night\\n" * 200, "Une nuit d\\u2019été sombre\\n" * 200, "GATTACA" * 800
        words, twin, table = s.split(), s[:-1] + "\\n", str.maketrans("ACGT", "TGCA")
        encoded, blanks, document = u.encode(), " " * 5000, json.dumps(s)
        """,
        """
        s + "." ¦ s * 2 ¦ "-" * 5000 ¦ s[1:] ¦ s[::-1] ¦ u[::-1] ¦ dna[::3] ¦ s == twin ¦ s < twin ¦ hash(s[1:])
        "needle" in s ¦ "#" in s ¦ "needle" in u ¦ "GATTT" in dna ¦ s.rfind("#") ¦ s.rfind("needle") ¦ dna.count("A")
        s.count("dark") ¦ s.replace("dark", "bright") ¦ dna.replace("T", "U") ¦ s.replace(",", "") ¦ s.split()
        s.split(",") ¦ s.splitlines() ¦ " ".join(words) ¦ "".join(reversed(dna)) ¦ blanks.strip() ¦ s.center(9000)
        s.upper() ¦ s.lower() ¦ u.lower() ¦ s.title() ¦ dna.isalpha() ¦ dna.isupper() ¦ s.isascii() ¦ s.expandtabs()
        dna.translate(table) ¦ s.encode() ¦ u.encode() ¦ encoded.decode() ¦ repr(s) ¦ list(s) ¦ set(s) ¦ sorted(dna)
        max(s) ¦ s.startswith(twin) ¦ f"<{s}>" ¦ re.search("needle", s) ¦ re.findall(r"\\w+", s)
        re.sub(r"\\s+", " ", s) ¦ re.match("[ACGT]+", dna) ¦ json.dumps(s) ¦ json.loads(document)
        """,
    ),
    Group(
        "long bytes",
        "import array, base64, hashlib, struct, zlib",
        """
        b = bytes(range(255)) * 20; a, table, numbers, digits = bytearray(b), b[:256][::-1], list(b), b.hex()
        text, ascii64, items = b"some plain text " * 300, base64.b64encode(b), array.array("q", numbers)
        """,
        """
        b + b ¦ b[::-1] ¦ b[::3] ¦ b == a ¦ 255 in b ¦ b.find(b"needle") ¦ b.count(7) ¦ b.translate(table) ¦ b.hex()
        bytes.fromhex(digits) ¦ text.decode() ¦ b.decode("latin-1") ¦ text.upper() ¦ bytes(5000) ¦ bytes(numbers)
        list(b) ¦ sum(b) ¦ max(b) ¦ a.reverse() ¦ a[::2] = b[:2550] ¦ a[1:] = b[1:] ¦ int.from_bytes(b)
        base64.b64encode(b) ¦ base64.b64decode(ascii64) ¦ hashlib.md5(b) ¦ zlib.crc32(b) ¦ zlib.adler32(b)
        struct.unpack("1275i", b) ¦ array.array("q", numbers) ¦ items.tolist() ¦ sum(items)
        """,
    ),
    Group(
        "long containers",
        "import collections, heapq, itertools, math, random",
        """
        xs = [v * 7919 % 1000 for v in range(1000)]; ys, reals, words = xs[:], [v / 3 for v in xs], list(map(str, xs))
        pairs, names, d, e = list(zip(xs, ys)), list(zip(words, words[1:])), dict(zip(xs, xs)), dict(zip(words, xs))
        s, t, zeros = set(xs), set(range(500, 1500)), [0] * 1000
        """,
        """
        [0] * 1000 ¦ xs + ys ¦ xs[:] ¦ xs[::-1] ¦ xs[::2] ¦ xs == ys ¦ -1 in xs ¦ -1.5 in reals ¦ "x" in words
        (0, 1) in pairs ¦ xs.count(5) ¦ xs.reverse() ¦ xs.insert(0, 1); xs.pop(0) ¦ xs[::2] = ys[:500] ¦ tuple(xs)
        list(range(1000)) ¦ sum(xs) ¦ sum(reals) ¦ math.fsum(reals) ¦ max(xs) ¦ min(reals) ¦ max(words) ¦ max(pairs)
        any(zeros) ¦ all(words) ¦ sorted(xs) ¦ sorted(reals) ¦ sorted(words) ¦ sorted(pairs) ¦ sorted(names)
        sorted(zeros) ¦ sorted(words, key=len) ¦ repr(xs) ¦ hash(tuple(xs)) ¦ list(zip(xs, ys)) ¦ list(enumerate(xs))
        list(reversed(xs)) ¦ list(map(int, words)) ¦ list(zip(*pairs)) ¦ list(itertools.chain(xs, ys))
        list(itertools.accumulate(xs)) ¦ list(itertools.pairwise(xs)) ¦ list(itertools.combinations(xs[:40], 2))
        list(itertools.permutations(xs[:6])) ¦ list(itertools.product(xs[:10], repeat=3)) ¦ dict(pairs) ¦ dict(e)
        dict.fromkeys(names) ¦ d | e ¦ d == d.copy() ¦ list(d) ¦ list(d.items()) ¦ sum(d.values()) ¦ max(d, key=d.get)
        set(xs) ¦ set(words) ¦ set(names) ¦ s.copy() ¦ s | t ¦ s & t ¦ s - t ¦ s ^ t ¦ s <= s.copy() ¦ list(s)
        collections.Counter(words) ¦ collections.Counter(names) ¦ collections.Counter(e).most_common(10)
        collections.deque(xs) ¦ heapq.heapify(xs[:]) ¦ heapq.nlargest(10, xs) ¦ random.shuffle(ys)
        """,
    ),
    Group(
        "long int",
        "import math",
        "a, b = 7**2000 + 2, 3**3000 - 2; square, digits = a * a, str(a)",
        """
        a + b ¦ a - b ¦ a ^ b ¦ a & b ¦ a << 33 ¦ a >> 33 ¦ a * 1000003 ¦ a % 1000003 ¦ a * b ¦ a * a ¦ square % b
        str(a) ¦ int(digits) ¦ bin(a) ¦ a.bit_count() ¦ a.to_bytes(800) ¦ hash(a) ¦ math.isqrt(a) ¦ math.gcd(a, b)
        math.factorial(1000) ¦ math.comb(2000, 1000)
        """,
    ),
]
