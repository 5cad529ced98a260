"""python -m pysnek"""

import sys

from pysnek._cli import main

sys.exit(main())
