"""Times the longest single launch of the kernel during each operation of long_operations.py.

A desktop's watchdog resets a GPU whose kernel runs for two seconds, so no launch should last more than half a second.
"""

import argparse
import sys
from unittest import mock

from long_operations import HEADER, OPERATIONS, definition

import pysnek
from pysnek._runtime.scheduling.worker import SliceReport, Worker

LONGEST_ALLOWED_SECONDS = 0.5
WARP_LANES = 32

# These need no preparation, so even a short run reaches them at a size that fills most of a heap.
HUGE = [
    "10 ** 10 ** 6",
    "(1 << 10**9) + 1",
    "len([0] * 30_000_000)",
    "len(list(range(30_000_000)))",
    "len(set(range(3_000_000)))",
    "sum(range(10**9 // 2))",
    "len(sorted(range(3_000_000, 0, -1)))",
    "len('ab' * 100_000_000)",
    "('ab' * 4_000_000).count('ba')",
    "hashlib.sha256(bytes(10**8)).digest()",
    "re.match('(a+)+b', 'a' * 40)",
]


def longest_launch(source: str, inputs: list[object], seconds: float, backend: str) -> tuple[float, int]:
    """Returns the longest launch in seconds, and how many of the tasks finished before the timeout."""
    durations = [0.0]
    finish_slice = Worker.finish_slice

    def timed(worker: Worker) -> SliceReport:
        report = finish_slice(worker)
        durations.append(report.seconds)
        return report

    with mock.patch.object(Worker, "finish_slice", timed):
        results = pysnek.run_many(source, inputs, entry="main", backend=backend, timeout=seconds)
    return max(durations), sum(result.ok for result in results)


def program(operations: list[str], size: int) -> str:
    """Its input chooses the operation."""
    functions = [definition(f"operation_{index}", operation) for index, operation in enumerate(operations)]
    names = "".join(f"operation_{index}, " for index in range(len(operations)))
    return HEADER + "".join(functions) + f"def main(index):\n    ({names})[index]({size})\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cuda")
    parser.add_argument("--size", type=int, default=100_000, help="about how many items an operand has")
    parser.add_argument("--seconds", type=float, default=2.0, help="the timeout of each group of operations")
    parser.add_argument("--only", help="runs the operations that contain this text, each by itself")
    arguments = parser.parse_args()

    chosen = [operation for operation in HUGE + OPERATIONS if (arguments.only or "") in operation]
    everything = program(OPERATIONS, arguments.size)
    count = len(OPERATIONS)
    # A few tasks get a warp each. Very many share warps, whose lanes then run different operations one after another.
    cases: list[tuple[str, str, list[object], float]] = [
        (operation, program([operation], arguments.size), [0], arguments.seconds / (1 if arguments.only else 4))
        for operation in (chosen if arguments.only else HUGE)
    ]
    if not arguments.only:
        for first in range(0, count, WARP_LANES):
            indexes = list(range(first, min(first + WARP_LANES, count)))
            cases.append((f"operations {first} to {indexes[-1]}", everything, [*indexes], arguments.seconds))
        mixed: list[object] = [index % count for index in range(40_000)]
        cases.append(("all operations, small, in full warps", program(OPERATIONS, 5000), mixed, 3 * arguments.seconds))
        echo = "def main(data):\n    return data\n"
        cases.append(("50 MB in and out", echo, [bytes(50 << 20)], 2 * arguments.seconds))
        cases.append(("100 MB out", "def main(size):\n    return bytes(size)\n", [100 << 20], 2 * arguments.seconds))
        sleeper = "import time\ndef main(size):\n    kept = bytes(size)\n    time.sleep(0.001)\n    return kept\n"
        cases.append(("200 MB out, after a sleep", sleeper, [200 << 20], 4 * arguments.seconds))
        rows = "import time\ndef main(n):\n    time.sleep(0.001)\n    return [[k] for k in range(n)]\n"
        cases.append(("2 million lists out, after a sleep", rows, [2_000_000], 15 * arguments.seconds))

    longest_launch(program(["0"], 1), [0], 60, arguments.backend)
    print(f"{'longest, s':>10} {'finished':>13}  operation")
    worst = 0.0
    for name, source, inputs, seconds in cases:
        longest, finished = longest_launch(source, inputs, seconds, arguments.backend)
        worst = max(worst, longest)
        print(f"{longest:10.3f} {f'{finished}/{len(inputs)}':>13}  {name}", flush=True)
    sys.exit(f"a launch lasted {worst:.2f} s" if worst > LONGEST_ALLOWED_SECONDS else 0)


if __name__ == "__main__":
    main()
