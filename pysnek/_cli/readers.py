"""Reads the rows of a CSV, TSV, JSON or Parquet file, one at a time."""

import argparse
import csv
import functools
import gzip
import itertools
import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from pysnek._cli.common import UsageError, count
from pysnek._cli.compression import is_compressed

FORMATS = "csv", "tsv", "jsonl", "parquet"
_SUFFIXES = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".json": "json", ".pq": "parquet"}
_WORKBOOKS = ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"
_SAVE_AS_CSV = "in your spreadsheet, save the sheet as CSV in UTF-8, and name that file"
# By its first bytes, what to say of a file that is not the text which its name promises.
_NOT_TEXT = {
    b"\x1f\x8b": "it is compressed with gzip; give it a name that ends in .gz, or pipe it through gunzip",
    b"PK\x03\x04": f"it is a workbook or another ZIP archive; unpack it, or {_SAVE_AS_CSV}",
    b"\xd0\xcf\x11\xe0": f"it is a workbook; {_SAVE_AS_CSV}",
}
_DELIMITERS = {",": "','", ";": "';'", "\t": "tab", "|": "'|'"}
_LINES_OF_A_PREAMBLE = 10
_QUOTED = re.compile(r'"[^"]*"')
_LONGEST_FIELD, _PARQUET_BATCH = 64 << 20, 8192


class Row(NamedTuple):
    place: str
    value: Any
    problem: str = ""  # why it cannot be read
    number: int = 0
    cells: dict[str, str] | None = None  # of CSV and TSV: the text as it is in the file
    batch: Any = None  # of Parquet: the RecordBatch that has the row
    place_in_batch: int = 0
    fine_times: tuple[str, ...] = ()  # the batch's columns of times with nanoseconds


def _delimiter(text: str) -> str:
    if len(character := "\t" if text in ("tab", "\\t") else text) != 1:
        raise argparse.ArgumentTypeError("it must be one character, or tab")
    return character


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=[*FORMATS, "json"], help="of the input (default: by its suffix)")
    group.add_argument("--column", help="give the function this column's value, and not the row as a dict")
    group.add_argument("--delimiter", type=_delimiter, help="between the fields of a CSV file (default: a comma)")
    group.add_argument("--encoding", default="utf-8-sig", help="of a text file (default: UTF-8)")
    group.add_argument("--skip", type=count, default=0, metavar="LINES", help="above the header, such as a title")


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def is_workbook(name: str) -> bool:
    return _suffix(name) in _WORKBOOKS


def format_of(name: str, option: str) -> str:
    if (found := _SUFFIXES.get(_suffix(name))) is None:
        subject = "standard input" if name == "-" else name
        raise UsageError(
            f"cannot tell the format of {subject} from its name; give {option}, one of {', '.join(FORMATS)}"
        )
    return found


def input_format(options: argparse.Namespace) -> str:
    if is_workbook(options.input):
        raise UsageError(f"{options.input} is a workbook, which pysnek cannot read; {_SAVE_AS_CSV}")
    kind: str = options.format or format_of(options.input, "--format")
    return kind


def need_parquet() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise UsageError("Parquet needs pyarrow; install it with: pip install 'pysnek[parquet]'") from None
    return pyarrow.parquet


def _check_delimiter(header: str, following: str, delimiter: str, line: int) -> None:
    """Looks for signs of a wrong delimiter: another one that the header and the first row both have outside quotes."""
    header, following = _QUOTED.sub("", header), _QUOTED.sub("", following)
    for other, name in _DELIMITERS.items():
        if other != delimiter and other in header and (other in following or not following):
            raise UsageError(
                f"the header on line {line} has both {_DELIMITERS[delimiter]} and {name}; say which separates its "
                f"fields, with --delimiter {name} or --delimiter {_DELIMITERS[delimiter]}"
            )


def _check_header(names: list[str], following: list[str] | None, delimiter: str, is_given: bool, line: int) -> None:
    named = list(filter(None, names))
    if any("\0" in name for name in names):
        raise UsageError("the header has NUL bytes; if the file is UTF-16, give --encoding utf-16-le")
    is_title = following is not None and len(named) == 1 < len(list(filter(str.strip, following))) - (not names[0])
    others = [other for other in _DELIMITERS if other != delimiter and len(named) == 1 and other in named[0]]
    if is_given and following is not None:
        others = [other for other in others if other in "".join(following)]
    if others and not named[0].startswith("sep="):
        raise UsageError(
            f"the header is the one column {named[0]!r}; if its fields are separated by {_DELIMITERS[others[0]]}, "
            f"give --delimiter {_DELIMITERS[others[0]]}, and if it is a title, --skip {line}"
        )
    if is_title or others:
        raise UsageError(
            f"line {line} ({named[0]!r}) does not name the columns below it; to pass over it, give --skip {line}"
        )
    if repeated := [name for name in set(named) if named.count(name) > 1]:
        raise UsageError(f"the header has the column {min(repeated)!r} more than once; rename one")


