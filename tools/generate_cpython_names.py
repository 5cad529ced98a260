"""Writes patches/prelude/modules/cpython_names.py.

Run it with Python 3.12 on Linux, with pandas, after building the core.
"""

import ast
import contextlib
import functools
import importlib
import inspect
import pkgutil
import subprocess
import sys
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

import pysnek

PATCHES = Path(__file__).resolve().parent.parent / "patches"
OUTPUT = PATCHES / "prelude" / "modules" / "cpython_names.py"

# Objects whose classes no module names.
SAMPLES = """
    {}.keys(); {}.values(); {}.items(); iter([]); sys.stdin; sys.stdin.buffer; sys.stdout; sys.stdout.buffer; sys.flags
    sys.float_info; sys.int_info; sys.hash_info; sys.version_info; hashlib.md5(); hashlib.sha3_256(); hashlib.blake2b()
    zlib.compressobj(); zlib.decompressobj(); _csv.reader([]); _csv.writer(sys.stdout); threading.Lock()
    threading.RLock(); asyncio.new_event_loop(); time.gmtime(0); contextvars.copy_context()
"""
# The classes that stand for others of another name.
COUNTERPARTS = {
    **{f"pandas.{name}": f"pandas.{name}" for name in ("Timestamp", "Timedelta", "Series", "Index", "DataFrame")},
    "pandas.api.typing.NaTType": "pandas._missing.NaTType",
    "io.BufferedRandom": "_files.binary.BinaryFile",
}
# Real instances have these only at times, or the stand-in's __getattr__ decides.
LEFT_ALONE = {
    "builtins.OSError": "characters_written",
    "_pickle.Pickler": "bin dispatch_table fast memo",
    "_pickle.Unpickler": "memo",
    "io.IOBase": "name mode",
    "types.TracebackType": "tb_next",
    "codecs.StreamWriter": "seek",
    "pandas.Series": "cat list sparse struct",
}

# Runs in a task. It gives where the stand-in's class is to be found, and which of the names it lacks.
PROBE = """
import importlib, sys

def probe(case):
    module, expression, names = case
    runtime = sys.modules["_runtime"]
    importlib.import_module(module)
    if expression.isidentifier():
        if not runtime.has_member(sys.modules[module], expression):
            return None
        cls = getattr(sys.modules[module], expression)
    else:
        cls = type(eval(expression, {module: sys.modules[module], "sys": sys}))
    if not isinstance(cls, type):
        return None
    found = {name: runtime.class_lookup(cls, name, probe) for name in names}
    lacking = [name for name in names if found[name] is probe or type(found[name]) is runtime.lacking_attribute]
    holders = [("_runtime", {name: getattr(runtime, name, None) for name in dir(runtime)})]
    holders += [(name, vars(each)) for name, each in sys.modules.items() if name != "_runtime"]
    places = [(name, key) for name, namespace in holders for key, value in namespace.items() if value is cls]
    places.sort(key=lambda place: (place[0] != "_runtime", place[0] != module))
    return places[0], lacking
"""


def public(names: Iterable[str]) -> set[str]:
    return {name for name in names if not name.startswith("_")}


def real_modules() -> dict[str, ModuleType]:
    """Those for which patches/ has stand-ins."""
    paths = [path.relative_to(PATCHES / "stdlib").with_suffix("") for path in PATCHES.glob("stdlib/**/*.py")]
    names = sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)
    standard = [name for name in names if name.partition(".")[0] in sys.stdlib_module_names and "._" not in name]
    return {name: importlib.import_module(name) for name in ["builtins", *standard]}


def names_when_fresh(name: str) -> tuple[set[str], set[str]]:
    """The star's names and all public ones, in a process that has imported no submodule for other reasons."""
    source = f"import {name} as m; print((getattr(m, '__all__', None), list(vars(m))))"
    listed, present = ast.literal_eval(subprocess.check_output([sys.executable, "-I", "-c", source], text=True))
    return set(public(present) if listed is None else listed), public(present)


