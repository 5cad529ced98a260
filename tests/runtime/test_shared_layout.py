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
