"""The compiled forms of the instructions. Each counts the same steps as the generic form in core_cu/vm/generic_forms/.

A form is given one observation. It writes guards that make sure of whatever it relies on, and then the action, or it
raises Inapplicable. An instruction's forms are tried in the order in which they are defined, the most special first.
Whatever none of them handles is left to the interpreter.
"""

from pysnek._jit.forms import attributes, calls, containers, frames, inlined, loops, operators, variables
from pysnek._jit.forms.table import FORMS

__all__ = ["FORMS", "attributes", "calls", "containers", "frames", "inlined", "loops", "operators", "variables"]
