"""Calls a function on each row of a CSV, TSV, JSON or Parquet file, and writes the results as they come."""

import argparse
import collections
import contextlib
import itertools
import signal
import sys
import threading
from collections.abc import Iterator
from typing import IO, Any

from pysnek._api.pools.batches import Failure
from pysnek._api.pools.outcomes import OutcomeQueue
from pysnek._api.pools.runner import Runner
from pysnek._api.pools.streams import Stream, stop_streams
from pysnek._api.progress import reporting
from pysnek._api.run_many import run_many
from pysnek._cli.common import (
    UsageError,
    add_grant_options,
    add_run_options,
    explain,
    grant_keywords,
    open_script,
    print_error,
    run_keywords,
    target,
)
from pysnek._cli.compression import is_compressed
from pysnek._cli.destination import Destination
from pysnek._cli.parquet import ParquetWriter
from pysnek._cli.readers import (
    FORMATS,
    Row,
    add_reading_options,
    exact_times,
    format_of,
    input_format,
    input_of,
    is_workbook,
    need_parquet,
    read_rows,
)
from pysnek._cli.writers import ROWS_FOR_A_HEADER, CsvWriter, Record, TsvWriter, UnwritableValue, Writer, fields_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("function", type=target, metavar="file.py:function")
    parser.add_argument("input", nargs="?", default="-", help="a file (default: standard input)")
    add_reading_options(parser)
    group = parser.add_argument_group("writing")
    group.add_argument("-o", "--output", default="-", help="a file (default: standard output)")
    group.add_argument("--to", choices=FORMATS, help="the output's format (default: by its suffix, or the input's)")
    group.add_argument("--into", default="result", help="the column for a result that is no dict (default: result)")
    group.add_argument("--raw", action="store_true", help="put no apostrophe before CSV text that looks like a formula")
    add_grant_options(parser)
    add_run_options(parser)


class _Mapping:
    def __init__(self, options: argparse.Namespace, kind: str, written: str) -> None:
        self._options, self._kind, self._writes_text = options, kind, written != "parquet"
        self._name = "standard input" if options.input == "-" else options.input
        self._rows: collections.deque[Row] = collections.deque()  # those that have been read, and not yet written
        self._unreadable = 0  # Another thread counts these.
        self.done = self._failed = 0

    @property
    def failed(self) -> int:
        return self._failed + self._unreadable

    def _report(self, row: Row, problem: str) -> None:
        number = f" (row {row.number})" if row.place.startswith("line") else ""
        print_error(f"{self._name}, {row.place}{number}: {problem}")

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
            raise UsageError(f"{self._name} has a column 'result' already; name another with --into")
        return {**given, **(exact_times(row) if self._writes_text else {}), name: value}

    def _fail(self, row: Row, error: BaseException) -> None:
        self._failed += 1
        hint = ""
        if isinstance(error, KeyError) and isinstance(row.value, dict) and self._failed == 1:
            hint = f"; the row has {', '.join(map(repr, row.value))}"
        elif isinstance(error, TypeError) and self._kind in ("csv", "tsv") and self._failed == 1:
            hint = "; the values of a CSV file are strs"
        self._report(row, str(error) if isinstance(error, UnwritableValue) else explain(error) + hint)

    def write(self, outcomes: list[Any], writer: Writer) -> None:
        rows, records = [], []
        for outcome in outcomes:
            row = self._rows.popleft()
            if type(outcome) is Failure:
                self._fail(row, outcome.error)
                continue
            try:
                records.append(self._record(row, outcome))
                rows.append(row)
            except UnwritableValue as problem:
                self._fail(row, problem)
        writer.expect(records, rows)
        for row, record in zip(rows, records, strict=True):
            try:
                writer.write(record, row)
                self.done += 1
            except UnwritableValue as problem:
                self._fail(row, problem)


def _output_format(options: argparse.Namespace, kind: str) -> str:
    default = ("jsonl" if kind == "parquet" else kind) if options.output == "-" else None
    if is_workbook(options.output):
        raise UsageError(f"{options.output} would be a workbook; write a .csv file, which any spreadsheet opens")
    written: str = options.to or default or format_of(options.output, "--to")
    if written == "parquet":
        if is_compressed(options.output):
            raise UsageError("Parquet is compressed already; name the output without .gz")
        need_parquet()
    return written


