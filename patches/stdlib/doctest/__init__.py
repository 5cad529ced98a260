"""Runs the examples in docstrings. The host's module cannot be used, since it needs pdb and the source files."""

from __future__ import annotations

import sys
import traceback
from collections import namedtuple
from io import StringIO

from _runtime import Any, Callable, load_module

from ._checking import OPTIONFLAGS_BY_NAME, SKIP, OutputChecker, indented, is_expected_error
from ._finding import DocTest, DocTestFinder, DocTestParser, Example  # noqa: F401

globals().update(OPTIONFLAGS_BY_NAME)
TestResults = namedtuple("TestResults", "failed attempted")
_RULE = "*" * 70


class DocTestRunner:
    def __init__(self, checker: OutputChecker | None = None, verbose: bool | None = None, optionflags: int = 0) -> None:
        self._checker, self._verbose, self.optionflags = checker or OutputChecker(), verbose, optionflags
        self.tries, self.failures, self._results_ = 0, 0, {}

    def report_start(self, out: Callable, test: DocTest, example: Example) -> None:
        if self._verbose:
            expected = f":\n{indented(example.want)}" if example.want else " nothing\n"
            out(f"Trying:\n{indented(example.source)}Expecting{expected}")

    def report_success(self, out: Callable, test: DocTest, example: Example, got: str) -> None:
        if self._verbose:
            out("ok\n")

    def report_failure(self, out: Callable, test: DocTest, example: Example, got: str) -> None:
        out(_heading(test, example) + self._checker.output_difference(example, got, self.optionflags))

    def report_unexpected_exception(self, out: Callable, test: DocTest, example: Example, exc_info: tuple) -> None:
        out(f"{_heading(test, example)}Exception raised:\n{indented(''.join(traceback.format_exception(exc_info[1])))}")

    def _passes_(self, out: Callable, test: DocTest, example: Example, flags: int) -> bool:
        got, error = _outcome(example.source, test.globs)
        if error is not None and example.exc_msg is None:
            self.report_unexpected_exception(out, test, example, (type(error), error, error.__traceback__))
            return False
        if error is None:
            passed = self._checker.check_output(example.want, got, flags)
        else:
            passed = is_expected_error(self._checker, example.exc_msg, error, flags)
            got += "" if passed else "".join(traceback.format_exception(error))
        (self.report_success if passed else self.report_failure)(out, test, example, got)
        return passed

    def run(
        self, test: DocTest, compileflags: Any = None, out: Callable | None = None, clear_globs: bool = True
    ) -> TestResults:
        out, outcomes = out or sys.stdout.write, []
        for example in test.examples:
            flags = self.optionflags
            for flag, is_on in example.options.items():
                flags = flags | flag if is_on else flags & ~flag
            if not flags & SKIP:
                self.report_start(out, test, example)
                outcomes.append(self._passes_(out, test, example, flags))
        if clear_globs:
            test.globs.clear()
        result = self._results_[test.name] = TestResults(outcomes.count(False), len(outcomes))
        self.failures, self.tries = self.failures + result.failed, self.tries + result.attempted
        return result

    def summarize(self, verbose: bool | None = None) -> TestResults:
        _summarize(
            self._results_,
            total := TestResults(self.failures, self.tries),
            self._verbose if verbose is None else verbose,
        )
        return total


def _heading(test: DocTest, example: Example) -> str:
    return f"{_RULE}\nIn {test.name}\nFailed example:\n{indented(example.source)}"


def _outcome(source: str, scope: dict) -> tuple[str, BaseException | None]:
    saved, sys.stdout, error = sys.stdout, (output := StringIO()), None
    try:
        exec(compile(source, "<doctest>", "single"), scope)
    except (Exception, SystemExit) as raised:
        error = raised
    finally:
        sys.stdout = saved
    got = output.getvalue()
    return got and got.removesuffix("\n") + "\n", error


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
    raise_on_error: bool = False,
    exclude_empty: bool = False,
) -> TestResults:
    runner = (DebugRunner if raise_on_error else DocTestRunner)(None, verbose, optionflags)
    for test in DocTestFinder(exclude_empty=exclude_empty).find(
        m or load_module("__main__"), name, None, globs, extraglobs
    ):
        runner.run(test)
    return runner.summarize() if report else TestResults(runner.failures, runner.tries)


def run_docstring_examples(
    f: Any, globs: dict, verbose: bool = False, name: str = "NoName", compileflags: Any = None, optionflags: int = 0
) -> None:
    for test in DocTestFinder(recurse=False).find(f, name, globs=globs):
        DocTestRunner(None, verbose, optionflags).run(test)


class DocTestFailure(Exception):
    def __init__(self, test: DocTest, example: Example, got: str) -> None:
        self.test, self.example, self.got = test, example, got


class UnexpectedException(Exception):
    def __init__(self, test: DocTest, example: Example, exc_info: tuple) -> None:
        self.test, self.example, self.exc_info = test, example, exc_info


class DebugRunner(DocTestRunner):
    def report_failure(self, out: Callable, test: DocTest, example: Example, got: str) -> None:
        raise DocTestFailure(test, example, got)

    def report_unexpected_exception(self, out: Callable, test: DocTest, example: Example, exc_info: tuple) -> None:
        raise UnexpectedException(test, example, exc_info)


def DocTestSuite(
    module: Any = None,
    globs: dict | None = None,
    extraglobs: dict | None = None,
    *,
    optionflags: int = 0,
    checker: Any = None,
) -> Any:
    unittest = load_module("unittest")

    def as_case(test: DocTest) -> Any:
        def check() -> None:
            reports = []
            if DocTestRunner(checker, False, optionflags).run(test, out=reports.append, clear_globs=False).failed:
                raise AssertionError(f"Failed doctest test for {test.name}\n{''.join(reports)}")

        return unittest.FunctionTestCase(check, description=f"Doctest: {test.name}")

    module = module or sys._getframe(1).f_globals["__name__"]
    tests = DocTestFinder().find(
        load_module(module) if isinstance(module, str) else module, None, None, globs, extraglobs
    )
    return unittest.TestSuite([as_case(test) for test in tests if test.examples])
