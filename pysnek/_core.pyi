"""The extension module: see core_cu/ports/cpython."""

from collections.abc import Callable, Iterable
from typing import Any, NewType

import numpy as np
from numpy.typing import NDArray

ImageHandle = NewType("ImageHandle", object)
SessionHandle = NewType("SessionHandle", object)
SliceHandle = NewType("SliceHandle", object)
_Words = NDArray[np.uint64]
_Bytes = NDArray[np.uint8]

BUILD: int
RECORD_BYTES: int
SEEN_INPUT_WORDS: int

def boot_image(prelude: list[tuple[str, str]], /) -> ImageHandle: ...
def load_image(memory: _Words | bytes, /) -> ImageHandle: ...
def image_memory(image: ImageHandle, /) -> memoryview:
    """Valid while the image lives."""

def image_values(image: ImageHandle, name: str, /) -> bytes:
    """The word of a global of the prelude, or for a list the words of its items."""

def open_session(
    image: ImageHandle, heap_words: int, max_stdout: int, seed: int, find_module: Callable[[str], object], /
) -> SessionHandle: ...
def call_in_session(
    session: SessionHandle,
    name: str,
    arguments: tuple[object, object],
    steps: int,
    seconds: float,
    known: dict[int, int],
    classes: dict[int, tuple[int, object]],
    /,
) -> bool:
    """Calls a function of the prelude, and says whether it returned. Raises TimeoutError."""

def session_result(session: SessionHandle, rebuilder: object, /) -> tuple[Any, str | None]:
    """What the last call returned, or what it raised with the message if the core worked that out."""

def freeze_session(session: SessionHandle, /) -> ImageHandle:
    """The last call's result becomes the image's programs."""

def merge_sessions(image: ImageHandle, sessions: list[SessionHandle], /) -> ImageHandle:
    """Ends the sessions. The programs that their last calls returned take their places among the image's."""

def name_programs(texts: list[str], /) -> list[str]:
    """A filename for each, which follows from its text."""

def copy_one(value: Any, treatments: dict[type, int], otherwise: Callable[[Any], Any], /) -> Any: ...
def copy_each(iterable: Iterable[Any], treatments: dict[type, int], otherwise: Callable[[Any], Any], /) -> list[Any]:
    """Copies each item as it is read. `otherwise` copies large or unusual ones: see _serialize/copies.py."""

def record_containers(
    roots: list[Any],
    copies: dict[int, Any],
    originals: list[Any],
    treatments: dict[type, int],
    largest: int,
    room: int,
    /,
) -> tuple[list[Any], int]:
    """Adds each builtin container and plain instance that the roots reach to `originals`, and its copy to `copies`.

    It leaves those of more than `largest` items, and stops copying once it has used up `room` items. It gives the
    objects that it left, with the classes that it met, and the room that remains.
    """

def match_copies(originals: list[Any], copies: dict[int, Any], /) -> bool:
    """Whether each object still holds the same items as the copy at its place."""

def index_copies(originals: list[Any], copies: dict[int, Any], /) -> object:
    """Prepares for match_index(). Both arguments must stay alive and unchanged for as long as the index is used."""

def match_index(index: object, /) -> bool:
    """Gives what match_copies() would, in less time, and on several cores."""

def take_outcome(pop: Callable[[], Any], failure: type, wait: Callable[[], Any], /) -> Any:
    """Gives `pop()`, or `wait()` if that raises IndexError. It calls `raise_error()` of an instance of `failure`."""

def restore_containers(copies: dict[int, Any], known: dict[int, Any], /) -> dict[int, Any]:
    """Gives, by the same ids, copies that refer to each other where the originals did. `known` are restored already."""

def foreign_places(
    container: object,
    common: _Words = ...,
    judge: Callable[[type], tuple[int, object, bool]] | None = None,
    definitions: dict[int, object] = ...,
    /,
) -> list[int]:
    """The places, in a builtin container, of the parts that are not plain data. A dict's keys and values alternate.

    `judge` may let more count as plain, and gives a class's Form: see capture/forms.py. Objects that are definitions
    are added to `definitions` by id. Those in `common` count as plain too: see ObjectMap.
    """

def repeated_parts(inputs: list[Any], min_uses: int, min_words: int, /) -> list[tuple[Any, int]]:
    """The large objects that many inputs hold among their first parts, with the number of times that they do."""

def survey_part(
    transparency: dict[type, bool | None], open_object: Callable[[Any], tuple[int, object]], root: object, /
) -> tuple[int, list[Any]]:
    """The words that an object reaches, and the pieces that have a second reference: see common_parts.py."""

def digest(data: object, /) -> bytes:
    """Changes whenever plain data does."""

def encode_inputs(
    image: ImageHandle,
    inputs: list[Any],
    known: dict[int, int],
    classes: dict[int, tuple[int, object]],
    common: _Words,
    rows: _Words,
    room: Callable[[int, int], _Words],
    first: int = 0,
    first_word: int = 0,
    seen: _Words = ...,
    seconds: float = ...,
    /,
) -> tuple[int, _Words, int, list[int]]:
    """Packs the inputs from `first` on, until it has filled `rows` with their PackedInputs or `seconds` have passed.

    `room(words, inputs)` gives the array for the objects, with at least so many words, and with what it held before. It
    is called at the start, and again at the end if the words of that many inputs did not fit.

    The result is the number of inputs that were packed, the array, the end of its words, and the positions of the
    inputs that are not plain enough. A piece of the list goes on from the `first_word` of those before it, and shares
    their SeenInputs, zeros at first. Only without `seen` are the objects sure to lie in the order of the inputs.
    """

