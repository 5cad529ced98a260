"""Turns the conformance scripts, the corpora and the programs of programs/ into cases.

Only the functions and classes of the image are compiled in line. So besides running a script as it is, we run it as a
top level, and then run each of its statements once more as a task.
"""

import ast
import textwrap
from collections.abc import Mapping
from pathlib import Path

from oracle import SCRIPTS
from tiers import Case

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom
_ENDING = "\ndef main(number):\n    STATEMENTS_[number]()\n"
_PROGRAMS = Path(__file__).with_name("programs")
REGRESSION_NAMES = sorted(path.stem for path in _PROGRAMS.glob("*.py"))


def regression(name: str) -> Case:
    """Such a program has functions called check_...(), each of which is run on every variant in range(VARIANTS).

    The compiler sees only those in range(SAMPLED). OPTIONS, if it is there, has keywords for run_many().
    """
    source = (_PROGRAMS / f"{name}.py").read_text(encoding="utf-8")
    body, settings = ast.parse(source).body, {"OPTIONS": {}}
    for each in body:
        if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) in ("SAMPLED", "VARIANTS", "OPTIONS"):
            settings[ast.unparse(each.targets[0])] = ast.literal_eval(each.value)
    checks = [each.name for each in body if isinstance(each, ast.FunctionDef) and each.name.startswith("check_")]
    inputs, sampled = (
        [(check, variant) for variant in range(settings[count]) for check in checks]
        for count in ("VARIANTS", "SAMPLED")
    )
    source += "\ndef main(task):\n    return globals()[task[0]](task[1])\n"
    return Case(name, source, inputs, sampled, settings["OPTIONS"])


def whole_script(name: str) -> Case:
    return Case(name, (SCRIPTS / name).read_text(encoding="utf-8"))


def _as_function(statements: list[ast.stmt], name: str) -> str | None:
    """Gives None for statements that only a top level may have."""
    function = ast.parse(f"def {name}(): pass").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body = statements
    try:
        compile(source := ast.unparse(function), name, "exec")
    except SyntaxError:
        return None
    return source


def script_by_statements(name: str) -> Case:
    """The top level ignores errors, since it is not __main__, and some scripts end by exiting."""
    body = ast.parse((SCRIPTS / name).read_text(encoding="utf-8")).body
    statements = [each for each in body if not isinstance(each, _DEFINITIONS)]
    ignore = ast.ExceptHandler(None, None, [ast.Pass()])
    guarded = [each if isinstance(each, _DEFINITIONS) else ast.Try([each], [ignore], [], []) for each in body]
    source = ast.unparse(ast.Module(guarded, []))
    functions = [function for each in statements if (function := _as_function([each], "statement_"))]
    listed = "".join(f"{function}\nSTATEMENTS_.append(statement_)\n" for function in functions)
    return Case(f"{name} by statements", f"{source}\nSTATEMENTS_ = []\n{listed}{_ENDING}", range(len(functions)))


def corpus_part(programs: Mapping[str, str]) -> Case:
    """Each program's definitions are in a namespace of their own, and the rest of it is a task."""
    lines = ["STATEMENTS_ = []"]
    for name, source in programs.items():
        body = ast.parse(source).body
        end = max((place + 1 for place, each in enumerate(body) if isinstance(each, _DEFINITIONS)), default=0)
        checks = _as_function(body[end:] or [ast.Pass()], "checks_")
        text = f"{ast.unparse(ast.Module(body[:end], []))}\n{checks}"
        lines.append(
            textwrap.dedent(f"""
            exec(compile({text!r}, {name!r}, "exec"), space_ := {{"__name__": "__main__"}})
            STATEMENTS_.append(space_["checks_"])""")
        )
        lines += [f"if False: {ast.unparse(each)}" for each in ast.walk(ast.parse(source)) if _is_import(each)]
    first, *_, last = [*programs, *programs]
    return Case(f"{first} to {last}", "\n".join(lines) + _ENDING, range(len(programs)))


def _is_import(node: ast.AST) -> bool:
    return isinstance(node, (ast.Import, ast.ImportFrom)) and "__future__" not in ast.unparse(node)
