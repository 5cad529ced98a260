"""Presents a package's data files and version, and time zones, as modules, so that they reach tasks as imports do."""

import functools
import importlib.metadata
import importlib.resources
import zoneinfo
from pathlib import Path

MAX_BYTES = 6 << 20  # of one package; as source it may take five times that
_CODE = (".py", ".pyi", ".pyc", ".so")


def data_source(folder: Path) -> str:
    """The source of the module that patches/runtime/_files/packaged.py reads.

    The smallest files come first, and links are left out.
    """
    paths = [path for path in folder.rglob("*") if not path.is_symlink() and "__pycache__" not in path.parts]
    entries: dict[str, bytes | int | list[str]] = {}
    listings: dict[Path, list[str]] = {path: [] for path in (folder, *paths) if path.is_dir()}
    room = MAX_BYTES
    for size, path in sorted((path.stat().st_size, path) for path in paths if path.parent in listings):
        listings[path.parent].append(path.name)
        travels = path.is_file() and path.suffix not in _CODE and size <= room
        entries[str(path).removeprefix(str(folder))] = path.read_bytes() if travels else size
        room -= size * travels
    entries |= {str(path).removeprefix(str(folder)): names for path, names in listings.items()}
    return f"ENTRIES = {entries!a}"


def version_source(distribution: str) -> str:
    """The source of the module that patches/stdlib/importlib/metadata.py reads."""
    version = next((found.version for found in importlib.metadata.distributions(name=distribution)), None)
    return f"VERSION = {version if distribution else None!a}"


@functools.cache
def _zone_names() -> dict[str, str]:
    return {name.encode().hex(): name for name in zoneinfo.available_timezones()}


def zone_source(name_in_hex: str) -> str:
    """The source of a module that patches/stdlib/_zoneinfo.py reads. The empty name lists the others."""
    if (name := _zone_names().get(name_in_hex)) is None:
        return f"NAMES = frozenset({sorted(_zone_names().values())!a})" if not name_in_hex else ""
    system = next((path for folder in zoneinfo.TZPATH if (path := Path(folder, name)).is_file()), None)
    rules = (system or importlib.resources.files("tzdata").joinpath(f"zoneinfo/{name}")).read_bytes()
    return (
        f"from _zoneinfo import ZoneInfo, from_rules\nRULES = {rules!a}\nZONE = from_rules(ZoneInfo, {name!a}, RULES)"
    )
