"""Finds the tables that a library builds on first use, so that they are built once, in the image, and not by each task.

A block qualifies if it has the form below, in a function that declares the name global, and its value cannot depend on
when it runs. So it may read only private constants of the module, and call only functions that have no effects.

    if _table is None:
        _table = {...}

The choice rests on the source alone, so no task's steps depend on another task.
"""

import ast
import re
import textwrap
from collections import Counter
from collections.abc import Iterator

_MIGHT_HAVE_ONE = re.compile(r"^[ \t]+global _", re.MULTILINE)
_IMMUTABLE_TYPES = {"bytes", "frozenset", "int", "range", "str", "tuple"}
_PURE_BUILTINS = _IMMUTABLE_TYPES | {"bytearray", "dict", "list", "set", "enumerate", "reversed", "sorted", "zip"}
_PURE_BUILTINS |= {"abs", "bin", "chr", "divmod", "filter", "format", "hex", "len", "map", "max", "min", "ord", "sum"}
_STATEMENTS = (ast.Assign, ast.AugAssign, ast.For, ast.If, ast.Expr)
_NOT_PLAIN = (ast.Lambda, ast.Await, ast.Yield, ast.YieldFrom)


def _names(node: ast.AST, context: type | tuple[type, ...]) -> list[str]:
    return [part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, context)]


def _bindings(tree: ast.AST) -> Counter[str]:
    """How often each name is bound or deleted, in any scope."""
    counts = Counter(_names(tree, (ast.Store, ast.Del)))
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            counts[node.asname or node.name.partition(".")[0]] += 1
        elif isinstance(name := node.arg if isinstance(node, ast.arg) else getattr(node, "name", None), str):
            counts[name] += 1
    return counts


def _is_immutable(node: ast.expr, fixed: set[str]) -> bool:
    match node:
        case ast.Constant():
            return True
        case ast.Name(name):
            return name in fixed
        case ast.BinOp(left, _, right):
            return _is_immutable(left, fixed) and _is_immutable(right, fixed)
        case ast.Tuple(items):
            return all(_is_immutable(item, fixed) for item in items)
        case ast.Call(ast.Name(name), arguments, []) if name in _IMMUTABLE_TYPES & fixed:
            return all(_is_immutable(argument, fixed) for argument in arguments)
    return False


def _fixed_names(tree: ast.Module) -> set[str]:
    """The names that a block may read: pure builtins, `re`, and private constants that are bound once."""
    counts = _bindings(tree)
    fixed = set() if counts["*"] else {name for name in _PURE_BUILTINS if not counts[name]}
    for statement in tree.body:
        match statement:
            case ast.Import([ast.alias("re", None)]) if counts["re"] == 1:
                fixed.add("re")
            case ast.Assign([ast.Name(name)], value) if name.startswith("_") and counts[name] == 1:
                if _is_immutable(value, fixed):
                    fixed.add(name)
    return fixed


def _is_self_contained(block: ast.If, declared: set[str], function: ast.FunctionDef, fixed: set[str]) -> bool:
    for node in ast.walk(block):
        if isinstance(node, _NOT_PLAIN) or (isinstance(node, ast.stmt) and not isinstance(node, _STATEMENTS)):
            return False
    stored = set(_names(block, ast.Store))
    if not all(name.startswith("_") for name in stored & declared):
        return False
    # The function must not need the block's local variables afterwards. Comprehensions may reuse their names.
    local = {name for node in ast.walk(block) if isinstance(node, ast.stmt) for name in _assigned_by(node)} - declared
    if any(_bindings(function)[name] != _bindings(block)[name] for name in local):
        return False
    if any(_names(function, ast.Load).count(name) != _names(block, ast.Load).count(name) for name in local):
        return False
    return set(_names(block, ast.Load)) <= fixed | stored


def _assigned_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets):
            return [name for target in targets for name in _names(target, ast.Store)]
        case ast.AugAssign(target) | ast.For(target):
            return _names(target, ast.Store)
    return []


def _tested_name(block: ast.If) -> str | None:
    match block.test:
        case ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]) | ast.UnaryOp(ast.Not(), ast.Name(name)):
            return None if block.orelse else name
    return None


def _lazy_blocks(tree: ast.Module) -> Iterator[tuple[ast.If, set[str]]]:
    """Yields each block that qualifies, with the globals that it sets."""
    fixed, counts = _fixed_names(tree), _bindings(tree)
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef):
            continue
        declared = {name for node in function.body if isinstance(node, ast.Global) for name in node.names}
        for block in function.body if declared else ():
            if not isinstance(block, ast.If) or _tested_name(block) not in (tables := declared & {*_bindings(block)}):
                continue
            # Only the top level's placeholder and this block may bind a table.
            is_sole_builder = all(counts[name] == _bindings(block)[name] + 1 for name in tables)
            is_sole_builder &= tables <= {name for statement in tree.body for name in _assigned_by(statement)}
            if is_sole_builder and _is_self_contained(block, declared, function, fixed):
                yield block, tables


def with_tables_built(source: str) -> str:
    """Appends code to a module's source that runs its lazy blocks. One that fails is left to fail at first use."""
    if not _MIGHT_HAVE_ONE.search(source):
        return source
    try:
        blocks = list(_lazy_blocks(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return source
    for block, tables in blocks:
        names, body = ", ".join(sorted(tables)), textwrap.indent(ast.unparse(block), " " * 8)
        source += f"""
def _pysnek_build_table():
    global {names}
    _placeholders = [{names}]
    try:
{body}
    except Exception:
        [{names}] = _placeholders
_pysnek_build_table()
del _pysnek_build_table
"""
    return source
