"""An operation that takes CPython constant time does so here: ten times the work takes about ten times the steps."""

import pytest

import pysnek

TEXT = ["len(x)", "x[i]", "x[i : i + 3]", "x[:]", "bool(x)", "x == x[:1]", "x < x[:1]", "next(iter(x))", "x[0] in x"]
TEXT += ["next(reversed(x))", "x.find(a)", "x.rfind(a)", "x.index(a, i)", "x.startswith(a, i)", "x.endswith(a)"]
TEXT += ["x.count(a, i, i + 3)", "x.isdigit()", "x.isspace()", "x.isupper()", "x.istitle()", "x != x[:1]"]
UNCHANGED = [
    "{x: 1}",
    "x.strip()",
    "x.lstrip(b)",
    "x.rstrip(b)",
    "x.removeprefix(b)",
    "x.removesuffix(b)",
    "x.ljust(3)",
]
UNCHANGED += [
    "x.center(3)",
    "x.zfill(3)",
    "x * 1",
    "x + x[:0]",
    "type(x)(x)",
    "x == x",
    "a.join([x])",
    "a.startswith(x)",
]
UNCHANGED += ["x in a", "x.replace(a, b, 0)"]
SEQUENCE = ["len(x)", "x[i]", "bool(x)", "0 in x", "x.index(0)", "next(iter(x))", "next(reversed(x))"]
SEQUENCE += ["x == type(x)()", "x < type(x)([1])", "next(enumerate(x))", "next(zip(x, x))", "any(x)", "all(x)"]
SEQUENCE += ["match x:\n            case [first, *_, last]: pass"]
GROWING = ["x.append(1)", "x.append(x.pop())", "x.extend([1, 2])", "x[i] = 1", "x.insert(len(x), 1)", "x.insert(-1, 1)"]
GROWING += ["del x[-1]", "x *= 1"]
SLICED = ["x[i : i + 3]", "x[i : i + 1] = x[:1]", "del x[-1:]", "x += x[:1]", "x[len(x) :] = x[:1]", "x.pop(-2)"]
MAPPING = ["x[i]", "x[-i] = 1", "x.pop(i)", "x.popitem()", "x.get(-i)", "x.setdefault(-i)", "x.update({-i: 1})"]
MAPPING += ["x |= {-i: 1}", "x == {}", "i in x.keys()", "(i, 1) in x.items()", "len(x.values())", "next(iter(x))"]
MAPPING += [
    "next(reversed(x))",
    "next(iter(x.items()))",
    "x.keys() & {i}",
    "{i} & x.keys()",
    "x.keys().isdisjoint({i})",
]
MAPPING += ["x.keys() >= {i}", "x.keys() == {i}", "x.items() & {(i, 1)}", "del x[i]; x[i] = 1", "1 in x.values()"]
SETS = ["i in x", "x & {i}", "{i} & x", "{i} - x", "{i} <= x", "x >= {i}", "x <= {i}", "x == {i}", "x.isdisjoint({i})"]
SETS += ["{i}.isdisjoint(x)", "x.intersection([i])", "{i}.intersection(x)", "{i}.difference(x)", "x.issuperset([i])"]
SETS += ["{i}.issubset(x)", "next(iter(x))"]
STREAMS = ["x.write(a)", "x.read(2)", "x.readline()", "x.readline(1)", "x.seek(i); x.write(a); x.read(1)", "x.tell()"]
STREAMS += ["x.seek(0, 2); x.write(a); x.seek(i); x.read(1)", "x.truncate(x.seek(0, 2) - 1)", "next(x)"]

