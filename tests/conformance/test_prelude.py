"""The prelude's files share one namespace with the natives, so no linter can tell whether their names resolve."""

import ast
import dis
import types

from oracle import ROOT

import pysnek

PRELUDE = ROOT / "patches" / "prelude"
ORDER = (PRELUDE / "order.txt").read_text().split()


def defined_names(condition="True"):
    source = "import sys, builtins\nview = sys.modules['_runtime']\n"
    source += f"[name for name in dir(view) if {condition}] + dir(builtins)"
    return set(pysnek.run_many(source, backend="cpu").values()[0])


def globals_read(code):
    instructions = list(dis.get_instructions(code))
    own = {each.argval for each in instructions if each.opname == "STORE_NAME"} | {"__name__", "__annotations__"}
    yield from (
        each.argval for each in instructions if each.opname in ("LOAD_GLOBAL", "LOAD_NAME") and each.argval not in own
    )
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from globals_read(constant)


def test_order_lists_every_file():
    assert sorted(ORDER) == sorted(str(path.relative_to(PRELUDE)) for path in PRELUDE.rglob("*.py"))


def test_every_global_of_the_prelude_resolves():
    defined = defined_names()
    for name in ORDER:
        code = compile("from __future__ import annotations\n" + (PRELUDE / name).read_text(), name, "exec")
        assert set(globals_read(code)) - defined == set(), name


def test_every_name_that_patches_take_from_the_prelude_resolves():
    defined = defined_names("getattr(view, name, view) is not view")
    for path in (ROOT / "patches").rglob("*.py"):
        imports = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        assert {alias.name for node in imports if node.module == "_runtime" for alias in node.names} <= defined, path
