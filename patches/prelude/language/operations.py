"""The protocols behind operators and statements, for the cases that the VM cannot handle itself."""


def as_table(rows: dict[int, tuple]) -> list:
    """A list that is indexed by the keys, which is quicker to read than the dict."""
    return [rows.get(number) for number in range(max(rows) + 1)]


# The symbol of each operator, and the name of its method.
BINARY_OPERATORS = {
    BINARY_ADD: ("+", "add"),
    BINARY_SUBTRACT: ("-", "sub"),
    BINARY_MULTIPLY: ("*", "mul"),
    BINARY_DIVIDE: ("/", "truediv"),
    BINARY_FLOOR_DIVIDE: ("//", "floordiv"),
    BINARY_MODULO: ("%", "mod"),
    BINARY_AND: ("&", "and"),
    BINARY_OR: ("|", "or"),
    BINARY_XOR: ("^", "xor"),
    BINARY_SHIFT_LEFT: ("<<", "lshift"),
    BINARY_SHIFT_RIGHT: (">>", "rshift"),
    BINARY_POWER: ("**", "pow"),
    BINARY_MATRIX_MULTIPLY: ("@", "matmul"),
}
# By the number that the core passes: the symbol, and the forward, reflected and in-place methods. Only an augmented
# assignment has the last.
BINARY_METHODS = as_table(
    {
        operator + flag: (symbol, f"__{name}__", f"__r{name}__", f"__i{name}__" if flag else None)
        for operator, (symbol, name) in BINARY_OPERATORS.items()
        for flag in (0, IN_PLACE_CODE)
    }
)
# The symbol of each comparison, its method, and the method that compares the operands the other way round.
COMPARISONS = {
    COMPARISON_LESS: ("<", "__lt__", "__gt__"),
    COMPARISON_LESS_EQUAL: ("<=", "__le__", "__ge__"),
    COMPARISON_EQUAL: ("==", "__eq__", "__eq__"),
    COMPARISON_NOT_EQUAL: ("!=", "__ne__", "__ne__"),
    COMPARISON_GREATER: (">", "__gt__", "__lt__"),
    COMPARISON_GREATER_EQUAL: (">=", "__ge__", "__le__"),
}
# The same by the number that the core passes, with None for a method that it has tried already.
COMPARISON_METHODS = as_table(
    {
        comparison + flag: (symbol, None if flag else forward, mirrored)
        for comparison, (symbol, forward, mirrored) in COMPARISONS.items()
        for flag in (0, LEFT_TRIED_CODE)
    }
)
SEQUENCES = (list, tuple, str, bytes, bytearray)


def try_method(subject: object, name: str, other: object) -> object:
    found = class_lookup(type(subject), name, MISSING)
    if type(found) is function:
        return found(subject, other)
    return NotImplemented if found is MISSING else special(subject, name)(other)


def binary_operation(number: int, left: object, right: object) -> object:
    """Applies a binary operator. `number` is an index of BINARY_METHODS."""
    symbol, _, reflected, in_place = BINARY_METHODS[number]
    ours, theirs = type(left), type(right)
    # This is a fast path for cases like `2 * vector`, where only the right operand's reflected method can apply.
    if ours is int or ours is float:
        if type(only := class_lookup(theirs, reflected)) is function and payload(right) is right:
            result = only(right, left)
            return finish_binary(number, left, right, True) if result is NotImplemented else result
    # A builtin sequence concatenates or repeats only after the other operand's method has returned NotImplemented.
    asked = (
        symbol in ("+", "*")
        and type(ours) is type
        and ours in SEQUENCES
        and type(class_lookup(theirs, reflected)) is function
    )
    if asked and (result := try_method(right, reflected, left)) is not NotImplemented:
        return result
    if in_place and (result := try_method(left, in_place, right)) is not NotImplemented:
        return result
    return ask_operands(number, left, right, asked)


def ask_operands(number: int, left: object, right: object, asked: bool = False) -> object:
    """Tries each operand's method in Python's order. `asked` says that the right operand's has already been tried."""
    _, forward, reflected, _ = BINARY_METHODS[number]
    ours, theirs = type(left), type(right)
    overrides = inherits_from(theirs, ours) and class_lookup(theirs, reflected) is not class_lookup(ours, reflected)
    if overrides and not asked and (result := try_method(right, reflected, left)) is not NotImplemented:
        return result
    if (result := try_method(left, forward, right)) is not NotImplemented:
        return result
    return finish_binary(number, left, right, overrides or asked)


