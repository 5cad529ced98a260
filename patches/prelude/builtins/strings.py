"""The parts of str, bytes and bytearray that need Python code: keywords, and arguments with special methods."""


def is_bytes_like(value: object) -> bool:
    return isinstance(value, (bytes, bytearray)) or special(value, "__buffer__") is not None


def buffer_bytes(value: object) -> bytes:
    if type(value) is bytes:
        return value
    if isinstance(value, (bytes, bytearray)):
        return bytes(payload(value))
    if type(value) is memoryview:
        return value.tobytes()
    if method := special(value, "__buffer__"):
        return method(0).tobytes()
    raise TypeError(f"a bytes-like object is required, not '{type_name(value)}'")


def bytes_of_iterable(source: object, cls: type, refusal: str) -> object:
    if is_bytes_like(source):
        return cls(buffer_bytes(source))
    if isinstance(source, str) or not (special(source, "__iter__") or special(source, "__getitem__")):
        raise TypeError(refusal.format(type_name(source)))
    return cls([as_index(item) for item in source])


def bytes_of_object(source: object) -> bytes:
    if type(source) is bytes:
        return source
    if method := special(source, "__bytes__"):
        if not isinstance(result := method(), bytes):
            raise refuse_result("__bytes__", "bytes", result)
        return payload(result)
    return bytes_of_iterable(source, bytes, "cannot convert '{}' object to bytes")


def construct_bytes(cls: type, source: object, encoding: object, errors: object) -> object:
    if isinstance(source, str) and encoding is not MISSING:
        return cls(str.encode(source, encoding, "strict" if errors is MISSING else errors))
    if cls is bytes and encoding is errors is MISSING and special(source, "__bytes__"):
        return bytes_of_object(source)
    if isinstance(source, str):
        raise TypeError("string argument without an encoding")
    if encoding is not MISSING or errors is not MISSING:
        raise TypeError(f"{'errors' if encoding is MISSING else 'encoding'} without a string argument")
    try:
        count = as_index(source) if special(source, "__index__") else None
    except TypeError:
        count = None
    if count is None:
        return bytes_of_iterable(source, cls, f"cannot convert '{{}}' object to {cls.__name__}")
    if count.bit_length() > 62:
        raise OverflowError("cannot fit 'int' into an index-sized integer")
    return cls(count)


@constructor(bytes)
def _(source: object = b"", encoding: object = MISSING, errors: object = MISSING) -> bytes:
    if type(source) is memoryview and encoding is errors is MISSING:
        return source.tobytes()
    return construct_bytes(bytes, source, encoding, errors)


@constructor(bytearray)
def _(source: object = b"", encoding: object = MISSING, errors: object = MISSING) -> bytearray:
    return construct_bytes(bytearray, source, encoding, errors)


@constructor(str)
def _(object: object = MISSING, encoding: object = MISSING, errors: object = MISSING) -> str:
    if object is MISSING:
        return ""
    if encoding is MISSING and errors is MISSING:
        return check_result(SPECIAL_STR, special(object, "__str__")())
    if isinstance(object, str):
        raise TypeError("decoding str is not supported")
    if not is_bytes_like(object):
        raise TypeError(f"decoding to str: need a bytes-like object, {type_name(object)} found")
    encoding, errors = "utf-8" if encoding is MISSING else encoding, "strict" if errors is MISSING else errors
    return buffer_bytes(object).decode(encoding, errors)


def plain_string_key(key: object) -> object:
    if type(key) is not slice:
        return as_index(key)
    return slice(*[None if part is None else as_index(part) for part in (key.start, key.stop, key.step)])


def extend_string_type(cls: type, words: str) -> None:
    @extend(cls, "len iter getitem contains repr compare add mul rmul mod " + words)
    class _:
        def __getitem__(self, key: object, /) -> object:
            return payload(self)[plain_string_key(key)]

        def __contains__(self, part: object, /) -> bool:
            return (buffer_bytes(part) if is_bytes_like(part) else as_index(part)) in payload(self)

        def __mul__(self, times: object, /) -> object:
            return NotImplemented if special(times, "__index__") is None else payload(self) * as_index(times)

        __rmul__ = __mul__

        def __mod__(self, values: object, /) -> object:
            return format_by_percent(payload(self), values)

        def __rmod__(self, template: object, /) -> object:
            return cls.__mod__(template, self) if isinstance(template, cls) else NotImplemented

        def split(self, /, sep: object = None, maxsplit: int = -1) -> list:
            return cls.split(self, sep, maxsplit)

        def rsplit(self, /, sep: object = None, maxsplit: int = -1) -> list:
            return cls.rsplit(self, sep, maxsplit)

        def splitlines(self, /, keepends: bool = False) -> list:
            return cls.splitlines(self, bool(keepends))

        def expandtabs(self, /, tabsize: int = 8) -> object:
            return cls.expandtabs(self, tabsize)


extend_string_type(str, "hash")
extend_string_type(bytes, "hash")
extend_string_type(bytearray, "setitem delitem iadd imul")


