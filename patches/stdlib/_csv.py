"""Reads and writes rows of separated values, for the host's csv module."""

from __future__ import annotations

from _runtime import MISSING, Any, Iterable, is_iterable, payload

__version__ = "1.0"
QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)

_DEFAULTS = {"delimiter": ",", "quotechar": '"', "escapechar": None, "doublequote": True, "skipinitialspace": False}
_DEFAULTS |= {"lineterminator": "\r\n", "quoting": QUOTE_MINIMAL, "strict": False}
_END = object()
_dialects = {}
_field_limit = 131072


class Error(Exception):
    pass


def _check_character(name: str, value: object, optional: bool) -> None:
    if not isinstance(value, str) and not (optional and value is None):
        raise TypeError(f'"{name}" must be string{" or None" * optional}, not {type(value).__name__}')
    if value is not None and len(value) != 1:
        raise TypeError(f'"{name}" must be a 1-character string')


class Dialect:
    __slots__ = tuple(_DEFAULTS)

    def __init__(self, dialect: object = None, **options: object) -> None:
        if isinstance(dialect, str):
            dialect = get_dialect(dialect)
        if options.get("quotechar", "") is None and not hasattr(dialect, "quoting"):
            options.setdefault("quoting", QUOTE_NONE)
        for name, default in _DEFAULTS.items():
            value = options.pop(name) if name in options else getattr(dialect, name, default)
            object.__setattr__(self, name, bool(value) if type(default) is bool else value)
        for name in options:
            raise TypeError(f"'{name}' is an invalid keyword argument for this function")
        for name in ("delimiter", "escapechar", "quotechar"):
            _check_character(name, getattr(self, name), name != "delimiter")
        if self.lineterminator is None:
            raise TypeError("lineterminator must be set")
        if not isinstance(self.lineterminator, str):
            raise TypeError('"lineterminator" must be a string')
        if type(self.quoting) is not int:
            raise TypeError('"quoting" must be an integer')
        if not QUOTE_MINIMAL <= self.quoting <= QUOTE_NOTNULL:
            raise TypeError('bad "quoting" value')
        if self.quotechar is None and self.quoting != QUOTE_NONE:
            raise TypeError("quotechar must be set if quoting enabled")

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"attribute '{name}' of '_csv.Dialect' objects is not writable")

    __delattr__ = __setattr__


_PLAIN = Dialect()


def _dialect_of(dialect: object, options: dict) -> Dialect:
    dialect = options.pop("dialect", dialect)
    dialect = get_dialect(dialect) if isinstance(dialect, str) else dialect
    if options or not (dialect is None or type(dialect) is Dialect):
        return Dialect(dialect, **options)
    return dialect or _PLAIN


def register_dialect(name: str, dialect: object = None, /, **options: object) -> None:
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    _dialects[name] = _dialect_of(dialect, options)


def get_dialect(name: str) -> Dialect:
    if name not in _dialects:
        raise Error("unknown dialect")
    return _dialects[name]


def unregister_dialect(name: str) -> None:
    get_dialect(name)
    del _dialects[name]


def list_dialects() -> list[str]:
    return list(_dialects)


def field_size_limit(new_limit: int = MISSING) -> int:
    global _field_limit
    old = _field_limit
    if new_limit is not MISSING:
        if type(new_limit) is not int:
            raise TypeError("limit must be an integer")
        _field_limit = new_limit
    return old


def _split_at_quotes(line: str, dialect: Dialect) -> list | None:
    """A fast path for a line whose only special characters are quotes.

    Returns None unless they enclose whole fields.
    """
    quote, delimiter = dialect.quotechar, dialect.delimiter
    pieces = line.split(quote)
    if not len(pieces) & 1 or len(line) > _field_limit or dialect.quoting == QUOTE_NONNUMERIC:
        return None
    row, first, last = pieces[0].split(delimiter), 1, len(pieces) - 1
    for place in range(2, last + 1, 2):
        after = pieces[place]
        if not after and place < last and dialect.doublequote:
            pieces[place] = quote
        elif row.pop() or not (after[:1] == delimiter or (place == last and not after)):
            return None
        else:
            row.append(pieces[first] if first == place - 1 else "".join(pieces[first:place]))
            row += after.split(delimiter)[1:]
            first = place + 1
    return row


