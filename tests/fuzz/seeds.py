"""Each fuzzer's first cases and its dictionary, mostly cut from tests/conformance/scripts."""

import ast
import builtins
import keyword
import random
from collections.abc import Iterator
from pathlib import Path

SCRIPTS = Path(__file__).parent.parent / "conformance" / "scripts"
LONGEST = {"programs": 1500, "calls": 100, "patterns": 150, "formats": 60, "results": 120}
TOKENS = {
    "programs": [*keyword.kwlist, *keyword.softkwlist, *vars(builtins), *dir(type), *dir(int), *dir(list), *dir(str)]
    + ["\n", "\n    ", "\f", *r""":= -> ** // << @ ... f'{ !r} ''' \N{ \u 0x 1e9 10**30 except* [T]""".split()],
    "patterns": r"""(?: (?= (?! (?<= (?<! (?> (?P<a> (?P=a) (?(1) (?i) (?x: (?-i: (?# [^ a-z] \1 \g<1> \g<a> \b \B \A \Z
        \d \W \s \x41 \u20ac \N{ \07 *? +? ?? *+ ++ {2} {0,3} {9999,} {,4294967295} ß ſ € 😀""".split(),
    "formats": r"""{} {0} {a} {0[0]} {0.real} !r !a :{} {{ %s %r %d %c %x %e %g %b %(a) %* .* %% 010 ,d _x #o z .400f
        2147483647 4294967296 9223372036854775807 € 😀 <q 3s 0p 0x1p 1e999 \ud800 [1, {"a": NaN""".split(),
}


def names_in(node: ast.AST, context: type) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context)}


def bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return {statement.name} if hasattr(statement, "name") else names_in(statement, ast.Store)


def excerpts(tree: ast.Module) -> Iterator[bytes]:
    """Each statement, after those that it depends on."""
    binders: dict[str, set[int]] = {}
    texts = [ast.unparse(statement) + "\n" for statement in tree.body]
    for place, statement in enumerate(tree.body):
        needed = {place}.union(*(binders.get(name, ()) for name in names_in(statement, ast.Load)))
        binders.update(dict.fromkeys(bound_by(statement), needed))
        yield "\f".join(texts[earlier] for earlier in sorted(needed)).encode("utf-8", "replace")


def seeds(target: str) -> list[bytes]:
    chance = random.Random(0)
    if target in ("calls", "results"):
        return [chance.randbytes(40) for _ in range(200)]
    trees = [ast.parse(path.read_bytes()) for path in sorted(SCRIPTS.rglob("*.py"))]
    if target == "programs":
        cases = [case for tree in trees for case in excerpts(tree)]
    else:
        constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
        texts = sorted({text.encode("utf-8", "replace") for text in constants if isinstance(text, str)})
        if target == "formats":
            cases = [chance.randbytes(3) + text for text in texts if set(text) & set(b"{%.<>")]
        else:
            cases = [b"\0%s\nab aab1 Abc\n\\1" % text for text in texts if set(text) & set(b"\\*+?[|")]
    return [case for case in cases if len(case) <= LONGEST[target]]


def dictionary(target: str) -> str:
    return "".join(
        '"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in TOKENS.get(target, "a")
    )
