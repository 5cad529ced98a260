"""Writes records as CSV, JSON Lines or Parquet. A record that a format cannot hold raises Unfit, and is left out."""

import csv
import dataclasses
import datetime
import decimal
import enum
import fractions
import json
import math
import re
import tempfile
from collections import deque
from collections.abc import Callable
from typing import IO, Any

from .._summary import describe_error
from .common import Mistake
from .readers import need_parquet

_FORMULA = re.compile(r"[\t\r]|\s*[=+@-]")
_NUMBER = re.compile(r"\s*[+-]?[\d.,]*([eE][+-]?\d+)?%?\s*")
_PARQUET_GROUP = 1 << 14
Record = dict[str, Any]


class Unfit(Exception):
    pass


def fields_of(value: Any) -> Record | None:
    """If it is a record."""
    if isinstance(value, dict):
        return {str(name): field for name, field in value.items()}
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    # A class of the script's comes back as a stand-in, with only its attributes.
    is_instance = type(value).__module__ == "__program__" and not hasattr(value, "_value_")
    return vars(value) if is_instance and not isinstance(value, str | int | float | list | tuple) else None


def _plain(value: Any) -> Any:
    """As JSON has it, which has no NaN or infinity."""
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
    if isinstance(value, decimal.Decimal | fractions.Fraction | complex | datetime.timedelta):
        return str(value)
    raise TypeError(f"a {type(value).__name__} has no form as text")


def _as_json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False)


class Writer:
    def __init__(self, file: IO[Any]) -> None:
        self.file = file

    def _write(self, record: Record) -> None:
        self.file.write(_as_json(record) + "\n")

    def write(self, record: Record) -> None:
        try:
            self._write(record)
        except (TypeError, ValueError, OverflowError, RecursionError) as problem:
            raise Unfit(f"its result cannot be written ({describe_error(problem)})") from None

    def expect(self, records: list[Record]) -> None:
        """Is shown each batch before it is written."""

    def finish(self) -> None:
        self.file.flush()


class CsvWriter(Writer):
    def __init__(self, file: IO[str], delimiter: str, raw: bool) -> None:
        super().__init__(file)
        self._raw, self._names = raw, dict[str, None]()
        # Only a line ending that has both characters makes the csv module quote both.
        self._write_fields: Callable[[list[Any]], object] = csv.writer(_UnixLines(file), delimiter=delimiter).writerow

    def _cell(self, value: Any) -> Any:
        """A spreadsheet would run text that looks like a formula, unless an apostrophe comes first."""
        value = value if type(value) in (str, int, float) else _plain(value)
        if isinstance(value, str):
            return value if self._raw or not _FORMULA.match(value) or _NUMBER.fullmatch(value) else "'" + value
        return _as_json(value) if isinstance(value, list | dict) else value

    def expect(self, records: list[Record]) -> None:
        if not self._names and records:
            self._names = {name: None for record in records for name in record}
            self._write_fields(list(map(self._cell, self._names)))

    def _write(self, record: Record) -> None:
        if extra := record.keys() - self._names.keys():
            raise Unfit(
                f"its result has the column {min(extra)!r}, which the first rows lacked; JSON Lines allows that"
            )
        self._write_fields([self._cell(record.get(name)) for name in self._names])


@dataclasses.dataclass
class _UnixLines:
    file: IO[str]

    def write(self, line: str) -> None:
        self.file.write(line.removesuffix("\r\n") + "\n")


class ParquetWriter(Writer):
    """A column's type is known only once all its values are, so the groups wait in a temporary file."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._parquet = need_parquet()
        import pyarrow

        self._arrow, self._schema = pyarrow, pyarrow.schema([])
        self._waiting, self._sizes = tempfile.TemporaryFile(), list[int]()
        self._is_checked = False  # the records of this batch are known to fit

    def _table(self, records: list[Record]) -> Any:
        """Widens the schema for them, or raises."""
        names = {name: None for record in records for name in record}
        table = self._arrow.table({name: [record.get(name) for record in records] for name in names})
        self._schema = self._arrow.unify_schemas([self._schema, table.schema], promote_options="permissive")
        return table

    def _set_aside(self, table: Any) -> None:
        start = self._waiting.tell()
        with self._arrow.ipc.new_stream(self._waiting, table.schema) as stream:
            stream.write_table(table)
        self._sizes.append(self._waiting.tell() - start)

    def expect(self, records: list[Record]) -> None:
        try:
            table = self._table(records)
        except (TypeError, ValueError, OverflowError, self._arrow.ArrowException):
            self._is_checked = False
        else:
            self._is_checked = True
            self._set_aside(table)

    def _write(self, record: Record) -> None:
        if not self._is_checked:
            self._set_aside(self._table([record]))

    def _widened(self, table: Any) -> Any:
        nulls, names = self._arrow.nulls, table.column_names
        columns = [table[field.name] if field.name in names else nulls(len(table)) for field in self._schema]
        return self._arrow.table(columns, self._schema.names).cast(self._schema)

    def finish(self) -> None:
        self._waiting.seek(0)
        try:
            with self._waiting, self._parquet.ParquetWriter(self.file, self._schema) as writer:
                group: list[Any] = []
                rows = 0
                for number, size in enumerate(self._sizes, 1):
                    group.append(self._widened(self._arrow.ipc.open_stream(self._waiting.read(size)).read_all()))
                    if (rows := rows + len(group[-1])) >= _PARQUET_GROUP or number == len(self._sizes):
                        writer.write_table(self._arrow.concat_tables(group))
                        group, rows = [], 0
        except self._arrow.ArrowException as problem:
            raise Mistake(f"the results do not fit Parquet's types ({problem}); write JSON Lines") from None
        super().finish()
