"""From Python 3.14 on, an annotation is evaluated only when it is read, so it may name what is not yet defined.

Tasks evaluate annotations at once. So they get such an annotation as a string, as it would be written for Python 3.12.
"""

import ast
import builtins
import functools
import sys
from collections.abc import Iterable, Iterator, Set
from typing import Any

from pysnek._base.source_edits import SourceEdits, parse_quietly

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_KEPT_SOURCES = 256


def annotations_of(subject: Any) -> dict[str, Any]:
    """Those of a function, or those that a class has of its own."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format, get_annotations

        try:
            return get_annotations(subject)
        except Exception:
            values = get_annotations(subject, format=Format.FORWARDREF)
            texts = get_annotations(subject, format=Format.STRING)
            return {name: texts[name] if "ForwardRef" in repr(value) else value for name, value in values.items()}
    else:
        found: dict[str, Any] = (
            vars(subject).get("__annotations__", {}) if isinstance(subject, type) else subject.__annotations__
        )
        return found


def _in_order(statements: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes of one scope, without those that are only for type checkers. A definition stands for its body."""
    for node in statements:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith(("TYPE_CHECKING", "False")):
            yield from _in_order(node.orelse)
            continue
        yield node
        if not isinstance(node, _Function | ast.ClassDef):
            yield from _in_order(ast.iter_child_nodes(node))


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, _Function | ast.ClassDef):
        yield node.name


def _parameters(function: _Function) -> list[ast.arg]:
    return [node for node in ast.iter_child_nodes(function.args) if isinstance(node, ast.arg)]


def _annotations_in(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, _Function):
        return list(filter(None, [node.returns, *[parameter.annotation for parameter in _parameters(node)]]))
    return [node.annotation] if isinstance(node, ast.AnnAssign) else []


def _find_early(statements: list[ast.stmt], known: Set[str], later: Set[str], is_class: bool) -> Iterator[ast.expr]:
    """Yields the annotations that use a name before it is bound. `later` is what the functions here will find bound."""
    nodes, own = list(_in_order(statements)), set[str]()
    later = later if is_class else later | {name for node in nodes for name in _bound_by(node)}
    for node in nodes:
        parameters = {parameter.name for parameter in getattr(node, "type_params", ())}
        for annotation in _annotations_in(node):
            names = {part.id for part in ast.walk(annotation) if isinstance(part, ast.Name)} - own - parameters
            if not names <= known and "*" not in own and "*" not in known:
                yield annotation
        if isinstance(node, _Function):
            visible = later | parameters | {parameter.arg for parameter in _parameters(node)}
            yield from _find_early(node.body, visible, visible, False)
        elif isinstance(node, ast.ClassDef):
            yield from _find_early(
                node.body, known | parameters | (set() if is_class else own), later | parameters, True
            )
        own.update(_bound_by(node))


@functools.lru_cache(_KEPT_SOURCES)
def _quoted(source: str, known: frozenset[str]) -> str:
    try:
        statements = parse_quietly(source).body
    except (SyntaxError, ValueError):
        return source
    if any(isinstance(each, ast.ImportFrom) and each.names[0].name == "annotations" for each in statements[:2]):
        return source
    edits, known = SourceEdits(source), known.union(vars(builtins))
    for annotation in _find_early(statements, known, known, False):
        edits.replace(annotation, repr(ast.unparse(annotation)))
    return edits.result()


def with_early_annotations_quoted(source: str, known: Iterable[str] = ()) -> str:
    """`known` has the names that are bound outside the source."""
    return _quoted(source, frozenset(known)) if sys.version_info >= (3, 14) else source
