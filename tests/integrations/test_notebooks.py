"""A task's error in the tools that show tracebacks: a real Jupyter kernel, and the standard library's."""

import inspect
import os
import re
import traceback

import pytest
from oracle import ROOT


def test_every_tool_finds_the_same_line(run):
    error = run("def f():\n    x = 1\n    return x // 0\n\nf()")[0].error
    expected = [("<module>", 5), ("f", 3)]
    assert [(entry.name, entry.lineno) for entry in traceback.extract_tb(error.__traceback__)] == expected
    assert [(entry.function, entry.lineno) for entry in inspect.getinnerframes(error.__traceback__)] == expected
    assert [(frame.f_code.co_name, frame.f_lineno) for frame, _ in traceback.walk_tb(error.__traceback__)] == expected


def test_an_uncaught_error_ends_its_cell(backend, tmp_path):
    pytest.importorskip("ipykernel")
    from jupyter_client.manager import KernelManager

    manager = KernelManager(transport="ipc", ip=str(tmp_path / "kernel"), connection_file=str(tmp_path / "kernel.json"))
    manager.start_kernel(env=os.environ | {"PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path)})
    client = manager.client()

    def execute(cell):
        return client.execute(cell, reply=True, stop_on_error=False, timeout=120)["content"]

    try:
        client.start_channels()
        client.wait_for_ready(120)
        execute(f"import pysnek\nbackend = {backend!r}\ndef parse(text):\n    number = int(text)\n    return number")
        for mode in ("Context", "Verbose", "Plain"):
            execute(f"%xmode {mode}")
            for cell, line in [
                ("pysnek.run_many(parse, ['a'], backend=backend).values()", "number = int(text)"),
                ("pysnek.Pool(backend=backend).map(parse, ['a'])", "number = int(text)"),
                ("pysnek.run_many('x = 97\\nint(chr(x))', backend=backend).values()", "int(chr(x))"),
            ]:
                reply = execute(cell)
                assert (reply["ename"], reply["evalue"]) == (
                    "ValueError",
                    "invalid literal for int() with base 10: 'a'",
                )
                shown = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(reply["traceback"]))
                assert re.search(rf"^(-+> \d+)? +{re.escape(line)}$", shown, re.M), shown
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
