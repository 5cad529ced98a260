"""Writes records as Parquet. A column that passes through from a Parquet file is copied, and so keeps its type."""

import itertools
from collections.abc import Iterator
from typing import IO, Any

from pysnek._cli.common import UsageError
from pysnek._cli.readers import Row, need_parquet
from pysnek._cli.writers import Record, Writer
from pysnek._formats.exact import arrow_column, is_kept

_ROWS_IN_A_GROUP = 1 << 14


def _is_unchanged(value: Any, given: Any) -> bool:
    """Whether a value is the one that was given.

    It is checked both ways, since a column of floats could hold an int.
    """
    return value is given or (is_kept(value, given) and is_kept(given, value))


class ParquetWriter(Writer):
    """A column's type is known only once all its values are, so the tables wait in the spool, as Arrow streams."""

    def __init__(self, file: IO[bytes], spool: IO[bytes]) -> None:
        super().__init__(file)
        self.unfinished = spool
        self._parquet = need_parquet()
        import pyarrow

        self._arrow = pyarrow
        self._types: dict[str, Any] = {}
        self._source = pyarrow.schema([])  # the input's
        self._complete: set[str] | None = None  # the columns that have a value in every row
        self._refused: list[tuple[dict[str, Any], str]] = []  # types that earlier rows do not fit, and why
        self._spans: list[tuple[int, int]] = []  # where each table is in the spool, and its size
        self._is_checked = False  # the records of this batch are known to fit

    def _copied(self, name: str, values: list[Any], rows: list[Row]) -> Any:
        """The input's own cells for this column, so that it keeps its type.

        They cannot be used if a value has been changed to anything but None.
        """
        if name not in self._source.names:
            return None
        if not all(v is None or _is_unchanged(v, row.value[name]) for v, row in zip(values, rows, strict=True)):
            return None

        def stretch(place: int) -> tuple[int, int, bool]:
            return id(rows[place].batch), rows[place].place_in_batch - place, values[place] is None

        kind, chunks = self._source.field(name).type, []
        for (_, _, is_null), group in itertools.groupby(range(len(rows)), stretch):
            places = list(group)
            row, count = rows[places[0]], len(places)
            chunks.append(
                self._arrow.nulls(count, kind) if is_null else row.batch[name].slice(row.place_in_batch, count)
            )
        return self._arrow.chunked_array(chunks, kind).combine_chunks()

    def _table(self, records: list[Record], rows: list[Row]) -> Any:
        if rows[0].batch is not None:
            self._source = rows[0].batch.schema
        columns = {}
        for name in {name: None for record in records for name in record}:
            values = [record.get(name) for record in records]
            copied = self._copied(name, values, rows)
            columns[name] = arrow_column(values, for_a_file=True) if copied is None else copied
        return self._arrow.table(columns or {next(iter(self._types), "result"): self._arrow.nulls(len(rows))})

    def _wider(self, name: str, old: Any, new: Any) -> Any:
        pa = self._arrow
        if old == new or pa.types.is_null(old) or pa.types.is_null(new):
            return new if pa.types.is_null(old) else old
        plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
        kinds = [kind.value_type if pa.types.is_dictionary(kind) else plain.get(kind, kind) for kind in (old, new)]
        wider = pa.unify_schemas([pa.schema({name: kind}) for kind in kinds], promote_options="permissive").types[0]
        # Arrow would make bytes of text, and floats of decimals.
        if any(word in str(kind) and word not in str(wider) for kind in kinds for word in ("string", "decimal")):
            raise TypeError(f"the column {name!r} cannot hold both {old} and {new}")
        return wider

    def _widened(self, table: Any, types: dict[str, Any]) -> Any:
        nulls, names = self._arrow.nulls, set(table.column_names)
        columns = [table[name].cast(kind) if name in names else nulls(len(table), kind) for name, kind in types.items()]
        return self._arrow.table(columns, list(types))

    def _tables(self) -> Iterator[Any]:
        for start, size in self._spans:
            self.unfinished.seek(start)
            yield self._arrow.ipc.open_stream(self.unfinished.read(size)).read_all()

    def _check_types(self, types: dict[str, Any]) -> None:
        """Checks that Parquet has these types, and that the earlier rows fit them."""
        for refused, cause in self._refused:
            if refused == types:
                raise TypeError(cause)
        try:
            self._parquet.ParquetWriter(self._arrow.BufferOutputStream(), self._arrow.schema(types)).close()
            if any(types[name] != kind for name, kind in self._types.items()):
                for table in self._tables():
                    self._widened(table, types)
        except self._arrow.ArrowException as problem:
            self._refused.append((types, str(problem)))
            raise TypeError(str(problem)) from None

    def _set_aside(self, records: list[Record], rows: list[Row]) -> None:
        try:
            table, types = self._table(records, rows), self._types.copy()
            for field in table.schema:
                types[field.name] = self._wider(field.name, types.get(field.name, field.type), field.type)
            self._widened(table, types)
        except self._arrow.ArrowException as problem:
            raise TypeError(str(problem)) from None
        if types != self._types:
            self._check_types(types)
        complete = {name for name in table.column_names if not table[name].null_count}
        self._types, self._complete = types, complete if self._complete is None else complete & self._complete
        start = self.unfinished.seek(0, 2)
        with self._arrow.ipc.new_stream(self.unfinished, table.schema) as stream:
            stream.write_table(table)
        self._spans.append((start, self.unfinished.tell() - start))

    def expect(self, records: list[Record], rows: list[Row]) -> None:
        self._is_checked = True
        try:
            if records:
                self._set_aside(records, rows)
        except (TypeError, ValueError, OverflowError, RecursionError):
            self._is_checked = False

    def _write(self, record: Record, row: Row) -> None:
        if not self._is_checked:
            self._set_aside([record], [row])

    def _schema(self) -> Any:
        """The output's schema.

        It keeps the input's metadata, such as pandas' dtypes, only if all the input's columns are kept.
        """
        kept = {field.name: field for field in self._source if self._types.get(field.name) == field.type}
        fields = [
            kept[name].with_nullable(kept[name].nullable or name not in (self._complete or ()))
            if name in kept
            else self._arrow.field(name, kind)
            for name, kind in self._types.items()
        ]
        return self._arrow.schema(fields, self._source.metadata if len(kept) == len(self._source) else None)

    def finish(self) -> None:
        schema = self._schema()
        try:
            with self._parquet.ParquetWriter(self.file, schema) as writer:
                group: list[Any] = []
                rows = 0
                for number, table in enumerate(self._tables(), 1):
                    group.append(self._arrow.table(self._widened(table, self._types).columns, schema=schema))
                    if (rows := rows + len(table)) >= _ROWS_IN_A_GROUP or number == len(self._spans):
                        writer.write_table(self._arrow.concat_tables(group))
                        group, rows = [], 0
        except self._arrow.ArrowException as problem:
            raise UsageError(f"the results do not fit Parquet's types ({problem}); write JSON Lines") from None
