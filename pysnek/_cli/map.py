"""Calls a function on each row of a CSV, JSON Lines or Parquet file, and writes the results as they come."""

import argparse
import collections
import contextlib
import itertools
import os
import sys
from collections.abc import Iterator
from typing import Any

from .._api import run_many
from .._pools.runner import Failure, Runner
from .._pools.streams import Stream, stop_streams
from .._progress import reporting
from .common import Mistake, add_run_options, complain, explain, open_script, run_keywords, target
from .readers import FORMATS, Row, add_reading_options, format_of, input_of, need_parquet, read_rows
from .writers import CsvWriter, ParquetWriter, Record, Unfit, Writer, fields_of

_ROWS_FOR_A_HEADER = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("function", type=target, metavar="file.py:function")
    parser.add_argument("input", nargs="?", default="-", help="a file (default: standard input)")
    add_reading_options(parser)
    group = parser.add_argument_group("writing")
    group.add_argument("-o", "--output", default="-", help="a file (default: standard output)")
    group.add_argument("--to", choices=FORMATS, help="the output's format (default: by its suffix, or the input's)")
    group.add_argument("--into", default="result", help="the column for a result that is no dict (default: result)")
    group.add_argument("--raw", action="store_true", help="put no apostrophe before CSV text that looks like a formula")
    add_run_options(parser)


class _Mapping:
    def __init__(self, options: argparse.Namespace, kind: str) -> None:
        self._options, self._kind = options, kind
        self._name = "standard input" if options.input == "-" else options.input
        self._rows: collections.deque[Row] = collections.deque()  # those that have been read, and not yet written
        self._unreadable = 0  # Another thread counts these.
        self.done = self._failed = 0

    @property
    def failed(self) -> int:
        return self._failed + self._unreadable

    def _report(self, row: Row, problem: str) -> None:
        number = f" (row {row.number})" if row.place.startswith("line") else ""
        complain(f"{self._name}, {row.place}{number}: {problem}")

    def inputs(self, rows: Iterator[Row]) -> Iterator[Any]:
        for row in rows:
            if row.problem:
                self._unreadable += 1
                self._report(row, row.problem)
            else:
                self._rows.append(row)
                yield input_of(row, self._options.column)

    def _record(self, row: Row, value: Any) -> Record:
        if (fields := fields_of(value)) is not None:
            return fields
        given, name = row.value if isinstance(row.value, dict) else {"input": row.value}, self._options.into
        if name in given and name == "result":
            raise Mistake(f"{self._name} has a column 'result' already; name another with --into")
        return {**given, name: value}

    def _fail(self, row: Row, error: BaseException) -> None:
        self._failed += 1
        hint = ""
        if isinstance(error, KeyError) and isinstance(row.value, dict) and self._failed == 1:
            hint = f"; the row has {', '.join(map(repr, row.value))}"
        elif isinstance(error, TypeError) and self._kind in ("csv", "tsv") and self._failed == 1:
            hint = "; the values of a CSV file are strs"
        self._report(row, str(error) if isinstance(error, Unfit) else explain(error) + hint)

    def write(self, outcomes: list[Any], writer: Writer) -> None:
        rows, records = [], []
        for outcome in outcomes:
            row = self._rows.popleft()
            if type(outcome) is Failure:
                self._fail(row, outcome.error)
            else:
                rows.append(row)
                records.append(self._record(row, outcome))
        writer.expect(records)
        for row, record in zip(rows, records, strict=True):
            try:
                writer.write(record)
                self.done += 1
            except Unfit as problem:
                self._fail(row, problem)
        writer.file.flush()


def _output_format(options: argparse.Namespace, kind: str) -> str:
    if options.output != "-" and options.input != "-" and os.path.exists(options.output):
        if os.path.exists(options.input) and os.path.samefile(options.input, options.output):
            raise Mistake(f"{options.output} is the input too, and writing it would lose its rows; name another output")
    usual = ("jsonl" if kind == "parquet" else kind) if options.output == "-" else None
    written: str = options.to or usual or format_of(options.output, "--to")
    if written == "parquet":
        need_parquet()
    return written


@contextlib.contextmanager
def _writer(options: argparse.Namespace, written: str, stdout: int) -> Iterator[Writer]:
    mode: dict[str, Any] = {"mode": "wb"} if written == "parquet" else {"mode": "w", "encoding": "utf-8", "newline": ""}
    try:
        file = open(stdout if options.output == "-" else options.output, **mode, closefd=options.output != "-")
    except OSError as problem:
        raise Mistake(f"cannot write {options.output}: {problem.strerror}") from None
    with file:
        if written in ("csv", "tsv"):
            writer: Writer = CsvWriter(file, "\t" if written == "tsv" else ",", options.raw)
        else:
            writer = ParquetWriter(file) if written == "parquet" else Writer(file)
        try:
            yield writer
        finally:
            writer.finish()


def _stream(options: argparse.Namespace, inputs: Iterator[Any]) -> Stream:
    """Runs the file's top level first, so that a fault in it is reported once."""
    script, entry = open_script(options.function.file), options.function.function
    keywords: dict[str, Any] = run_keywords(options) | {"progress": False}
    try:
        runner = Runner(None, (), keywords, entry)
    except ValueError as problem:
        raise Mistake(problem) from None
    try:
        run_many(script, (), entry=entry, **keywords)
    except Exception as problem:
        raise Mistake(f"{script}: {explain(problem)}") from None
    return Stream(runner, script, inputs, star=False, in_order=True)


def run(options: argparse.Namespace) -> int:
    open_script(options.function.file)
    kind = options.format or format_of(options.input, "--format")
    written, mapping, stdout = _output_format(options, kind), _Mapping(options, kind), sys.stdout.fileno()
    # The output is opened only once the input has proved readable.
    rows = read_rows(options.input, kind, options)
    first = list(itertools.islice(rows, 1))
    with contextlib.redirect_stdout(sys.stderr), reporting(options.progress) as progress:
        stream = _stream(options, mapping.inputs(itertools.chain(first, rows)))
        try:
            with _writer(options, written, stdout) as writer:
                least = _ROWS_FOR_A_HEADER if options.input != "-" else 1
                while outcomes := stream.outflow.take_all(least):
                    mapping.write(outcomes, writer)
                    least = 1
                    if progress is not None:
                        progress(mapping.done + mapping.failed, None)
                if stream.outflow.error is not None:
                    raise stream.outflow.error
        finally:
            stop_streams([stream])
    if not first:
        complain("pysnek map: the input has no rows")
    if mapping.failed:
        complain(f"pysnek map: {mapping.failed:,} of {mapping.done + mapping.failed:,} rows failed")
    return 1 if mapping.failed else 0
