"""Builds parts of the core in place, for development."""

import argparse
import sys
from pathlib import Path

from .compilation import BuildError
from .device import build_wanted_code
from .gpu_setup import set_up_gpu
from .host import build_extension, build_runner, build_stress_runner

TARGETS = {
    "extension": lambda: build_extension(Path("pysnek/_core.abi3.so")),
    "cubins": lambda: build_wanted_code(Path("pysnek")),
    "gpu": set_up_gpu,
    "runner": build_runner,
    "stress": build_stress_runner,
}

parser = argparse.ArgumentParser(prog="python -m buildtools", description=__doc__)
parser.add_argument("targets", nargs="+", choices=TARGETS)
try:
    for target in parser.parse_args().targets:
        TARGETS[target]()
except BuildError as error:
    sys.exit(str(error))
