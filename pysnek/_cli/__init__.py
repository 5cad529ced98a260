"""The `pysnek` command. Each subcommand is a module with a docstring, add_arguments() and run()."""

import argparse
import sys
from collections.abc import Sequence

from .._errors import BackendError
from . import repl

_COMMANDS = {"repl": repl}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="pysnek", description="Ordinary Python on a GPU.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    options = parser.parse_args(arguments)
    try:
        status: int = _COMMANDS[options.command].run(options)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (BackendError, MemoryError, OSError, ValueError) as problem:
        print(f"pysnek {options.command}: {problem}", file=sys.stderr)
        return 1
    return status
