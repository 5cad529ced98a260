"""Arrays that are exchanged by DLPack or __cuda_array_interface__: as inputs, and as the form of numeric results."""

import contextlib
import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pysnek import _core
from pysnek._formats.arrow import is_instance
from pysnek._formats.tables import CODES, Chunk, Column, Table

HOST, CUDA, _MANAGED = 1, 2, 13  # DLPack's kinds of device
_KINDS = {0: "i", 1: "u", 2: "f", 4: "bfloat", 5: "c", 6: "b"}  # and of element
_CODES = CODES | {"bfloat2": "E"}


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
        # PyTorch exports only from its current device, and CuPy nothing with odd strides.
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
    row_dtype = np.dtype("f4" if element == "bfloat" else f"{element}{size}") if len(shape) == 2 else None
    return Table(shape[0], columns, len(shape) == 2, lambda: to_host(array), card, (owner, array), row_dtype)


def numeric(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.kind == "O":
        raise TypeError("only bools, or numbers that one dtype holds exactly, make an array; use run_many().values()")
    return array


def export(address: int, place: tuple[int, int], dtype: np.dtype[Any], shape: tuple[int, ...], owner: object) -> object:
    """Makes a DLPack capsule of a contiguous array. The capsule keeps `owner` alive."""
    axes = np.array([*shape, *(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))], np.int64)
    kind = next(number for number, name in _KINDS.items() if name == dtype.kind)
    return _core.export_tensor(address, place, kind, 8 * dtype.itemsize, axes, owner)


def like(model: Any, results: Any) -> Any:
    """The results as an array of the model's library, where the model is; for another library, as they are."""
    if is_instance(model, "torch", "Tensor"):
        return sys.modules["torch"].from_dlpack(results).to(model.device)
    if is_instance(model, "cupy", "ndarray"):
        cupy = sys.modules["cupy"]
        with model.device:
            is_on_gpu = results.__dlpack_device__()[0] == CUDA
            return cupy.from_dlpack(results) if is_on_gpu else cupy.asarray(numeric(results.to_numpy()))
    return results
