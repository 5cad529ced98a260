"""Finds the source of a live code object, and proves it by compiling that source again."""

import __future__

import ast
import contextlib
import dis
import functools
import inspect
import linecache
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

from pysnek._base.origins import read_source
from pysnek._serialize.capture.packer import Refusal

_FUTURE_ANNOTATIONS = __future__.annotations.compiler_flag
_GLOBAL_READS = {"LOAD_GLOBAL", "LOAD_NAME", "DELETE_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS"}
_MAGIC_OPTIONS = re.compile(r"^(?:-[nrp] ?\d+\s+|-[tcqo]+\s+)*")
_REMEMBERED_CODES = 4096
_STRING_FORM = 'Define it in a file, or pass its source: run_many("def f(x): ...", inputs, entry="f")'


@dataclass(frozen=True)
class Definition:
    text: str  # the top-level statement that holds the function, on its own lines
    line: int  # where the function begins in that text
    qualname: str
    column: int  # of a lambda; else -1, as the name and the line are enough
    global_names: tuple[str, ...]
    mentions: frozenset[str]  # every global, attribute and identifier-like string
    imports: tuple[tuple[int, str], ...]  # (level, module)


def _nested(code: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
    """Each code object inside this one, with the one that holds it."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant, code
            yield from _nested(constant)


def _family(code: CodeType) -> list[CodeType]:
    return [code, *(inner for inner, _ in _nested(code))]


@functools.lru_cache(maxsize=32)
def _compile(text: str, flags: int) -> dict[tuple[str, int], list[tuple[CodeType, CodeType]]]:
    found: dict[tuple[str, int], list[tuple[CodeType, CodeType]]] = {}
    with warnings.catch_warnings(action="ignore"):
        outer = compile(text, "<source>", "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    for code, holder in _nested(outer):
        found.setdefault((code.co_name, code.co_firstlineno), []).append((code, holder))
    return found


@functools.lru_cache(maxsize=32)
def _statement_spans(text: str) -> list[tuple[int, int]]:
    """The first and last lines of the top-level statements. Those that share a line count as one."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(text).body
    spans: list[tuple[int, int]] = []
    for statement in statements:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        if spans and spans[-1][1] >= first:
            first = spans.pop()[0]
        spans.append((first, statement.end_lineno or first))
    return spans


def _statement_at(text: str, line: int, flags: int) -> str:
    first, last = next(((first, last) for first, last in _statement_spans(text) if first <= line <= last), (1, 0))
    heading = "from __future__ import annotations" if flags and first > 1 else ""
    return heading + "\n" * (first - 1) + "\n".join(text.split("\n")[first - 1 : last]) + "\n"


def _operations(code: CodeType) -> set[tuple[Any, ...]]:
    """What the code names and computes, and where, leaving out what depends on the code around it."""
    kept = {*dis.hasname, *dis.hascompare, dis.opmap["BINARY_OP"], dis.opmap["LOAD_CONST"]}
    return {
        (instruction.positions and instruction.positions.lineno, instruction.argval)
        for member in _family(code)
        for instruction in dis.get_instructions(member)
        if instruction.opcode in kept and isinstance(instruction.argval, str | int | float)
    }


def _matches(compiled: CodeType, live: CodeType, asserts: set[int]) -> bool:
    if not asserts:
        compiled = compiled.replace(co_flags=compiled.co_flags | live.co_flags & inspect.CO_NESTED)
        return compiled == live and list(compiled.co_positions()) == list(live.co_positions())
    # pytest has rewritten the assert statements, so only the other lines can be compared.
    ours, theirs = ({item for item in _operations(code) if item[0] not in asserts} for code in (compiled, live))
    return ours == theirs and compiled.co_freevars == live.co_freevars


def _rewritten_lines(live: CodeType, text: str) -> set[int]:
    if not any(name.startswith("@py") for member in _family(live) for name in member.co_names):
        return set()
    statements = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Assert))
    return {line for node in statements for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)}


def _column(code: CodeType, holder: CodeType) -> int:
    if code.co_name == "<lambda>":
        for instruction in dis.get_instructions(holder):
            if instruction.argval is code and instruction.positions and instruction.positions.col_offset is not None:
                return instruction.positions.col_offset
    return -1


