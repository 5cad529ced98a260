"""Runs a function in pysnek and in CPython, checks that the answers agree, and prints both timings."""

import argparse
import contextlib
import importlib.util
import itertools
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

from pysnek._api.compare import compare
from pysnek._base.errors import CaptureError
from pysnek._cli.common import Target, UsageError, add_run_options, count, explain, open_script, run_keywords, target
from pysnek._cli.readers import add_reading_options, input_format, input_of, read_rows

_DEFAULT_COUNT = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("function", type=target, metavar="file.py:function")
    parser.add_argument("input", nargs="?", help="a file of rows, as for map (default: the numbers from 0)")
    parser.add_argument("-n", type=count, help=f"how many inputs (default: all the rows, or {_DEFAULT_COUNT} numbers)")
    add_reading_options(parser)
    add_run_options(parser)


def _load(named: Target) -> Any:
    loader = SourceFileLoader("__program__", str(open_script(named.file).resolve()))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            loader.exec_module(module)
    except Exception as problem:
        raise UsageError(f"{named.file}: {explain(problem)}") from None
    if not callable(function := getattr(module, named.function, None)):
        raise UsageError(f"{named.file} defines no function {named.function!r}")
    return function


def _inputs(options: argparse.Namespace) -> Any:
    if options.input is None:
        return range(_DEFAULT_COUNT if options.n is None else options.n)
    kind = input_format(options)
    rows = list(itertools.islice(read_rows(options.input, kind, options), options.n))
    for row in rows:
        if row.problem:
            raise UsageError(f"{options.input}, {row.place}: {row.problem}")
    return [input_of(row, options.column) for row in rows]


def run(options: argparse.Namespace) -> int:
    try:
        comparison = compare(_load(options.function), _inputs(options), **run_keywords(options))
    except CaptureError as problem:
        raise UsageError(problem) from None
    print(comparison)
    return 0 if comparison else 1
