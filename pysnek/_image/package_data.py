"""What an installed package has besides its code. It is written as modules, so that it travels as imports do."""

import importlib.metadata
from pathlib import Path

MOST_BYTES = 6 << 20  # of one package; as source it may take five times that
_CODE = (".py", ".pyi", ".pyc", ".so")


def data_source(folder: Path) -> str:
    """For patches/_files/packaged.py. The smallest files come first, and links are left out."""
    paths = [path for path in folder.rglob("*") if not path.is_symlink() and "__pycache__" not in path.parts]
    entries: dict[str, bytes | int | list[str]] = {}
    listings: dict[Path, list[str]] = {path: [] for path in (folder, *paths) if path.is_dir()}
    room = MOST_BYTES
    for size, path in sorted((path.stat().st_size, path) for path in paths if path.parent in listings):
        listings[path.parent].append(path.name)
        travels = path.is_file() and path.suffix not in _CODE and size <= room
        entries[str(path).removeprefix(str(folder))] = path.read_bytes() if travels else size
        room -= size * travels
    entries |= {str(path).removeprefix(str(folder)): names for path, names in listings.items()}
    return f"ENTRIES = {entries!a}"


def version_source(distribution: str) -> str:
    """For patches/importlib/metadata.py."""
    version = next((found.version for found in importlib.metadata.distributions(name=distribution)), None)
    return f"VERSION = {version if distribution else None!a}"
