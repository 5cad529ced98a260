"""The bases of a package's own finders and loaders, which it puts in sys.meta_path."""

from __future__ import annotations


class MetaPathFinder:
    def invalidate_caches(self) -> None:
        return None


class Loader:
    def create_module(self, spec: object) -> None:
        return None
