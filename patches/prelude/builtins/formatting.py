"""The fields of format(), str.format() and % that need Python code."""


@body
def format(value: object, format_spec: str = "", /) -> str:
    if not isinstance(text := special(value, "__format__")(format_spec), str):
        raise TypeError(f"__format__ must return a str, not {type_name(text)}")
    return text


@body
def ascii(obj: object, /) -> str:
    return escape_beyond_ascii(repr(obj))


def convert_field(value: object, letter: str) -> str:
    if letter not in "sra":
        raise ValueError(f"Unknown conversion specifier {letter}")
    return str(value) if letter == "s" else repr(value) if letter == "r" else ascii(value)


def split_field_name(name: str) -> tuple:
    """Splits a field name such as `a.b[0]` into its first part and a list of (is an attribute, key) pairs."""
    first = name.partition(".")[0].partition("[")[0]
    rest, accessors = name[len(first) :], []
    while rest:
        if rest[0] not in ".[":
            raise ValueError("Only '.' or '[' may follow ']' in format field specifier")
        is_attribute = rest[0] == "."
        key, bracket, _ = rest[1:].partition("[" if is_attribute else "]")
        if is_attribute:
            key = key.partition(".")[0]
        elif not bracket:
            raise ValueError("Missing ']' in format string")
        if not key:
            raise ValueError("Empty attribute in format string")
        accessors.append((is_attribute, int(key) if not is_attribute and key.isdecimal() else key))
        rest = rest[len(key) + 2 - is_attribute :]
    return int(first) if first.isdecimal() else first, accessors


def positional_field(number: object, values: tuple | None, numbering: list) -> object:
    """Returns the argument for a positional field.

    `numbering` records, for each positional field so far, whether it was numbered automatically.
    """
    automatic = number == ""
    if numbering and numbering[0] != automatic:
        ways = "manual field specification", "automatic field numbering"
        raise ValueError(f"cannot switch from {ways[not automatic]} to {ways[automatic]}")
    if automatic:
        number = len(numbering)
    numbering.append(automatic)
    if values is None:
        raise ValueError("Format string contains positional fields")
    if number >= len(values):
        raise IndexError(f"Replacement index {number} out of range for positional args tuple")
    return values[number]


def format_fields(template: str, values: tuple | None, keywords: object, numbering: list, depth: int) -> str:
    if not depth:
        raise ValueError("Max string recursion exceeded")
    pieces = []
    for literal, name, spec, letter in parse_format(template):
        pieces.append(literal)
        if name is None:
            continue
        first, accessors = split_field_name(name)
        value = keywords[first] if first and type(first) is str else positional_field(first, values, numbering)
        for is_attribute, key in accessors:
            value = getattr(value, key) if is_attribute else value[key]
        if letter:
            value = convert_field(value, letter)
        pieces.append(
            format(value, format_fields(spec, values, keywords, numbering, depth - 1) if "{" in spec else spec)
        )
    return "".join(pieces)


def answer_percent(letter: str, value: object) -> object:
    """Converts a value for a % conversion letter, or returns it unchanged if it cannot be converted."""
    if letter in "sra":
        return convert_field(value, letter)
    if letter == "b":
        return bytes_of_object(value) if special(value, "__bytes__") or is_bytes_like(value) else value
    if special(value, "__index__") or special(value, {"d": "__int__", "f": "__float__", "x": "__index__"}[letter]):
        return float(value) if letter == "f" else int(value) if letter == "d" else as_index(value)
    return value


def format_by_percent(template: object, values: object) -> object:
    answers = {}
    while type(result := format_with_answers(template, values, answers)) is tuple:
        place, letter, value = result
        answers[place] = values[value] if letter == "k" else answer_percent(letter, value)
    return result
