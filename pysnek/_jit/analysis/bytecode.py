"""Code objects and their instructions, as core_cu/bytecode/ encodes them."""

from typing import NamedTuple

from pysnek import _core
from pysnek._base.shared import CURSOR_WORDS, CaptureBits, CodeFlag
from pysnek._jit.analysis.image_reader import ImageReader, Ref


class Instruction(NamedTuple):
    op: str
    a: int
    b: int
    c: int
    wide: int
    # Other readings of the same bits.
    jump: int
    near_constant: int
    free_index: int


class Code:
    def __init__(self, reader: ImageReader, ref: Ref) -> None:
        self._reader, self.ref = reader, ref
        self.entry = reader.entry(ref)
        self.instructions = [
            Instruction(*_core.decode_instruction(word)) for word in memoryview(reader.instructions(ref)).cast("Q")
        ]
        self.flags, self.frame_size = reader.number(ref, "Code.flags"), reader.number(ref, "Code.frame_size")
        self._live: dict[tuple[int, bool], frozenset[int]] = {}
        names = reader.length(reader.value(ref, "Code.local_names"))
        self.variable_count = 1 if self.flags & CodeFlag.SPILLS else names  # as variable_registers() in the core
        # Liveness also depends on these, so they must be in the reader's log.
        reader.text(reader.value(ref, "Code.handlers"))
        for index, instruction in enumerate(self.instructions):
            if instruction.op == "MakeFunction":
                captures_of(reader, self.constant(index, instruction.wide))

    @property
    def is_hidden(self) -> bool:
        return bool(self.flags & CodeFlag.HIDDEN)

    def constant(self, index: int, distance: int) -> Ref:
        """The constant that an instruction reaches by this distance."""
        return self._reader.code_word(self.ref, self.entry + index + 1 + distance)

    def live(self, index: int, has_begun: bool = False) -> frozenset[int]:
        """The registers that matter before an instruction, or while it waits for a call. Variables always do."""
        if (index, has_begun) not in self._live:
            handle, word = self._reader.image.handle, self._reader.words[self.ref.number]
            read_later = _core.live_registers(handle, word, index, not has_begun)
            self._live[index, has_begun] = frozenset([*read_later, *self._cursors_around(index)])
        return self._live[index, has_begun]

    def _cursors_around(self, index: int) -> list[int]:
        """A builtin iterator's loops may go on after it has raised: see recovery_point() in the core."""
        return [
            foot.b + part
            for place, foot in enumerate(self.instructions if self.flags & CodeFlag.GENERATOR else ())
            if foot.op in ("Next", "NextPair") and place + 1 + foot.jump <= index <= place
            for part in range(CURSOR_WORDS)
        ]


def captures_of(reader: ImageReader, code: Ref) -> list[tuple[int, int]]:
    """For each cell of a new function, a CaptureSource and an index."""
    data = bytes.fromhex(reader.text(reader.value(code, "Code.captures")).partition(":")[2])
    return [(CaptureBits.SOURCE.of(each), CaptureBits.INDEX.of(each)) for each in memoryview(data).cast("I")]
