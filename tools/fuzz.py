"""Builds and runs the coverage-guided fuzzers of tests/fuzz, under the address and undefined-behaviour sanitizers.

All that they need and find is in build/fuzz. Only building needs clang.
"""

import argparse
import hashlib
import itertools
import re
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = str(ROOT), str(ROOT / "tests" / "fuzz")

import seeds  # noqa: E402

from buildtools import fuzzers  # noqa: E402

FOLDER = ROOT / fuzzers.FOLDER
SECONDS_TO_HANG = 25


def start_worker(target: str, *arguments: object, **options: object) -> int:
    environment = {
        "LD_PRELOAD": str(FOLDER / "libclang_rt.asan.so"),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0:quarantine_size_mb=32",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "PYTHONMALLOC": "malloc" if target == "results" else "pymalloc",
        "OPENBLAS_NUM_THREADS": "1",
    }
    settings = [f"{name}={value}" for name, value in environment.items()]
    # Older sanitizers cannot start in the widely randomized address space of newer kernels.
    command = ["setarch", "-R", "env", *settings, sys.executable, ROOT / "tests" / "fuzz" / "worker.py", target]
    limits = [f"-timeout={SECONDS_TO_HANG}", "-rss_limit_mb=4096", f"-artifact_prefix={FOLDER / 'findings' / target}-"]
    return subprocess.run([*command, *limits, *map(str, arguments)], check=False, **options).returncode


def sow(target: str) -> None:
    corpus = FOLDER / "corpus" / target
    if not corpus.exists():
        corpus.mkdir(parents=True)
        for case in seeds.seeds(target):
            (corpus / hashlib.sha1(case).hexdigest()).write_bytes(case)
    (FOLDER / f"{target}.dict").write_text(seeds.dictionary(target))


def fuzz(number: int, target: str, seconds: int) -> bool:
    """Returns whether it found nothing."""
    log, started = FOLDER / "findings" / f"{target}-{number}.log", time.monotonic()
    arguments = [f"-max_total_time={seconds}", f"-max_len={seeds.LONGEST[target]}", f"-dict={FOLDER / target}.dict"]
    with open(log, "w") as output:
        failed = start_worker(target, *arguments, FOLDER / "corpus" / target, stderr=output)
    progress = re.findall(r"^#(\d+).* cov: (\d+)", log.read_text(errors="replace"), re.M) or [(0, 0)]
    (cases, edges), verdict = progress[-1], f"FAILED, see {log}" if failed else "no finding"
    print(f"{target}: {cases} cases and {edges} edges in {time.monotonic() - started:.0f} s: {verdict}", flush=True)
    if not failed:
        log.unlink()
    return not failed


def run(targets: list[str], jobs: int, seconds: int) -> bool:
    for target in targets:
        sow(target)
    turns = list(itertools.islice(itertools.cycle(targets), max(jobs, len(targets))))
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(fuzz, itertools.count(), turns, itertools.repeat(seconds))))


def pack(archive: Path) -> None:
    with tarfile.open(archive, "w:xz", preset=1) as packed:
        for name in ("_core.abi3.so", "libclang_rt.asan.so", "corpus"):
            packed.add(FOLDER / name, fuzzers.FOLDER / name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("build")
    running = commands.add_parser("run", help="the jobs take the targets in turn")
    running.add_argument("--jobs", type=int, default=1)
    running.add_argument("--seconds", type=int, default=60, help="for each job")
    running.add_argument("--targets", nargs="+", choices=seeds.LONGEST, default=list(seeds.LONGEST))
    replaying = commands.add_parser("replay", help="run one finding again")
    replaying.add_argument("finding", type=Path)
    packing = commands.add_parser("pack", help="for another machine, to be unpacked in the same checkout there")
    packing.add_argument("archive", type=Path)
    options = parser.parse_args()
    (FOLDER / "findings").mkdir(parents=True, exist_ok=True)
    if options.command == "build":
        fuzzers.build_fuzzers()
    elif not (FOLDER / "libclang_rt.asan.so").exists():
        parser.error("the fuzzers have not been built: run `build` first")
    elif options.command == "pack":
        pack(options.archive)
    elif options.command == "replay":
        return start_worker(options.finding.name.partition("-")[0], options.finding)
    else:
        return 0 if run(options.targets, options.jobs, options.seconds) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
