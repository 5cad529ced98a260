"""The state of a group of Interpreters, which all its slices share, and the running of its commands."""

import dataclasses
import re
import threading
import time
from collections.abc import Callable, Hashable
from typing import Any

from pysnek._api.results import Results
from pysnek._base.errors import Timeout
from pysnek._base.limits import Limits
from pysnek._base.shared import SMALLEST_SLOT_CLASS, InputForm, SourceMode
from pysnek._image.linker import IncrementalLinker, image_words, prelude_word
from pysnek._image.programs import Programs
from pysnek._image.sessions import Session, libraries
from pysnek._image.sources import Source, filename_of, text_of
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.host.arrays import Bound
from pysnek._runtime.host.context import GroupCommand, GroupState, HostContext
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.host.shared_files import SharedFiles
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.memory.arena import HostArena
from pysnek._runtime.scheduling.scheduler import new_signing_key
from pysnek._runtime.transfers.host_inputs import for_job
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._serialize.inputs import Inputs

_LIBRARIES = ("_files", "pysnek.device")
_SMALLEST_SLOT_BYTES = 8 << SMALLEST_SLOT_CLASS
_HEAP_SLACK_WORDS = 1 << 14

# A command that is compiled for all is added to the image for good. So a few interpreters compile a short one
# themselves, unless it imports or may run for long: code in the image is the faster. Once commands have added
# their share, they compile all but the longest.
_MAX_THAT_COMPILE, _SHORT_COMMAND, _LONGEST_THEY_COMPILE = 1024, 1000, 20_000
_MAX_KEPT_COMMANDS = 500
_BELONGS_IN_THE_IMAGE = re.compile(r"\b(?:import|def|lambda|class|for|while)\b")


@dataclasses.dataclass(frozen=True)
class Command:
    word: int  # a reference to the pair in the image that start_command() of the prelude runs
    inputs: Inputs | list[Any]  # one for each interpreter, or one for all
    is_uniform: bool = True


