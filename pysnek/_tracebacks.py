"""Makes real traceback objects from a task's trace, so that the usual tools print and inspect it."""

import functools
import linecache
from types import FrameType, FunctionType, TracebackType
from typing import Any


def _paused() -> Any:
    yield


@functools.lru_cache(maxsize=4096)
def _frame(name: str, filename: str) -> FrameType:
    code = _paused.__code__.replace(co_name=name, co_qualname=name, co_filename=filename)
    frame: FrameType = FunctionType(code, {})().gi_frame
    return frame


def make_traceback(trace: Any, sources: dict[str, str]) -> TracebackType | None:
    """`trace` is None or ((name, qualname, filename), line, trace); `sources` has the programs that are in no file."""
    entries = []
    while type(trace) is tuple:
        (name, _, filename), line, trace = trace
        if type(filename) is str:
            entries.append((name, filename, line))
    traceback = None
    for name, filename, line in reversed(entries):
        if filename in sources and filename not in linecache.cache:
            linecache.cache[filename] = (len(sources[filename]), None, sources[filename].splitlines(True), filename)
        traceback = TracebackType(traceback, _frame(name, filename), -1, line)
    return traceback
