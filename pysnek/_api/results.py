"""What run_many() returns. Nothing becomes a Python object until it is asked for."""

import contextlib
import functools
import itertools
import math
import operator
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pysnek import _core
from pysnek._base.errors import ResultError, Timeout, catchable
from pysnek._base.printable import shown
from pysnek._base.shared import (
    ENDING_BITS,
    ENDING_MASK,
    IMAGE_SPACE,
    NONE_WORD,
    OFFSET_UNIT,
    SPACE_MASK,
    Ending,
    PackedResultWord,
)
from pysnek._devices.machine import Machine
from pysnek._formats import tensors
from pysnek._formats.arrays import immediates_as_array, stacked_values
from pysnek._image.programs import Programs
from pysnek._runtime.transfers.result_buffers import ResultBuffers
from pysnek._serialize.results.output import Piece, stderr_of, stdout_of
from pysnek._serialize.results.rebuild import Rebuilder, decoding

_NO_FILL: Any = object()
_CLASS_WORD = 1  # of an Instance
_BUFFER_OF_DTYPE = {np.bool_: "cell types", np.int64: "cells", np.float64: "reals"}
# Builtin data within both of these bounds is sure to be quick to rebuild. Its task had to hash every key, and had only
# so many steps in which to copy one.
_HARMLESS_WORDS, _HARMLESS_WORDS_TIMES_STEPS = 8192, 5e8


class Result:
    """The outcome of one task."""

    def __init__(self, results: "Results", index: int) -> None:
        self._results, self._index = results, index

    @functools.cached_property
    def _outcome(self) -> tuple[Any, BaseException | None]:
        return self._results._decode(self._index)

    @property
    def value(self) -> Any:
        """What the task returned, or None if it failed."""
        return self._outcome[0]

    @property
    def error(self) -> BaseException | None:
        return self._outcome[1]

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def stdout(self) -> str:
        return stdout_of(self._results._printed(self._index))

    @property
    def stderr(self) -> str:
        return stderr_of(self._results._printed(self._index))

    @property
    def steps(self) -> int:
        return int(self._results._buffers.summaries[self._index]) >> ENDING_BITS

    def __repr__(self) -> str:
        return f"Result(value={shown(self.value)})" if self.ok else f"Result(error={shown(self.error)})"


