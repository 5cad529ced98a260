"""The versions of installed distributions. A task sees none of their other metadata, and no plugins."""

from __future__ import annotations

from _runtime import lacking, load_module

distribution, distributions, files, metadata, requires = [
    lacking(f"importlib.metadata.{name}") for name in "distribution distributions files metadata requires".split()
]


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self) -> str:
        return f"No package metadata was found for {self.args[0]}"


def version(distribution_name: str) -> str:
    name = "".join([letter if letter.isalnum() else "_" for letter in distribution_name])
    try:
        found = load_module(f"_version_of_{name}").VERSION
    except ModuleNotFoundError:  # A source string that may not import the package may not ask for its version either.
        found = None
    if found is None:
        raise PackageNotFoundError(distribution_name)
    return found


class EntryPoints(tuple):
    def select(self, **wanted: str) -> EntryPoints:
        return self


def entry_points(**wanted: str) -> EntryPoints:
    return EntryPoints()
