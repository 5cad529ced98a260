"""Single operations whose work grows with their operands, for finding those that hold up a GPU.

bench/launches.py times them on a GPU, tools/find_stretches.py on the CPU, and tests/runtime/test_pausing.py checks
them. Each is an expression that does work in proportion to `n`, or more.
"""

import re

# Each operand may use those above it.
OPERANDS = {
    "root": "int(n**0.5) * 16",
    "numbers": "[index * 7919 % n for index in range(n)]",
    "twin": "numbers[:]",
    "floats": "[number / 3 for number in numbers]",
    "pairs": "[(number % 100, number) for number in numbers]",
    "rows": "[numbers[start : start + 100] for start in range(0, n, 100)]",
    "words": "[str(number) for number in numbers]",
    "table": "{number: number for number in numbers}",
    "full_table": "{number: number for number in range(2 ** n.bit_length())}",
    "members": "{number for number in numbers}",
    "others": "{number + n // 2 for number in numbers}",
    "queue": "collections.deque(numbers)",
    "text": "'It was a dark,\\tstormy night\\n' * (n // 3)",
    "wide": "'Une nuit d\\u2019été très sombre\\n' * (n // 3)",
    "same": "'a' * (8 * n)",
    "blanks": "' ' * (8 * n)",
    "data": "bytes(range(256)) * (n // 32)",
    "buffer": "bytearray(data)",
    "encoded": "wide.encode()",
    "document": "json.dumps([{'id': number, 'tags': ['a', None]} for number in range(n // 4)])",
    "long": "(1 << 128 * n) // 7",
    "big": "(1 << 32 * root) // 7",
    "source": "''.join([f'def f{index}(x):\\n    return x + {index}\\n' for index in range(n // 40)])",
    "finalized": "type('Finalized', (), {'__del__': lambda self: None})()",
}

