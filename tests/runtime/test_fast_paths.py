"""The fast paths in core_cu/vm/ops must stand alone, so that NVRTC can compile them at run time."""

import ctypes
import importlib.metadata
import re

import pytest
from oracle import ROOT

HEADERS = sorted((ROOT / "core_cu/vm/ops").glob("*.h"))
KERNEL = """
using namespace snek;
extern "C" __global__ void count(Vm* vm, Value dict, Value list) {
  u32 flags = 0;
  Heap heap(*vm, vm->heap, vm->image, flags);
  Value item;
  DictPlace place;
  for (i64 index = 0; try_item_at(heap, list, index, item) == YES; index++) {
    Key key = {item, try_hash(heap, item)};
    if (try_find_key(heap, dict, key, place) == NO && can_insert(heap, dict)) insert(heap, dict, key, place, item);
  }
}
"""


def load_nvrtc():
    try:
        files = importlib.metadata.files("nvidia-cuda-nvrtc")
    except importlib.metadata.PackageNotFoundError:
        pytest.skip("needs nvidia-cuda-nvrtc")
    libraries = {path.name.partition(".so")[0]: str(path.locate()) for path in files if ".so" in path.name}
    ctypes.CDLL(libraries["libnvrtc-builtins"])
    return ctypes.CDLL(libraries["libnvrtc"])


def test_nvrtc_compiles_them():
    nvrtc, program, size = load_nvrtc(), ctypes.c_void_p(), ctypes.c_size_t()
    source = "".join(f'#include "vm/ops/{header.name}"\n' for header in HEADERS) + KERNEL
    assert nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), b"count.cu", 0, None, None) == 0
    options = [b"-std=c++17", b"-arch=sm_90", b"--device-int128", f"-I{ROOT / 'core_cu'}".encode()]
    status = nvrtc.nvrtcCompileProgram(program, len(options), (ctypes.c_char_p * len(options))(*options))
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    assert (status, log.value.decode()) == (0, "")


@pytest.mark.parametrize(
    "header", [header for header in HEADERS if header.name != "heap.h"], ids=lambda path: path.name
)
def test_they_reach_objects_only_through_the_heap_s_interface(header):
    code = re.sub(r"//.*", "", header.read_text())
    assert re.findall(r"->|_cast<|\bVm\b|\bFN\b|frames\.h", code) == []
