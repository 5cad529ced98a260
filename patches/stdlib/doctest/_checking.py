"""The option flags of doctest, and the comparison of an example's output with what is expected."""

from __future__ import annotations

import traceback

from _runtime import Any

_OPTIONS = """DONT_ACCEPT_TRUE_FOR_1 DONT_ACCEPT_BLANKLINE NORMALIZE_WHITESPACE ELLIPSIS SKIP IGNORE_EXCEPTION_DETAIL
    REPORT_UDIFF REPORT_CDIFF REPORT_NDIFF REPORT_ONLY_FIRST_FAILURE FAIL_FAST"""
OPTIONFLAGS_BY_NAME = {name: 1 << place for place, name in enumerate(_OPTIONS.split())}
DONT_ACCEPT_TRUE_FOR_1, _, NORMALIZE_WHITESPACE, ELLIPSIS, SKIP, IGNORE_EXCEPTION_DETAIL = 1, 2, 4, 8, 16, 32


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


def indented(text: str) -> str:
    return "".join([f"    {line}" for line in text.splitlines(True)])


class OutputChecker:
    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        if (
            got == want
            or not optionflags & DONT_ACCEPT_TRUE_FOR_1
            and (got, want) in (("True\n", "1\n"), ("False\n", "0\n"))
        ):
            return True
        want = "\n".join(["" if line.rstrip() == "<BLANKLINE>" else line for line in want.split("\n")])
        got = "\n".join([line if line.strip() else "" for line in got.split("\n")])
        if optionflags & NORMALIZE_WHITESPACE:
            want, got = " ".join(want.split()), " ".join(got.split())
        return got == want or bool(optionflags & ELLIPSIS) and "..." in want and _matches_with_gaps(want, got)

    def output_difference(self, example: Any, got: str, optionflags: int) -> str:
        expected = f"Expected:\n{indented(example.want)}" if example.want else "Expected nothing\n"
        return expected + (f"Got:\n{indented(got)}" if got else "Got nothing\n")


def is_expected_error(checker: OutputChecker, wanted: str, error: BaseException, flags: int) -> bool:
    got = "".join([line for line in traceback.format_exception_only(error) if not line.startswith('  File "')])
    if flags & IGNORE_EXCEPTION_DETAIL:
        wanted, got = [text.partition(":")[0].strip().rpartition(".")[2] for text in (wanted, got)]
    return checker.check_output(wanted, got, flags)
