"""Each line of the files in expressions/ gives in a task what it gives with the installed NumPy."""

from pathlib import Path

import pytest
from comparing import differences

FILES = sorted((Path(__file__).parent / "expressions").glob("*.txt"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_lines_agree_with_numpy(run, path):
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line]
    assert not (found := differences(run, lines)), "\n".join(found)
