"""Replaces parts of a source, which its syntax tree locates. Every line keeps its number."""

import ast
import itertools
import warnings

Located = ast.expr | ast.stmt


def parse_quietly(source: str) -> ast.Module:
    """The warnings about invalid escapes are not for the caller."""
    if "\\" not in source:
        return ast.parse(source)
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


class SourceEdits:
    def __init__(self, source: str) -> None:
        self._data = source.encode()  # Columns count bytes.
        self._starts = [0, 0, *itertools.accumulate(map(len, self._data.splitlines(keepends=True)))]
        self._edits: list[tuple[int, int, str]] = []

    def _span(self, node: Located) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self._starts[node.lineno] + node.col_offset, self._starts[node.end_lineno] + node.end_col_offset

    def text_of(self, node: Located) -> str:
        return self._data[slice(*self._span(node))].decode()

    def replace(self, node: Located, expression: str) -> None:
        """The nodes may not overlap, and the expression may not have more lines than the node."""
        if lost_lines := self.text_of(node).count("\n") - expression.count("\n"):
            expression = "(" + expression + "\n" * lost_lines + ")"
        self._edits.append((*self._span(node), expression))

    def result(self) -> str:
        pieces, done = list[bytes](), 0
        for start, end, text in sorted(self._edits):
            pieces += self._data[done:start], text.encode()
            done = end
        return b"".join([*pieces, self._data[done:]]).decode()
