"""Results as a notebook shows them: the first values, and the errors in groups."""

import html
import re
import reprlib
import textwrap
import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

_MAX_VALUES, _MAX_GROUPS, _MAX_INDICES, _MAX_EXAMINED = 5, 10, 5, 20_000
_WHAT_VARIES = re.compile(r"'[^']*'|\"[^\"]*\"|-?\d+")


@dataclass
class _Group:
    """Errors of one class, from one line, whose messages differ only in numbers and quotations."""

    example: BaseException
    place: str
    indices: list[int] = field(default_factory=list)

    def row(self) -> list[str]:
        indices = ", ".join(map(str, self.indices[:_MAX_INDICES])) + ", ..." * (len(self.indices) > _MAX_INDICES)
        return [f"{len(self.indices):,}", describe_error(self.example), self.place, indices]


def place_of(error: BaseException) -> str:
    frames = list(traceback.walk_tb(error.__traceback__))
    return f"{frames[-1][0].f_code.co_filename}, line {frames[-1][1]}" if frames else ""


def describe_error(error: BaseException) -> str:
    return textwrap.shorten(f"{type(error).__name__}: {str(error)[:250]}".removesuffix(": "), 1000)


def _grouped(errors: dict[int, BaseException]) -> list[_Group]:
    groups: dict[tuple[str, ...], _Group] = {}
    for index, error in errors.items():
        key = type(error).__name__, place_of(error), _WHAT_VARIES.sub("", str(error)[:1000])
        groups.setdefault(key, _Group(error, key[1])).indices.append(index)
    return sorted(groups.values(), key=lambda group: -len(group.indices))


def _line(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{html.escape(cell)}</{tag}>' for cell in cells) + "</tr>"


def _table(heads: list[str], rows: list[list[str]]) -> str:
    return f"<table>{_line('th', heads)}{''.join(_line('td', row) for row in rows)}</table>" if rows else ""


def shown(value: object) -> str:
    try:
        return reprlib.repr(value)
    except ValueError:
        return "<an int too long to show>"


def as_html(results: Sequence[Any], failed: list[int], backend: str, seconds: float) -> str:
    """`results` has a Result for each task, and `failed` the indices of those that failed."""
    examined = {index: error for index in failed[:_MAX_EXAMINED] if (error := results[index].error) is not None}
    groups = _grouped(examined)
    values = [[str(index), shown(result.value)] for index, result in enumerate(results[:_MAX_VALUES]) if result.ok]
    notes = [f"The groups are of the first {len(examined):,} errors."] * (len(failed) > len(examined))
    notes += [f"{len(groups) - _MAX_GROUPS:,} smaller groups are not shown."] * (len(groups) > _MAX_GROUPS)
    heading = f"{len(results):,} tasks on {backend} in {seconds:.3g} s, {len(failed):,} failed"
    return (
        f"<div><p><b>Results</b> of {heading}</p>{_table(['task', 'value'], values)}"
        + _table(["failed", "error", "where", "tasks"], [group.row() for group in groups[:_MAX_GROUPS]])
        + "".join(f"<p>{note}</p>" for note in notes)
        + "</div>"
    )
