"""The builtins that call one special method of an object, and print()."""

system = standard_output = None
original_json_encoder, original_json_decoder = [], []  # See core_cu/modules/json/patching.h.
being_shown = set()


@body
def len(container: Any, /) -> int:
    method = special(container, "__len__")
    if method is None:
        raise TypeError(f"object of type '{type_name(container)}' has no len()")
    return checked_length(method())


def checked_length(length: Any) -> int:
    if (length := as_index(length)) < 0:
        raise ValueError("__len__() should return >= 0")
    if length >> 63:
        raise OverflowError("cannot fit 'int' into an index-sized integer")
    return length


@body
def hash(value: Any, /) -> int:
    method = special(value, "__hash__")
    if method is None:
        raise TypeError(f"unhashable type: '{type_name(value)}'")
    return checked_hash(method())


def checked_hash(hashed: Any) -> int:
    if type(hashed) is not int:
        if not isinstance(hashed, int):
            raise TypeError("__hash__ method should return an integer")
        hashed = +payload(hashed)
    return hashed if -(2**63) <= hashed < 2**63 and hashed != -1 else hash(hashed)


@body
def repr(value: Any, /) -> str:
    return check_result(SPECIAL_REPR, special(value, "__repr__")())


def check_result(method: int, result: Any) -> Any:
    """Converts what a special method has returned to what its caller needs: see core_cu/vm/ops/special_results.h."""
    if method == SPECIAL_LEN:
        return checked_length(result)
    if method == SPECIAL_HASH:
        return checked_hash(result)
    if method == SPECIAL_BOOL:
        if type(result) is not bool:
            raise TypeError(f"__bool__ should return bool, returned {type_name(result)}")
    elif type(payload(result)) is not str:
        raise refuse_result("__str__" if method == SPECIAL_STR else "__repr__", "string", result)
    return payload(result) if method == SPECIAL_STR else result


def show_items(container: Any, opening: str, items: Iterable, closing: str, cyclic: str, show: Callable = repr) -> str:
    """Returns the repr of a container, or `cyclic` if the container is found inside itself."""
    identity = id(container)
    if identity in being_shown:
        return cyclic
    being_shown.add(identity)
    try:
        return opening + ", ".join([show(item) for item in items]) + closing
    finally:
        being_shown.discard(identity)


def opts_out(value: Any, method: str) -> bool:
    return getattr(type(value), method, MISSING) is None


def contains_by_protocol(container: Any, item: Any) -> bool:
    method = special(container, "__contains__")
    if method is not None:
        return True if method(item) else False
    if opts_out(container, "__contains__"):
        raise TypeError(f"'{type_name(container)}' object is not a container")
    if not is_iterable(container):
        raise TypeError(f"argument of type '{type_name(container)}' is not iterable")
    return has_equal_item(container, item)


def has_equal_item(items: Iterable, wanted: Any) -> bool:
    for item in items:
        if item is wanted or item == wanted:
            return True
    return False


@body
def print(*values: Any, sep: str | None = " ", end: str | None = "\n", file: Any = None, flush: bool = False) -> None:
    sep, end = " " if sep is None else sep, "\n" if end is None else end
    if not isinstance(sep, str):
        raise TypeError(f"sep must be None or a string, not {type_name(sep)}")
    if not isinstance(end, str):
        raise TypeError(f"end must be None or a string, not {type_name(end)}")
    if file is None and system is not None and system.stdout is not standard_output:
        file = system.stdout
        if file is None:
            return
    write = write_output if file is None else file.write
    started = False
    for value in values:
        if started:
            write(sep)
        write(str(value))
        started = True
    write(end)
    if flush and file is not None:
        file.flush()
