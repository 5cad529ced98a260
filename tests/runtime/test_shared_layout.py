"""The Python side of the core's structs and constants is generated, and must match what the compiler lays out."""

import ctypes
import re
import subprocess
import sys
from pathlib import Path

import pytest
from oracle import ROOT

from pysnek._base import shared


def test_the_generated_files_are_current():
    done = subprocess.run([sys.executable, ROOT / "tools" / "generate_shared.py", "--check"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_ctypes_puts_every_field_where_the_compiler_does():
    checked = 0
    for text in Path(shared.__file__).read_text().split("\nclass "):
        if header := re.match(r"(\w+)\(Struct\)", text):
            struct, offsets = getattr(shared, header[1]), re.findall(r'\("(\w+)", .*# at (\d+)', text)
            assert offsets == [(name, str(getattr(struct, name).offset)) for name, _ in struct._fields_]
            assert ctypes.sizeof(struct) == struct.SIZE
            checked += 1
    assert checked == len(shared.Struct.__subclasses__())


def test_a_misspelt_field_is_an_error():
    with pytest.raises(AttributeError):
        shared.Job.zeroed().limits.step = 1


@pytest.mark.parametrize(("left", "right"), [("A()", "B()"), ("1", "B()"), ("A()", "1"), ("None", "B()")])
def test_each_operator_has_the_core_s_number_in_the_prelude(run, left, right):
    """Every method declines, so the prelude tries them all, and then raises the error with the symbol."""
    names = "add sub mul truediv floordiv mod and or xor lshift rshift pow matmul".split()
    methods = [f"__{form}{name}__" for name in names for form in ("", "r", "i")]
    methods += [f"__{name}__" for name in ("lt", "le", "eq", "ne", "gt", "ge")]
    symbols = "+ - * / // % & | ^ << >> ** @".split()
    statements = [f"x = x {symbol} y" for symbol in [*symbols, "<", "<=", "==", "!=", ">", ">="]]
    statements += [f"x {symbol}= y" for symbol in symbols]
    source = f"""
log = []
def noting(name):
    return lambda self, other: log.append((type(self).__name__, name)) or NotImplemented
A, B = (type(name, (), {{method: noting(method) for method in {methods}}}) for name in "AB")
for statement in {statements}:
    try:
        exec(statement, {{"x": {left}, "y": {right}}})
    except TypeError as error:
        log.append(str(error))
log"""
    exec(source, expected := {})
    assert run(source).values() == [expected["log"]]
