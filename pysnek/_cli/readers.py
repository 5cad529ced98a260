"""Reads the rows of a CSV, JSON Lines or Parquet file, one at a time."""

import argparse
import csv
import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from .common import Mistake, count

FORMATS = "csv", "tsv", "jsonl", "parquet"
_SUFFIXES = {f".{name}": name for name in FORMATS} | {".ndjson": "jsonl", ".json": "jsonl", ".pq": "parquet"}
_DELIMITERS = {",": "','", ";": "';'", "\t": "tab", "|": "'|'"}
_LONGEST_FIELD, _PARQUET_BATCH = 64 << 20, 8192


class Row(NamedTuple):
    place: str
    value: Any
    problem: str = ""  # why it cannot be read
    number: int = 0


def _delimiter(text: str) -> str:
    if len(character := "\t" if text in ("tab", "\\t") else text) != 1:
        raise argparse.ArgumentTypeError("it must be one character, or tab")
    return character


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=FORMATS, help="of the input (default: by its suffix)")
    group.add_argument("--column", help="give the function this column's value, and not the row as a dict")
    group.add_argument("--delimiter", type=_delimiter, help="between the fields of a CSV file (default: a comma)")
    group.add_argument("--encoding", default="utf-8-sig", help="of a text file (default: UTF-8)")
    group.add_argument("--skip", type=count, default=0, metavar="LINES", help="above the header, such as a title")


def format_of(name: str, option: str) -> str:
    if (found := _SUFFIXES.get(Path(name).suffix.lower())) is None:
        subject = "standard input" if name == "-" else name
        raise Mistake(f"cannot tell the format of {subject} from its name; give {option}, one of {', '.join(FORMATS)}")
    return found


def need_parquet() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise Mistake("Parquet needs pyarrow; install it with: pip install 'pysnek[parquet]'") from None
    return pyarrow.parquet


def _check_header(names: list[str], following: list[str] | None, delimiter: str, line: int) -> None:
    named = list(filter(None, names))
    if any("\0" in name for name in names):
        raise Mistake("the header has NUL bytes; if the file is UTF-16, give --encoding utf-16-le")
    is_title = following is not None and len(named) == 1 < len(list(filter(str.strip, following))) - (not names[0])
    others = [other for other in _DELIMITERS if other != delimiter and len(named) == 1 and other in named[0]]
    if others and not named[0].startswith("sep="):
        raise Mistake(
            f"the header is the one column {named[0]!r}; if its fields are separated by {_DELIMITERS[others[0]]}, "
            f"give --delimiter {_DELIMITERS[others[0]]}, and if it is a title, --skip {line}"
        )
    if is_title or others:
        raise Mistake(
            f"line {line} ({named[0]!r}) does not name the columns below it; to pass over it, give --skip {line}"
        )
    if repeated := [name for name in set(named) if named.count(name) > 1]:
        raise Mistake(f"the header has the column {min(repeated)!r} more than once; rename one")


def _csv_records(file: IO[str], delimiter: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    """With the line on which each begins. Spreadsheets save an empty row as a line of delimiters."""
    csv.field_size_limit(_LONGEST_FIELD)
    reader, line = csv.reader(file, delimiter=delimiter, strict=True), skipped + 1
    try:
        for fields in reader:
            if fields == [""] or any(map(str.strip, fields)):
                yield line, fields
            line = skipped + reader.line_num + 1
    except csv.Error as problem:
        raise Mistake(f"line {line} is not valid CSV ({problem}); check its quotes, and --delimiter") from None


def _csv_row(names: list[str], needed: int, line: int, fields: list[str]) -> Row:
    """Columns at the end that have no name and no value do not count."""
    if len(fields) != needed and (len(fields) < needed or any(fields[needed:])):
        problem = f"it has {len(fields)} fields, and the header has {needed} ({', '.join(names)[:80]})"
        return Row(f"line {line}", None, problem)
    return Row(f"line {line}", dict(zip(names, fields, strict=False)))


def _csv_rows(file: IO[str], delimiter: str, skipped: int) -> Iterator[Row]:
    records = _csv_records(file, delimiter, skipped)
    line, header = next(records, (0, []))
    names, first = [name.strip() for name in header], next(records, None)
    _check_header(names, first and first[1], delimiter, line)
    needed = max((place + 1 for place, name in enumerate(names) if name), default=len(names))
    names = [name or f"column {place + 1}" for place, name in enumerate(names[:needed])]
    is_padded = any(name != name.strip() for name in header)
    for line, fields in itertools.chain([first] if first else [], records):
        yield _csv_row(names, needed, line, list(map(str.strip, fields)) if is_padded else fields)


def _json_rows(file: IO[str], skipped: int) -> Iterator[Row]:
    is_first = True
    for line, text in enumerate(file, skipped + 1):
        if not text.strip():
            continue
        try:
            yield Row(f"line {line}", json.loads(text))
        except (ValueError, RecursionError) as problem:
            if is_first and (text.strip() in ("[", "{", "[{") or "\0" in text):
                raise Mistake(
                    "it is not JSON Lines in UTF-8, with one value a line; `jq -c '.[]'` converts an array"
                ) from None
            yield Row(f"line {line}", None, f"it is not valid JSON ({getattr(problem, 'msg', problem)})")
        is_first = False


def _text_rows(name: str, kind: str, options: argparse.Namespace) -> Iterator[Row]:
    source = sys.stdin.fileno() if name == "-" else name
    try:
        with open(source, encoding=options.encoding, newline="", closefd=name != "-") as file:
            for _ in zip(range(options.skip), file, strict=False):
                pass
            delimiter = options.delimiter or ("\t" if kind == "tsv" else ",")
            yield from _json_rows(file, options.skip) if kind == "jsonl" else _csv_rows(file, delimiter, options.skip)
    except UnicodeError as problem:
        raise Mistake(
            f"it is not text in the encoding {options.encoding.removesuffix('-sig')} ({problem}); "
            "name its own with --encoding, such as cp1252 or utf-16"
        ) from None
    except LookupError as problem:
        raise Mistake(problem) from None


def _parquet_rows(name: str) -> Iterator[Row]:
    if name == "-":
        raise Mistake("Parquet cannot be read from a pipe; name a file")
    parquet, number = need_parquet(), 0
    try:
        with open(name, "rb") as file:
            for batch in parquet.ParquetFile(file, pre_buffer=False).iter_batches(_PARQUET_BATCH):
                for value in batch.to_pylist():
                    yield Row(f"row {(number := number + 1)}", value)
    except sys.modules["pyarrow"].ArrowException as problem:
        raise Mistake(f"it cannot be read as Parquet ({problem})") from None


def read_rows(name: str, kind: str, options: argparse.Namespace) -> Iterator[Row]:
    """A fault of one row is that row's problem, and a fault of the file is a Mistake."""
    column, rows = options.column, _parquet_rows(name) if kind == "parquet" else _text_rows(name, kind, options)
    try:
        for number, row in enumerate(rows, 1):
            if column is not None and not row.problem and not (isinstance(row.value, dict) and column in row.value):
                if number == 1 and kind != "jsonl":
                    raise Mistake(f"it has no column {column!r}, only {', '.join(map(repr, row.value))}")
                row = row._replace(problem=f"it has no column {column!r}")
            yield Row(row.place, row.value, row.problem, number)
    except (Mistake, OSError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise Mistake(f"{'standard input' if name == '-' else name}: {reason}") from None


def input_of(row: Row, column: str | None) -> Any:
    return row.value if column is None else row.value[column]
