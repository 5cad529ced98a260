"""The state of one capture, which the packing of functions, classes and settings shares."""

from typing import Any

from pysnek._serialize.capture.instances import DataPacker
from pysnek._serialize.capture.packer import WITHIN, Packing, Postponed, Slot, Way


class Capturer(DataPacker):
    """A packer that also keeps track of the names that code mentions, and of the work that depends on them."""

    def __init__(self, granted: tuple[str, ...]) -> None:
        super().__init__()
        self.lenient_steps: list[int] = []
        self.granted = granted  # the names of host functions, which take the place of the caller's globals
        self.libraries: dict[str, None] = {}
        self.imported_submodules: dict[str, None] = {}  # of those, which an import statement may name
        self.namespaces: dict[int, dict[str, Any]] = {}  # by the id of a module's globals
        self.library_globals: dict[int, dict[str, Any]] = {}  # by id, of the libraries that travel by value
        self.method_names: dict[int, str] = {}  # by the id of a function
        self.mentions: set[str] = set()  # the names in the code that is sure to be needed
        self.last_members: list[tuple[Any, str, Any]] = []  # set once every class has been made
        self.definitions: list[object] = []
        self.ways: dict[int, Way | None] = {}
        self.runs_unseen_code = False  # whether the code will import a module of the caller's that is not loaded
        self._done: set[tuple[str, int]] = set()
        self._demanded: list[tuple[str, Packing, Way | None]] = []
        self._optional: list[tuple[tuple[str, ...] | None, Packing, Way | None]] = []

    def step(self, operation: str, *arguments: Any) -> Slot:
        self.ways[len(self.steps)] = self.way
        return super().step(operation, *arguments)

    def first_time(self, job: str, subject: object) -> bool:
        fresh = (job, id(subject)) not in self._done
        self._done.add((job, id(subject)))
        return fresh

    def demanded_by(self, name: str, work: Packing) -> None:
        """Adds work that is required if code mentions the name, or if Python calls it implicitly.

        Otherwise it is optional.
        """
        self._demanded.append((name, work, self.way))

    def leniently(self, work: Packing) -> Packing:
        """Does the work now. What cannot travel in it raises Unsupported only if a task uses it."""
        if self.lenient:
            return (yield from work)
        first, self.lenient = len(self.steps), True
        try:
            return (yield from work)
        finally:
            self.lenient = False
            self.lenient_steps += range(first, len(self.steps))

    def optional(self, work: Packing) -> None:
        self._optional.append((None, work, self.way))

    def when_mentioned(self, names: tuple[str, ...], work: Packing) -> None:
        """Adds optional work that is done only if code mentions one of the names."""
        self._optional.append((names, work, self.way))

    def pack_mentioned(self) -> Packing:
        place = 0
        while place < len(self._demanded):
            name, work, way = self._demanded[place]
            if self.lenient or name in self.mentions or (name.startswith("__") and name != "__wrapped__"):
                del self._demanded[place]
                yield Postponed(work, way), WITHIN, None
                place = 0
            else:
                place += 1

    def pack_optional(self) -> None:
        self.lenient = True
        while True:
            self.run(self.pack_mentioned(), None)
            waiting, self._optional = self._optional, []
            due = [entry for entry in waiting if entry[0] is None or not self.mentions.isdisjoint(entry[0])]
            if not due:
                return
            self._optional = [entry for entry in waiting if entry[0] is not None and self.mentions.isdisjoint(entry[0])]
            for _, work, way in due:
                self.run(work, way)

    def by_name(self, subject: object, module: str, qualname: str) -> Packing:
        self.libraries[module] = None
        self.definitions.append(subject)
        return self.make(subject, "library", module, qualname)
        yield
