"""How the census's operations are written down."""

import textwrap
from typing import NamedTuple


class Group(NamedTuple):
    name: str
    definitions: str  # The top level of the program.
    variables: str  # What runs before each operation's loop.
    operations: str  # Separated by new lines or ` ¦ `. A ` ↵` stands for a new line within one.

    def statements(self) -> list[str]:
        lines = textwrap.dedent(self.operations).strip().splitlines()
        return [statement.replace(" ↵", "\n") for line in lines for statement in line.split(" ¦ ")]
