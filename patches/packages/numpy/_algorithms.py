"""Gathers the public names that are built on the array core: statistics, set operations, polynomials and the like.

Its modules may use `import numpy as np`, since every name of the core is bound before they load.
"""

# ruff: noqa: F403
from ._analysis.calculus import *
from ._analysis.histograms import *
from ._analysis.matrices import *
from ._analysis.missing import *
from ._analysis.moments import *
from ._analysis.polynomials import *
from ._analysis.products import *
from ._analysis.quantiles import *
from ._analysis.sets import *
from ._analysis.signals import *