class Results(Sequence[Result]):
    """The outcomes of a call's tasks, in the order of the inputs, program by program."""

    def __init__(
        self,
        programs: Programs,
        buffers: ResultBuffers,
        shape: tuple[int, ...],
        seed: int,
        backend: str,
        timings: dict[str, float],
        find_machine: Callable[[], Machine] | None = None,
        run_again: "Callable[[int, str | None, dict[str, Any]], Results] | None" = None,
    ) -> None:
        self.shape, self.seed, self.timings = shape, seed, timings
        self.task_counts = {"cpu": 0, "cuda": 0} | buffers.task_counts
        self._backend_name = backend
        self.setup_stdout, self.setup_stderr = stdout_of(programs.printed), stderr_of(programs.printed)
        self._programs, self._gathered = programs, buffers
        self._find_machine, self._run_again, self._cells = find_machine, run_again, buffers.cells
        self._lock = threading.Lock()
        self._rebuilder = programs.rebuilder
        self._tasks_per_program = len(self) // max(programs.count, 1)
        for program in programs.failures:
            buffers.summaries[program * self._tasks_per_program : (program + 1) * self._tasks_per_program] = 0

    @functools.cached_property
    def _machine(self) -> Machine | None:
        """The device on which the results are exported. Finding it may start CUDA."""
        return None if self._find_machine is None else self._find_machine()

    @property
    def backend(self) -> str:
        """For the default backend it is "cuda" if there is a GPU that works, wherever the tasks happened to run."""
        return self._machine.name if self._backend_name == "auto" and self._machine else self._backend_name

    @property
    def _devices(self) -> str:
        """Where the tasks ran."""
        if self._backend_name != "auto":
            return self._backend_name
        return " and ".join(name for name, count in self.task_counts.items() if count) or "cpu"

    @functools.cached_property
    def _buffers(self) -> ResultBuffers:
        """The outcomes of inputs on a GPU stay there until they are needed."""
        if (on_device := self._gathered.on_device) and self._machine is not None:
            with self._machine.in_use():
                self._machine.read(on_device["outcomes"].address, self._gathered.outcomes)
                self._machine.read(on_device["summaries"].address, self._gathered.summaries)
        return self._gathered

    def __len__(self) -> int:
        return math.prod(self.shape)

    @overload
    def __getitem__(self, key: int | tuple[int, int]) -> Result: ...
    @overload
    def __getitem__(self, key: slice) -> list[Result]: ...
    def __getitem__(self, key: int | tuple[int, int] | slice) -> Result | list[Result]:
        if isinstance(key, slice):
            return [Result(self, index) for index in range(len(self))[key]]
        places, sizes = (key, self.shape) if isinstance(key, tuple) else ((key,), (len(self),))
        if len(places) != len(sizes):
            raise IndexError(f"results of shape {self.shape} do not have {len(places)} indices")
        index = 0
        for place, size in zip(map(operator.index, places), sizes, strict=True):
            if not -size <= place < size:
                raise IndexError(f"index {key} is out of range for results of shape {self.shape}")
            index = index * size + place % size
        return Result(self, index)

    def __iter__(self) -> Iterator[Result]:
        return (Result(self, index) for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Results of {len(self):,} tasks on {self._devices}, {len(self._failed_indices()):,} failed>"

    def _repr_html_(self) -> str:
        from pysnek._api.summary import as_html

        return as_html(self, self._failed_indices(), self._devices, self.timings["total"])

    def __dlpack__(
        self, *, stream: object = None, dl_device: Any = None, copy: bool | None = None, **keywords: Any
    ) -> Any:
        """Exports the values as an array of `shape`, on the GPU if the call could use it. Raises the first error."""
        # The lanes have finished writing, so the borrower's stream has nothing to wait for.
        machine, place, host = self._machine, self.__dlpack_device__(), (tensors.HOST, 0)
        if dl_device is not None and tuple(map(int, dl_device)) not in (place, host):
            raise BufferError(f"the results are on the DLPack device {place}, not {tuple(dl_device)}")
        if machine is None or place == host or (dl_device is not None and int(dl_device[0]) == tensors.HOST):
            given = {name: value for name, value in keywords.items() if value is not None}
            return tensors.numeric(self.to_numpy()).__dlpack__(**given)
        cells, on_device = self._cells, self._gathered.on_device
        dtype: np.dtype[Any]
        if cells is not None and on_device and cells.dtype is not None and "None" not in cells.seen and not copy:
            dtype, memory = np.dtype(cells.dtype), on_device[_BUFFER_OF_DTYPE[cells.dtype]]
        else:
            dtype = (array := tensors.numeric(self.to_numpy())).dtype
            with machine.in_use():
                memory = machine.share(array)
        return tensors.export(memory.address, place, dtype, self.shape, memory)

    def __dlpack_device__(self) -> tuple[int, int]:
        machine = self._machine
        return (tensors.HOST, 0) if machine is None or machine.card is None else (tensors.CUDA, machine.card)

    def rerun(self, index: int | tuple[int, int], *, backend: str | None = None, **limits: float | None) -> Result:
        """Runs one task again, alone, with the same random numbers.

        `backend`, `max_steps`, `max_heap`, `max_stdout`, `max_result` and `timeout` may differ from the call's.
        """
        result = self[index]
        if unknown := limits.keys() - {"max_steps", "max_heap", "max_stdout", "max_result", "timeout"}:
            raise TypeError(f"rerun() got an unexpected keyword argument {min(unknown)!r}")
        if self._run_again is None:
            raise RuntimeError("only a task of run_many() that has been prepared can be run again")
        if result._index // self._tasks_per_program in self._programs.failures:
            return result
        return self._run_again(result._index, backend, limits)[0]

    @functools.cached_property
    def _endings(self) -> NDArray[np.uint8]:
        return self._buffers.summaries.astype(np.uint8) & np.uint8(ENDING_MASK)

    def _has_ending(self, *endings: int) -> bool:
        """Whether any task has one of them. Searching bytes is quicker than NumPy, for few tasks as for many."""
        return any(map(self._endings.tobytes().__contains__, endings))

    @property
    def _have_all_returned(self) -> bool:
        return not self._has_ending(Ending.UNFINISHED, Ending.RAISED)

    @functools.cached_property
    def _failed(self) -> NDArray[np.bool_]:
        """Marks the tasks that are known to have failed. An _uncertain one may still fail when its value is rebuilt."""
        failed: NDArray[np.bool_] = (self._endings == Ending.UNFINISHED) | (self._endings == Ending.RAISED)
        return failed

    @functools.cached_property
    def _uncertain(self) -> NDArray[np.bool_]:
        """Marks the tasks whose value may be impossible to rebuild, which only trying will show."""
        uncertain: NDArray[np.bool_] = self._endings == Ending.OBJECTS
        buffers, plain = self._buffers, np.flatnonzero(self._endings == Ending.PLAIN)
        words = buffers.packed[buffers.outcomes[plain].view(np.int64)].astype(np.uint32).astype(np.float64)
        steps = buffers.summaries[plain] >> np.uint64(ENDING_BITS)
        uncertain[plain] = (words > _HARMLESS_WORDS) | (words * steps > _HARMLESS_WORDS_TIMES_STEPS)
        return uncertain

    def _part(self, index: int, part: int, rebuilder: Rebuilder | None = None) -> Any:
        offset = int(self._buffers.outcomes[index])
        return _core.decode_result(self._programs.image.handle, self._buffers.packed, offset, part, rebuilder)

    def _values(self, chosen: slice | NDArray[np.bool_], earlier: list[Any] | None = None) -> list[Any]:
        """They are appended to `earlier`, if that is given."""
        buffers = self._buffers
        outcomes, summaries = buffers.outcomes[chosen], buffers.summaries[chosen]
        return self._programs.decode(outcomes, summaries, buffers.packed, earlier)

    def _decode(self, index: int) -> tuple[Any, BaseException | None]:
        if self._endings[index] == Ending.UNFINISHED:
            failure = self._programs.failures.get(index // self._tasks_per_program)
            return None, Timeout("the timeout came before this task finished") if failure is None else failure
        if self._endings[index] == Ending.RAISED:
            return None, self._rebuilder.error(
                lambda maker: (
                    self._part(index, PackedResultWord.VALUE, maker),
                    self._part(index, PackedResultWord.MESSAGE),
                )
            )
        try:
            return self._values(slice(index, index + 1))[0], None
        except ResultError as problem:
            if self._programs.only_scripts and (self._programs.have_stdin or self._printed(index)):
                # The script runs for its output, and its last line only happens to have a value.
                with contextlib.suppress(ResultError), decoding():
                    value = self._rebuilder.lenient().run(functools.partial(self._part, index, PackedResultWord.VALUE))
                    return value, None
            return None, problem.with_traceback(None)

    def _printed(self, index: int) -> Sequence[Piece]:
        packed = self._endings[index] > Ending.IMMEDIATE
        return self._part(index, PackedResultWord.OUTPUT) or () if packed else ()

    def _stdouts(self, chosen: NDArray[np.bool_]) -> list[str]:
        """Each of the chosen tasks must have a packed result."""
        image, packed, part = self._programs.image.handle, self._buffers.packed, PackedResultWord.OUTPUT
        offsets = self._buffers.outcomes[chosen].tolist()
        return [stdout_of(_core.decode_result(image, packed, offset, part, None) or ()) for offset in offsets]

    def _peak_memory(self) -> NDArray[np.uint64]:
        """In bytes. It is 0 for a task that was not measured, or did not end."""
        peaks, is_packed = np.zeros(len(self), np.uint64), self._endings > Ending.IMMEDIATE
        headers = self._buffers.packed[self._buffers.outcomes[is_packed].view(np.int64) + PackedResultWord.PEAK_WORDS]
        peaks[is_packed] = 8 * (headers >> np.uint64(32))
        return peaks

    def _error_classes(self, indices: NDArray[np.intp]) -> NDArray[np.uint64]:
        """For each of these tasks, which raised, the word of its error's class, or 0 if only decoding can tell."""
        packed, starts = self._buffers.packed, self._buffers.outcomes[indices]
        words = packed[starts + np.uint64(PackedResultWord.VALUE)]
        is_own, classes = words & np.uint64(SPACE_MASK) != IMAGE_SPACE, np.zeros(len(indices), np.uint64)
        classes[is_own] = packed[(starts + words // np.uint64(OFFSET_UNIT))[is_own] + np.uint64(_CLASS_WORD)]
        return classes

    def _ended(self) -> NDArray[np.bool_]:
        ended: NDArray[np.bool_] = (self._endings != Ending.UNFINISHED) & (self._endings != Ending.REQUEST)
        return ended

    def _ended_count(self) -> int:
        endings = self._endings.tobytes()
        return len(endings) - endings.count(Ending.UNFINISHED) - endings.count(Ending.REQUEST)

    def _all_printed(self, chosen: bool | NDArray[np.bool_] = True) -> Iterator[Piece]:
        if not self._has_ending(*range(Ending.IMMEDIATE + 1, ENDING_MASK + 1)):
            return iter(())
        packed = np.flatnonzero((self._endings > Ending.IMMEDIATE) & chosen)
        outputs = self._buffers.packed[self._buffers.outcomes[packed].view(np.int64) + PackedResultWord.OUTPUT]
        return itertools.chain.from_iterable(map(self._printed, packed[outputs != NONE_WORD].tolist()))

    def _failed_indices(self) -> list[int]:
        """The indices of the tasks that failed. It does not make their exceptions."""
        failed = self._failed.copy()
        try:
            if not failed.any() and 2 * self._uncertain.sum() > len(self):
                self._buffers.early_values = self.values()  # for the call of values() that usually follows
            else:
                self._values(self._uncertain)
        except ResultError:
            failed[[index for index in np.flatnonzero(self._uncertain).tolist() if not self[index].ok]] = True
        indices: list[int] = np.flatnonzero(failed).tolist()
        return indices

    def _doubtful(self, end: int) -> list[int]:
        indices: list[int] = np.flatnonzero(self._failed[:end] | self._uncertain[:end]).tolist()
        return indices

    @functools.cached_property
    def errors(self) -> dict[int, BaseException]:
        """The error of each task that failed, by its index."""
        return {index: error for index in self._failed_indices() if (error := self._decode(index)[1]) is not None}

    def values(self) -> list[Any]:
        """Every task's value. Raises the first error, if there is one."""
        if self._have_all_returned:
            with self._lock:
                values, self._buffers.early_values = self._buffers.early_values, []
            try:
                return self._values(slice(len(values), None), values)
            except ResultError:
                if not self._programs.only_scripts or not all(result.ok for result in self):
                    raise
            return [result.value for result in self]
        errors = (self._decode(index)[1] for index in self._doubtful(int(self._failed.argmax()) + 1))
        raise catchable(next(error for error in errors if error is not None))

    def to_numpy(self, dtype: DTypeLike | None = None, fill: Any = _NO_FILL) -> NDArray[Any]:
        """The values as an array of `shape`, with arrays stacked. Failed tasks give `fill`, or raise without it."""
        if (array := immediates_as_array(self._buffers.outcomes, self._buffers.summaries, dtype)) is not None:
            return array.reshape(self.shape)
        if fill is _NO_FILL:
            array = stacked_values(self.values(), dtype)
        else:
            succeeded = np.ones(len(self), np.bool_)
            succeeded[self._failed_indices()] = False
            values = iter(self._values(succeeded))
            array = stacked_values([next(values) if ok else fill for ok in succeeded.tolist()], dtype)
        return array.reshape(self.shape + array.shape[1:])
