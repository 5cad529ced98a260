"""Each line of the files in expressions/ gives in a task what it gives with the installed NumPy."""

from pathlib import Path

import pytest
from comparing import RELEASE, differences, first_release

FILES = sorted((Path(__file__).parent / "expressions").glob("*.txt"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_lines_agree_with_numpy(run, path):
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line]
    usable = [line for line in lines if first_release(line) <= RELEASE]
    assert not (found := differences(run, usable)), "\n".join(found)
    if len(usable) < len(lines):
        pytest.skip(f"{len(lines) - len(usable)} of the lines need a newer NumPy; the others agree")
