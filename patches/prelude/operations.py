"""The protocols behind operators and statements, for the cases that the VM cannot handle itself."""

# These lists follow the order of BinaryOp and Comparison in core_cu/objects/operators.h.
BINARY_SYMBOLS = "+ - * / // % & | ^ << >> ** @".split()
BINARY_METHODS = [
    (f"__{name}__", f"__r{name}__", f"__i{name}__")
    for name in "add sub mul truediv floordiv mod and or xor lshift rshift pow matmul".split()
]
COMPARISON_SYMBOLS = "< <= == != > >=".split()
COMPARISON_METHODS = ["__lt__", "__le__", "__eq__", "__ne__", "__gt__", "__ge__"]
MIRRORED_METHODS = ["__gt__", "__ge__", "__eq__", "__ne__", "__lt__", "__le__"]
SEQUENCES = (list, tuple, str, bytes, bytearray)


def try_method(subject: object, name: str, other: object) -> object:
    found = class_lookup(type(subject), name, MISSING)
    if type(found) is function:
        return found(subject, other)
    return NotImplemented if found is MISSING else special(subject, name)(other)


def binary_operation(number: int, left: object, right: object) -> object:
    """Applies a binary operator. `number` is the core's BinaryOp, plus 16 for an augmented assignment."""
    forward, reflected, in_place = BINARY_METHODS[number & 15]
    ours, theirs = type(left), type(right)
    # This is a fast path for cases like `2 * vector`, where only the right operand's reflected method can apply.
    if ours is int or ours is float:
        if type(only := class_lookup(theirs, reflected)) is function and payload(right) is right:
            result = only(right, left)
            return finish_binary(number, left, right, True) if result is NotImplemented else result
    # A builtin sequence concatenates or repeats only after the other operand's method has returned NotImplemented.
    asked = (
        number & 15 in (0, 2)
        and type(ours) is type
        and ours in SEQUENCES
        and type(class_lookup(theirs, reflected)) is function
    )
    if asked and (result := try_method(right, reflected, left)) is not NotImplemented:
        return result
    if number & 16 and (result := try_method(left, in_place, right)) is not NotImplemented:
        return result
    return ask_operands(number, left, right, asked)


def ask_operands(number: int, left: object, right: object, asked: bool = False) -> object:
    """Tries each operand's method in Python's order. `asked` says that the right operand's has already been tried."""
    forward, reflected, _ = BINARY_METHODS[number & 15]
    ours, theirs = type(left), type(right)
    overrides = inherits_from(theirs, ours) and class_lookup(theirs, reflected) is not class_lookup(ours, reflected)
    if overrides and not asked and (result := try_method(right, reflected, left)) is not NotImplemented:
        return result
    if (result := try_method(left, forward, right)) is not NotImplemented:
        return result
    return finish_binary(number, left, right, overrides or asked)


def finish_binary(number: int, left: object, right: object, right_tried: bool = False) -> object:
    if not right_tried and type(left) is not type(right):
        if (result := try_method(right, BINARY_METHODS[number & 15][1], left)) is not NotImplemented:
            return result
    symbol = BINARY_SYMBOLS[number & 15]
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
    symbol = symbol + "=" if number & 16 else "** or pow()" if symbol == "**" else symbol
    raise TypeError(f"unsupported operand type(s) for {symbol}: '{type_name(left)}' and '{type_name(right)}'")


def compare_objects(number: int, left: object, right: object) -> object:
    """Compares two objects.

    `number` is the core's Comparison, plus 8 if the left operand's method was already tried.
    """
    which = number & 7
    right_first = type(left) is not type(right) and inherits_from(type(right), type(left))
    if right_first and (result := try_method(right, MIRRORED_METHODS[which], left)) is not NotImplemented:
        return result
    if number < 8 and (result := try_method(left, COMPARISON_METHODS[which], right)) is not NotImplemented:
        return result
    if not right_first and (result := try_method(right, MIRRORED_METHODS[which], left)) is not NotImplemented:
        return result
    if which == 2 or which == 3:
        return (left is right) == (which == 2)
    raise TypeError(
        f"'{COMPARISON_SYMBOLS[which]}' not supported between instances of '{type_name(left)}' and '{type_name(right)}'"
    )


def truth_by_protocol(subject: object) -> bool:
    method = special(subject, "__bool__")
    if method is None:
        cls = type(subject)
        if class_lookup(cls, "__bool__", MISSING) is None:
            raise TypeError("'NoneType' object is not callable")
        return class_lookup(cls, "__len__", MISSING) is MISSING or len(subject) != 0
    truth = method()
    if type(truth) is not bool:
        raise TypeError(f"__bool__ should return bool, returned {type_name(truth)}")
    return truth


def call_instance(subject: object, name: str, /, *args: object, **keywords: object) -> object:
    return special(subject, name)(*args, **keywords)


def call_converted(builtin: Callable, position: int, conversion: int, /, *args: object) -> object:
    """Converts one argument and calls the builtin again.

    `conversion` is a Conversion, from objects/classes/native.h.
    """
    args = [*args]
    given = args[position]
    if conversion == 2:
        args[position] = [item for item in given]
    elif conversion == 3:
        args[position] = buffer_bytes(given)
    else:
        args[position] = float(given) if conversion else as_index(given)
    return builtin(*args)


def class_item(cls: type, key: object) -> object:
    if cls is type:
        return GenericAlias(cls, key)
    subscript = getattr(cls, "__class_getitem__", None)
    if subscript is None:
        raise TypeError(f"type '{class_name(cls)}' is not subscriptable")
    return subscript(key)


def format_field(value: object, conversion: int, spec: str) -> str:
    return payload(format(convert_field(value, chr(conversion)) if conversion else value, spec))


def unpack_iterable(source: Iterable, count: int) -> tuple:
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


def delete_name(namespace: Mapping, name: str) -> None:
    try:
        del namespace[name]
    except KeyError:
        raise NameError(f"name '{name}' is not defined") from None