class reader:
    """An iterator over the rows of some lines.

    A line whose only special characters are quotes is split in one go. Any other is stored in `_line` and parsed piece
    by piece, with `_at` as the position.
    """

    __slots__ = ("dialect", "line_num", "_lines", "_line", "_at", "_quote", "_specials")

    def __init__(self, lines: Iterable[str], dialect: object = None, /, **options: object) -> None:
        self._lines, self.line_num = iter(lines), 0
        self.dialect = dialect = _dialect_of(dialect, options)
        self._quote = None if dialect.quoting == QUOTE_NONE else dialect.quotechar
        space = " " if dialect.skipinitialspace else None
        self._specials = [special for special in ("\n", "\r", dialect.escapechar, space, self._quote) if special]

    def __iter__(self) -> reader:
        return self

    def __next__(self) -> list:
        line = self._counted(next(self._lines))
        if not (content := line.rstrip("\r\n")):
            return []
        for special in self._specials:
            if special in content:
                break
        else:
            if self.dialect.quoting != QUOTE_NONNUMERIC and len(content) <= _field_limit:
                return content.split(self.dialect.delimiter)
        if special == self._quote and (row := _split_at_quotes(content, self.dialect)) is not None:
            return row
        self._line, self._at = line, 0
        return self._read_row()

    def _counted(self, line: str) -> str:
        if not isinstance(line, str):
            kind = type(line).__name__
            raise Error(f"iterator should return strings, not {kind} (the file should be opened in text mode)")
        self.line_num += 1
        return line

    def _peek(self) -> str:
        return self._line[self._at : self._at + 1]

    def _read_row(self) -> list:
        row, dialect = [], self.dialect
        while True:
            while dialect.skipinitialspace and self._peek() == " ":
                self._at += 1
            if (first := self._peek()) == self._quote:
                field = self._read_quoted() + self._read_bare()
            elif (field := self._read_bare()) and dialect.quoting == QUOTE_NONNUMERIC and first != dialect.escapechar:
                field = float(field)
            if type(field) is str and len(field) > _field_limit:
                raise Error(f"field larger than field limit ({_field_limit})")
            row.append(field)
            if self._peek() != dialect.delimiter:
                break
            self._at += 1
        if self._line[self._at :].strip("\r\n"):
            raise Error("new-line character seen in unquoted field - do you need to open the file with newline=''?")
        return row

    def _continue_field(self) -> bool:
        """Moves to the next line within a field, and returns whether there was one."""
        if (line := next(self._lines, _END)) is _END and self.dialect.strict:
            raise Error("unexpected end of data")
        self._line, self._at = "" if line is _END else self._counted(line), 0
        return line is not _END

    def _read_until(self, stops: tuple) -> str:
        """Reads up to the first of the stops.

        It searches slices of growing size, so that it seldom scans the whole line.
        """
        start, size = self._at, 64
        while True:
            text = self._line[start : start + size]
            for stop in stops:
                if stop is not None and stop in text:
                    text = text[: text.find(stop)]
            if len(text) < size:
                self._at = start + len(text)
                return text
            size *= 4

    def _read_escaped(self) -> str:
        self._at += 2
        return self._line[self._at - 1 : self._at] or "\n"

    def _read_bare(self) -> str:
        escape, pieces = self.dialect.escapechar, []
        while True:
            pieces.append(self._read_until((self.dialect.delimiter, "\n", "\r", escape)))
            if self._peek() != escape:
                return "".join(pieces)
            pieces.append(self._read_escaped())
            if not self._peek() and pieces[-1] in "\r\n":
                self._continue_field()

    def _read_quoted(self) -> str:
        dialect, quote, pieces = self.dialect, self._quote, []
        self._at += 1
        while True:
            pieces.append(self._read_until((quote, dialect.escapechar)))
            if not (stop := self._peek()):
                if not self._continue_field():
                    return "".join(pieces)
            elif stop == dialect.escapechar:
                pieces.append(self._read_escaped())
            else:
                self._at += 1
                if not dialect.doublequote or self._peek() != quote:
                    break
                pieces.append(quote)
                self._at += 1
        if dialect.strict and dialect.doublequote and self._peek() not in ("", "\r", "\n", dialect.delimiter):
            raise Error(f"'{dialect.delimiter}' expected after '{quote}'")
        # Directly after a closing quote, the escape character is an ordinary one.
        if dialect.doublequote and self._peek() == dialect.escapechar:
            pieces.append(dialect.escapechar)
            self._at += 1
        return "".join(pieces)