def _describe(code: CodeType, holder: CodeType, text: str) -> Definition:
    global_names: dict[str, None] = {}
    mentions: set[str] = set()
    imports = []
    for member in _family(code):
        mentions.update(member.co_names)
        mentions.update(item for item in member.co_consts if isinstance(item, str) and item.isidentifier())
        instructions = [each for each in dis.get_instructions(member) if each.opname != "EXTENDED_ARG"]
        for place, instruction in enumerate(instructions):
            if instruction.opname in _GLOBAL_READS:
                global_names[instruction.argval] = None
            elif instruction.opname == "IMPORT_NAME":
                imports.append((instructions[place - 2].argval, instruction.argval))
    position = code.co_firstlineno, code.co_qualname, _column(code, holder)
    return Definition(text, *position, tuple(global_names), frozenset(mentions), tuple(imports))


def _match(live: CodeType, text: str) -> Definition | None:
    flags = live.co_flags & _FUTURE_ANNOTATIONS
    try:
        statement = _statement_at(text, live.co_firstlineno, flags)
        asserts = _rewritten_lines(live, statement)
        # A notebook compiles each statement alone, and a file's other statements can change the bytecode.
        for unit in (statement, text):
            for code, holder in _compile(unit, flags).get((live.co_name, live.co_firstlineno), ()):
                if _matches(code, live, asserts):
                    return _describe(code, holder, statement)
    except (SyntaxError, ValueError):
        pass
    return None


def _without_places(code: CodeType) -> CodeType:
    constants = tuple(_without_places(item) if isinstance(item, CodeType) else item for item in code.co_consts)
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=constants)


def _named(name: str, text: str, flags: int) -> list[tuple[CodeType, CodeType]]:
    return [pair for (other, _), pairs in _compile(text, flags).items() if other == name for pair in pairs]


def _match_anywhere(live: CodeType, text: str) -> Definition | None:
    """Finds the same instructions on other lines.

    An edit above the function moves it. And %autoreload compiles a function that has changed from its syntax tree.
    """
    flags, name, wanted = live.co_flags & _FUTURE_ANNOTATIONS, live.co_name, _without_places(live)
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for code, holder in sorted(_named(name, text, flags), key=lambda pair: pair[0].co_qualname != live.co_qualname):
            statement = _statement_at(text, code.co_firstlineno, flags)
            if _without_places(code) == wanted:
                return _describe(code, holder, statement)
            rewritten = _named(name, ast.unparse(ast.parse(statement)), flags)
            for pair in _named(name, statement, flags):
                others = [other for other, _ in rewritten if other.co_qualname == pair[0].co_qualname]
                if len(others) == 1 and _without_places(others[0]) == wanted:
                    return _describe(*pair, statement)
    return None


def _timed_texts(history: object) -> Iterator[str]:
    """IPython keeps no source for what %time and %timeit run, but its history has it, in calls of those magics."""
    for cell in reversed(history) if isinstance(history, list) else ():
        if isinstance(cell, str) and "_magic('time" in cell:
            for call in ast.walk(ast.parse(cell)):
                if isinstance(call, ast.Call) and call.args and isinstance(last := call.args[-1], ast.Constant):
                    yield _MAGIC_OPTIONS.sub("", str(last.value).lstrip(), count=1)


def _texts(filename: str, namespace: dict[str, Any]) -> Iterator[str]:
    """The texts that may be a file's source.

    linecache has the cells of notebooks, but may hold a file as it was before an edit.
    """
    if filename.startswith(("<timed ", "<magic-timeit")):
        yield from _timed_texts(namespace.get("_ih"))
    if lines := linecache.getlines(filename, namespace):
        yield "".join(line if line.endswith("\n") else line + "\n" for line in lines)
    try:
        yield read_source(filename)
    except (OSError, SyntaxError, ValueError):
        pass


_definitions: dict[int, tuple[CodeType, Definition]] = {}


def find_definition(live: CodeType, namespace: dict[str, Any]) -> Definition:
    if known := _definitions.get(id(live)):
        return known[1]
    refusal = Refusal(f"the function {live.co_qualname}, whose source is not kept,", _STRING_FORM)
    filename = live.co_filename
    if filename.startswith("<frozen "):
        filename = namespace.get("__file__", filename)
    for match, text in ((match, text) for match in (_match, _match_anywhere) for text in _texts(filename, namespace)):
        if definition := match(live, text):
            if len(_definitions) >= _REMEMBERED_CODES:
                _definitions.clear()
            _definitions[id(live)] = live, definition
            return definition
        if not filename.startswith("<"):
            refusal = Refusal(
                f"the function {live.co_qualname}, whose file {filename} has been edited since it was loaded,",
                "Reload the module, or restart",
            )
    raise refusal
