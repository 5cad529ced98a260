"""Makes real traceback objects from a task's trace, so that the usual tools print and inspect it."""

import linecache
import weakref
from types import FrameType, FunctionType, TracebackType
from typing import Any


def _paused() -> Any:
    yield


# A code object's table of locations that gives each instruction the code's first line, and no columns.
_ALL_ON_THE_FIRST_LINE = b"\xe8\x00" * (len(_paused.__code__.co_code) // 2)


class _File:
    """Keeps a program's lines in linecache for as long as a traceback has one of its frames."""

    def __init__(self, filename: str, source: str | None) -> None:
        self._filename = filename
        self._frames: dict[tuple[str, int], FrameType] = {}
        if source is not None and filename not in linecache.cache:
            linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
            weakref.finalize(self, linecache.cache.pop, filename, None)

    def frame(self, name: str, line: int) -> FrameType:
        """Some tools read the line from the traceback, and others from the frame or from its instruction."""
        if (name, line) not in self._frames:
            code = _paused.__code__.replace(co_name=name, co_qualname=name, co_filename=self._filename)
            code = code.replace(co_firstlineno=max(line, 0), co_linetable=_ALL_ON_THE_FIRST_LINE)
            self._frames[name, line] = FunctionType(code, {"_file": self})().gi_frame
        return self._frames[name, line]


_files: weakref.WeakValueDictionary[str, _File] = weakref.WeakValueDictionary()


def make_traceback(trace: Any, sources: dict[str, str]) -> TracebackType | None:
    """`trace` is None or ((name, qualname, filename), line, trace); `sources` has the programs that are in no file."""
    entries = []
    while type(trace) is tuple:
        (name, _, filename), line, trace = trace
        if type(filename) is str:
            entries.append((name, filename, line))
    traceback = None
    for name, filename, line in reversed(entries):
        if (file := _files.get(filename)) is None:
            file = _files[filename] = _File(filename, sources.get(filename))
        traceback = TracebackType(traceback, file.frame(name, line), 0, line)
    return traceback
