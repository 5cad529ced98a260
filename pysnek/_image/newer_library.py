"""Rewrites the standard library of a newer host for the language and the stand-ins that tasks have.

It knows the few novelties that the library itself uses: lazy imports, new builtins, template strings that are made only
for their types, and the uses of other modules in _SUBSTITUTIONS.
"""

import ast
import functools
import re
import sys
from collections.abc import Iterator, Mapping

from pysnek._base.source_edits import SourceEdits, parse_quietly

_NEWER = "__import__('_newer_library')"  # It is in patches/stdlib.
_NEW_BUILTINS = {name: f"{_NEWER}.{name}" for name in ("frozendict", "sentinel")}
_MIGHT_NEED_IT = re.compile(r"""^\s*lazy (?:import|from) |\bfrozendict\b|\bsentinel\(|[ (]t["']""", re.MULTILINE)
_SCOPES = ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda
_WITHOUT_FORMATS = {
    r"from annotationlib import Format(, ForwardRef)?": "from typing import ForwardRef",
    r", \w*format=Format\.\w+": "",
}
# For each module, patterns and their replacements. One that the host's version lacks does nothing.
_SUBSTITUTIONS = {
    "_collections_abc": {"from annotationlib import": "from _newer_library import"},
    # As in Python 3.12, the stand-in for datetime takes a day without a year, and needs an offset for %z.
    "_strptime": {"not year_in_format:": "False:", r"(\(\?-i:Z\)\))\?": r"\1"},
    "base64": {r"(?s)\nimport binascii\n(?=.*b2a_base32)": "\nimport _newer_binascii as binascii\n"},
    "contextlib": {r"(import getattr_static), (_descriptor_get)": r"\1; from _newer_library import \2"},
    "encodings": {"from _codecs import": "from _newer_library import"},
    "functools": {
        r"getattr\(cls, '__annotate__', None\)": "getattr(cls, '__annotations__', None) or None",
        **_WITHOUT_FORMATS,
    },
    "pickle": {"DEFAULT_PROTOCOL = 5": "DEFAULT_PROTOCOL = 4"},
    "unittest.mock": {
        r"(from types import .*) LazyImportType,": r"from _newer_library import LazyImportType; \1",
        **_WITHOUT_FORMATS,
    },
    "unittest.result": {r"\(colorize=colorize\)": "()"},
}


def _lazy_names(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Yields each name that the statement binds, with an expression that imports its value."""
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            module = f"__import__({statement.module or ''!r}, globals(), None, [{alias.name!r}], {statement.level})"
            yield alias.asname or alias.name, f"{module}.{alias.name}"
        else:
            top, dot, rest = alias.name.partition(".")
            yield alias.asname or top, f"__import__({alias.name!r})" + (dot + rest if alias.asname else "")


def _bound_names(node: ast.AST) -> Iterator[str]:
    """Those of one scope."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Name) and not isinstance(child.ctx, ast.Load):
            yield child.id
        elif isinstance(child, ast.arg):
            yield child.arg
        elif isinstance(child, ast.alias):
            yield child.asname or child.name.partition(".")[0]
        elif not isinstance(child, (*_SCOPES, ast.ClassDef)):
            yield from _bound_names(child)


def _rewrite(node: ast.AST, expressions: Mapping[str, str], edits: SourceEdits) -> None:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in expressions:
        edits.replace(node, expressions[node.id])
    elif isinstance(node, ast.expr) and type(node).__name__ == "TemplateStr":
        edits.replace(node, f"{_NEWER}.Template()")
    else:
        if isinstance(node, _SCOPES):
            expressions = {name: expressions[name] for name in expressions.keys() - set(_bound_names(node))}
        for child in ast.iter_child_nodes(node):
            _rewrite(child, expressions, edits)


@functools.cache
def _rewritten(source: str) -> str:
    tree, edits = parse_quietly(source), SourceEdits(source)
    bound = set(_bound_names(tree))
    expressions = {name: expression for name, expression in _NEW_BUILTINS.items() if name not in bound}
    for statement in ast.walk(tree):
        if isinstance(statement, ast.Import | ast.ImportFrom) and getattr(statement, "is_lazy", False):
            expressions.update(_lazy_names(statement))
            edits.replace(statement, "None")
    _rewrite(tree, expressions, edits)
    return edits.result()


def in_the_tasks_language(module: str, source: str) -> str:
    if sys.version_info < (3, 14):
        return source
    for pattern, replacement in _SUBSTITUTIONS.get(module, {}).items():
        source = re.sub(pattern, replacement, source)
    return _rewritten(source) if _MIGHT_NEED_IT.search(source) else source
