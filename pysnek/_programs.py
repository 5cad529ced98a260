"""Turns a call's programs into an image."""

import dataclasses
import functools
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ._finder import read_source
from ._images import Image, Limits, Session, base_image

Program = str | os.PathLike[str] | Callable[..., Any]


@dataclass(frozen=True)
class Source:
    text: str
    filename: str


@dataclass(frozen=True)
class Prepared:
    image: Image
    count: int
    printed: str = ""  # by the top levels
    failures: dict[int, BaseException] = field(default_factory=dict)  # of the programs that cannot run
    sources: dict[str, str] = field(default_factory=dict)  # by filename, for tracebacks


def as_source(program: str | os.PathLike[str]) -> Source:
    if isinstance(program, str):
        return Source(program, f"<program {zlib.crc32(program.encode(errors='replace')):08x}>")
    return Source(read_source(program), os.fspath(program))


def prepare_sources(sources: list[Source], entry: str | None, star: bool, limits: Limits) -> Prepared:
    texts = {source.filename: source.text for source in sources}
    # Compiling is not the program's own work, so only a top level that runs here is held to the tasks' limits.
    setup_limits = limits if entry else Limits(deadline=limits.deadline)
    session = Session(base_image(), setup_limits, texts)
    failures, printed, first_in_session = {}, [], 0
    for number, source in enumerate(sources):
        for crowded in (number > first_in_session, False):
            if entry is None:
                error = session.attempt("add_script", source.text, source.filename)
            else:
                error = session.attempt("add_entry", (source.text, source.filename), (entry, star))
            if not (crowded and isinstance(error, MemoryError)):
                break
            # What earlier programs hold must not count against this one.
            session, first_in_session = Session(session.freeze(), setup_limits, texts), number
        if error is not None:
            failures[number] = error
            session.call("add_failed_program")
    printed.append(session.fetch("take_printed"))
    session.call("take_programs")
    return Prepared(session.freeze(), len(sources), "".join(printed), failures, texts)


@functools.lru_cache(maxsize=8)
def prepare_one(source: Source, entry: str | None, star: bool, limits: Limits) -> Prepared:
    return prepare_sources([source], entry, star, limits)


def with_module(prepared: Prepared, name: str, limits: Limits) -> Prepared:
    """The same programs, in an image that also has the module, or knows why it cannot be had."""
    session = Session(prepared.image, Limits(deadline=limits.deadline))
    session.call("preload_module", name)
    session.call("image_programs")
    return dataclasses.replace(prepared, image=session.freeze())