def _csv_records(
    lines: Iterator[str], delimiter: str, has_quoting: bool, has_spaced_quotes: bool, skipped: int
) -> Iterator[tuple[int, list[str]]]:
    """Yields each record with the number of its first line. Spreadsheets save an empty row as a line of delimiters."""
    csv.field_size_limit(_LONGEST_FIELD)
    quoting: Any = csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=delimiter, strict=True, quoting=quoting, skipinitialspace=has_spaced_quotes)
    line = skipped + 1
    try:
        for fields in reader:
            if fields == [""] or any(map(str.strip, fields)):
                yield line, fields
            line = skipped + reader.line_num + 1
    except csv.Error as problem:
        raise UsageError(f"line {line} is not valid CSV ({problem}); check its quotes, and --delimiter") from None


def _csv_row(names: list[str], is_padded: bool, line: int, fields: list[str]) -> Row:
    """Columns at the end that have no name and no value do not count."""
    if len(fields) != (needed := len(names)) and (len(fields) < needed or any(fields[needed:])):
        problem = f"it has {len(fields)} fields, and the header has {needed} ({', '.join(names)[:80]})"
        if line <= _LINES_OF_A_PREAMBLE:
            problem += "; if the true header is further down, give --skip"
        return Row(f"line {line}", None, problem)
    cells = dict(zip(names, fields, strict=False))
    return Row(
        f"line {line}", {name: cell.strip() for name, cell in cells.items()} if is_padded else cells, "", 0, cells
    )


def _csv_rows(file: IO[str], kind: str, options: argparse.Namespace) -> Iterator[Row]:
    delimiter, skipped = options.delimiter or ("\t" if kind == "tsv" else ","), options.skip
    lines, copy, top = itertools.tee(file, 3)
    has_spaced_quotes = f'{delimiter} "' in _QUOTED.sub('"', next(filter(str.strip, top), ""))
    records = _csv_records(lines, delimiter, kind == "csv", has_spaced_quotes, skipped)
    line, header = next(records, (0, []))
    names, first = [name.strip() for name in header], next(records, None)
    _check_header(names, first and first[1], delimiter, options.delimiter is not None, line)
    if options.delimiter is None and kind == "csv" and len(names) > 1:
        *above, below = itertools.islice(copy, first[0] - skipped) if first else [*copy, ""]
        _check_delimiter("".join(above), below, delimiter, line)
    if options.delimiter is None and kind == "tsv" and names and all(map(_QUOTED.fullmatch, names)):
        raise UsageError(
            "the header's names are in quotes, and TSV has no quoting; give --format csv --delimiter tab to take "
            "them off, or only --delimiter tab to keep them"
        )
    del copy, top  # They would hold every line that is read.
    needed = max((place + 1 for place, name in enumerate(names) if name), default=len(names))
    is_padded = any(name != name.strip() for name in header)
    for place in range(needed):
        if not names[place]:
            names[place] = f"column {place + 1}"
            while names.count(names[place]) > 1:
                names[place] += "_"
    del names[needed:]
    for line, fields in itertools.chain([first] if first else [], records):
        yield _csv_row(names, is_padded, line, fields)


def _json_row(line: int, text: str) -> Row:
    try:
        return Row(f"line {line}", json.loads(text))
    except (ValueError, RecursionError) as problem:
        return Row(f"line {line}", None, f"it is not valid JSON ({getattr(problem, 'msg', problem)})")


def _array_rows(text: str, first_line: int) -> Iterator[Row]:
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as problem:
        place = f", on line {first_line + problem.lineno - 1}" if isinstance(problem, json.JSONDecodeError) else ""
        cause = getattr(problem, "msg", problem)
        raise UsageError(f"it begins as a JSON array, but is not a valid one ({cause}{place})") from None
    return (Row(f"row {number}", value) for number, value in enumerate(values, 1))


def _json_rows(file: IO[str], kind: str, skipped: int) -> Iterator[Row]:
    """The first line tells JSON Lines from an array, unless it is a whole array and the only line."""
    lines = ((line, text) for line, text in enumerate(file, skipped + 1) if text.strip())
    if (start := next(lines, None)) is None:
        return
    first, text = _json_row(*start), start[1].strip()
    if "\0" in text:
        raise UsageError("it has NUL bytes; if the file is UTF-16, give --encoding utf-16-le")
    if first.problem and text.startswith("[") and (kind == "json" or not text.endswith("]")):
        yield from _array_rows(start[1] + file.read(), start[0])
        return
    if first.problem and text.startswith("{") and text.endswith(("{", "[")):
        raise UsageError(
            "it is an object of several lines, and neither an array of rows nor JSON Lines; "
            "`jq -c '.NAME[]'` takes the rows out of it"
        )
    if first.problem and kind == "json" and not text.startswith("{"):
        raise UsageError(f"line {start[0]} is not JSON; to pass over it, give --skip {start[0]}")
    if isinstance(first.value, list) and (kind == "json" or set(map(type, first.value)) == {dict}):
        if (second := next(lines, None)) is not None:
            if (following := _json_row(*second)).problem and kind == "json":
                raise UsageError(f"it is a JSON array, followed on line {second[0]} by something that is not JSON")
            yield first
            first = following
        elif kind == "json":
            yield from _array_rows(text, start[0])
            return
        else:
            raise UsageError("it is one JSON array of objects; for a row from each, give --format json")
    yield first
    yield from itertools.starmap(_json_row, lines)


