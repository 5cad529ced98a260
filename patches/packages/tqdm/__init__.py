"""A stand-in for tqdm, whose bars count but show nothing. A task's output is seen only once the task has ended."""

from __future__ import annotations

import sys

from _runtime import Any, Iterable, Iterator, Unsupported, modules

__all__ = ["tqdm", "trange"]
_LACKING = """as_completed display external_write_mode format_dict format_interval format_meter format_num format_sizeof
    gather get_lock last_print_n last_print_t pandas set_lock start_t status_printer wrapattr""".split()


def _length(iterable: Iterable | None) -> int | None:
    try:
        return len(iterable)
    except (TypeError, AttributeError):
        return None


def _do_nothing(*arguments: Any, **keywords: Any) -> None:
    pass


class _Lacking:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, cls: type | None = None) -> None:
        raise Unsupported(f"tqdm.{self._name}")


class tqdm:
    def __init__(
        self,
        iterable: Iterable | None = None,
        desc: str | None = None,
        total: float | None = None,
        leave: bool | None = True,
        file: Any = None,
        *layout: Any,
        disable: bool | None = False,
        initial: float = 0,
        postfix: Any = None,
        unit: str = "it",
        **settings: Any,
    ) -> None:
        if not disable and file not in (None, sys.__stdout__, sys.__stderr__):
            raise Unsupported("a tqdm bar that is written to a file")
        self.iterable, self.desc, self.leave, self.postfix, self.unit = iterable, desc or "", leave, postfix, unit
        self.total = _length(iterable) if total is None else None if total == float("inf") else total
        self.n, self.disable = initial, disable or disable is None  # None means "unless it is at a terminal".

    def __iter__(self) -> Iterator:
        if self.disable:
            yield from self.iterable
            return
        try:
            for item in self.iterable:
                yield item
                self.n += 1
        finally:
            self.close()

    def __len__(self) -> int:
        return self.total if self.iterable is None or not hasattr(self.iterable, "__len__") else len(self.iterable)

    def __bool__(self) -> bool:
        if self.total is None and self.iterable is None:
            raise TypeError("a bar with no iterable and no total is neither true nor false")
        return bool(self.iterable) if self.total is None else self.total > 0

    def __contains__(self, item: object) -> bool:
        return item in self.iterable

    def __reversed__(self) -> Iterator:
        return reversed(self.iterable)

    def __enter__(self) -> tqdm:
        return self

    def __exit__(self, *details: Any) -> None:
        self.close()

    def __str__(self) -> str:
        raise Unsupported("the text of a tqdm bar")

    def update(self, n: float = 1) -> None:
        if not self.disable:
            self.n += n

    def reset(self, total: float | None = None) -> None:
        self.n, self.total = 0, self.total if total is None else total

    def close(self) -> None:
        self.disable = True

    def set_description(self, desc: str | None = None, refresh: bool = True) -> None:
        self.desc = desc + ": " if desc else ""

    def set_description_str(self, desc: str | None = None, refresh: bool = True) -> None:
        self.desc = desc or ""

    set_postfix = set_postfix_str = refresh = clear = unpause = _do_nothing

    @classmethod
    def write(cls, s: str, file: Any = None, end: str = "\n", nolock: bool = False) -> None:
        (sys.stdout if file is None else file).write(s + end)


def trange(*arguments: int, **keywords: Any) -> tqdm:
    return tqdm(range(*arguments), **keywords)


for _ in _LACKING:
    setattr(tqdm, _, _Lacking(_))

# Every flavour of bar is the same here.
tqdm_asyncio = tqdm_notebook = tqdm
tarange = tnrange = trange
std = auto = autonotebook = notebook = asyncio = modules[__name__]
modules.update({f"tqdm.{name}": std for name in ("std", "auto", "autonotebook", "notebook", "asyncio")})
