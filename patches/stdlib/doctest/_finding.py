"""Finding docstrings, and the examples in them."""

from __future__ import annotations

from _runtime import Any, Iterator, function, method, module, modules

from ._checking import OPTIONFLAGS_BY_NAME


class Example:
    def __init__(
        self,
        source: str,
        want: str,
        exc_msg: str | None = None,
        lineno: int = 0,
        indent: int = 0,
        options: dict | None = None,
    ) -> None:
        self.source, self.want = source.removesuffix("\n") + "\n", want and want.removesuffix("\n") + "\n"
        self.exc_msg, self.lineno, self.indent, self.options = exc_msg, lineno, indent, options or {}


class DocTest:
    def __init__(
        self, examples: list[Example], globs: dict, name: str, filename: str | None, lineno: int | None, docstring: str
    ) -> None:
        self.examples, self.globs, self.name = examples, globs.copy(), name
        self.filename, self.lineno, self.docstring = filename, lineno, docstring


def _directives(source: str) -> dict[int, bool]:
    options = {}
    for comment in source.split("#")[1:]:
        head, _, words = comment.partition("\n")[0].partition(":")
        for word in words.replace(",", " ").split() if head.strip() == "doctest" else ():
            options[OPTIONFLAGS_BY_NAME[word[1:]]] = word[0] == "+"
    return options


def _expected_error(wanted: str) -> str | None:
    if not wanted.startswith("Traceback ("):
        return None
    lines = wanted.splitlines(True)[1:]
    while lines and not (lines[0][0].isalnum() or lines[0][0] == "_"):
        del lines[0]
    return "".join(lines) or None


class DocTestParser:
    def get_examples(self, string: str, name: str = "<string>") -> list[Example]:
        lines, index, examples = [*string.expandtabs().split("\n"), ""], 0, []
        while index < len(lines):
            line, first, index = lines[index], index, index + 1
            if not line.lstrip().startswith(">>>"):
                continue
            margin = line.index(">>>")
            source, wanted = line[margin + 4 :] + "\n", ""
            while lines[index].lstrip().startswith("..."):
                source, index = source + lines[index][margin + 4 :] + "\n", index + 1
            while lines[index].strip() and not lines[index].lstrip().startswith(">>>"):
                wanted, index = wanted + lines[index][margin:] + "\n", index + 1
            if source.count("\n") > 1 or source.strip()[:1] not in ("", "#"):
                examples.append(Example(source, wanted, _expected_error(wanted), first, margin, _directives(source)))
        return examples

    def get_doctest(self, string: str, globs: dict, name: str, filename: str | None, lineno: int | None) -> DocTest:
        return DocTest(self.get_examples(string, name), globs, name, filename, lineno, string)


def _members(subject: Any, module_name: str | None) -> Iterator:
    for key, value in vars(subject).items() if isinstance(subject, (type, module)) else ():
        value = value.__func__ if isinstance(value, (staticmethod, classmethod)) else value
        has_code = isinstance(value, (type, function, method)) or "__wrapped__" in getattr(value, "__dict__", ())
        is_descriptor = hasattr(type(value), "__get__") and hasattr(value, "func")
        if isinstance(value, property):
            if key != "__weakref__":
                yield key, value
        elif (has_code or is_descriptor) and getattr(getattr(value, "func", value), "__module__", None) == module_name:
            yield key, value
    for key, value in vars(subject).get("__test__", {}).items() if isinstance(subject, module) else ():
        yield f"__test__.{key}", value


class DocTestFinder:
    def __init__(
        self, verbose: bool = False, parser: Any = None, recurse: bool = True, exclude_empty: bool = True
    ) -> None:
        self._parser, self._recurse, self._exclude_empty = parser or DocTestParser(), recurse, exclude_empty

    def _docstrings_(self, subject: Any, name: str, module_name: str | None, seen: set) -> Iterator:
        seen.add(id(subject))
        doc = subject if isinstance(subject, str) else subject.__doc__
        if doc or not self._exclude_empty:
            yield name, doc if isinstance(doc, str) else ""
        for key, value in _members(subject, module_name) if self._recurse else ():
            if id(value) not in seen:
                yield from self._docstrings_(value, f"{name}.{key}", module_name, seen)

    def find(
        self,
        obj: Any,
        name: str | None = None,
        module: Any = None,
        globs: dict | None = None,
        extraglobs: dict | None = None,
    ) -> list[DocTest]:
        home = module or (
            modules.get(obj.__module__) if hasattr(obj, "__module__") and hasattr(obj, "__qualname__") else obj
        )
        names = getattr(home, "__dict__", {})
        scope = {"__name__": "__main__"} | (names if globs is None else globs) | (extraglobs or {})
        found = sorted(self._docstrings_(obj, name or obj.__name__, names.get("__name__"), set()))
        return [self._parser.get_doctest(doc, scope, label, names.get("__file__"), None) for label, doc in found]
