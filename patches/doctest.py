"""testmod(), which many scripts end with. The host's module needs the debugger and the source."""

from __future__ import annotations

import sys
import traceback
from collections import namedtuple
from io import StringIO

from _runtime import Any, Iterator, function, load_module

_OPTIONS = """DONT_ACCEPT_TRUE_FOR_1 DONT_ACCEPT_BLANKLINE NORMALIZE_WHITESPACE ELLIPSIS SKIP IGNORE_EXCEPTION_DETAIL
    REPORT_UDIFF REPORT_CDIFF REPORT_NDIFF REPORT_ONLY_FIRST_FAILURE FAIL_FAST"""
OPTIONFLAGS_BY_NAME = {name: 1 << place for place, name in enumerate(_OPTIONS.split())}
globals().update(OPTIONFLAGS_BY_NAME)
DONT_ACCEPT_TRUE_FOR_1, _, NORMALIZE_WHITESPACE, ELLIPSIS, SKIP, IGNORE_EXCEPTION_DETAIL = 1, 2, 4, 8, 16, 32

TestResults = namedtuple("TestResults", "failed attempted")
_RULE = "*" * 70


def _examples(doc: str) -> Iterator:
    """Pairs of a source and the output that it should give."""
    lines, index = [*doc.expandtabs().split("\n"), ""], 0
    while index < len(lines):
        line, index = lines[index], index + 1
        if not line.lstrip().startswith(">>>"):
            continue
        margin = line.index(">>>")
        source, wanted = line[margin + 4 :] + "\n", ""
        while lines[index].lstrip().startswith("..."):
            source, index = source + lines[index][margin + 4 :] + "\n", index + 1
        while lines[index].strip() and not lines[index].lstrip().startswith(">>>"):
            wanted, index = wanted + lines[index][margin:] + "\n", index + 1
        if source.count("\n") > 1 or source.strip()[:1] not in ("", "#"):
            yield source, wanted


def _with_directives(source: str, flags: int) -> int:
    for comment in source.split("#")[1:]:
        head, _, words = comment.partition("\n")[0].partition(":")
        for word in words.replace(",", " ").split() if head.strip() == "doctest" else ():
            flag = OPTIONFLAGS_BY_NAME[word[1:]]
            flags = flags | flag if word[0] == "+" else flags & ~flag
    return flags


def _matches_with_gaps(wanted: str, got: str) -> bool:
    first, *middle, last = wanted.split("...")
    start, end = len(first), len(got) - len(last)
    if start > end or not got.startswith(first) or not got.endswith(last):
        return False
    for piece in middle:
        if (start := got.find(piece, start, end)) < 0:
            return False
        start += len(piece)
    return True


def _matches(wanted: str, got: str, flags: int) -> bool:
    if got == wanted or not flags & DONT_ACCEPT_TRUE_FOR_1 and (got, wanted) in (("True\n", "1\n"), ("False\n", "0\n")):
        return True
    wanted = "\n".join(["" if line.rstrip() == "<BLANKLINE>" else line for line in wanted.split("\n")])
    got = "\n".join([line if line.strip() else "" for line in got.split("\n")])
    if flags & NORMALIZE_WHITESPACE:
        wanted, got = " ".join(wanted.split()), " ".join(got.split())
    return got == wanted or bool(flags & ELLIPSIS) and "..." in wanted and _matches_with_gaps(wanted, got)


def _matches_error(wanted: str, error: Exception, flags: int) -> bool:
    heading, *lines = wanted.splitlines(True) or [""]
    while lines and not (lines[0][0].isalnum() or lines[0][0] == "_"):
        del lines[0]
    wanted = "".join(lines)
    got = "".join([line for line in traceback.format_exception_only(error) if not line.startswith('  File "')])
    if flags & IGNORE_EXCEPTION_DETAIL:
        wanted, got = [text.partition(":")[0].strip().rpartition(".")[2] for text in (wanted, got)]
    return heading.startswith("Traceback (") and _matches(wanted, got, flags)


def _indented(text: str) -> str:
    return "".join([f"    {line}" for line in text.splitlines(True)])


