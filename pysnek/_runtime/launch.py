"""A job that has been prepared, and how it is run: all of it, or one task again."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from pysnek._base.environment import NO_VARIABLES, REQUEST, UNREAD_VARIABLES, Variables
from pysnek._base.errors import Timeout
from pysnek._base.limits import Limits
from pysnek._image.programs import Prepared
from pysnek._runtime.backends import choose_backend
from pysnek._runtime.host.grants import Grants
from pysnek._runtime.scheduler import Backend, ModuleNeeded, Work
from pysnek._runtime.transfers.downloader import ResultBuffers
from pysnek._serialize.inputs import card_of


@dataclass(frozen=True)
class Launch:
    backend: Backend
    prepared: Prepared
    grants: Grants
    work: Work
    limits: Callable[..., Limits]  # from the keywords that differ from the call's

    def _current_work(self, variables: Variables) -> Work:
        built = self.prepared.built
        decode = None if built.failures or self.work.cells else functools.partial(self.prepared.decode, built.image)
        return replace(self.work, image=built.image, decode=decode, variables=variables)

    def run(self) -> tuple[Prepared, ResultBuffers]:
        """A plain job has no effects, so it can begin again: with a module or a variable more, or able to wait."""
        built = self.prepared.built
        variables = UNREAD_VARIABLES if built.imports.sees_variables else NO_VARIABLES
        while not (self.grants.can_call or built.waits):
            # Another machine is sent only the variables that this call's tasks ask for.
            if built.reads_variables and not self.backend.is_remote:
                variables = Variables.of_the_caller()
            try:
                return self.prepared, self.backend.run(self._current_work(variables))
            except ModuleNeeded as needed:
                try:
                    if needed.args[0] is None:
                        built.waits = True
                    elif needed.args[0].startswith(REQUEST) and not variables.is_complete:
                        built.reads_variables, variables = True, variables.adding(needed.args[0].removeprefix(REQUEST))
                    else:
                        built.add_module(needed.args[0], self.work.limits)
                except Timeout:
                    return self.prepared, ResultBuffers.unfinished(self.work.task_count)
        from pysnek._runtime.visiting import run_tasks

        variables = Variables.of_the_caller() if built.imports.sees_variables else NO_VARIABLES
        return run_tasks(self.backend, self._current_work(variables), self.prepared, self.grants)

    def of_task(self, index: int, backend: str | None, changes: dict[str, Any]) -> "Launch":
        work = replace(self.work.part(index, index + 1), limits=self.limits(**changes))
        prepared = replace(self.prepared, built=replace(self.prepared.built, failures={}), count=1)
        chosen = self.backend if backend is None else choose_backend(backend)
        if card_of(work.inputs) not in (None, chosen.machine.card):
            raise ValueError("the task's input is on a GPU, so it can be run again only there")
        return Launch(chosen, prepared, self.grants, work, self.limits)
