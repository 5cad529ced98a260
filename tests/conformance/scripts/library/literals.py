from ast import literal_eval

for text in (
    "[1, {'a': (2, None)}, -1.5e-3, 0xe, b'x' rb'\\'']",
    " 1+2j",
    "set()",
    "{1, True}",
    "'''a'b''' # c\n",
    "...",
    "1, 2",
    "1+2",
    "[1][0]",
    "a",
    "'a'.upper()",
    "f'{1}'",
    "--1",
    "1 .real",
    "1 if 1 else 2",
    "[",
    "",
    "2*3",
    "set([1])",
    "1..real",
    5,
):
    try:
        print(repr(literal_eval(text)))
    except (ValueError, SyntaxError) as error:
        print(type(error).__name__)
