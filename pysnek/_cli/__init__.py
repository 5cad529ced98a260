"""The `pysnek` command. Each subcommand is a module with a docstring, add_arguments() and run()."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence

from pysnek._base.errors import BackendError
from pysnek._cli import compare, doctor, map, repl, run
from pysnek._cli.common import UsageError, print_error
from pysnek._cli.flags import naming_flags

_COMMANDS = {"run": run, "map": map, "compare": compare, "repl": repl, "doctor": doctor}
_USAGE_ERROR, _INTERRUPTED, _BROKEN_PIPE = 2, 130, 141  # The last two are what a shell shows for SIGINT and SIGPIPE.


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="pysnek", description="Ordinary Python on a GPU.")
    parser.add_argument("--version", action="version", version=f"pysnek {doctor.version_of('pysnek')}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    options, rest = parser.parse_known_args(arguments)
    if rest:
        # A file may follow the options, which only a parser without subcommands allows.
        given = list(sys.argv[1:] if arguments is None else arguments)
        after, blank = given[given.index(options.command) + 1 :], argparse.Namespace(command=options.command)
        options = commands.choices[options.command].parse_intermixed_args(after, blank)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print_error(f"pysnek: {naming_flags(str(message))}")
            status: int = _COMMANDS[options.command].run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again as it ends.
        return _BROKEN_PIPE
    except (UsageError, BackendError, MemoryError, OSError, ValueError) as problem:
        print_error(f"pysnek {options.command}: {naming_flags(str(problem)) or 'out of memory'}")
        return _USAGE_ERROR if isinstance(problem, UsageError) else 1
    return status
