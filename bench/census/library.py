"""The common calls of the standard library's modules."""

from group import Group

GROUPS = [
    Group(
        "decimal",
        "from decimal import Decimal, ROUND_HALF_UP, localcontext",
        'a, b, cent = Decimal("1234.56"), Decimal("0.0725"), Decimal("0.01"); long = a / 7',
        """
        Decimal("19.99") ¦ Decimal(12) ¦ Decimal(0.1) ¦ a + b ¦ a - b ¦ a * b ¦ a * 3 ¦ 1 + b ¦ a / b ¦ a // b ¦ -a
        long * long ¦ b ** 12 ¦ a < b ¦ a == b ¦ a > 0 ¦ not a ¦ abs(a) ¦ long.quantize(cent) ¦ round(b, 2) ¦ str(a)
        b.quantize(cent, rounding=ROUND_HALF_UP) ¦ f"{a:,.2f}" ¦ f"{a:>12}" ¦ int(a) ¦ float(a) ¦ hash(a) ¦ a.sqrt()
        a.ln() ¦ b.exp() ¦ a.normalize() ¦ a.to_integral_value() ¦ a.scaleb(2) ¦ with localcontext() as c: c.prec = 9
        """,
    ),
    Group(
        "fractions",
        "from fractions import Fraction",
        "a, b = Fraction(355, 113), Fraction(7, 12)",
        """
        Fraction(6, 8) ¦ Fraction(5) ¦ Fraction("3/7") ¦ a + b ¦ a * b ¦ a / b ¦ 1 - a ¦ a * 3 ¦ a ** 3 ¦ a < b ¦ a == b
        a > 0 ¦ float(a) ¦ str(a) ¦ hash(a) ¦ round(a) ¦ a.limit_denominator(10)
        """,
    ),
    Group(
        "datetime",
        "import calendar, time\nfrom datetime import date, datetime, timedelta, timezone",
        "d, t, span = date(2024, 3, 9), datetime(2024, 3, 9, 14, 30), timedelta(hours=30); u = t + span",
        """
        date(2024, 3, 9) ¦ datetime(2024, 3, 9, 14, 30) ¦ timedelta(days=2, minutes=5) ¦ d + span ¦ t + span ¦ u - t
        t < u ¦ span + span ¦ span * 2 ¦ span / span ¦ span.total_seconds() ¦ t.year ¦ t.date() ¦ d.weekday() ¦ hash(d)
        d.isocalendar() ¦ d.toordinal() ¦ t.replace(hour=0) ¦ t.isoformat() ¦ str(d) ¦ t.strftime("%Y-%m-%d %H:%M")
        datetime.strptime("2024-03-09 14:30", "%Y-%m-%d %H:%M") ¦ datetime.fromisoformat("2024-03-09T14:30:00")
        date.fromisoformat("2024-03-09") ¦ datetime.fromtimestamp(1e9, timezone.utc) ¦ datetime.combine(d, t.time())
        t.replace(tzinfo=timezone.utc).timestamp() ¦ calendar.monthrange(2024, 2) ¦ time.gmtime(10**9)
        """,
    ),
    Group(
        "collections",
        """
        import array, bisect, copy, heapq, queue
        from collections import ChainMap, Counter, OrderedDict, defaultdict, deque, namedtuple
        from collections.abc import Mapping
        Pair = namedtuple("Pair", "x y")
        """,
        """
        xs = [v * 7 % 10 for v in range(20)]; ordered = sorted(xs); p = Pair(1, 2); keyed = {p: 1}
        c, o, g, q = Counter(xs), OrderedDict.fromkeys(xs), defaultdict(list), deque(xs)
        chain, a, heap, tree = ChainMap({}, keyed), array.array("d", xs), ordered[:], {"a": [1, {"b": 2}], "c": "d"}
        """,
        """
        Counter(xs) ¦ c[3] += 1 ¦ c[99] ¦ c.most_common(3) ¦ c.update(xs) ¦ c + c ¦ c.total() ¦ list(c.elements())
        OrderedDict() ¦ o[3] = 1 ¦ o.move_to_end(3) ¦ k, v = o.popitem(last=False); o[k] = v ¦ list(o.items())
        defaultdict(int) ¦ g[1] ¦ g[2].append(1); del g[2] ¦ deque(xs) ¦ deque(maxlen=3) ¦ q.append(q.popleft())
        q.rotate(3) ¦ q[0] ¦ sum(q) ¦ 9 in q ¦ chain[p] ¦ Pair(1, 2) ¦ Pair(x=1, y=2) ¦ p.x ¦ x, y = p ¦ keyed[p]
        p == p ¦ p < p ¦ p._replace(x=2) ¦ p._asdict() ¦ isinstance(keyed, Mapping)
        array.array("i", xs) ¦ a[3] ¦ a[3] = 1.5 ¦ a.append(1); a.pop() ¦ sum(a) ¦ a[2:9] ¦ a.tobytes() ¦ len(a)
        heapq.heappush(heap, heapq.heappop(heap)) ¦ heapq.heapify(xs[:]) ¦ heapq.nlargest(3, xs)
        list(heapq.merge(ordered, ordered)) ¦ bisect.bisect(ordered, 4) ¦ bisect.insort(ordered, 4); ordered.pop()
        copy.copy(tree) ¦ copy.deepcopy(tree) ¦ line = queue.Queue(); line.put(1); line.get()
        """,
    ),
    Group(
        "itertools",
        "from itertools import *",
        "xs = list(range(20)); few = xs[:5]",
        """
        list(accumulate(xs)) ¦ list(batched(xs, 3)) ¦ list(chain(xs, xs)) ¦ list(chain.from_iterable([xs, xs]))
        list(combinations(few, 3)) ¦ list(combinations_with_replacement(few, 2)) ¦ list(compress(xs, xs))
        list(islice(count(), 20)) ¦ list(islice(cycle(few), 20)) ¦ list(dropwhile(bool, xs)) ¦ list(pairwise(xs))
        list(filterfalse(bool, xs)) ¦ [list(g) for k, g in groupby(xs, bool)] ¦ list(permutations(few, 3))
        list(product(few, few)) ¦ list(repeat(1, 20)) ¦ list(starmap(max, zip(xs, xs))) ¦ list(takewhile(bool, xs[1:]))
        list(zip(*tee(xs))) ¦ list(zip_longest(xs, few))
        """,
    ),
    Group(
        "functions and records",
        """
        import contextlib, contextvars, dataclasses, enum, functools, inspect, operator, types, typing, weakref
        def add(a, b): return a + b
        cached, bounded = functools.cache(add), functools.lru_cache(64)(add)
        single = functools.singledispatch(add)
        @contextlib.contextmanager
        def managed(): yield
        @dataclasses.dataclass(order=True)
        class Item:
            name: str
            count: int = 0
        @dataclasses.dataclass(frozen=True)
        class Key:
            x: int
            y: int
        class Colour(enum.Enum): RED, BLUE = 1, 2
        class Level(enum.IntEnum): LOW, HIGH = 1, 2
        class Mode(enum.Flag): READ, WRITE = 1, 2
        variable = contextvars.ContextVar("variable", default=1)
        """,
        """
        xs, item, key, red = list(range(20)), Item("a", 1), Key(1, 2), Colour.RED; keyed = {key: 1, red: 2}
        part, second, name = functools.partial(add, 1), operator.itemgetter(1), operator.attrgetter("name")
        """,
        """
        cached(1, 2) ¦ bounded(1, 2) ¦ bounded(_, 2) ¦ functools.cache(add) ¦ part(2) ¦ functools.partial(add, 1)
        functools.reduce(add, xs) ¦ single(1, 2) ¦ sorted(xs, key=functools.cmp_to_key(operator.sub))
        functools.wraps(add)(lambda: 1) ¦ second(xs) ¦ name(item) ¦ operator.itemgetter(1) ¦ operator.mul(2, 3)
        with managed(): pass ¦ with contextlib.suppress(KeyError): keyed[0] ¦ Item("a", count=2) ¦ Key(1, 2)
        item == item ¦ item < item ¦ repr(item) ¦ keyed[Key(1, 2)] ¦ dataclasses.replace(key, x=2)
        dataclasses.asdict(item) ¦ Colour.RED ¦ Colour(2) ¦ Colour["RED"] ¦ red.value ¦ red.name ¦ keyed[red]
        red == Colour.BLUE ¦ list(Colour) ¦ Level.LOW < Level.HIGH ¦ Mode.READ | Mode.WRITE ¦ Mode.READ in Mode.WRITE
        types.SimpleNamespace(a=1) ¦ typing.cast(int, 1) ¦ list[int] ¦ weakref.ref(item)() ¦ variable.get()
        inspect.signature(add)
        """,
    ),
    Group(
        "mathematics",
        "import cmath, math, random, statistics",
        "x, xs, big, r = 2.567, [v * 7 % 20 / 3 for v in range(20)], 3**70, random.Random(1)",
        """
        math.sqrt(x) ¦ math.sin(x) ¦ math.exp(x) ¦ math.log(x) ¦ math.log2(x) ¦ math.atan2(x, 2) ¦ math.tanh(x)
        math.floor(x) ¦ math.hypot(x, x) ¦ math.dist(xs, xs) ¦ math.fsum(xs) ¦ math.prod(xs) ¦ math.isclose(x, 2)
        math.gcd(123456, 7890) ¦ math.gcd(big, 2**100 - 1) ¦ math.lcm(12, 18) ¦ math.isqrt(10**12) ¦ math.isqrt(big)
        math.comb(30, 12) ¦ math.factorial(20) ¦ math.erf(x) ¦ math.lgamma(x) ¦ math.radians(x) ¦ cmath.exp(1j)
        cmath.sqrt(2j) ¦ cmath.polar(1 + 1j) ¦ random.Random(5).random() ¦ r.random() ¦ r.randint(1, 6) ¦ r.choice(xs)
        r.uniform(1, 2) ¦ r.gauss(0, 1) ¦ r.expovariate(2) ¦ r.shuffle(xs) ¦ r.sample(xs, 3) ¦ r.choices(xs, xs, k=3)
        r.getrandbits(64) ¦ statistics.mean(xs) ¦ statistics.fmean(xs) ¦ statistics.median(xs) ¦ statistics.stdev(xs)
        statistics.quantiles(xs) ¦ statistics.mode(xs) ¦ statistics.correlation(xs, xs)
        """,
    ),
    Group(
        "re",
        r"""
        import re
        WORD, DATE = re.compile(r"\w+"), re.compile(r"(?P<year>\d{4})-(\d\d)-(\d\d)")
        CODONS = re.compile(rb"TAA|TAG|TGA|GGCC[AT]|CCGG")
        TOKEN = re.compile(r"(?P<number>\d+)|(?P<name>[a-z]+)|(?P<space>\s+)|(?P<other>.)")
        """,
        """
        s, dna = "The quick brown fox, on 2024-03-09, met bob@example.com", b"ACGTCAGTCCATGCATTGCA" * 10 + b"TAG"
        m = DATE.search(s)
        """,
        r"""
        WORD.match(s) ¦ DATE.search(s) ¦ WORD.findall(s) ¦ [t.lastgroup for t in TOKEN.finditer(s)] ¦ m.group(1)
        m["year"] ¦ m.groups() ¦ m.groupdict() ¦ m.span() ¦ re.match(r"\w+", s) ¦ re.sub(r"\s+", " ", s) ¦ re.escape(s)
        DATE.sub(r"\3/\2", s) ¦ WORD.sub(lambda t: t[0], s) ¦ re.split(r"[, ]+", s) ¦ re.search(r"(?i)EXAMPLE", s)
        CODONS.findall(dna) ¦ re.search(r"[\w.]+@[\w.]+", s) ¦ re.findall(r"\b(?:fox|dog|met)\b", s)
        re.fullmatch(r".*?(\d+).*", s)
        """,
    ),
    Group(
        "text",
        """
        import ast, csv, difflib, fnmatch, html, io, ipaddress, json, logging, os.path, pathlib, pprint, shlex
        import string, textwrap, unicodedata
        from urllib import parse
        """,
        """
        s, url = "The quick brown fox jumps over the lazy dog", "https://example.com:80/a/b%20c?q=x+y&n=1#top"
        record = {"id": 12, "name": "Ann", "tags": ["a", "b"], "score": 2.5}; text = json.dumps(record)
        lines = ["id,name,score", '1,"Lee, Ann",2.5', "2,Bob,3.0"]
        """,
        """
        json.dumps(record) ¦ json.dumps(record, indent=2, sort_keys=True) ¦ json.loads(text) ¦ list(csv.reader(lines))
        list(csv.DictReader(lines)) ¦ csv.writer(io.StringIO()).writerows([[1, "a,b", 2.5]] * 3)
        f = io.StringIO(); f.write(s); f.getvalue() ¦ list(io.StringIO("a\\nb\\nc")) ¦ io.BytesIO(b"abcdef").read(4)
        print(1, s, file=io.StringIO()) ¦ textwrap.wrap(s, 20) ¦ textwrap.dedent(s) ¦ string.capwords(s)
        string.Template("$id $name").substitute(record) ¦ difflib.SequenceMatcher(None, s, s[5:]).ratio()
        unicodedata.normalize("NFKD", "café") ¦ unicodedata.category("é") ¦ html.escape(s) ¦ html.unescape("a &lt; b")
        parse.urlparse(url + str(_)) ¦ parse.parse_qs("q=x+y&n=1") ¦ parse.unquote("b%20c%C3%A9") ¦ parse.quote(s)
        parse.urlencode(record) ¦ parse.urljoin(url, "../d") ¦ ipaddress.ip_address("10.1.2.3").is_private
        ipaddress.ip_network("10.0.0.0/8") ¦ str(ipaddress.ip_address("2001:db8::1")) ¦ os.path.join("a", "b")
        os.path.splitext("a/b.txt") ¦ pathlib.PurePosixPath("a/b.txt").suffix ¦ fnmatch.fnmatch("b.txt", "*.txt")
        shlex.split(s) ¦ pprint.pformat(record) ¦ ast.literal_eval(text) ¦ logging.getLogger("a").debug(s)
        """,
    ),
    Group(
        "binary",
        """
        import base64, binascii, hashlib, hmac, pickle, struct, uuid, zlib
        HEADER = struct.Struct("<HIf")
        """,
        """
        b = b"The quick brown fox jumps over the lazy dog. " * 4; packed, buffer = zlib.compress(b), bytearray(16)
        record = {"id": 12, "name": "Ann", "tags": ["a", "b"], "score": 2.5}; pickled = pickle.dumps(record)
        """,
        """
        struct.pack("<HIf", 1, 2, 3.0) ¦ struct.unpack("<HIf", b[:10]) ¦ HEADER.pack(1, 2, 3.0)
        HEADER.unpack_from(b, 4)
        HEADER.pack_into(buffer, 0, 1, 2, 3.0) ¦ list(HEADER.iter_unpack(b)) ¦ struct.calcsize("<HIf")
        base64.b64encode(b) ¦ base64.b64decode(b"YWJjZGVm") ¦ base64.b32encode(b) ¦ binascii.hexlify(b) ¦ zlib.crc32(b)
        zlib.adler32(b) ¦ zlib.compress(b) ¦ zlib.decompress(packed) ¦ hashlib.md5(b).hexdigest()
        hashlib.sha1(b).digest() ¦ hashlib.sha256(b).hexdigest() ¦ hashlib.sha512(b).digest()
        hashlib.blake2b(b).digest() ¦ hashlib.sha3_256(b).digest() ¦ hmac.new(b, b, "sha256").digest()
        pickle.dumps(record) ¦ pickle.loads(pickled) ¦ str(uuid.UUID(int=5))
        """,
    ),
]
