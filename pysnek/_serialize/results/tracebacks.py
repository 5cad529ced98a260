"""Makes real traceback objects from a task's trace, so that the usual tools print and inspect it."""

import linecache
import weakref
from types import FrameType, FunctionType, TracebackType
from typing import Any


def _paused() -> Any:
    yield


def _locations(lines_below: int) -> bytes:
    """A co_linetable that puts all of _paused() on one line, so far below its first, with no columns."""
    one_instruction, number, digits = b"\xe8", 2 * lines_below, bytearray()
    while number >= 64:
        digits.append(64 | number & 63)
        number >>= 6
    others = len(_paused.__code__.co_code) // 2 - 1
    return one_instruction + digits + bytes([number]) + (one_instruction + b"\0") * others


class _File:
    """Keeps a program's lines in linecache for as long as a traceback has one of its frames."""

    def __init__(self, filename: str, source: str | None) -> None:
        self._filename = filename
        self._frames: dict[tuple[str, int], FrameType] = {}
        if source is not None and filename not in linecache.cache:
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
            weakref.finalize(self, linecache.cache.pop, filename, None)

    def frame(self, name: str, first_line: int, line: int) -> FrameType:
        """Some tools read the line from the traceback, and others from the frame or from its instruction."""
        if (name, line) not in self._frames:
            code = _paused.__code__.replace(co_name=name, co_qualname=name, co_filename=self._filename)
            code = code.replace(co_firstlineno=first_line, co_linetable=_locations(max(line - first_line, 0)))
            self._frames[name, line] = FunctionType(code, {"_file": self})().gi_frame
        return self._frames[name, line]


_files: weakref.WeakValueDictionary[str, _File] = weakref.WeakValueDictionary()


def make_traceback(trace: Any, sources: dict[str, str]) -> TracebackType | None:
    """`trace` is None or ((name, qualname, filename, first line), line, trace).

    `sources` has the programs that are in no file.
    """
    entries = []
    while type(trace) is tuple:
        (name, _, filename, first_line), line, trace = trace
        if type(filename) is str:
            entries.append((name, filename, first_line, line))
    traceback = None
    for name, filename, first_line, line in reversed(entries):
        if (file := _files.get(filename)) is None:
            file = _files[filename] = _File(filename, sources.get(filename))
        traceback = TracebackType(traceback, file.frame(name, first_line, line), 0, line)
    return traceback