def finish_binary(number: int, left: object, right: object, right_tried: bool = False) -> object:
    symbol, _, reflected, in_place = BINARY_METHODS[number]
    if not right_tried and type(left) is not type(right):
        if (result := try_method(right, reflected, left)) is not NotImplemented:
            return result
    for sequence, other in ((left, right), (right, left)):
        if isinstance(sequence, SEQUENCES) and symbol == "*":
            if special(other, "__index__") is not None and type(other) is not int:
                return sequence * as_index(other)
            raise TypeError(f"can't multiply sequence by non-int of type '{type_name(other)}'")
    if symbol == "+" and isinstance(left, (bytes, bytearray)):
        raise TypeError(f"can't concat {type_name(right)} to {type_name(left)}")
    if symbol == "+" and isinstance(left, (list, tuple, str)):
        name = type_name(payload(left))
        raise TypeError(f'can only concatenate {name} (not "{type_name(right)}") to {name}')
    symbol = symbol + "=" if in_place else "** or pow()" if symbol == "**" else symbol
    raise TypeError(f"unsupported operand type(s) for {symbol}: '{type_name(left)}' and '{type_name(right)}'")


def compare_objects(number: int, left: object, right: object) -> object:
    """Compares two objects. `number` is an index of COMPARISON_METHODS."""
    symbol, forward, mirrored = COMPARISON_METHODS[number]
    if type(left) is tuple is type(right):
        return SEQUENCE_METHODS[forward](left, right)  # The core has found that their items need Python code.
    right_first = type(left) is not type(right) and inherits_from(type(right), type(left))
    if right_first and (result := try_method(right, mirrored, left)) is not NotImplemented:
        return result
    if forward and (result := try_method(left, forward, right)) is not NotImplemented:
        return result
    if not right_first and (result := try_method(right, mirrored, left)) is not NotImplemented:
        return result
    if symbol == "==" or symbol == "!=":
        return (left is right) == (symbol == "==")
    raise TypeError(f"'{symbol}' not supported between instances of '{type_name(left)}' and '{type_name(right)}'")


def truth_by_protocol(subject: object) -> bool:
    if class_lookup(cls := type(subject), "__bool__", MISSING) is MISSING:
        return class_lookup(cls, "__len__", MISSING) is MISSING or len(subject) != 0
    return check_result(SPECIAL_BOOL, special(subject, "__bool__")())


def call_instance(subject: object, name: str, /, *args: object, **keywords: object) -> object:
    return special(subject, name)(*args, **keywords)


def call_converted(builtin: Callable, position: int, conversion: int, /, *args: object) -> object:
    """Converts one argument and calls the builtin again."""
    args = [*args]
    given = args[position]
    if conversion == CONVERT_TO_LIST:
        args[position] = [item for item in given]
    elif conversion == CONVERT_TO_BYTES:
        args[position] = buffer_bytes(given)
    else:
        args[position] = float(given) if conversion == CONVERT_TO_FLOAT else as_index(given)
    return builtin(*args)


def class_item(cls: type, key: object) -> object:
    if cls is list or cls is dict or cls is tuple or cls is set or cls is type:
        return GenericAlias(cls, key)
    subscript = getattr(cls, "__class_getitem__", None)
    if subscript is None:
        raise TypeError(f"type '{class_name(cls)}' is not subscriptable")
    return subscript(key)


def format_field(value: object, conversion: int, spec: str) -> str:
    if not (conversion or spec) and class_lookup(type(value), "__format__") is PLAIN_FORMAT:
        return str(value)
    return payload(format(convert_field(value, chr(conversion)) if conversion else value, spec))


def unpack_iterable(source: Iterable, count: int) -> tuple:
    if (cls := type(source)) is not generator:
        if (cls is str or cls is dict or cls is set or cls is bytes) and len(source) == count:
            return tuple(source)
        if not is_iterable(source):
            raise TypeError(f"cannot unpack non-iterable {type_name(source)} object")
    items = []
    for item in source:
        if len(items) == count:
            raise ValueError(f"too many values to unpack (expected {count})")
        items.append(item)
    if len(items) < count:
        raise ValueError(f"not enough values to unpack (expected {count}, got {len(items)})")
    return tuple(items)


def load_name(namespace: Mapping, name: str, otherwise: object = MISSING) -> object:
    try:
        return namespace[name]
    except KeyError:
        if otherwise is not MISSING:
            return otherwise
    raise NameError(f"name '{name}' is not defined")


def find_name(namespace: Mapping, name: str) -> object:
    """Looks for a free variable of a class body, which the class's namespace may override."""
    if type(namespace) is dict:
        return namespace.get(name, MISSING)
    try:
        return namespace[name]
    except KeyError:
        return MISSING


def delete_name(namespace: Mapping, name: str) -> None:
    try:
        del namespace[name]
    except KeyError:
        raise NameError(f"name '{name}' is not defined") from None