@extend(str, "")
class _:
    __format__ = format_builtin

    def __str__(self) -> str:
        return payload(self)

    def __getnewargs__(self) -> tuple:
        return (payload(self),)

    def encode(self, /, encoding: str = "utf-8", errors: str = "strict") -> bytes:
        return encode_text(payload(self), encoding, errors)

    def format(self, /, *args: object, **kwargs: object) -> str:
        text = format_simply(payload(self), args, kwargs)
        return format_fields(payload(self), args, kwargs, [], 2) if text is None else text

    def format_map(self, mapping: object, /) -> str:
        text = format_simply(payload(self), (), mapping)
        return format_fields(payload(self), None, mapping, [], 2) if text is None else text

    def translate(self, table: object, /) -> str:
        found = {}
        for code in map(ord, payload(self)):
            try:
                found[code] = table[code]
            except LookupError:
                pass
        return str.translate(self, found)

    @staticmethod
    def maketrans(x: object, y: object = MISSING, z: object = "", /) -> dict:
        if y is MISSING:
            if type(x) is not dict:
                raise TypeError("if you give only one argument to maketrans it must be a dict")
            for key in x:
                if not isinstance(key, (str, int)):
                    raise TypeError("keys in translate table must be strings or integers")
                if isinstance(key, str) and len(key) != 1:
                    raise ValueError("string keys in translate table must be of length 1")
            return {ord(key) if isinstance(key, str) else key: value for key, value in x.items()}
        if type(x) is type(y) is type(z) is str and len(x) == len(y):
            return translation_table(x, y, z)
        for number, argument in ((2, y), (3, z)):
            if not isinstance(argument, str):
                raise TypeError(f"maketrans() argument {number} must be str, not {type_name(argument)}")
        if not isinstance(x, str):
            raise TypeError("first maketrans argument must be a string if there is a second argument")
        if len(x) != len(y):
            raise ValueError("the first two maketrans arguments must have equal length")
        return translation_table(payload(x), payload(y), payload(z))


@body
def bytes_from_hex(text: str, /) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"fromhex() argument must be str, not {type_name(text)}")
    result, index = bytearray(), 0
    while index < len(text):
        if text[index] in " \t\n\r\v\f":
            index += 1
            continue
        for place in (index, index + 1):
            if place == len(text) or text[place] not in "0123456789abcdefABCDEF":
                raise ValueError(f"non-hexadecimal number found in fromhex() arg at position {place}")
        result.append(int(text[index : index + 2], 16))
        index += 2
    return bytes(result)


def extend_bytes_type(base: type) -> None:
    @extend(base, "")
    class _:
        def __buffer__(self, flags: int, /) -> object:
            return memoryview(self)

        def __add__(self, other: object, /) -> object:
            return payload(self) + buffer_bytes(other)

        def join(self, iterable_of_bytes: object, /) -> object:
            return base.join(self, [buffer_bytes(item) if is_bytes_like(item) else item for item in iterable_of_bytes])

        def decode(self, /, encoding: str = "utf-8", errors: str = "strict") -> str:
            return decode_bytes(buffer_bytes(self), encoding, errors)

        def translate(self, table: object, /, delete: object = b"") -> object:
            return base.translate(self, table, delete)

        def hex(self, /, sep: object = MISSING, bytes_per_sep: int = 1) -> str:
            digits, step = base.hex(self), 2 * abs(as_index(bytes_per_sep))
            if sep is not MISSING and len(sep) != 1:
                raise ValueError("sep must be length 1.")
            if sep is MISSING or not step:
                return digits
            first = -(-len(digits) % step) if bytes_per_sep > 0 else 0
            return chr(ord(sep)).join([digits[max(at, 0) : at + step] for at in range(first, len(digits), step)])

        @classmethod
        def fromhex(cls, string: str, /) -> object:
            return cls(bytes_from_hex(string))

        @staticmethod
        def maketrans(frm: object, to: object, /) -> bytes:
            old, new, table = buffer_bytes(frm), buffer_bytes(to), bytearray(range(256))
            if len(old) != len(new):
                raise ValueError("maketrans arguments must have same length")
            for index, byte in enumerate(old):
                table[byte] = new[index]
            return bytes(table)


extend_bytes_type(bytes)
extend_bytes_type(bytearray)


@extend(bytes, "")
class _:
    def __bytes__(self) -> bytes:
        return payload(self)

    def __getnewargs__(self) -> tuple:
        return (payload(self),)


@extend(bytearray, "")
class _:
    __hash__ = None

    def __init__(self, /, source: object = b"", encoding: object = MISSING, errors: object = MISSING) -> None:
        payload(self)[:] = construct_bytes(bytearray, source, encoding, errors)

    def __setitem__(self, key: object, value: object, /) -> None:
        if type(key) is not slice:
            value = as_index(value)
        elif isinstance(value, (str, int, float)):
            raise TypeError("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
        else:
            value = bytearray(value)
        payload(self)[plain_string_key(key)] = value

    def __repr__(self) -> str:
        return type_name(self) + repr(payload(self)).removeprefix("bytearray")

    def __iadd__(self, other: object, /) -> bytearray:
        payload(self).extend(buffer_bytes(other))
        return self

    def __delitem__(self, key: object, /) -> None:
        del payload(self)[plain_string_key(key)]

    def extend(self, iterable_of_ints: object, /) -> None:
        items = list(iterable_of_ints) if isinstance(iterable_of_ints, str) else iterable_of_ints
        payload(self).extend(bytes_of_iterable(items, bytearray, "can't extend bytearray with {}"))

    def remove(self, value: int, /) -> None:
        if (index := payload(self).find(as_index(value))) < 0:
            raise ValueError("value not found in bytearray")
        del payload(self)[index]

    def clear(self) -> None:
        del payload(self)[:]

    def copy(self) -> bytearray:
        return payload(self)[:]

    def reverse(self) -> None:
        payload(self)[:] = payload(self)[::-1]