def count_usable_threads() -> int:
    """How many threads may share this thread's bulk work, by the affinity and the two limits below."""

def limit_threads(count: int, /) -> int:
    """Limits the threads that share this thread's packing, copying and merging. Gives the limit that it replaces."""

def set_core_quota(count: int, /) -> None:
    """The same, for the whole process."""

def copy_memory(destination: int, source: int, size: int, /) -> None: ...
def relocate_results(outcomes: _Words, summaries: _Words, starts: _Words, shifts: _Words, /) -> None:
    """Adds to each offset of a packed result the shift of the piece that it lies in. `starts` ascend from 0."""

def convert_immediates(outcomes: _Words, summaries: _Words, kind: str, numbers: NDArray[Any], /) -> bool:
    """Fills an int64, float64 or bool array, by its dtype's kind. False if some task's value is not of that kind."""

def measure_texts(image: ImageHandle, cells: _Words, types: _Bytes, kept: _Words, piece: int, sizes: _Words, /) -> None:
    """Finds how many bytes of UTF-8 the texts take in each piece of so many cells."""

def write_texts(
    image: ImageHandle,
    cells: _Words,
    types: _Bytes,
    kept: _Words,
    piece: int,
    bounds: _Words,
    offsets: NDArray[Any],
    data: _Bytes,
    validity: _Bytes,
    /,
) -> None:
    """Fills Arrow's buffers, but for the first offset. `bounds` are the pieces' in `data`. `validity` may be empty."""

def describe_tensor(capsule: object, /) -> tuple[int, int, int, tuple[int, ...], tuple[int, ...]]:
    """The address, the kind and bits of an element, the shape and the strides. They last as long as the capsule."""

def export_tensor(
    address: int, device: tuple[int, int], kind: int, bits: int, axes: NDArray[Any], owner: object, /
) -> object:
    """A DLPack capsule. `axes` has the shape, and then the strides."""

def decode_values(
    image: ImageHandle,
    outcomes: _Words,
    summaries: _Words,
    arena: _Words,
    values: list[Any],
    max_words: int,
    rebuilder: object,
    /,
) -> None:
    """Appends the tasks' values to `values`. It stops once it has decoded `max_words` words of results."""

def decode_result(image: ImageHandle, arena: _Words, offset: int, part: int, rebuilder: object, /) -> Any:
    """One field of a PackedResult. `part` is its PackedResultWord."""

def expect_slice(threads: int, /) -> None:
    """Wakes so many threads for a slice that is about to start."""

def start_slice(job_address: int, threads: int, blocks: bool, /) -> SliceHandle:
    """Starts a slice on the CPU's threads, of which at most `threads` take new tasks. Dropping the handle ends it.

    With `blocks`, this thread is one of them, and the slice is over when the call returns.
    """

def wait_for_slice(handle: SliceHandle, seconds: float, /) -> bool:
    """Whether the slice ended within that time."""

def stop_slice(handle: SliceHandle, /) -> None:
    """Asks the lanes to end the slice soon."""

def export_tasks(job_address: int, /) -> None: ...
def profile_slice(job_address: int, /) -> list[tuple[tuple[str, str, str, int], int, int, int, int]]:
    """A slice, as one warp. A row has a code's name, qualname and filename, a line, and its steps, turns and lanes."""

def block_words(initial_heap_words: int, heap_words: int, size_class: int, /) -> int: ...

class Recorder: ...

def new_recorder() -> Recorder: ...
def record_slice(recorder: Recorder, job_address: int, /) -> int:
    """Runs the Job's one lane for a slice, recording type feedback. Gives the steps that it took."""

def read_recorder(recorder: Recorder, /) -> tuple[Any, ...]:
    """Gives what pysnek/_jit/analysis/feedback.py makes its graph from."""

def object_fields() -> dict[str, tuple[int, int, bool]]:
    """The offset and the size of some fields of objects, such as "Code.flags", and whether each is a Value."""

def decode_instruction(word: int, /) -> tuple[str, int, int, int, int, int, int, int]:
    """The opcode's name, and then a, b, c, wide, jump, near_constant and free_index."""

def first_entry(pc: int, mask: int, /) -> int:
    """Where the search for a pc begins, in the hash table of SegmentEntries."""

def native_name(number: int, /) -> str: ...
def live_registers(image: ImageHandle, code: int, index: int, will_repeat: bool, /) -> bytes:
    """The registers that matter at an instruction: see core_cu/bytecode/liveness.h. Variables always do."""

def index_image(image: ImageHandle, /) -> bytes:
    """Two words for each code object, class, builtin and module: a fingerprint, and the value."""

def connect_host_module(address: int, /) -> None:
    """Gives a library of compiled code the addresses of the core's functions."""
