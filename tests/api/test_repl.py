"""`pysnek repl`, through a pipe and at a terminal."""

import os
import pty
import select
import subprocess
import sys

import pytest
from oracle import ROOT

INDEX = "from pysnek.device import index"
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
SECONDS_BEFORE_GIVING_UP, SECONDS_BEFORE_PRESSING_AGAIN = 60, 10
# Ctrl-C reaches only a process whose controlling terminal this is.
AT_THE_TERMINAL = """import os, runpy
os.login_tty(os.dup(0))
runpy.run_module("pysnek", run_name="__main__")"""


class Terminal:
    def __init__(self, home, backend):
        self._ours, theirs = pty.openpty()
        command = [sys.executable, "-c", AT_THE_TERMINAL, "repl", "-n", "6", "--backend", backend]
        environment = os.environ | {"HOME": str(home), "TERM": "dumb", "PYTHONPATH": os.pathsep.join(sys.path)}
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=ROOT, env=environment)
        os.close(theirs)

    def type(self, keys, until=">>> ", seconds=SECONDS_BEFORE_GIVING_UP):
        """Gives the lines that appear, up to that text."""
        os.write(self._ours, keys.encode())
        shown = b""
        while not shown.endswith(until.encode()):
            if not select.select([self._ours], [], [], seconds)[0]:
                raise TimeoutError(shown)
            shown += os.read(self._ours, 4096)
        return shown.decode().splitlines()

    def interrupt(self):
        """If a signal comes in the instant before a read blocks, CPython handles it only when the next one comes."""
        try:
            return self.type(CTRL_C, seconds=SECONDS_BEFORE_PRESSING_AGAIN)
        except TimeoutError:
            return self.type(CTRL_C)

    def __enter__(self):
        assert "6 interpreters" in self.type("")[0]
        return self

    def __exit__(self, *details):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


def test_a_conversation_at_a_terminal(backend, tmp_path):
    pytest.importorskip("readline")
    with Terminal(tmp_path, backend) as terminal:
        terminal.type(INDEX + "\n")
        terminal.type("def small(n):\n", until="... ")
        terminal.type("\treturn n < 2\n", until="... ")
        terminal.type("\n")
        assert terminal.type("small(index())\n")[1:3] == ["[4x] False", "[2x] True"]
        # Going up may redraw the prompt after a bare carriage return, which is not the end of the answer.
        assert terminal.type(UP + "\n", until="\n>>> ")[-3:-1] == ["[4x] False", "[2x] True"]
        terminal.type("name = input('who? ') if index() == 0 else ''\n", until="\nwho? ")
        terminal.type("ada\n")
        assert "[1x] 'ada'" in terminal.type("name\n")
        terminal.type("len(name) + 100\n")
        terminal.type(CTRL_D, until="\n")
        assert terminal.process.wait(SECONDS_BEFORE_GIVING_UP) == 0
    with Terminal(tmp_path, backend) as terminal:
        terminal.type("name = 'xy'\n")
        assert "[6x] 102" in terminal.type(UP + UP + "\n", until="\n>>> ")


def test_ctrl_c_at_a_terminal(backend, tmp_path):
    with Terminal(tmp_path, backend) as terminal:
        terminal.type(INDEX + "; import time; x = 1\n")
        terminal.type("index() or input('started'); time.sleep(900); x = 2\n", until="\nstarted")
        assert "KeyboardInterrupt" in terminal.interrupt()
        assert terminal.type("x\n")[1] == "[6x] 1"


def test_the_prompt_groups_equal_outputs(backend):
    typed = f"{INDEX}\ndef parity(n):\n    return n % 2\n\n1 // parity(index() + 1)\nprint('a\\nb')\n1 +* 2\n"
    typed += (
        "index() < 3\nparity\nimport os; os.system('')\nindex()\nx = (1,\n2)\nif index() == 0: print(input())\n\nline\n"
    )
    command = [sys.executable, "-m", "pysnek", "repl", "-n", "30", "--backend", backend]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, cwd=ROOT)
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr) == (0, "")
    assert lines[:4] == ["[15x] 1", "[15x] ZeroDivisionError: integer division or modulo by zero", "[30x] a", "      b"]
    assert any(line.startswith("SyntaxError") for line in lines)
    assert {"[27x] False", "[ 3x] True", "[30x] Unsupported: os.system()"} < set(lines)
    assert lines[-3:] == ["... and 10 other outputs, from 10 interpreters", "[29x] (nothing)", "[ 1x] line"]
