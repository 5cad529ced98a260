"""A prompt at which many interpreters run each statement."""

import argparse
import codeop
import collections
import contextlib
import sys
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import pysnek
from pysnek._base.options import DEFAULT_MAX_STEPS
from pysnek._cli.common import add_grant_options, grant_keywords
from pysnek._serialize.results.output import stderr_of

_SHOWN_GROUPS = 20
_HISTORY_LINES = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-n", type=int, default=1, help="how many interpreters (default: 1)")
    parser.add_argument("--backend", choices=["auto", "cuda", "cpu"], default="auto")
    parser.add_argument("--max-steps", type=int, default=DEFAULT_MAX_STEPS, help="for each statement and interpreter")
    parser.add_argument("--seed", type=int, help="of the random module")
    add_grant_options(parser)


@contextlib.contextmanager
def _history() -> Iterator[None]:
    try:
        import readline
    except ImportError:
        yield
        return
    file = Path.home() / ".pysnek_history"
    with contextlib.suppress(OSError):
        readline.read_history_file(file)
    readline.set_history_length(_HISTORY_LINES)
    readline.parse_and_bind("tab: tab-insert")
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            readline.write_history_file(file)


def _is_unfinished(source: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            return codeop.compile_command(source) is None
        except (SyntaxError, ValueError, OverflowError):
            return False


def _read_statement(prompts: tuple[str, str]) -> str:
    lines = [input(prompts[0])]
    with contextlib.suppress(EOFError):
        while _is_unfinished("\n".join(lines)):
            lines.append(input(prompts[1]))
    return "\n".join(lines) + "\n"


def _grouped(results: pysnek.Results) -> collections.Counter[str]:
    """An error that no handler sees has left no text, so it is described here."""
    texts = results.to_numpy(object, fill=None).tolist() if results.errors else results.values()
    for index, error in results.errors.items():
        texts[index] = f"{results[index].stdout}{type(error).__name__}: {error}\n"
    return collections.Counter(texts)


def _show(outputs: collections.Counter[str], file: TextIO) -> None:
    if set(outputs) == {""}:
        return
    shown = outputs.most_common(_SHOWN_GROUPS)
    width = len(str(shown[0][1]))
    for text, count in shown:
        lines = text.removesuffix("\n").split("\n") if text else ["(nothing)"]
        print(f"[{count:>{width}}x] " + ("\n" + " " * (width + 4)).join(lines), file=file)
    if len(outputs) > len(shown):
        rest = outputs.total() - sum(count for _, count in shown)
        print(f"... and {len(outputs) - len(shown)} other outputs, from {rest} interpreters", file=file)


def _read_eval_print(group: pysnek.Interpreters, prompts: tuple[str, str]) -> None:
    while True:
        try:
            source = _read_statement(prompts)
            if source.strip() in ("exit()", "quit()"):
                return
            if source.strip():
                results = group._show(source)
                _show(_grouped(results), sys.stdout)
                if stderr_of(results._all_printed()):
                    _show(collections.Counter(result.stderr for result in results), sys.stderr)
        except EOFError:
            return print(end="\n" if prompts[0] else "")
        except KeyboardInterrupt:
            print("\nKeyboardInterrupt")
        except (SyntaxError, MemoryError, RecursionError, pysnek.Unsupported) as problem:
            print("".join(traceback.format_exception_only(problem)), end="")
        sys.stdout.flush()


def run(options: argparse.Namespace) -> int:
    with pysnek.Interpreters(
        options.n,
        options.backend,
        max_steps=options.max_steps,
        seed=options.seed,
        stdin=sys.stdin,
        imports=True,
        **grant_keywords(options),
    ) as group:
        if not sys.stdin.isatty():
            _read_eval_print(group, ("", ""))
            return 0
        print(
            f"pysnek: {len(group):,} interpreters on {group.backend}. `from pysnek.device import *` tells them apart."
        )
        with _history():
            _read_eval_print(group, (">>> ", "... "))
    return 0