def _text_rows(name: str, kind: str, options: argparse.Namespace) -> Iterator[Row]:
    source = sys.stdin.fileno() if name == "-" else name
    opener: Any = gzip.open if is_compressed(name) else functools.partial(open, closefd=name != "-")
    try:
        with opener(source, "rt", encoding=options.encoding, newline="") as file:
            for _ in zip(range(options.skip), file, strict=False):
                pass
            yield from (
                _csv_rows(file, kind, options) if kind in ("csv", "tsv") else _json_rows(file, kind, options.skip)
            )
    except UnicodeError as problem:
        for start, advice in _NOT_TEXT.items():
            if isinstance(problem, UnicodeDecodeError) and problem.object.startswith(start):
                raise UsageError(advice) from None
        raise UsageError(
            f"it is not text in the encoding {options.encoding.removesuffix('-sig')} ({problem}); "
            "name its own with --encoding, such as cp1252 or utf-16"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as problem:
        raise UsageError(f"it is not a whole gzip file ({problem})") from None
    except LookupError as problem:
        raise UsageError(problem) from None


def _cell_value(cell: Any) -> Any:
    """A date or a timestamp outside Python's years, 1 to 9999, becomes its text in ISO 8601."""
    try:
        return cell.as_py()
    except OverflowError:
        kind = str(cell.type)
        if not kind.startswith(("date", "timestamp")):
            raise
    text = str(np.datetime64(cell.value, "D" if kind.startswith("date32") else getattr(cell.type, "unit", "ms")))
    return text + "+00:00" if getattr(cell.type, "tz", None) else text


def _batch_values(batch: Any, column: str | None) -> Iterator[tuple[Any, str]]:
    """Yields each row's value and its problem, if it has one."""
    try:
        values = batch.to_pylist()
    except OverflowError:
        values = None
    if values is not None:
        yield from zip(values, itertools.repeat(""))
        return
    for cells in zip(*batch.columns, strict=True):
        row, problem = {}, ""
        for name, cell in zip(batch.schema.names, cells, strict=True):
            try:
                row[name] = cell.as_py() if name == column else _cell_value(cell)
            except OverflowError:
                row[name], problem = None, f"its {name!r} is beyond the range of Python's dates and times"
        yield row, problem


def _parquet_rows(name: str, column: str | None) -> Iterator[Row]:
    if name == "-":
        raise UsageError("Parquet cannot be read from a pipe; name a file")
    parquet, number = need_parquet(), 0
    try:
        with open(name, "rb") as file:
            for batch in parquet.ParquetFile(file, pre_buffer=False).iter_batches(_PARQUET_BATCH):
                if len(set(names := batch.schema.names)) < len(names):
                    raise UsageError(f"it has the column {max(names, key=names.count)!r} more than once; rename one")
                times = tuple(field.name for field in batch.schema if str(field.type) == "time64[ns]")
                for place, (value, problem) in enumerate(_batch_values(batch, column)):
                    number += 1
                    yield Row(f"row {number}", value, problem, batch=batch, place_in_batch=place, fine_times=times)
    except (sys.modules["pyarrow"].ArrowException, ValueError, OverflowError) as error:
        raise UsageError(f"it cannot be read as Parquet ({error})") from None


def read_rows(name: str, kind: str, options: argparse.Namespace) -> Iterator[Row]:
    """Yields the file's rows.

    A row that cannot be read has a `problem`, and a file that cannot be read raises UsageError.
    """
    column = options.column
    rows = _parquet_rows(name, column) if kind == "parquet" else _text_rows(name, kind, options)
    try:
        for number, row in enumerate(rows, 1):
            if column is not None and not row.problem and not (isinstance(row.value, dict) and column in row.value):
                if number == 1 and kind not in ("json", "jsonl"):
                    raise UsageError(f"it has no column {column!r}, only {', '.join(map(repr, row.value))}")
                row = row._replace(problem=f"it has no column {column!r}")
            yield Row(row.place, row.value, row.problem, number, *row[4:])
    except (UsageError, OSError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise UsageError(f"{'standard input' if name == '-' else name}: {reason}") from None


def exact_times(row: Row) -> dict[str, str]:
    """The text of each time that has nanoseconds, which the row's `datetime.time` has lost."""
    cells = {name: row.batch[name][row.place_in_batch] for name in row.fine_times}
    return {name: cell.cast("string").as_py() for name, cell in cells.items() if cell.is_valid and cell.value % 1000}


def input_of(row: Row, column: str | None) -> Any:
    return row.value if column is None else row.value[column]
