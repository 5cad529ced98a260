"""What the subcommands share: options for run_many(), the naming of a function, and the user's mistakes."""

import argparse
import os
import sys
import traceback
from pathlib import Path
from typing import Any, NamedTuple

from pysnek._api.summary import describe_error, place_of
from pysnek._base.options import DEFAULT_MAX_HEAP, DEFAULT_MAX_RESULT, DEFAULT_MAX_STDOUT, DEFAULT_MAX_STEPS
from pysnek._base.origins import read_source
from pysnek._cli.flags import naming_flags


class UsageError(Exception):
    """A user's mistake in the command, or in a file that it names. The exit status is 2."""


def count(text: str) -> int:
    if (number := int(text)) < 0:
        raise argparse.ArgumentTypeError(f"{text} is negative")
    return number


def add_run_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running")
    group.add_argument("--backend", choices=["auto", "cuda", "cpu", "ray"], default="auto")
    group.add_argument("--device", type=count, help="the number of a GPU")
    group.add_argument("--no-jit", dest="jit", action="store_false", help="interpret, and compile nothing")
    group.add_argument("--threads", type=count, help="the most CPU threads that run tasks (default: one a core)")
    group.add_argument("--seed", type=int, help="of the random module")
    group.add_argument("--max-steps", type=count, default=DEFAULT_MAX_STEPS, help="for each task")
    group.add_argument("--max-heap", type=count, default=DEFAULT_MAX_HEAP, help="bytes for each task")
    group.add_argument("--max-stdout", type=count, default=DEFAULT_MAX_STDOUT, help="characters that a task prints")
    group.add_argument("--max-result", type=count, default=DEFAULT_MAX_RESULT, help="bytes that a task sends back")
    group.add_argument("--timeout", type=float, help="seconds for the run, or for each batch of map")
    group.add_argument(
        "--progress", action=argparse.BooleanOptionalAction, help="(default: on long work at a terminal)"
    )


def run_keywords(options: argparse.Namespace) -> dict[str, Any]:
    names = "backend device threads jit seed max_steps max_heap max_stdout max_result timeout progress".split()
    return {name: getattr(options, name) for name in names}


def _mount(text: str) -> tuple[str, tuple[str, str]]:
    point, equals, place = text.partition("=")
    if not equals or not point.startswith("/"):
        raise argparse.ArgumentTypeError(f"{text!r} is not /POINT=FOLDER or /POINT=FOLDER:rw, as in /data=.")
    # A shell leaves a tilde after the equals sign as it is.
    if not os.path.isdir(folder := os.path.expanduser(place.removesuffix(":rw"))):
        raise argparse.ArgumentTypeError(f"{folder!r} is not a folder")
    return point, (folder, "rw" if place.endswith(":rw") else "r")


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not (equals or name in os.environ):
        raise argparse.ArgumentTypeError(f"{text!r} is neither NAME=VALUE nor the name of a variable that is set")
    return name, value if equals else os.environ[name]


def add_grant_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("granting (each may be repeated)")
    group.add_argument("--mount", type=_mount, action="append", metavar="/POINT=FOLDER[:rw]", help="a folder")
    group.add_argument("--env", type=_variable, action="append", metavar="NAME[=VALUE]", help="an environment variable")


def grant_keywords(options: argparse.Namespace) -> dict[str, Any]:
    return {name: dict(given) for name, given in (("mounts", options.mount), ("env", options.env)) if given}


def open_script(name: str) -> Path:
    """Opens a script, and lets it import the modules beside it, as `python` would."""
    try:
        read_source(name)
    except OSError as problem:
        raise UsageError(f"cannot read {name}: {problem.strerror}") from None
    except (SyntaxError, UnicodeError) as problem:
        raise UsageError(f"{name} is not Python source in UTF-8: {problem}") from None
    sys.path.insert(0, str(Path(name).resolve().parent))
    return Path(name)


class Target(NamedTuple):
    file: str
    function: str


def target(text: str) -> Target:
    file, _, function = text.rpartition(":")
    if not file or not function.isidentifier():
        raise argparse.ArgumentTypeError(f"{text!r} does not name a function; write it as file.py:function")
    return Target(file, function)


def explain(error: BaseException) -> str:
    """Describes an error in one line, with its place in the user's code."""
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg} ({error.filename}, line {error.lineno})"
    place = place_of(error)
    is_ours = place.startswith(str(Path(__file__).parent.parent))
    return naming_flags(describe_error(error)) + (f" ({place})" if place and not is_ours else "")


def print_error(text: str) -> None:
    """Prints a message to standard error. Control characters in a user's data are kept from reaching the terminal."""
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in text), file=sys.stderr)


def show_traceback(error: BaseException) -> None:
    sys.stderr.write(naming_flags("".join(traceback.format_exception(error))))
