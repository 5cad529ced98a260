"""Runs the examples in the docstrings of NumPy, or of packages that use it, in tasks and in CPython.

Each docstring is one program, which prints the value of each expression. It passes if a task prints just what CPython
does. A program is left out if CPython cannot finish it, or prints something else on a second run.
"""

import argparse
import ast
import contextlib
import doctest
import importlib
import inspect
import io
import itertools
import os
import re
import tempfile
import warnings
from collections.abc import Iterator

import pysnek

NUMPY_MODULES = (
    "numpy numpy.linalg numpy.fft numpy.random numpy.polynomial numpy.lib.scimath numpy.lib.stride_tricks".split()
)
NUMBER = re.compile(r"[-+]? *(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
SEEDING = "import numpy\nimport numpy as np\nnp.random.seed(1)\n"


def documented(module_name: str) -> Iterator[tuple[str, object]]:
    module = importlib.import_module(module_name)
    for name, value in inspect.getmembers(module):
        owner = getattr(value, "__module__", None) or module_name
        if name.startswith("_") or inspect.ismodule(value) or owner.split(".")[0] != module_name.split(".")[0]:
            continue
        yield f"{module_name}.{name}", value
        if inspect.isclass(value):
            yield from ((f"{module_name}.{name}.{key}", each) for key, each in vars(value).items() if key[0] != "_")


def program_of(docstring: str, module_name: str) -> str:
    lines = []
    for example in doctest.DocTestParser().get_examples(docstring):
        if example.options.get(doctest.SKIP):
            continue
        for statement in ast.parse(example.source.replace("default_rng()", "default_rng(1)")).body:
            text = ast.unparse(statement)
            if isinstance(statement, ast.Expr):
                text = f"if (shown_ := ({text})) is not None: print(repr(shown_))"
            if example.exc_msg:
                text = f"try: exec({text!r})\nexcept Exception as error: print(type(error).__name__)"
            lines.append(text)
    imports = "" if module_name.split(".")[0] == "numpy" else f"from {module_name} import *\n"
    return SEEDING + imports + "\n".join(lines) if lines else ""


def output_of_cpython(source: str) -> str | None:
    import numpy as np

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()) as output,
        warnings.catch_warnings(action="ignore"),
        np.printoptions(),
        np.errstate(),
    ):
        try:
            exec(source, {"__name__": "__main__"})
        except Exception:
            return None
    return output.getvalue()


def programs(module_names: list[str]) -> Iterator[tuple[str, str, str]]:
    """The name, the source and the output of each."""
    seen = {""}
    for module_name in module_names:
        for name, value in documented(module_name):
            with contextlib.suppress(SyntaxError, ValueError):
                source = program_of(inspect.getdoc(value) or "", module_name)
                if source not in seen and not re.search(r"matplotlib|scipy|plt\.", source):
                    seen.add(source)
                    if (output := output_of_cpython(source)) and output == output_of_cpython(source):
                        yield name, source, output


def differs_only_by_rounding(ours: str, theirs: str) -> bool:
    numbers = [[float(number.replace(" ", "")) for number in NUMBER.findall(text)] for text in (ours, theirs)]
    words = ["".join(NUMBER.sub("#", text).split()) for text in (ours, theirs)]
    return words[0] == words[1] and all(abs(x - y) <= 1e-7 * (1 + abs(y)) for x, y in zip(*numbers, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=NUMPY_MODULES)
    modules = parser.parse_args().modules
    counts = dict.fromkeys(("passed", "rounding", "unsupported", "failed"), 0)
    packages = sorted({name.split(".")[0] for name in modules} - {"numpy"})
    for name, source, expected in programs(modules):
        [result] = pysnek.run_many(source, backend=os.environ.get("PYSNEK_BACKEND", "cpu"), imports=packages)
        if result.error is not None:
            outcome = "unsupported" if isinstance(result.error, pysnek.Unsupported) else "failed"
            print(f"{outcome} {name}: {result.error!r:.200}")
        elif result.stdout != expected:
            outcome = "rounding" if differs_only_by_rounding(result.stdout, expected) else "failed"
            pairs = itertools.zip_longest(result.stdout.split("\n"), expected.split("\n"))
            ours, theirs = next(pair for pair in pairs if pair[0] != pair[1])
            print(f"{outcome} {name}: {ours!r:.100}, not {theirs!r:.100}")
        else:
            outcome = "passed"
        counts[outcome] += 1
    print(f"{sum(counts.values())} programs:", ", ".join(f"{count} {outcome}" for outcome, count in counts.items()))


if __name__ == "__main__":
    main()
