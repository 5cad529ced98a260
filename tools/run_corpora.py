"""Runs corpora of programs that check themselves, and prints how many pass.

A corpus is a .jsonl file whose lines are {"id": ..., "source": ...}. A program passes if it raises nothing.
"""

import argparse
import json
import os
import sys
from pathlib import Path

import pysnek

ROOT = Path(__file__).resolve().parent.parent


def find_corpora() -> Path | None:
    folders = [os.environ.get("PYSNEK_CORPORA"), ROOT.parent / "shared" / "corpora", ROOT / "shared" / "corpora"]
    return next((Path(folder) for folder in folders if folder and Path(folder).is_dir()), None)


def read_corpus(path: Path) -> dict[str, str]:
    with open(path, encoding="utf-8") as lines:
        return {entry["id"]: entry["source"] for entry in map(json.loads, lines)}


def run_corpus(programs: dict[str, str], backend: str) -> dict[str, BaseException]:
    """The errors, by id. A final expression's value is of no interest, and might not travel."""
    names = list(programs)
    results = pysnek.run_many([f"{source}\nNone" for source in programs.values()], backend=backend)
    return {names[index]: error for index, error in results.errors.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=find_corpora(), help="default: ../shared/corpora")
    parser.add_argument("--backend", default="auto", choices=["auto", "cuda", "cpu"])
    options = parser.parse_args()
    paths = sorted(options.folder.glob("*.jsonl")) if options.folder else []
    if not paths:
        parser.error("found no .jsonl files; name their folder")
    backend, failed = options.backend, 0
    for path in paths:
        programs = read_corpus(path)
        errors = run_corpus(programs, backend)
        for name, error in errors.items():
            print(f"  {name}: {type(error).__name__}: {error}")
        print(f"{path.stem}: {len(programs) - len(errors)} of {len(programs)} pass on {backend}")
        failed += len(errors)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