class writer:
    __slots__ = ("dialect", "_write", "_specials")

    def __init__(self, file: Any, dialect: object = None, /, **options: object) -> None:
        if not callable(write := getattr(file, "write", None)):
            raise TypeError('argument 1 must have a "write" method')
        self.dialect = dialect = _dialect_of(dialect, options)
        specials = [dialect.delimiter, dialect.quotechar, dialect.escapechar, *dialect.lineterminator]
        self._write, self._specials = write, [special for special in specials if special is not None]

    def writerow(self, row: Iterable, /) -> object:
        if not is_iterable(row):
            raise Error(f"iterable expected, not {type(row).__name__}")
        dialect = self.dialect
        if dialect.quoting == QUOTE_MINIMAL:
            row = [value if type(value) is str else _text_of(value) for value in row]
            # Most rows need no quotes, which is quicker to see in the whole line.
            line = dialect.delimiter.join(row)
            if line and line.count(dialect.delimiter) == len(row) - 1:
                for special in self._specials[1:]:
                    if special in line:
                        break
                else:
                    return self._write(line + dialect.lineterminator)
        fields = [self._field(value) for value in row]
        if fields == [""]:
            if dialect.quoting == QUOTE_NONE:
                raise Error("single empty field record must be quoted")
            fields = [dialect.quotechar * 2]
        return self._write(dialect.delimiter.join(fields) + dialect.lineterminator)

    def writerows(self, rows: Iterable[Iterable], /) -> None:
        for row in rows:
            self.writerow(row)

    def _field(self, value: object) -> str:
        text = _text_of(value)
        quoted = self.dialect.quoting != QUOTE_MINIMAL and _is_always_quoted(value, self.dialect.quoting)
        for special in self._specials:
            if special in text:
                text, quoted = self._protect(text, quoted)
                break
        return f"{self.dialect.quotechar}{text}{self.dialect.quotechar}" if quoted else text

    def _protect(self, text: str, quoted: bool) -> tuple[str, bool]:
        dialect, changes = self.dialect, {}
        for special in [special for special in self._specials if special in text]:
            is_quote = special == dialect.quotechar
            if dialect.quoting == QUOTE_NONE or (
                not dialect.doublequote if is_quote else special == dialect.escapechar
            ):
                if dialect.escapechar is None:
                    raise Error("need to escape, but no escapechar set")
                changes[ord(special)] = dialect.escapechar + special
            else:
                quoted = True
                if is_quote:
                    changes[ord(special)] = special * 2
        return text.translate(changes) if changes else text, quoted


def _text_of(value: object) -> str:
    return payload(value) if isinstance(value, str) else "" if value is None else str(value)


def _is_always_quoted(value: object, quoting: int) -> bool:
    if quoting == QUOTE_NONNUMERIC:
        return not any(hasattr(value, method) for method in ("__index__", "__int__", "__float__", "__complex__"))
    if quoting == QUOTE_STRINGS:
        return isinstance(value, str)
    return quoting == QUOTE_ALL or (quoting == QUOTE_NOTNULL and value is not None)


Reader, Writer = reader, writer
