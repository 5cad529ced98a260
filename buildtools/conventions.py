"""Gives each device function of the core a calling convention of its own, so that few registers are saved to memory.

By default every function must preserve the same registers. So one that holds values across a call first saves its
caller's, and those saves are over a third of the memory traffic of compiled code. PTX lets a function say how many
registers it preserves. If it preserves fewer than its callees do, it has the difference to itself, and saves nothing.

There are too few registers to give every function such a layer. Those nearest to the calls that compiled code makes
are served first. Any choice gives right code, as long as a function's declarations all agree.
"""

import collections
import graphlib
import re
from collections.abc import Iterator

REGISTERS = 96  # for 640 threads on each multiprocessor

# The registers that a function may have to itself.
_LAYER, _LAYER_OF_A_SEGMENT, _LAYER_OF_CALL_NATIVE = 8, 14, 6
# The rest are left for a function's own work. ptxas needs still more for one whose parameters overflow their registers.
_FEWEST_PRESERVED, _MOST_PRESERVED, _MOST_WITH_MANY_PARAMETERS, _PARAMETER_REGISTERS = 2, 64, 48, 11
_RARELY_CALLED = re.compile("raise_|slowly")

# These stand for whatever is called through a pointer, and all of one kind share a convention.
_ANY_SEGMENT, _ANY_NATIVE = "a segment", "a native"

_HEADER = re.compile(
    r"^(?P<linkage>\.visible |\.weak |\.extern |)\.(?P<kind>func|entry)\s+(?:\([^)]*\)\s*)?(?P<name>[\w$]+)\s*"
    r"(?P<parameters>\([^)]*\))(?P<directives>[^;{]*)(?P<end>[;{])",
    re.MULTILINE,
)
_CALL = re.compile(r"\bcall(?:\.uni)?\s+(?:\([^)]*\),\s*)?(_[\w$]+)")
_PROTOTYPE = re.compile(r"(\.callprototype [^;]*\))([^;]*);")
_PARAMETER = re.compile(r"\.param (?:\.align (\d+) )?\.\D+(\d+) [\w$]+(?:\[(\d+)\])?")
_ADDRESSES = re.compile(r"^.*\.global .*=.*|mov\.[ub]64\s+%rd\d+, _Z.*", re.MULTILINE)
_PRESERVED = re.compile(r"\.abi_preserve (\d+)")