def _writer(file: IO[bytes], written: str, raw: bool, destination: Destination) -> Writer:
    if written in ("csv", "tsv"):
        return (CsvWriter if written == "csv" else TsvWriter)(file, raw, can_rewind=destination.is_file)
    return ParquetWriter(file, destination.spool()) if written == "parquet" else Writer(file)


def _stream(options: argparse.Namespace, inputs: Iterator[Any], destination: Destination) -> Stream:
    """Runs the file's top level first, so that a fault in it is reported once."""
    script, entry = open_script(options.function.file), options.function.function
    keywords: dict[str, Any] = run_keywords(options) | grant_keywords(options) | {"progress": False}
    try:
        runner = Runner(None, (), keywords, entry)
    except ValueError as problem:
        raise UsageError(problem) from None
    try:
        modules = run_many(script, (), entry=entry, **keywords)._programs.imports.own.values()
    except Exception as problem:
        raise UsageError(f"{script}: {explain(problem)}") from None
    destination.protect({found[1]: "a module of the script" for found in modules if isinstance(found, tuple)})
    return Stream(runner, script, inputs, star=False, in_order=True, snapshot=None)


class _Terminated(BaseException):
    pass


@contextlib.contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """SIGTERM still ends the process, but only once the finished rows have been put away."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except _Terminated:
        signal.raise_signal(signal.SIGTERM)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _batches(outcome_queue: OutcomeQueue, least: int) -> Iterator[list[Any]]:
    """Yields the outcomes in batches. The first batch has at least `least` of them, unless the run ends sooner."""
    gathered: list[Any] = []
    while len(gathered) < least and (outcomes := outcome_queue.take_all()):
        gathered += outcomes
    yield gathered
    yield from iter(outcome_queue.take_all, [])
    if outcome_queue.error is not None:
        raise outcome_queue.error


def _write_all(
    options: argparse.Namespace, mapping: _Mapping, outcome_queue: OutcomeQueue, writer: Writer, to: Destination
) -> None:
    least = ROWS_FOR_A_HEADER if isinstance(writer, CsvWriter) and not to.is_file and options.input != "-" else 1
    try:
        with reporting(options.progress) as progress:
            for outcomes in _batches(outcome_queue, least):
                mapping.write(outcomes, writer)
                if mapping.done:
                    to.note_whole_rows(writer.unfinished)
                if progress is not None:
                    progress(mapping.done + mapping.failed, None)
    finally:
        writer.finish()
        if mapping.done:
            to.note_whole_rows(writer.file)
    if mapping.failed and not mapping.done and to.replaces_a_file:
        raise ValueError(f"all {mapping.failed:,} rows failed, so {options.output} is left as it was")


def run(options: argparse.Namespace) -> int:
    script, destination = open_script(options.function.file), Destination(options.output)
    source = sys.stdin.fileno() if options.input == "-" else options.input
    destination.protect({str(script): "the script", source: "the input"})
    kind = input_format(options)
    written = _output_format(options, kind)
    mapping = _Mapping(options, kind, written)
    rows = read_rows(options.input, kind, options)
    first = list(itertools.islice(rows, 1))
    if not first and destination.replaces_a_file:
        raise ValueError(f"the input has no rows, so {options.output} is left as it was")
    with contextlib.redirect_stdout(sys.stderr), _unwinding_when_terminated():
        stream = _stream(options, mapping.inputs(itertools.chain(first, rows)), destination)
        try:
            with destination.opened() as file:
                writer = _writer(file, written, options.raw, destination)
                _write_all(options, mapping, stream.outcome_queue, writer, destination)
        finally:
            stop_streams([stream])
    if not first:
        print_error("pysnek map: the input has no rows")
    if mapping.failed:
        print_error(f"pysnek map: {mapping.failed:,} of {mapping.done + mapping.failed:,} rows failed")
    return 1 if mapping.failed else 0
