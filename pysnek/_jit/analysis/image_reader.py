"""Reads an image for the code generator, and keeps a log of every question and its answer.

The generator never sees an offset or a captured value, but only a Ref that stands for it. So the code that it makes is
right for any image that gives the same answers, which replay() checks.
"""

import collections
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pysnek import _core
from pysnek._base.shared import (
    DICT_ENTRY_WORDS,
    EMPTY_WORD,
    ERROR_WORD,
    IMAGE_SPACE,
    OFFSET_UNIT,
    SPACE_MASK,
    HashBits,
    Kind,
    StrBits,
    ValueBits,
)
from pysnek._image.sessions import Image

_FIELDS = _core.object_fields()

# A question, its arguments with each Ref as a one-item list, and the answer. It is made of what JSON can hold.
LogEntry = tuple[str, list[Any], Any]


@dataclass(frozen=True, eq=False)
class Ref:
    """A value in the image."""

    number: int
    kind: int
    is_unique: bool  # it is code, a class, a builtin or a module, and no other Ref stands for the same one


def kind_of(word: int) -> int:
    if not ValueBits.INT_TAG.of(word):
        return Kind.INT
    return Kind.FLOAT if word & ValueBits.FLOAT_TAG.mask == ValueBits.FLOAT_TAG.mask else ValueBits.KIND.of(word)


def offset_of(word: int) -> int:
    return word // OFFSET_UNIT


def name_key(text: str) -> str:
    """An ASCII name, in the form that text() gives."""
    return f"{len(text)}:{text.encode('ascii').hex()}"


