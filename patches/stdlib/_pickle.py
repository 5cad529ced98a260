"""Quick `dumps` and `loads` for builtin data. Anything else goes to the Python code of the host's `pickle` module.

That module imports its public names from here, after it has defined its own versions of them.
"""

from __future__ import annotations

from struct import pack, unpack_from

from _runtime import Any, Unsupported, load_module

_BORROWED = {name: name for name in ("PickleError", "PicklingError", "UnpicklingError")}
_BORROWED |= {name: "_" + name for name in ("Pickler", "Unpickler", "dump", "load")}
__all__ = [*_BORROWED, "dumps", "loads"]

# Larger data would be cut into batches and frames.
_MOST_ITEMS, _MOST_BYTES = 999, 60_000
_SMALL_INTS = [b"K" + number.to_bytes() for number in range(256)]
_STR_HEADS = [b"\x8c" + length.to_bytes() for length in range(256)]
_TUPLE_ENDS = (None, b"\x85\x94", b"\x86\x94", b"\x87\x94")
_NUMBER_FORMATS = {0x47: (">d", 8), 0x4D: ("<H", 2), 0x4A: ("<i", 4), 0x6A: ("<I", 4)}
_CONSTANTS = {0x4E: None, 0x88: True, 0x89: False, 0x29: ()}


class PickleBuffer:
    def __new__(cls, buffer: Any) -> PickleBuffer:
        raise Unsupported("pickle.PickleBuffer")


class _Unusual(Exception):
    """The general code must do the work."""


def __getattr__(name: str) -> Any:
    if name not in _BORROWED:
        raise AttributeError(f"module '_pickle' has no attribute '{name}'")
    return getattr(load_module("pickle"), _BORROWED[name])


def _int_record(number: int) -> bytes:
    if 0 <= number < 65536:
        return pack("<cH", b"M", number)
    if -(2**31) <= number < 2**31:
        return pack("<ci", b"J", number)
    if (size := (~number if number < 0 else number).bit_length() // 8 + 1) > 255:
        raise _Unusual
    return b"\x8a" + size.to_bytes() + number.to_bytes(size, "little", signed=True)


def _write(items: Any, pieces: list[bytes], memo: dict[int, int]) -> None:
    """Writes each of the items. Opcode 0x94 adds the value that precedes it to the memo."""
    for value in items:
        cls = type(value)
        if cls is int:
            pieces.append(_SMALL_INTS[value] if 0 <= value < 256 else _int_record(value))
        elif cls is float:
            pieces.append(pack(">cd", b"G", value))
        elif cls is bool or value is None:
            pieces.append(b"N" if value is None else b"\x88" if value else b"\x89")
        elif (identity := id(value)) in memo:
            place = memo[identity]
            pieces.append(b"h" + place.to_bytes() if place < 256 else pack("<cI", b"j", place))
        elif cls is str or cls is bytes:
            memo[identity], data = len(memo), value.encode() if cls is str else value
            if len(data) >= 256:
                pieces.append(pack("<cI", b"X" if cls is str else b"B", len(data)))
            else:
                pieces.append(_STR_HEADS[len(data)] if cls is str else b"C" + len(data).to_bytes())
            pieces.append(data)
            pieces.append(b"\x94")
        elif (cls is not list and cls is not dict and cls is not tuple) or (count := len(value)) > _MOST_ITEMS:
            raise _Unusual
        elif cls is tuple:
            pieces.append(b"(" if count > 3 else b"" if count else b")")
            if count:
                _write(value, pieces, memo)
                if identity in memo:
                    raise _Unusual  # It contains itself.
                memo[identity] = len(memo)
                pieces.append(b"t\x94" if count > 3 else _TUPLE_ENDS[count])
        else:
            memo[identity] = len(memo)
            pieces.append(b"]\x94" if cls is list else b"}\x94")
            if count > 1:
                pieces.append(b"(")
            if count:
                _write(value if cls is list else [part for pair in value.items() for part in pair], pieces, memo)
                pieces.append((b"e" if count > 1 else b"a") if cls is list else b"u" if count > 1 else b"s")


def dumps(obj: Any, protocol: int | None = None, *, fix_imports: bool = True, buffer_callback: Any = None) -> bytes:
    pickle = load_module("pickle")
    chosen = pickle.DEFAULT_PROTOCOL if protocol is None else 5 if protocol == -1 else protocol
    if type(chosen) is int and 4 <= chosen <= 5 and buffer_callback is None:
        try:
            _write((obj,), pieces := [], {})
        except (_Unusual, RecursionError, UnicodeError):
            pass
        else:
            if len(body := b"".join(pieces) + b".") < _MOST_BYTES:
                return (
                    pack("<BBBQ", 0x80, chosen, 0x95, len(body)) if len(body) >= 4 else bytes((0x80, chosen))
                ) + body
    return pickle._dumps(obj, protocol, fix_imports=fix_imports, buffer_callback=buffer_callback)


def _read(data: bytes) -> Any:
    """Runs the opcodes that protocols 4 and 5 use for builtin data. The commonest are tested first."""
    stack, outer_stacks, memo, at = [], [], [], 2
    while True:
        code = data[at]
        at += 1
        if code == 0x94:  # MEMOIZE
            memo.append(stack[-1])
        elif code == 0x8C or code == 0x43:  # SHORT_BINUNICODE, SHORT_BINBYTES
            start, at = at + 1, at + 1 + data[at]
            stack.append(data[start:at].decode() if code == 0x8C else data[start:at])
        elif code == 0x4B or code == 0x68:  # BININT1, BINGET
            stack.append(data[at] if code == 0x4B else memo[data[at]])
            at += 1
        elif code == 0x28:  # MARK
            outer_stacks.append(stack)
            stack = []
        elif code == 0x5D or code == 0x7D:  # EMPTY_LIST, EMPTY_DICT
            stack.append([] if code == 0x5D else {})
        elif code == 0x65 or code == 0x75 or code == 0x74:  # APPENDS, SETITEMS, TUPLE
            items, stack = stack, outer_stacks.pop()
            if code == 0x65:
                stack[-1].extend(items)
            elif code == 0x74:
                stack.append(tuple(items))
            else:
                for index in range(0, len(items), 2):
                    stack[-1][items[index]] = items[index + 1]
        elif code in _NUMBER_FORMATS:  # BINFLOAT, BININT2, BININT, LONG_BINGET
            layout, size = _NUMBER_FORMATS[code]
            number = unpack_from(layout, data, at)[0]
            stack.append(memo[number] if code == 0x6A else number)
            at += size
        elif code in _CONSTANTS:
            stack.append(_CONSTANTS[code])
        elif 0x85 <= code <= 0x87 and len(stack) >= code - 0x84:  # TUPLE1, TUPLE2, TUPLE3
            stack[0x84 - code :] = [tuple(stack[0x84 - code :])]
        elif code == 0x61:  # APPEND
            stack[-2].append(stack.pop())
        elif code == 0x73:  # SETITEM
            item, key = stack.pop(), stack.pop()
            stack[-1][key] = item
        elif code == 0x95 and at + 8 + unpack_from("<Q", data, at)[0] <= len(data):  # FRAME
            at += 8
        elif code == 0x2E:  # STOP
            return stack.pop()
        else:
            raise _Unusual


def loads(data: bytes, /, **options: Any) -> Any:
    if type(data) is bytes and not options and data.startswith((b"\x80\x04", b"\x80\x05")):
        try:
            return _read(data)
        except Exception:  # The general code also raises the right error for data that is malformed.
            pass
    return load_module("pickle")._loads(data, **options)
