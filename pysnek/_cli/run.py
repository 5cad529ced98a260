"""Runs a script many times, each in its own interpreter, and prints what each printed."""

import argparse
import collections
import sys

from pysnek._api.results import Results
from pysnek._api.run_many import run_many
from pysnek._cli.common import (
    UsageError,
    add_grant_options,
    add_run_options,
    count,
    explain,
    grant_keywords,
    open_script,
    print_error,
    run_keywords,
    show_traceback,
)
from pysnek._serialize.results.output import pass_on

_MAX_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script")
    parser.add_argument("-n", type=count, default=1, help="how many times (default: 1)")
    parser.add_argument("--values", action="store_true", help="print the value of the script's final expression too")
    parser.add_argument("--stdin", action="store_true", help="read standard input, and give each run all of it")
    add_grant_options(parser)
    add_run_options(parser)


def _report(results: Results) -> int:
    errors = results.errors
    first = next(iter(errors.values()))
    if isinstance(first, SystemExit) and len(results) == 1:
        if not isinstance(first.code, int):
            print_error(str(first.code))
        return first.code if isinstance(first.code, int) else 1
    if not isinstance(first, SystemExit):
        show_traceback(first)
    groups = collections.defaultdict(list)
    for index, error in errors.items():
        groups[explain(error)].append(index)
    if len(results) > 1:
        for text, indices in sorted(groups.items(), key=lambda group: -len(group[1]))[:_MAX_SHOWN]:
            print_error(f"task {indices[0]}{f' and {len(indices) - 1:,} more' * (len(indices) > 1)}: {text}")
        print_error(
            f"pysnek run: {len(errors):,} of {len(results):,} tasks failed; --seed {results.seed} repeats the run"
        )
    codes = {
        error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else 1 for error in errors.values()
    }
    return codes.pop() if len(codes) == 1 else 1


def run(options: argparse.Namespace) -> int:
    script, stdin = open_script(options.script), sys.stdin.read() if options.stdin else None
    try:
        results = run_many(script, [{}] * options.n, stdin=stdin, **run_keywords(options), **grant_keywords(options))
    except SyntaxError as problem:
        print_error(f"pysnek run: {explain(problem)}")
        return 1
    except ValueError as problem:
        raise UsageError(problem) from None
    sys.stderr.write(results.setup_stderr)
    if options.values:
        for index, result in enumerate(results):
            pass_on(results._printed(index))
            if result.value is not None:
                print(repr(result.value))
    else:
        pass_on(results._all_printed())
    sys.stdout.flush()
    return _report(results) if results.errors else 0
