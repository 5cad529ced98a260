"""Arrays that are lent by DLPack or __cuda_array_interface__: as inputs, and as the form of numeric results."""

import contextlib
import math
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .arrow import is_instance
from .tables import CODES, Chunk, Column, Table

if TYPE_CHECKING:
    from .._backends.machine import Machine
    from .._results import Results

HOST, CUDA, _MANAGED = 1, 2, 13  # DLPack's kinds of device
_KINDS = {0: "i", 1: "u", 2: "f", 4: "bfloat", 5: "c", 6: "b"}  # and of element
_CODES = CODES | {"bfloat2": "E"}
_BUFFERS = {np.bool_: "sorts", np.int64: "cells", np.float64: "reals"}


def _detached(array: Any) -> Any:
    return array.detach() if getattr(array, "requires_grad", False) else array


def _place_of(array: Any) -> tuple[int, int]:
    if not hasattr(array, "__dlpack_device__"):
        return CUDA, getattr(getattr(array, "device", None), "id", 0)
    kind, number = array.__dlpack_device__()
    return int(kind), int(number)


def to_host(array: Any) -> NDArray[Any]:
    array = _detached(array)
    if hasattr(array, "cpu"):
        return np.asarray((array.float() if str(array.dtype) == "torch.bfloat16" else array).cpu())
    for method in ("get", "copy_to_host"):
        if hasattr(array, method):
            return np.asarray(getattr(array, method)())
    if hasattr(array, "__dlpack__"):
        is_here = not hasattr(array, "__dlpack_device__") or _place_of(array)[0] == HOST
        return np.from_dlpack(array) if is_here else np.from_dlpack(array, device="cpu")
    raise TypeError(f"the {type(array).__name__} is on a GPU, and has no way to the host; use backend='cuda'")


def _layout(array: Any) -> tuple[int, str, int, tuple[int, ...], tuple[int, ...], object]:
    """The address, the kind and size of an element, the shape, the strides in bytes or none, and their owner."""
    if hasattr(array, "__dlpack__"):
        # PyTorch lends only from its current device, and CuPy nothing with odd strides.
        with contextlib.suppress(*([BufferError, ValueError] if _has_interface(array) else [])):
            address, kind, bits, shape, strides = _core.describe_tensor(capsule := array.__dlpack__())
            size = bits // 8
            return address, _KINDS.get(kind, "V"), size, shape, tuple(size * step for step in strides), capsule
    interface = array.__cuda_array_interface__
    dtype = np.dtype(interface["typestr"])
    if interface.get("mask") is not None or not dtype.isnative:
        raise TypeError("a device array that is masked or big-endian cannot be the inputs")
    shape, strides = (tuple(map(int, interface.get(name) or ())) for name in ("shape", "strides"))
    return int(interface["data"][0] or 0), dtype.kind, dtype.itemsize, shape, strides, array


def _has_interface(array: Any) -> bool:
    return hasattr(type(array), "__cuda_array_interface__") or hasattr(array, "__cuda_array_interface__")


def is_tensor(subject: Any) -> bool:
    return hasattr(subject, "__dlpack__") or _has_interface(subject)


def as_inputs(array: Any) -> Table | NDArray[Any]:
    array = _detached(array)
    kind, card = _place_of(array) if hasattr(array, "__dlpack_device__") or _has_interface(array) else (HOST, 0)
    if kind not in (CUDA, _MANAGED):
        return to_host(array)
    address, element, size, shape, strides, owner = _layout(array)
    if f"{element}{size}" not in _CODES or len(shape) not in (1, 2):
        return to_host(array)
    strides = strides or (size * math.prod(shape[1:]), size)
    if any(step % size for step in (address, *strides)):
        raise ValueError("the array's elements are not aligned to their size; give a copy of it")
    columns = [
        Column(_CODES[f"{element}{size}"], size, [Chunk(shape[0], (address + place * strides[-1], strides[0]))])
        for place in range(math.prod(shape[1:]))
    ]
    return Table(shape[0], columns, len(shape) == 2, lambda: to_host(array), card, (owner, array))


def place_of_results(machine: "Machine | None") -> tuple[int, int]:
    return (HOST, 0) if machine is None or machine.card is None else (CUDA, machine.card)


def lend_results(results: "Results", dl_device: Any = None, copy: bool | None = None, **keywords: Any) -> Any:
    """Lanes have finished writing, so the borrower's stream has nothing to wait for."""
    machine, cells = results._machine, results._cells
    place = place_of_results(machine)
    if dl_device is not None and tuple(map(int, dl_device)) not in (place, (HOST, 0)):
        raise BufferError(f"the results are on the DLPack device {place}, not {tuple(dl_device)}")
    if machine is None or place[0] == HOST or (dl_device is not None and int(dl_device[0]) == HOST):
        return _numeric(results).__dlpack__(**{name: value for name, value in keywords.items() if value is not None})
    if cells is not None and cells.held and cells.dtype is not None and "None" not in cells.seen and not copy:
        dtype, memory = np.dtype(cells.dtype), cells.held[_BUFFERS[cells.dtype]]
    else:
        dtype = (array := _numeric(results)).dtype
        with machine.in_use():
            machine.write((memory := machine.allocate(max(array.nbytes, 8))).address, array)
    shape = results.shape
    axes = np.array([*shape, *(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))], np.int64)
    kind = next(number for number, name in _KINDS.items() if name == dtype.kind)
    return _core.lend_tensor(memory.address, place, kind, 8 * dtype.itemsize, axes, memory)


def _numeric(results: "Results") -> NDArray[Any]:
    array = results.to_numpy()
    if array.dtype.kind == "O":
        raise TypeError("only bools, or numbers that one dtype holds exactly, make an array; use run_many().values()")
    return array


def like(model: Any, results: "Results") -> Any:
    """The results as an array of the model's library, where the model is; for another library, as they are."""
    if is_instance(model, "torch", "Tensor"):
        return sys.modules["torch"].from_dlpack(results).to(model.device)
    if is_instance(model, "cupy", "ndarray"):
        cupy = sys.modules["cupy"]
        with model.device:
            return cupy.from_dlpack(results) if results.backend == "cuda" else cupy.asarray(_numeric(results))
    return results