class _Answers:
    """The questions that can be asked of an image. Here a value is the word that holds it."""

    GIVING_VALUES = frozenset({"find", "header", "value", "as_function", "look_up", "dict_item"})

    def __init__(self, image: Image) -> None:
        self._bytes = _core.image_memory(image.handle)
        self._words = self._bytes.cast("Q")
        self._tables: dict[int, dict[str, int]] = {}
        pairs = memoryview(_core.index_image(image.handle)).cast("Q").tolist()
        self.by_fingerprint: dict[int, list[int]] = collections.defaultdict(list)
        self.fingerprints: dict[int, int] = dict(zip(pairs[1::2], pairs[::2], strict=True))
        for word, fingerprint in self.fingerprints.items():
            self.by_fingerprint[fingerprint].append(word)

    def find(self, fingerprint: int, ordinal: int) -> int:
        alike = self.by_fingerprint.get(fingerprint, [])
        return alike[ordinal] if ordinal < len(alike) else EMPTY_WORD

    def header(self, field: str, index: int) -> int:
        return self.value(0, f"ImageHeader.{field}", index)

    def number(self, word: int, field: str) -> int:
        offset, size, _ = _FIELDS[field]
        start = 8 * offset_of(word) + offset
        return int.from_bytes(self._bytes[start : start + size], "little")

    def value(self, word: int, field: str, index: int) -> int:
        return self._words[offset_of(word) + _FIELDS[field][0] // 8 + index]

    def as_function(self, word: int) -> int:
        return word & ~ValueBits.KIND.mask | ValueBits.KIND.holding(Kind.FUNCTION)

    def literal(self, word: int) -> int:
        return word

    def name_bit(self, word: int) -> int:
        return HashBits.NAME_BIT.of(self.number(word, "Str.hash"))

    def key_bit(self, word: int, name: str) -> int:
        """The name_bit() of one of a dict's keys."""
        entries, used = self.value(word, "Dict.entries", 0), self.number(word, "Dict.used")
        place = self._places(entries, used, DICT_ENTRY_WORDS).get(name)
        return 0 if place is None else self.name_bit(self._words[place])

    def _rest(self, word: int, first: int) -> str:
        return self._words[offset_of(word) + first : offset_of(word) + self.number(word, "Object.words")].hex()

    def text(self, word: int) -> str:
        """A Str or Bytes in a form that is only good for comparing, so that none of it can reach generated source."""
        length, data = self.number(word, "Counted.count"), self._rest(word, _FIELDS["Str.items"][0] // 8)
        return f"{length}:{data[: 2 * length]}"

    def entry(self, code: int) -> int:
        return _FIELDS["Code.items"][0] // 8 + self.number(code, "Code.constant_count")

    def line(self, lines: int, index: int) -> int:
        return self._bytes[8 * offset_of(lines) + _FIELDS["Buffer.items"][0] :].cast("I")[index]

    def instructions(self, code: int) -> str:
        return self._rest(code, self.entry(code))

    def _places(self, array: int, count: int, stride: int) -> dict[str, int]:
        """Where each name is in a table whose entries end with a name and its value."""
        if array not in self._tables:
            first = offset_of(array) + 1 + stride - 2
            names = {place: self._words[place] for place in range(first, first + count * stride, stride)}
            self._tables[array] = {self.text(name): place for place, name in names.items() if kind_of(name) == Kind.STR}
        return self._tables[array]

    def look_up(self, cls: int, name: str) -> int:
        """As try_look_up() of the core. A Signal means that the class surely lacks the name."""
        if kind_of(table := self.value(cls, "Class.table", 0)) != Kind.ARRAY:
            return EMPTY_WORD
        place = self._places(table, self.number(table, "Object.words") // 2, 2).get(name)
        return ERROR_WORD if place is None else self._words[place + 1]

    def dict_item(self, word: int, name: str) -> int:
        entries, used = self.value(word, "Dict.entries", 0), self.number(word, "Dict.used")
        place = self._places(entries, used, DICT_ENTRY_WORDS).get(name)
        return EMPTY_WORD if place is None else self._words[place + 1]


class ImageReader:
    def __init__(self, image: Image) -> None:
        self.image, self._answers = image, _Answers(image)
        self.log: list[LogEntry] = []
        self.words: list[int] = []  # by the number of their Ref
        self._refs: list[Ref] = []
        self._unique: dict[int, Ref] = {}
        self._ask = functools.cache(self._ask_anew)

    def _enclose(self, word: int) -> Ref:
        if word not in self._unique:
            is_unique = word & SPACE_MASK == IMAGE_SPACE and word in self._answers.fingerprints
            self._refs.append(ref := Ref(len(self._refs), kind_of(word), is_unique))
            self.words.append(word)
            if not is_unique:
                return ref
            self._unique[word] = ref
        return self._unique[word]

    def _ask_anew(self, question: str, *arguments: Any) -> Any:
        given = [self.words[each.number] if isinstance(each, Ref) else each for each in arguments]
        answer = logged = getattr(self._answers, question)(*given)
        if question in _Answers.GIVING_VALUES:
            answer = self._enclose(answer)
            logged = [answer.number, answer.kind, answer.is_unique]
        self.log.append((question, [[each.number] if isinstance(each, Ref) else each for each in arguments], logged))
        return answer

    def replay(self, log: Sequence[LogEntry]) -> bool:
        """Asks a new reader the questions of another's log, and says whether all the answers are the same."""
        for question, arguments, expected in log:
            self._ask_anew(question, *(self._refs[each[0]] if isinstance(each, list) else each for each in arguments))
            if self.log[-1][2] != expected:
                return False
        return True

    def ref_to(self, word: int) -> Ref | None:
        """The Ref of the code, class, builtin or module that type feedback names."""
        if (fingerprint := self._answers.fingerprints.get(word)) is None:
            return None
        found: Ref = self._ask("find", fingerprint, self._answers.by_fingerprint[fingerprint].index(word))
        return found

    def program_key(self) -> list[int]:
        """The fingerprints of the code that the job's programs begin with, and of all the image's code together."""
        answers, found = self._answers, []
        level = [answers.header("programs", 0)]
        for _ in range(6):
            functions = [word for word in level if kind_of(word) == Kind.FUNCTION]
            found += [answers.fingerprints[answers.value(word, "Function.code", 0)] for word in functions]
            level = [part for word in level for part in self._parts(word)][:256]
        return [*found, sum(each for word, each in answers.fingerprints.items() if kind_of(word) == Kind.CODE)]

    def _parts(self, word: int) -> list[int]:
        holders = {Kind.TUPLE: "Tuple.items", Kind.FUNCTION: "Function.items", Kind.CELL: "Cell.value"}
        field = (holders | {Kind.INSTANCE: "Instance.items", Kind.METHOD: "Method.function"}).get(kind_of(word))
        count = self._answers.number(word, "Object.words") - _FIELDS[field][0] // 8 if field else 0
        return [self._answers.value(word, field, index) for index in range(min(count, 8)) if field]

    def header(self, field: str, index: int = 0) -> Ref:
        found: Ref = self._ask("header", field, index)
        return found

    def number(self, ref: Ref, field: str) -> int:
        return int(self._ask("number", ref, field))

    def value(self, ref: Ref, field: str, index: int = 0) -> Ref:
        found: Ref = self._ask("value", ref, field, index)
        return found

    def length(self, ref: Ref) -> int:
        """Of a Tuple."""
        return self.number(ref, "Object.words") - 1

    def items(self, ref: Ref) -> list[Ref]:
        return [self.value(ref, "Tuple.items", index) for index in range(self.length(ref))]

    def as_function(self, ref: Ref) -> Ref:
        """The function inside a Getter, a StaticMethod or a ClassMethod."""
        found: Ref = self._ask("as_function", ref)
        return found

    def literal(self, ref: Ref) -> int:
        """The word of a value that is no reference. The code then holds only for that value."""
        return int(self._ask("literal", ref))

    def name_bit(self, name: Ref) -> int:
        return int(self._ask("name_bit", name))

    def key_bit(self, ref: Ref, name: str) -> int:
        return int(self._ask("key_bit", ref, name))

    def text(self, ref: Ref) -> str:
        return str(self._ask("text", ref))

    def entry(self, code: Ref) -> int:
        return int(self._ask("entry", code))

    def instructions(self, code: Ref) -> bytes:
        return bytes.fromhex(self._ask("instructions", code))

    def look_up(self, cls: Ref, name: str) -> Ref:
        found: Ref = self._ask("look_up", cls, name)
        return found

    def dict_item(self, ref: Ref, name: str) -> Ref:
        found: Ref = self._ask("dict_item", ref, name)
        return found

    def code_word(self, code: Ref, word: int) -> Ref:
        """The constant at that distance from the start of the code object."""
        return self.value(code, "Code.items", word - _FIELDS["Code.items"][0] // 8)

    def source_line(self, code: int, index: int) -> tuple[str, int]:
        """The file and the line of an instruction, by the number of its code's Ref. They are only for reports."""
        answers, word = self._answers, self.words[code]
        lines, name = answers.value(word, "Code.lines", 0), answers.value(word, "Code.filename", 0)
        length, _, data = answers.text(name).partition(":")
        filename = bytes.fromhex(data).decode("utf-32-le" if StrBits.WIDE.of(int(length)) else "latin-1", "replace")
        return filename.rstrip("\0"), answers.line(lines, index)
