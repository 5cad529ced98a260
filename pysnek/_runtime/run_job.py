"""Runs a job on a backend, and supplies the modules and environment variables that its tasks turn out to need."""

from dataclasses import replace

from pysnek._base.environment import Variables
from pysnek._base.errors import Timeout
from pysnek._base.shared import VARIABLE_REQUEST
from pysnek._image.programs import Programs
from pysnek._runtime.backends.backend import Backend
from pysnek._runtime.job_spec import JobSpec
from pysnek._runtime.scheduling.scheduler import ModuleNeeded
from pysnek._runtime.transfers.result_buffers import ResultBuffers


def run_job(backend: Backend, spec: JobSpec) -> tuple[Programs, ResultBuffers]:
    """Gives the results, and the programs with the image that the results refer to.

    A job in which nothing has waited has had no effects. If a task of such a job needs a module that the image lacks,
    the job starts again with it. That way every task sees the same image, and takes the same steps wherever it runs.
    """
    programs, variables = spec.programs, spec.variables
    while True:
        # Another machine is sent only the variables that this call's tasks ask for.
        if programs.imports.tasks_read_variables and not backend.is_remote:
            variables = Variables.of_the_caller()
        try:
            buffers = backend.run(spec if variables is spec.variables else replace(spec, variables=variables))
            return buffers.linked_programs or programs, buffers
        except ModuleNeeded as needed:
            name = needed.args[0]
        finally:
            if spec.grants.mounts:
                spec.grants.open_files.close_all()
        if name.startswith(VARIABLE_REQUEST) and not variables.is_complete:
            programs.imports.tasks_read_variables, variables = (
                True,
                variables.adding(name.removeprefix(VARIABLE_REQUEST)),
            )
            continue
        try:
            programs.add_module(name, spec.limits)
        except Timeout:
            return programs, ResultBuffers.unfinished(spec.task_count)
