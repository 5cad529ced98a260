"""Programs that are given as text. One that is in no file is a bare str, since there may be very many."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass

from pysnek import _core
from pysnek._base.lazy_annotations import with_early_annotations_quoted
from pysnek._base.origins import read_source

# A guess that lets libraries be loaded ahead, into the shared image. What it misses is loaded when it is needed.
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import\b|import[ \t]+([\w., \t]+))", re.MULTILINE)


@dataclass(frozen=True)
class SourceFile:
    text: str
    filename: str


Source = str | SourceFile


def as_source(program: str | os.PathLike[str]) -> Source:
    if isinstance(program, str):
        return str.__str__(program).removeprefix("\ufeff")
    return SourceFile(with_early_annotations_quoted(read_source(program)), os.fsdecode(program))


def text_of(source: Source) -> str:
    return source if isinstance(source, str) else source.text


def filename_of(source: Source) -> str:
    """A source's filename.

    A string's is derived from its text, so that linecache never has two programs under one name.
    """
    return _core.name_programs([source])[0] if isinstance(source, str) else source.filename


def allowed_imports(imports: Iterable[str] | bool) -> frozenset[str] | None:
    """The packages that source strings may import besides the standard library. None allows all of them."""
    if isinstance(imports, bool):
        return None if imports else frozenset()
    names = list(imports) if isinstance(imports, Iterable) and not isinstance(imports, str) else [imports]
    for name in names:
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"imports must be True, or names of top-level modules and packages, not {name!r}")
    return frozenset(map(str.__str__, names))


def imported_names(texts: Iterable[str]) -> list[str]:
    lines = {line: None for text in texts if "import" in text for line in text.split("\n") if "import" in line}
    found = dict.fromkeys(_IMPORT.findall("\n".join(lines)))
    return [part.split()[0] for module, listed in found for part in (module or listed).split(",") if part.strip()]