# Each setup makes `x`, of a size in proportion to n. Each operation is then done for i in range(n).
OPERATIONS = {
    "x, a, b = 'a' * 8 * n, 'a', 'b'": [*TEXT, *UNCHANGED, "f'{x}'", "'%s' % x", "format(x)", "x.isdecimal()"],
    "x, y = 'a' * 8 * n, ['\\u0436' * 8 * n]": [
        *["x += 'ab'", "x = x + 'a' + 'b'", "y[0] += 'a'", "x += 'a'; y[0] = x", "x.isascii()"],
        *["x += 'a'; x.isascii()", "x += 'a'; x[-1], x.endswith('b'), len(x)"],
    ],
    "x, a, b = '\\u0436' * 8 * n, '\\u0436', 'b'": [*TEXT, *UNCHANGED],
    "x, a, b = b'a' * 8 * n, b'a', b'b'": [*TEXT, *UNCHANGED, "memoryview(x)[i]", "struct.unpack_from('b', x, i)"],
    "x, a = bytearray(b'a' * 8 * n), b'a'": [
        *[each for each in TEXT if each != "x[:]"],
        *GROWING,
        *SLICED,
        *["del x[0]", "del x[:3]", "x[:3] = a", "del x[:2]; x += a * 2", "memoryview(x)[i] = 1"],
        "struct.pack_into('b', x, i, 1)",
    ],
    "x = memoryview(bytearray(8 * n))": ["x[i]", "x[i:]", "x[i : i + 2] = b'ab'", "bytes(x[i : i + 2])", "x == b'a'"]
    + ["x.cast('I')[i]", "next(iter(x))", "x.nbytes", "struct.unpack_from('b', x, i)", "x[i : i + 2].tolist()"],
    "x = list(range(8 * n))": [*SEQUENCE, *GROWING, *SLICED, "x.index(i, i)", "bisect.bisect(x, i)", "random.choice(x)"]
    + ["heapq.heappush(x, i)", "heapq.heappop(x)", "random.sample(x, 2)", "list(itertools.islice(x, 2))"],
    "x = tuple(range(8 * n))": [*SEQUENCE, "x[i : i + 3]", "x[:]", "tuple(x)", "x + ()", "x * 1", "copy.copy(x)"],
    "x = array.array('i', range(8 * n))": [
        *SEQUENCE[:7],
        *GROWING,
        *SLICED,
        "x.frombytes(b'abcd')",
        "memoryview(x)[i]",
    ],
    "x = range(8 * n)": ["x[i]", "x[i:]", "i in x", "x.index(i)", "x.count(i)", "hash(x)", "x == x[:]", "reversed(x)"],
    "x = collections.deque(range(8 * n))": [
        *SEQUENCE,
        *GROWING,
        *["x.popleft()", "x.appendleft(1)", "x.extendleft([1])", "x.insert(0, 1)", "x.insert(2, 1)", "x.remove(i)"],
        *["x.remove(x[2])", "del x[0]", "del x[1]", "del x[-2]", "x.rotate()", "x.rotate(-20)", "x += [1]"],
    ],
    "x = collections.deque(range(8 * n), 8 * n)": ["x.append(1)", "x.appendleft(1)", "x.extend([1, 2])"],
    "x = dict.fromkeys(range(8 * n), 1)": [*MAPPING, "types.MappingProxyType(x)[i]", "collections.ChainMap(x)[i]"],
    "x = collections.defaultdict(int, dict.fromkeys(range(8 * n), 1))": [*MAPPING, "x[-i]"],
    "x = collections.Counter(range(8 * n))": ["x[-i] += 1", "x.update([i])", "x.subtract([i])", "del x[i]"],
    "x = collections.OrderedDict.fromkeys(range(8 * n), 1)": [
        *MAPPING,
        *["x.move_to_end(i)", "x.move_to_end(i, last=False)", "x.popitem(last=False)", "x == type(x)()"],
        *["x[-i] = 1; x.move_to_end(-i, False); x.popitem()", "x.move_to_end(i, False); x.move_to_end(n + i)"],
    ],
    "x = set(range(8 * n))": [*SETS, "x.add(-i)", "x.discard(i)", "x.pop()", "x |= {-i}", "x -= {i}", "x ^= {i}"]
    + ["x.update([-i])", "x.difference_update([i])", "x.symmetric_difference_update([i])", "s = {i}; s &= x"],
    "x = frozenset(range(8 * n)); table = {x: 1, (x, 1): 2}": [*SETS, "table[x]", "table[x, 1]", "{x}", "frozenset(x)"]
    + ["x.copy()"],
    "x = 1 << 64 * n": [
        "x.bit_length()",
        "bool(x)",
        "x > i",
        "x == i",
        "+x",
        "int(x)",
        "x & 1",
        "x >> 64 * n",
        "x * 0",
    ],
    "x, a = io.StringIO('abcdefg\\n' * 2 * n), 'xy'": STREAMS,
    "x, a = io.StringIO('abcdefg\\r' * 2 * n, newline=''), 'xy'": STREAMS,
    "x, a = io.BytesIO(b'abcdefg\\n' * 2 * n), b'xy'": STREAMS,
    "x, a = io.BytesIO(b'a' * 8 * n), io.StringIO('a' * 8 * n)": ["x.readline(2)", "a.readline(2)"],
    "x, data = io.BytesIO(), bytes(8 * n); x.write(data)": ["x.getvalue()", "io.BytesIO(data).read(1)"],
    "x = io.TextIOWrapper(io.BytesIO(b'abcdefg\\n' * n))": ["x.readline(), x.tell()"],
    "x = io.TextIOWrapper(io.BytesIO('abc\\n'.encode('utf-16-le') * n), 'utf-16-le')": ["x.readline(), x.tell()"],
    "x, y = hashlib.blake2b(), hashlib.sha3_256()": ["x.update(b'abc'), x.digest()", "y.update(b'abc'), y.digest()"],
    "x, y = ['a' * 99 + last * 8 * n for last in 'ab']": ["x == y", "x < y", "(x,) == (y,)", "x == y[:99] + x[:1]"],
    "x, y = [b'a' * 99 + last * 8 * n for last in (b'a', b'b')]": ["x == y", "x < y"],
    "x, pattern = 'a' * 8 * n, re.compile('a')": ["pattern.match(x, i)", "pattern.search(x, i)[0]", "re.match('a', x)"],
}
# These are done once, and take CPython time in proportion to n.
WHOLE = [
    "list(csv.reader(['\"' + 'a\"\"' * 4 * n + '\"']))",
    "list(csv.reader(['\"' + 'a\"\"' * 4 * n + '\\n', '\"']))",
    "list(csv.reader(['\"a\", ' * 4 * n], skipinitialspace=True))",
    "list(csv.reader(['a\\\\,' * 4 * n], escapechar='\\\\'))",
    "list(csv.reader(['\"'] + ['line\\n'] * 2 * n + ['\"']))",
    "csv.writer(io.StringIO()).writerow(['\"' * 4 * n] + ['a,'] * n)",
    "io.BufferedReader(io.BytesIO(bytes(400 * n))).read()",
    "io.TextIOWrapper(io.BytesIO(bytes(400 * n))).readline()",
    "json.loads(json.dumps(['\"\\n' * n, *range(n)]))",
    "('a ' * n).split(), ('a\\n' * n).splitlines(), ('a\\t' * n).expandtabs(), ('ab' * n).replace('a', 'cc')",
    "('{}' * n).format(*range(n)), '%d' * n % tuple(range(n)), ('a' * n).translate({97: 'bb'})",
    "('\\u0436a' * n).encode('ascii', 'replace'), (b'\\xffa' * n).decode('utf-8', 'replace')",
    "('a' * 8 * n).find('a' * n + 'b'), ('a' * 8 * n).count('a' * n + 'b')",
    "sorted(range(n, 0, -1)), dict(zip(range(n), range(n))), set(range(0, n << 20, 1 << 20))",
    "dict.fromkeys(range(0, n << 32, 1 << 32))",
    "int.from_bytes(bytes(range(200)) * n).to_bytes(200 * n), hex(1 << 64 * n), int('f' * 16 * n, 16)",
]
MODULES = "array, bisect, collections, copy, csv, hashlib, heapq, io, itertools, json, random, re, struct, types"
SIZES = [500, 5000]


