"""Takes the expected values out of a test's assertions, so that no program can read them or be handed them."""

import ast
import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any

from pysnek._base.source_edits import SourceEdits, parse_quietly

_CHECK = "check"  # A test that defines this function and never uses it means it to be called with the entry.
_KEPT_TESTS = 1 << 16
# Most tests are one line that compares a call with a literal. Matching that is far quicker than parsing the arguments.
_PLAIN = r"""[^()'"#\\\r\n]++|'[^'\\\r\n]*+'(?!')|"[^"\\\r\n]*+"(?!")"""
_ONE_CALL = re.compile(rf"assert +(?!not\b)([\w.]++\((?:{_PLAIN}|\((?:{_PLAIN})*+\))*+\)) *== *([^\\\r\n]+)\n?")


def _uses(nodes: list[ast.stmt], name: str) -> int:
    return sum(isinstance(node, ast.Name) and node.id == name for outer in nodes for node in ast.walk(outer))


def _is_call_of_check(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name == _CHECK
    return False


def _sure_to_run(statements: list[ast.stmt], check: ast.FunctionDef | None) -> Iterator[ast.stmt]:
    """The statements that run exactly once in a test that succeeds, in that order."""
    leaves_early = check is not None and any(isinstance(node, ast.Return) for node in _own_nodes(check))
    is_followed = check is not None and not check.decorator_list and not leaves_early and _uses(statements, _CHECK) == 1
    for statement in statements:
        if check is not None and is_followed and _is_call_of_check(statement):
            yield from check.body
        yield statement


def _own_nodes(outer: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(outer):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.expr):
            yield node
            yield from _own_nodes(node)


def _sides(statement: ast.stmt) -> tuple[ast.expr, Any] | None:
    """For `assert expression == literal`, in either order, gives the expression and the literal's value."""
    match statement:
        case ast.Assert(ast.Compare(left, [ast.Eq()], [right])):
            for expression, literal in (left, right), (right, left):
                try:
                    return expression, literal.value if isinstance(literal, ast.Constant) else ast.literal_eval(literal)
                except (ValueError, TypeError):
                    continue
    return None


@functools.lru_cache(_KEPT_TESTS)
def split_assertions(source: str, entry: str | None) -> tuple[str, list[Any]]:
    """Gives the code that the task runs, and the answers that it should pass to `__answer__`, in order."""
    if found_call := _ONE_CALL.fullmatch(source):
        with contextlib.suppress(SyntaxError, ValueError, TypeError):
            if type(expected := ast.literal_eval(found_call[2])) is not tuple:  # A comma may begin a message.
                return f"__answer__({found_call[1]}, True)", [expected]
    try:
        statements = parse_quietly(source).body
    except (SyntaxError, ValueError, RecursionError):
        return source, []  # The core reports it, unless the syntax is only newer than the host's.
    check = next((each for each in statements if isinstance(each, ast.FunctionDef) and each.name == _CHECK), None)
    if check is not None and not _uses(statements, _CHECK):
        if entry is None:
            raise ValueError("a test defines check() and never calls it; give the entry to call it with")
        return split_assertions(f"{source}\n{_CHECK}({entry})", entry)
    edits, answers = SourceEdits(source), []
    for statement in _sure_to_run(statements, check):
        if sides := _sides(statement):
            edits.replace(statement, f"__answer__(({edits.text_of(sides[0])}), {statement is statements[-1]})")
            answers.append(sides[1])
    return edits.result(), answers
