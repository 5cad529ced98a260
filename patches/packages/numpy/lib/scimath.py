"""The other name of numpy.emath."""

from ..emath import *  # noqa: F403