def _complaint(source: str, wanted: str, scope: dict, flags: int) -> str | None:
    """Runs an example, and says what was wrong with it."""
    saved, sys.stdout = sys.stdout, (output := StringIO())
    try:
        exec(compile(source, "<doctest>", "single"), scope)
    except (Exception, SystemExit) as error:
        shown = _indented("".join(traceback.format_exception(error)))
        return None if _matches_error(wanted, error, flags) else f"Exception raised:\n{shown}"
    finally:
        sys.stdout = saved
    got = output.getvalue()
    got += "\n" if got and not got.endswith("\n") else ""
    if _matches(wanted, got, flags):
        return None
    expected = f"Expected:\n{_indented(wanted)}" if wanted else "Expected nothing\n"
    return expected + (f"Got:\n{_indented(got)}" if got else "Got nothing\n")


def _run(doc: str, name: str, scope: dict, flags: int, verbose: bool) -> TestResults:
    failed = attempted = 0
    for source, wanted in _examples(doc):
        if (own_flags := _with_directives(source, flags)) & SKIP:
            continue
        attempted += 1
        if verbose:
            print(
                f"Trying:\n{_indented(source)}Expecting" + (f":\n{_indented(wanted)}" if wanted else " nothing\n"),
                end="",
            )
        if complaint := _complaint(source, wanted, scope, own_flags):
            failed += 1
            print(f"{_RULE}\nIn {name}\nFailed example:\n{_indented(source)}{complaint}", end="")
        elif verbose:
            print("ok")
    return TestResults(failed, attempted)


def _gather(subject: Any, name: str, module_name: str, docs: dict, seen: set) -> None:
    seen.add(id(subject))
    docs[name] = subject.__doc__ if isinstance(subject.__doc__, str) else ""
    for key, value in vars(subject).items() if isinstance(subject, (type, type(sys))) else ():
        value = value.__func__ if isinstance(value, (staticmethod, classmethod)) else value
        is_ours = isinstance(value, (type, function)) and value.__module__ == module_name
        if (is_ours or isinstance(value, property)) and id(value) not in seen:
            _gather(value, f"{name}.{key}", module_name, docs, seen)


def _summarize(results: dict, total: TestResults, verbose: bool) -> None:
    untested = [name for name, result in results.items() if not result.attempted]
    passed = [name for name, result in results.items() if result.attempted and not result.failed]
    failing = [name for name, result in results.items() if result.failed]
    if verbose and untested:
        print(f"{len(untested)} items had no tests:", *[f"    {name}" for name in untested], sep="\n")
    if verbose and passed:
        print(f"{len(passed)} items passed all tests:")
        print(*[f" {results[name].attempted:3} tests in {name}" for name in passed], sep="\n")
    if failing:
        print(f"{_RULE}\n{len(failing)} items had failures:")
        print(*[f" {results[name].failed:3} of {results[name].attempted:3} in {name}" for name in failing], sep="\n")
    if verbose:
        print(f"{total.attempted} tests in {len(results)} items.")
        print(f"{total.attempted - total.failed} passed and {total.failed} failed.")
    if failing or verbose:
        print(f"***Test Failed*** {total.failed} failures." if failing else "Test passed.")


def testmod(
    m: Any = None,
    name: str | None = None,
    globs: dict | None = None,
    verbose: bool | None = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: dict | None = None,
) -> TestResults:
    m, docs = m or load_module("__main__"), {}
    _gather(m, name or m.__name__, m.__name__, docs, set())
    scope = (vars(m) if globs is None else globs) | (extraglobs or {})
    results = {key: _run(docs[key], key, scope.copy(), optionflags, verbose) for key in sorted(docs)}
    total = TestResults(*map(sum, zip(*results.values(), strict=True)))
    if report:
        _summarize(results, total, verbose)
    return total


def run_docstring_examples(
    f: Any, globs: dict, verbose: bool = False, name: str = "NoName", compileflags: Any = None, optionflags: int = 0
) -> None:
    _run(f if isinstance(f, str) else f.__doc__ or "", name, globs.copy(), optionflags, verbose)