def too_slow(bodies):
    sources = [f"import {MODULES}\ndef work(n):\n    {body}" for body in bodies]
    results = list(pysnek.run_many(sources, SIZES, entry="work", backend="cpu", max_steps=20_000_000))
    pairs = zip(bodies, results[::2], results[1::2], strict=True)
    return [
        (body.splitlines()[-1].strip(), large.error or round(large.steps / small.steps))
        for body, small, large in pairs
        if not large.ok or large.steps > 15 * small.steps
    ]


@pytest.mark.parametrize("setup", OPERATIONS)
def test_operations_do_not_grow_with_their_container(setup):
    assert too_slow([f"{setup}\n    for i in range(n):\n        {each}" for each in OPERATIONS[setup]]) == []


def test_operations_on_a_whole_are_linear():
    assert too_slow(WHOLE) == []


def test_sorting_what_is_nearly_in_order_is_linear(run):
    def work(case):
        items = list(range(20_000))[:: case[1]] + [5, 3]
        return sorted(items)[:8] if case[0] else None

    idle, rising, falling = run(work, [(False, 1), (True, 1), (True, -1)])
    assert rising.value == falling.value == [0, 1, 2, 3, 3, 4, 5, 5]
    assert max(rising.steps, falling.steps) - idle.steps < 3 * 20_000


def test_a_captured_frozenset_is_not_hashed_again(run):
    key = frozenset(range(5000))
    table = {key: 1}
    result = run(lambda n: sum(table[key] for _ in range(n)), [100])[0]
    assert result.value == 100 and result.steps < 2000
