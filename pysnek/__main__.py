"""python -m pysnek"""

import sys

from ._cli import main

sys.exit(main())
