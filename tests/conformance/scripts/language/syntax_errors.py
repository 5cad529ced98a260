# Sources that must be refused, with CPython's class, message and line.
SOURCES = r"""
x = (1,
x = [1, 2)
x = (1,\n2]
x = 1)
x = 'abc
x = '''abc\n\n
x = f'abc
x = f'{1'
x = f'{}'
x = f'{!r}'
x = f'{a!x}'
x = f'}'
x = f'{a b}'
x = f'{a)}'
x = b'é'
x = b'a' 'b'
x = '\x4'
x = b'\xg'
x = '\u12'
x = 012
x = 1_
x = 1__0
x = 0x
x = 0b12
x = 0o8
x = 1abc
x = 1e
x = 1 2
x = $
x = a ? b
x = €
x = 1 +
x = 1 \ 2
 x = 1
if x:\npass
if x:\n    a\n  b
if x:\n\ta\n        b
if x\n    pass
if x = 1: pass
if a.b = 1: pass
while x\n    pass
for x in y\n    pass
for x in y:\npass
for 1 in y: pass
def f():\npass
def f: pass
def f()\n    pass
class A\n    pass
class A:\npass
try:\n    pass\nx = 1
try: pass\nexcept: pass\nexcept A: pass
try: pass\nexcept A, B: pass
try: pass\nexcept* A: pass\nexcept B: pass
try: pass\nexcept*: pass
for x in y:\n  try: pass\n  except* A: break
if x: pass\nelse if y: pass
else: pass
with a as 1: pass
1 = x
f() = 1
a + b = 1
a < b = 1
None = 1
True = 1
... = 1
'a' = 1
f'{a}' = 1
(a, 1) = x
[a, f()] = x
{a} = 1
{a: b} = 1
[a for a in b] = 1
(a for a in b) = 1
(a if b else c) = 1
x = 1 = y
__debug__ = 1
a, b += 1
f() += 1
[a] += 1
del 1
del f()
del a, (b, 2)
del *a
*a = b
*a, *b = c
x = *a
print(*a for a in b)
x = (*a)
x = (**a)
{**a for a in b}
[a, b for a in c]
{a: 1, b}
{a: }
{a: *b}
x = a if b
(a.b := 1)
a := 1
[a for a in (b := c)]
(a for a in (b := c))
f'{lambda a:1}'
[(a := 1) for a in b]
[a for b in c if (a := 1) for a in d]
class A: [(a := 1) for b in c]
(a, b): int
[a]: int
f(): int
print 'a'
f(a b)
[1 2]
(a = 1)
f(a=1, a=2)
f(a=1, b)
f(**a, b)
f(**a, *b)
f(a.b=1)
f(True=1)
f(a=)
f(a for a in b, c)
f(c, a for a in b)
def f(a, a): pass
def f(a=1, b): pass
def f(*): pass
def f(*, **k): pass
def f(**k, a): pass
def f(*a, *b): pass
def f(/, a): pass
def f(a, /, /): pass
def f(*a, /): pass
def f(*a=1): pass
def f(**a=1): pass
def f(a=): pass
lambda a, a: 1
return
class A: return
def f():\n  class A: return 1
yield
class A: yield 1
def f(): [(yield) for a in b]
def f(): ((yield) for a in b)
def f(): {(yield): 1 for a in b}
def f(): yield = 1
await a
def f(): await a
def f():\n  async for a in b: pass
def f():\n  async with a: pass
def f(): [a async for a in b]
async def f(): yield from a
async def f():\n  yield 1\n  return 2
async x
break
continue
for a in b:\n  def f(): break
for a in b: pass\nelse: continue
nonlocal a
def f(): nonlocal a
def f(a): global a
def f():\n  a = 1\n  global a
def f():\n  print(a)\n  global a
def f():\n  a = 1\n  def g():\n    a = 2\n    nonlocal a
def f(): from a import *
from a import b,
from a import ()
import a.b as c.d
import
x = 1\nfrom __future__ import annotations
from __future__ import nothing
match a:\n  case b: pass\n  case 1: pass
match a:\n  case _: pass\n  case 1: pass
match a:\n  case b | 1: pass
match a:\n  case [b, b]: pass
match a:\n  case [b] | [c]: pass
match a:\n  case [*b, *c]: pass
match a:\n  case {1: b, 1: c}: pass
match a:\n  case A(b=1, b=2): pass
match a:\n  case A(b=1, 2): pass
match a:\n  case 1 as _: pass
match a:\n  case 1 + 1: pass
match a:\n  case f'{a}': pass
match a:\npass
match a:\n  pass
def f[T, T](): pass
def f[*T: int](): pass
type A = (yield)
@a\nx = 1
a = 1;;
class: pass
def if(): pass
a.1
a.if
lambda: x = 1
assert
raise from a
not
a not b
a[]
a[1:2:3:4]
"""
# CPython words these in ways of its own; only the class and the line are compared.
LOOSE = ("type A = (yield)", "a.1", "lambda: x = 1", "a not b")

for source in SOURCES.strip("\n").split("\n"):
    text = source.replace("\\n", "\n").replace("\\t", "\t")
    try:
        compile(text + "\n", "<test>", "exec")
        print(source, "-> accepted")
    except SyntaxError as error:
        print(source, "->", type(error).__name__, error.lineno, "" if source in LOOSE else error.msg)

try:
    compile("a = 1\nb = 2 +* 3\n", "name.py", "exec")
except SyntaxError as error:
    print(error.filename, error.lineno, error.offset, repr(error.text), error)

for source in ("", "a = 1", "1\n2", "*a", "1;"):
    try:
        compile(source, "<test>", "eval")
    except SyntaxError as error:
        print(repr(source), error.msg)

for source in ("a\0", "(" * 201 + ")" * 201, "".join(" " * n + "if a:\n" for n in range(101)) + " " * 101 + "a"):
    try:
        compile(source, "<test>", "exec")
    except SyntaxError as error:
        print(type(error).__name__, error.msg)

for source in ("-" * 20000 + "a", "a" + " + a" * 20000, "a" + ".a" * 20000, "lambda: " * 20000 + "a"):
    try:
        compile(source, "<test>", "exec")
    except (RecursionError, MemoryError):
        print("too deep")