def _parameter_registers(parameters: str) -> int:
    """From sm_100 on, nvcc aligns some structures to 16 bytes, and the padding takes registers too."""
    count = 0
    for alignment, bits, size in _PARAMETER.findall(parameters):
        count += -count % 4 if alignment == "16" else 0
        count += 2 * -(-int(size) // 8) if size else -(-int(bits) // 32)
    return count


class _File:
    def __init__(self, label: str, ptx: str) -> None:
        self.ptx, self.headers = ptx, list(_HEADER.finditer(ptx))
        # The files' own functions may have the same names.
        self.keys = {
            each["name"]: each["name"] if each["linkage"] else f"{label}:{each['name']}" for each in self.headers
        }

    def callees(self, header: re.Match[str]) -> set[str]:
        body = self.ptx[header.end() : self.ptx.index("\n}", header.end())]
        indirect = {_ANY_SEGMENT if directives else _ANY_NATIVE for _, directives in _PROTOTYPE.findall(body)}
        return indirect | {self.keys[name] for name in _CALL.findall(body)}

    def functions_with_addresses(self) -> Iterator[str]:
        names = re.findall(r"_Z[\w$]+", " ".join(_ADDRESSES.findall(self.ptx)))
        return (self.keys[name] for name in names if name in self.keys)


class _Layers:
    """The range of registers that each function may preserve, which narrows as functions are given their layers.

    A function never preserves more than its callees, since it would then have to save all that they might change.
    """

    def __init__(self, callees: dict[str, set[str]], fixed: dict[str, int], limits: dict[str, int]) -> None:
        self._callees, self._fixed = callees, fixed
        self._callers = collections.defaultdict(list)
        for caller, called in callees.items():
            for callee in called:
                self._callers[callee].append(caller)
        self._layer = dict.fromkeys(callees, 0)
        self.fewest = dict.fromkeys(callees, _FEWEST_PRESERVED) | fixed
        self._most = dict.fromkeys(callees, _MOST_PRESERVED) | limits | fixed
        for function in (callees_first := list(graphlib.TopologicalSorter(callees).static_order())):
            self._limit_callers(function)
        for function in reversed(callees_first):
            self._raise_callees(function)

    def grant(self, function: str, wanted: int) -> None:
        """Gives the function as much of that layer as is left."""
        if not self._callees[function]:
            return
        ceiling = min(self._most[callee] for callee in self._callees[function])
        self._layer[function] = layer = max(0, min(wanted, ceiling - self.fewest[function]))
        self._most[function] = max(self.fewest[function], min(self._most[function], ceiling - layer))
        self._raise_callees(function)
        self._limit_callers(function)

    def _raise_callees(self, function: str) -> None:
        for callee in self._callees[function] - self._fixed.keys():
            fewest = min(self.fewest[function] + self._layer[function], self._most[callee])
            if self.fewest[callee] < fewest:
                self.fewest[callee] = fewest
                self._raise_callees(callee)

    def _limit_callers(self, function: str) -> None:
        for caller in self._callers[function]:
            most = self._most[function] - self._layer[caller]
            if caller not in self._fixed and self._most[caller] > most >= _FEWEST_PRESERVED:
                self._most[caller] = most
                self._limit_callers(caller)


def _nearest_first(callees: dict[str, set[str]], entries: list[str]) -> list[str]:
    order = list(dict.fromkeys(entries))
    seen = set(order)
    for function in order:
        order += (more := sorted(each for each in callees[function] - seen if not _RARELY_CALLED.search(each)))
        seen.update(more)
    return order + sorted(callees.keys() - seen)


class Conventions:
    def __init__(self, ptx: dict[str, str], core_calls: list[str]) -> None:
        """`ptx` has each file of the core and of the kernel. `core_calls` names the functions that segments call."""
        self._files = {label: _File(label, text) for label, text in ptx.items()}
        callees, fixed, limits = {_ANY_NATIVE: set[str]()}, {}, {}
        for file in self._files.values():
            for header in file.headers:
                key = file.keys[header["name"]]
                callees[key] = file.callees(header) if header["end"] == "{" else callees.get(key, set())
                if _parameter_registers(header["parameters"]) > _PARAMETER_REGISTERS:
                    limits[key] = _MOST_WITH_MANY_PARAMETERS
                if stated := _PRESERVED.search(header["directives"]):
                    fixed[key] = fixed[_ANY_SEGMENT] = int(stated[1])
        self._core_calls = {name: self._find(name, callees) for name in core_calls}
        # Only the function for generic sites interprets, and that is called by the kernel.
        interprets = self._core_calls["interpret_instruction"]
        callees |= {function: {interprets} for function in fixed}
        callees[_ANY_SEGMENT] = {*self._core_calls.values()} - {interprets}
        natives = sorted({each for file in self._files.values() for each in file.functions_with_addresses()})
        of_natives = fixed[_ANY_SEGMENT] + _LAYER_OF_A_SEGMENT + _LAYER_OF_CALL_NATIVE
        layers = _Layers(callees, fixed | dict.fromkeys([_ANY_NATIVE, *natives], of_natives), limits)
        layers.grant(_ANY_SEGMENT, _LAYER_OF_A_SEGMENT)
        for function in _nearest_first(callees, [*self._core_calls.values(), *natives]):
            layers.grant(function, _LAYER_OF_A_SEGMENT if function == _ANY_SEGMENT else _LAYER)
        self.preserved = layers.fewest

    @staticmethod
    def _find(name: str, functions: dict[str, set[str]]) -> str:
        (found,) = (each for each in functions if each.startswith(f"_ZN4snek{len(name)}{name}E"))
        return found

    def applied_to(self, label: str) -> str:
        """That file's PTX, in which every function and every call through a pointer states its convention."""
        file = self._files[label]

        def with_directive(header: re.Match[str]) -> str:
            if header["kind"] == "entry" or _PRESERVED.search(header["directives"]):
                return header[0]
            return f"{header[0][:-1]}\n.abi_preserve {self.preserved[file.keys[header['name']]]}\n{header['end']}"

        for_natives = f".abi_preserve {self.preserved[_ANY_NATIVE]}"
        ptx = _HEADER.sub(with_directive, file.ptx)
        return _PROTOTYPE.sub(lambda match: f"{match[1]} {match[2] or for_natives};", ptx)

    def header(self) -> str:
        """What generated code must begin with: see core_cu/compiled/linkage.h."""
        lines = [
            f'#define CONVENTION_OF_{name} _Pragma("nv_abi preserve_n_data({self.preserved[function]})")\n'
            for name, function in self._core_calls.items()
        ]
        return "".join(["#define CONVENTION_OF(name) CONVENTION_OF_##name\n", *lines])


def can_be_chosen(kernel_ptx: str) -> bool:
    """Whether this compiler has conventions on this architecture: see SEGMENT_ABI in core_cu/platform.h."""
    return bool(_PRESERVED.search(kernel_ptx))