class Group:
    def __init__(
        self,
        size: int,
        backend: Backend,
        limits: Limits,
        seed: int,
        lanes: int | None,
        threads: int | None,
        grants: Grants,
        imports: frozenset[str] | None,
    ) -> None:
        self.size, self.backend, self.seed = size, backend, seed
        self._lanes, self._lock, self._command_thread = lanes, threading.Lock(), 0
        self._threads = threads
        self._commands: dict[Hashable, int] = {}
        self._bound: dict[str, list[tuple[range, Bound]]] = {}
        machine, setup = backend.machine, limits.for_setup()
        linker = IncrementalLinker(Programs(libraries.image_with([*_LIBRARIES, *grants.libraries()], setup), 1), setup)
        with linker.extending() as session:
            session.call("receive_grants", grants.description(), True)
            session.call("allow_imports", imports, False)
        with machine.in_use():
            arena = HostArena(machine)
            if not arena.supply(size * _SMALLEST_SLOT_BYTES + (1 << 16)):
                raise MemoryError(f"the {machine.name} backend has no memory for {size:,} interpreters; use fewer")
            slots = machine.allocate(8 * size)
            machine.clear(slots.address, slots.size)
            context = HostContext(machine, linker, grants, SharedFiles(machine, size))
        self._state: GroupState | None = GroupState(context, size, slots, arena, new_signing_key())

    @property
    def state(self) -> GroupState:
        if self._state is None:
            raise RuntimeError("these interpreters have been closed")
        return self._state

    @property
    def context(self) -> HostContext:
        return self.state.context

    @property
    def is_closed(self) -> bool:
        return self._state is None

    @property
    def held_bytes(self) -> int:
        """The backend's memory that the interpreters take while they are idle."""
        state, files = self.state, self.context.files
        return state.slots.size + state.arena.held_bytes + (files.held_bytes if files else 0)

    def _check_reentry(self) -> None:
        if self._command_thread == threading.get_ident():
            raise RuntimeError("a host function cannot use the group that is calling it")

    def close(self) -> None:
        self._check_reentry()
        with self._lock, self.backend.machine.in_use():
            if self._state is not None:
                self.context.grants.open_files.close_all()
            self._state = None

    def _kept_command(self, key: Hashable, prepare: Callable[[Session], None]) -> int:
        if key not in self._commands:
            linker = self.context.linker
            with linker.extending() as session:
                prepare(session)
            self._commands[key] = image_words(linker.image, "commands")[0]
        return self._commands[key]

    def _is_passing(self, text: str) -> bool:
        if len(self._commands) >= _MAX_KEPT_COMMANDS:
            return len(text) <= _LONGEST_THEY_COMPILE
        return len(text) <= _SHORT_COMMAND and not _BELONGS_IN_THE_IMAGE.search(text)

    def source_command(self, source: Source, mode: int, count: int, shows: bool = False) -> Command:
        """Makes the command that runs one source in `count` interpreters. Raises SyntaxError."""
        text, filename, linker = text_of(source), filename_of(source), self.context.linker
        linker.programs.sources[filename] = text
        text = text.lstrip(" \t") if mode == SourceMode.EXPRESSION else text
        key = (text, filename), (mode, shows)
        if count <= _MAX_THAT_COMPILE and key not in self._commands and self._is_passing(text):
            linker.open_session().call("check_command", *key)
            return Command(prelude_word("given_command"), [key])
        return Command(self._kept_command(key, lambda session: session.call("compile_command", *key)), _no_inputs())

    def sources_command(self, texts: list[str], mode: int) -> Command:
        word = prelude_word("own_script_command" if mode == SourceMode.SCRIPT else "own_expression_command")
        return Command(word, texts, is_uniform=False)

    def call_command(self, name: str, star: bool, inputs: Inputs | list[Any]) -> Command:
        word = self._kept_command((name, star), lambda session: session.call("compile_call", name, star))
        return Command(word, self.context.linker.encodable(inputs) if isinstance(inputs, list) else inputs)

    def bind_command(self, members: range, name: str, array: Any, writable: bool) -> Command:
        """Makes the command that binds an array.

        The array that had the name is released if no interpreter still has it.
        """
        arrays = self.context.arrays
        self.context.linker.add_module("numpy")
        with self.backend.machine.in_use():
            bound, earlier = arrays.add(array, writable), self._bound.get(name, [])
            self._bound[name] = [(members, bound)]
            for holders, old in earlier:
                if holders == members or len(members) == self.size:
                    arrays.remove(old.number)
                else:
                    self._bound[name].append((holders, old))
        return Command(prelude_word("binding_command"), [(name, dataclasses.astuple(bound))])

    def run(self, members: range, limits: Limits, make_command: Callable[[], Command]) -> Results:
        started = time.perf_counter()
        self._check_reentry()
        linker, buffers = self.context.linker, None
        if limits.acquire(self._lock):
            try:
                self.context.linker.limits, self._command_thread = limits.for_setup(), threading.get_ident()
                spec = self._job_spec(members, limits, make_command())
                ready = time.perf_counter()
                buffers = self._execute(spec)
            except Timeout:
                pass
            finally:
                self._command_thread = 0
                self._lock.release()
        if buffers is None:
            ready, buffers = time.perf_counter(), ResultBuffers.unfinished(len(members))
        timings = {"prepare": ready - started, "kernel": buffers.kernel_seconds, "total": time.perf_counter() - started}
        name = self.backend.machine.name
        return Results(linker.programs, buffers, (len(members),), self.seed, name, timings)

    def _execute(self, spec: JobSpec) -> ResultBuffers:
        with self.backend.machine.in_use():
            self.context.arrays.copy_to_lanes()
            try:
                return self.backend.run(spec)
            finally:
                self.context.arrays.copy_back()

    def _job_spec(self, members: range, limits: Limits, command: Command) -> JobSpec:
        programs = self.context.linker.programs
        inputs = for_job(command.inputs, programs)
        return JobSpec(
            programs=programs,
            # To the scheduler, one input for all the members looks like many programs on one input.
            program_count=len(members) if inputs.count == 1 else 1,
            inputs=inputs,
            pairwise=False,
            limits=dataclasses.replace(limits, heap_words=limits.heap_words + _HEAP_SLACK_WORDS),
            seed=self.seed,
            group=GroupCommand(self.state, members, command.word, command.is_uniform, _HEAP_SLACK_WORDS),
            lanes=self._lanes,
            threads=self._threads,
        )


def _no_inputs() -> Inputs:
    return Inputs(1, InputForm.RANGE, numbers=range(1))
