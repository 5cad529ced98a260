"""What the host keeps for interpreters that wait. A group of interpreters keeps it from one command to the next."""

from dataclasses import dataclass

from pysnek._devices.machine import Machine, Memory
from pysnek._image.linker import IncrementalLinker
from pysnek._runtime.host.arrays import ArrayTable
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.services import Services
from pysnek._runtime.host.shared_files import SharedFiles
from pysnek._runtime.memory.arena import HostArena


class HostContext:
    def __init__(
        self, machine: Machine, linker: IncrementalLinker, grants: Grants, files: SharedFiles | None = None
    ) -> None:
        self.linker, self.grants, self.files, self.arrays = linker, grants, files, ArrayTable(machine)
        self.services = Services(grants, self.arrays, files)


@dataclass(frozen=True)
class GroupState:
    """What a group has besides its HostContext."""

    context: HostContext
    size: int
    slots: Memory  # the table that says where each member is saved
    arena: HostArena  # from which the slots come
    signing_key: int


@dataclass(frozen=True)
class GroupCommand:
    state: GroupState
    members: range  # those that run the command
    word: int  # the command itself, which is a pair in the image
    is_uniform: bool  # whether they all run the same code
    heap_slack: int  # see TaskLimits in core_cu/runtime/job.h
