"""Writes records as CSV, TSV or JSON Lines. A record that the format cannot hold raises UnwritableValue."""

import csv
import dataclasses
import datetime
import decimal
import enum
import fractions
import ipaddress
import json
import math
import pathlib
import re
import uuid
from collections import deque
from typing import IO, Any

from pysnek._api.summary import describe_error
from pysnek._cli.common import UsageError
from pysnek._cli.readers import Row

_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*([eE][+-]?\d+)?%?\s*")
_TSV_SEPARATOR = re.compile(r"[\t\r\n]")
_WRITTEN_AS_TEXT = decimal.Decimal, fractions.Fraction, complex, datetime.timedelta, uuid.UUID, pathlib.PurePath
_ADDRESSES = ipaddress.IPv4Address, ipaddress.IPv6Address, ipaddress.IPv4Network, ipaddress.IPv6Network
ROWS_FOR_A_HEADER = 1000
Record = dict[str, Any]


class UnwritableValue(Exception):
    pass


def fields_of(value: Any) -> Record | None:
    """The fields of a value by name, if it is a record."""
    if isinstance(value, dict):
        fields = {str(name): field for name, field in value.items()}
        if len(fields) < len(value):
            raise UnwritableValue("its result has two keys that are the same as text, such as 1 and '1'")
        return fields
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    # A class of the script's comes back as a stand-in, with only its attributes.
    is_instance = type(value).__module__ == "__program__" and not hasattr(value, "_value_")
    return vars(value) if is_instance and not isinstance(value, str | int | float | list | tuple) else None


def _plain(value: Any) -> Any:
    """Converts a value to what JSON can hold, which does not include NaN or infinity."""
    if isinstance(value, enum.Enum) or hasattr(value, "_value_"):
        return _plain(value._value_)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None if math.isnan(value) else str(value)
    if (fields := fields_of(value)) is not None:
        return {name: _plain(field) for name, field in fields.items()}
    if isinstance(value, list | tuple | set | frozenset | range | deque):
        return list(map(_plain, value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if isinstance(value, _WRITTEN_AS_TEXT + _ADDRESSES):
        return str(value)
    raise TypeError(f"a {type(value).__name__} has no form as text")


def _as_json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False)


class Writer:
    """Writes JSON Lines. Each record comes with the row of the input that it was made from."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.unfinished = file  # which has the rows until finish()

    def _write(self, record: Record, row: Row) -> None:
        self.file.write(f"{_as_json(record)}\n".encode())

    def write(self, record: Record, row: Row) -> None:
        try:
            self._write(record, row)
        except (TypeError, ValueError, OverflowError, RecursionError) as problem:
            raise UnwritableValue(f"its result cannot be written ({describe_error(problem)})") from None

    def expect(self, records: list[Record], rows: list[Row]) -> None:
        """Lets the writer see a batch before it is written."""

    def finish(self) -> None:
        pass


@dataclasses.dataclass
class _UnixLines:
    file: IO[bytes]

    def write(self, line: str) -> None:
        self.file.write(line.removesuffix("\r\n").encode() + b"\n")


class CsvWriter(Writer):
    def __init__(self, file: IO[bytes], raw: bool, can_rewind: bool) -> None:
        """With `can_rewind`, the first rows are written again if later ones turn out to need more columns."""
        super().__init__(file)
        self._first_rows: list[tuple[Record, Row]] | None = [] if can_rewind else None
        self._raw, self._names = raw, dict[str, None]()
        # Only a line ending that has both characters makes the csv module quote both.
        self._lines = csv.writer(_UnixLines(file))

    def _write_fields(self, fields: list[Any]) -> None:
        self._lines.writerow(fields)

    def _cell(self, value: Any) -> Any:
        """A spreadsheet would run text that looks like a formula, unless an apostrophe comes first."""
        value = value if type(value) in (str, int) or (type(value) is float and value == value) else _plain(value)
        if isinstance(value, str):
            return value if self._raw or not _FORMULA.match(value) or _NUMBER.fullmatch(value) else "'" + value
        return _as_json(value) if isinstance(value, list | dict) else value

    def expect(self, records: list[Record], rows: list[Row]) -> None:
        if self._first_rows is not None and len(self._first_rows) >= ROWS_FOR_A_HEADER:
            self._first_rows = None
        if self._names and self._first_rows is None:
            return
        if len(names := self._names | {name: None for record in records for name in record}) == len(self._names):
            return
        if self._names:
            self.file.seek(0)
            self.file.truncate()
        self._names, given = names, rows[0].cells or ()
        try:
            self._write_fields([name if name in given else self._cell(name) for name in names])
        except ValueError as problem:
            raise UsageError(f"the names of the columns cannot be written ({problem})") from None
        for record, row in self._first_rows or ():
            self._write_row(record, row)

    def _write(self, record: Record, row: Row) -> None:
        if not self._names:
            raise UnwritableValue("its result has no columns")
        if extra := record.keys() - self._names.keys():
            raise UnwritableValue(
                f"its result has the column {min(extra)!r}, which the first rows lacked; JSON Lines allows that"
            )
        self._write_row(record, row)
        if self._first_rows is not None:
            self._first_rows.append((record, row))

    def _write_row(self, record: Record, row: Row) -> None:
        cells = row.cells or {}
        self._write_fields(
            [
                cells[name] if name in cells and record.get(name) == row.value[name] else self._cell(record.get(name))
                for name in self._names
            ]
        )


class TsvWriter(CsvWriter):
    def _write_fields(self, fields: list[Any]) -> None:
        texts = ["" if field is None else str(field) for field in fields]
        if any(map(_TSV_SEPARATOR.search, texts)):
            raise ValueError("TSV has no quoting, so it cannot hold a tab or a line break; CSV can")
        self.file.write("\t".join(texts).encode() + b"\n")