OPERATIONS = """
10 ** (20 * root)
big * (big + 1)
long * 12345678901234567890
big * big // (big + 1)
divmod(long, 1000003)
pow(3, 1 << n, 1000003)
pow(3, 65537, big)
math.isqrt(big * big)
math.factorial(2 * root)
round(big * big, -9 * root)
str(big)
int('7' * (10 * root))
f'{big:,}'
hex(long)
int('f' * (8 * n), 16)
long + long
long - (long - 1)
-long ^ long
long << 33
-long >> 33
long == long + 0
long.bit_count()
hash(long)
int.from_bytes(long.to_bytes(16 * n))
random.getrandbits(128 * n).bit_length() <= 128 * n
sorted(numbers)
sorted(floats, reverse=True)
sorted(pairs)
sorted(words, key=len)
sorted([same + 'b', same + 'a', same])
heapq.heapify(numbers) or numbers
random.Random(1).shuffle(numbers) or numbers
list(range(4 * n))
[None] * (4 * n)
[1, 2, 3] * n
numbers + numbers
tuple(numbers)
numbers[::-1]
numbers.reverse() or numbers
numbers.extend(numbers) or numbers
numbers.append(1) or twin.append(1) or twin
numbers.insert(1, 5) or numbers
(numbers.pop(1), numbers)
numbers.remove(numbers[n // 2]) or numbers
numbers.__delitem__(slice(1, None, 3)) or numbers
numbers.__setitem__(slice(5, 9), numbers) or numbers
numbers.__setitem__(slice(None, None, -1), range(n)) or numbers
-1 in numbers
-1 in floats
numbers.count(5)
numbers == twin
numbers < twin
rows == [row[:] for row in rows]
[numbers] in [[twin]]
hash(tuple(pairs))
sum(range(4 * n))
sum(floats)
math.fsum(floats)
math.dist(floats, numbers)
max(pairs)
all(words)
repr(rows)
str(table)
dict(pairs)
dict.fromkeys(numbers)
table.copy()
table | full_table
table == {key: key for key in table}
list(table.items())
-1 in table.values()
full_table.setdefault(-1, 1)
collections.Counter(numbers)
set(numbers)
set(table)
members | others
members & others
members - others
members ^ others
members.update(others, range(3 * n)) or members
members.difference_update(others) or members
members.symmetric_difference_update(others) or members
members <= set(members)
members.isdisjoint(range(-n, 0))
hash(frozenset(members))
queue.append(1) or list(queue)
'ab' * (8 * n)
text + 'x' + text
f'<{text}>{wide}'
text[1:]
wide[::-1]
same == same[:-1] + 'a'
same < same[:-1] + 'b'
len({same[1:]})
'needle' in text
same.find('a' * root + 'b' + 'a', 0, 8 * root)
text.rfind('needle')
text.count('a')
text.count('dark')
same.startswith(same[1:])
text.replace('dark', 'bright')
text.split()
text.rsplit('a ')
same.split('b')
text.splitlines()
text.partition('needle')
', '.join(words)
b''.join([data, buffer])
blanks.strip()
same.lstrip('abc')
text.center(20 * n, '*')
text.expandtabs()
text.upper()
wide.title()
same.isalpha()
same.islower()
blanks.isspace()
text.translate({97: 'xy'})
data.translate(data[:256][::-1], b'abc')
wide.encode()
encoded.decode()
data.decode(errors='replace')
repr(text)
ascii(wide)
'%s and %r' % (text, numbers)
'%d,' * n % tuple(numbers)
'{} and {!r:>9}'.format(text, numbers)
format(1.5, f'{16 * n}.{8 * n}f')
data.hex()
bytes(16 * n)
bytes([number % 256 for number in numbers])
buffer.insert(1, 5) or buffer
buffer.extend(buffer) or buffer
buffer.__delitem__(slice(None, None, 2)) or buffer
re.match('(a+)+b', 'a' * n.bit_length())
re.search('needle', text)
re.match('a*b', same)
re.match('(?:a|b)*', same[:n]).end()
re.findall(r'\\w+', text)
re.split('(,)', text)
re.sub('(d)ark', r'\\1im', text)
json.dumps(rows)
json.dumps(wide)
json.dumps(table, sort_keys=True, indent=1)
json.loads(document)
json.loads(json.dumps(text))
json.loads(json.dumps(table))
hashlib.sha256(data).hexdigest()
zlib.crc32(data)
base64.b64decode(base64.b64encode(data))
array.array('q', numbers).tolist()
struct.unpack(f'{n}q', struct.pack(f'{n}q', *numbers))
max(*numbers)
math.gcd(*numbers)
('{}' * n).format(*numbers)
set().union(*rows)
exec(source, {})
eval(repr(numbers[: n // 8]))
(finalized, pairs, gc.collect()) and None
""".strip().splitlines()

HEADER = """
import array, base64, collections, gc, hashlib, heapq, json, math, random, re, struct, sys, zlib
sys.set_int_max_str_digits(0)
"""


def preparation(operation: str) -> list[str]:
    """The statements that make the operation's operands."""
    statements: list[str] = []
    for name, expression in reversed(OPERANDS.items()):
        if re.search(rf"\b{name}\b", " ".join([operation, *statements])):
            statements.insert(0, f"{name} = {expression}")
    return statements


def definition(name: str, operation: str, before: str = "pass", after: str = "pass") -> str:
    """The source of a function of `n` that returns the operation's result, and runs a statement on each side of it."""
    lines = [*preparation(operation), before, f"result = {operation}", after, "return result"]
    return f"def {name}(n):\n" + "".join(f"    {line}\n" for line in lines)


def script(operations: list[str], n: int, shows_results: bool = False) -> str:
    """Prints an empty line before each operation, and after it the operation or its result."""
    parts = [HEADER]
    # The idle steps end the stretch in which the empty line is printed, so that it has none of the operation's work.
    before = "print()" if shows_results else "print(), any(False for _ in range(20_000))"
    for operation in operations:
        report = "print(ascii(result))" if shows_results else f"print({operation!r})"
        parts += [definition("operation", operation, before, report), f"operation({n})\n"]
    return "".join(parts)
