"""The calling conventions that the build gives to the functions of the core."""

import pytest

from buildtools.conventions import Conventions

INTERPRET, OUTER, INNER = "_ZN4snek21interpret_instructionEv", "_ZN4snek5outerEv", "_ZN4snek5innerEv"
WORD, PAIR = ".param .b64 word", ".param .align 16 .b8 pair[16]"


def function(name, parameters="", callee=None):
    call = f"call.uni {callee}, ();" if callee else ""
    return f".visible .func {name}({parameters})\n{{\n{call}\nret;\n}}\n"


def conventions_for(parameters=""):
    kernel = ".extern .func _Z4site()\n.abi_preserve 10;\n" + function(INTERPRET)
    caller = f".extern .func {INNER}({parameters});\n" + function(OUTER, callee=INNER)
    files = {"kernel": kernel, "caller": caller, "callee": function(INNER, parameters)}
    return Conventions(files, ["interpret_instruction", "outer"])


def test_a_caller_has_registers_to_itself():
    preserved = conventions_for().preserved
    assert 10 < preserved[OUTER] < preserved[INNER]


def test_every_declaration_of_a_function_agrees():
    conventions = conventions_for()
    stated = f"{INNER}() .abi_preserve {conventions.preserved[INNER]} "
    assert all(stated in " ".join(conventions.applied_to(label).split()) for label in ("caller", "callee"))
    assert f"preserve_n_data({conventions.preserved[OUTER]})" in conventions.header()


@pytest.mark.parametrize(("parameters", "most"), [([PAIR, PAIR, WORD], 64), ([WORD, PAIR, PAIR], 48), ([WORD] * 6, 48)])
def test_long_lists_of_parameters_leave_room(parameters, most):
    """The chain is deep enough to use up all the registers that its last function may preserve."""
    names = [OUTER, *(f"_Z5link{number}v" for number in range(9)), INNER]
    chain = [function(name, callee=callee) for name, callee in zip(names, names[1:], strict=False)]
    ptx = [".extern .func _Z4site()\n.abi_preserve 10;\n", function(INTERPRET), function(INNER, ",".join(parameters))]
    assert Conventions({"all": "".join(ptx + chain)}, ["interpret_instruction", "outer"]).preserved[INNER] == most
