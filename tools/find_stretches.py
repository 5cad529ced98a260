"""Lists the operations of bench/long_operations.py by the longest time for which they keep a lane from being suspended.

It needs no GPU: the core runs on the CPU, and pauses as often as it would on a GPU. A lane is 50 to 100 times slower
than a core, so a stretch should take about a millisecond at most here, and should not grow with the size.
"""

import argparse
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="about how many items an operand has")
    parser.add_argument("--only", default="", help="measures only the operations that contain this text")
    arguments = parser.parse_args()
    catalogue = runpy.run_path(str(ROOT / "bench/long_operations.py"))
    operations = [operation for operation in catalogue["OPERATIONS"] if arguments.only in operation]
    subprocess.run([sys.executable, "-m", "buildtools", "runner"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    with tempfile.NamedTemporaryFile("w", suffix=".py") as file:
        file.write(catalogue["script"](operations, arguments.size))
        file.flush()
        command = [
            ROOT / "build/runner/run_script",
            "--stretches",
            ROOT / "patches",
            file.name,
            Path(argparse.__file__).parent,
        ]
        lines = subprocess.run(
            list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True
        ).stdout.splitlines()
    rows = [line.split(" ", 2) for line in lines[1::2]]
    print(f"{'longest, ms':>12} {'pauses':>10}  operation")
    for count, microseconds, operation in sorted(rows, key=lambda row: -int(row[1])):
        print(f"{int(microseconds) / 1000:12.2f} {count:>10}  {operation}")


if __name__ == "__main__":
    main()