def lacking_submodules(modules: dict[str, ModuleType]) -> Iterator[str]:
    for name, module in modules.items():
        for found in pkgutil.iter_modules(getattr(module, "__path__", ()), f"{name}."):
            if found.name not in modules and "._" not in found.name:
                yield found.name


def assigned_attributes(source: str) -> set[str]:
    nodes = [node for node in ast.walk(ast.parse(textwrap.dedent(source))) if isinstance(node, ast.Attribute)]
    return {node.attr for node in nodes if isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"}


@functools.cache
def assigned_by_stand_ins() -> set[str]:
    return set().union(*[assigned_attributes(path.read_text()) for path in PATCHES.rglob("*.py")])


def attributes_of(cls: type) -> list[str]:
    """With those that a class written in Python gives its instances, unless a stand-in may do so too."""
    names = public(dir(cls))
    with contextlib.suppress(OSError, TypeError):
        names |= public(assigned_attributes(inspect.getsource(cls.__init__))) - assigned_by_stand_ins()
    for base, left in LEFT_ALONE.items():
        if issubclass(cls, pkgutil.resolve_name(base)):
            names -= set(left.split())
    return sorted(names)


def classes_to_probe(modules: dict[str, ModuleType]) -> Iterator[tuple[str, str, type]]:
    for name, module in modules.items():
        for key in sorted(public(vars(module))):
            if isinstance(cls := getattr(module, key), type):
                yield name, key, cls
    for sample in filter(None, map(str.strip, SAMPLES.replace("\n", ";").split(";"))):
        name = sample.partition(".")[0]
        yield name if name in modules else "builtins", sample, type(eval(sample, dict(modules)))
    for real, stand_in in COUNTERPARTS.items():
        yield *stand_in.rsplit(".", 1), pkgutil.resolve_name(real)


def lacking_attributes(modules: dict[str, ModuleType]) -> dict[str, dict[str, tuple[str, set[str]]]]:
    classes = list(classes_to_probe(modules))
    cases = [(module, expression, attributes_of(cls)) for module, expression, cls in classes]
    table = {}
    for (_, _, cls), found in zip(classes, pysnek.run_many(PROBE, cases, entry="probe", backend="cpu").values()):  # noqa: B905
        if found and found[1]:
            (module, key), names = found
            table.setdefault(module, {}).setdefault(key, (cls.__name__, set()))[1].update(names)
    return table


def text_of(names: Iterable[str], indent: int) -> str:
    """A literal in which each name has a space on both sides."""
    lines = textwrap.wrap(" ".join(sorted(names)), 114 - indent) or [""]
    text = "\n".join(f'"{" " * (not number)}{line} "' for number, line in enumerate(lines))
    return f"({text})" if len(text) > 60 else text


def main() -> None:
    warnings.simplefilter("ignore")
    modules = real_modules()
    names = {name: names_when_fresh(name) for name in modules}
    lines = [f'"""The names of CPython 3.12, for lacking.py. Generated by tools/{Path(__file__).name}. Do not edit."""']
    lines += ["", "# By module, what `import *` brings.", "STAR_NAMES = {"]
    lines += [f'"{name}": {text_of(star, 8)},' for name, (star, _) in names.items()]
    lines += ["}", "# The other public names.", "OTHER_NAMES = {"]
    lines += [f'"{name}": {text_of(every - star, 8)},' for name, (star, every) in names.items() if every - star]
    lines += ["}", f"LACKING_SUBMODULES = {text_of(lacking_submodules(modules), 4)}"]
    lines += ["# By the module and name under which a class is found: CPython's name for it, and what it lacks."]
    lines += ["LACKING_ATTRIBUTES = {"]
    for module, classes in sorted(lacking_attributes(modules).items()):
        rows = [f'"{key}": ("{label}", {text_of(each, 16)}),' for key, (label, each) in sorted(classes.items())]
        lines += [f'"{module}": {{', *rows, "},"]
    OUTPUT.write_text("\n".join([*lines, "}", ""]))
    subprocess.run([sys.executable, "-m", "ruff", "format", "-q", OUTPUT], check=True)


if __name__ == "__main__":
    main()
