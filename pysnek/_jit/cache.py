"""The disk cache of compiled code. It is private to the user and bounded, and a damaged file is only a miss."""

import contextlib
import dataclasses
import functools
import hashlib
import json
import os
import tempfile
import zlib
from pathlib import Path

from pysnek import _core
from pysnek._jit.recipe import Recipe
from pysnek._jit.toolchains import port_files

_MAX_BYTES = 512 << 20
_DIGEST_BYTES = 32


@dataclasses.dataclass(eq=False)
class Compiled:
    recipe: Recipe
    source_digest: str
    expected_share: float  # of the sample's steps that the code covers
    binary: bytes

    def to_bytes(self) -> bytes:
        fields = {
            "recipe": vars(self.recipe),
            "source_digest": self.source_digest,
            "expected_share": self.expected_share,
        }
        packed = zlib.compress(json.dumps(fields).encode() + b"\n" + self.binary, 1)
        return hashlib.sha256(packed).digest() + packed

    @classmethod
    def from_bytes(cls, data: bytes) -> "Compiled | None":
        if hashlib.sha256(packed := data[_DIGEST_BYTES:]).digest() != data[:_DIGEST_BYTES]:
            return None
        text, _, binary = zlib.decompress(packed).partition(b"\n")
        fields = json.loads(text)
        return cls(**fields | {"recipe": Recipe(**fields["recipe"])}, binary=binary)


@functools.cache
def _generator_digest(target: str) -> str:
    files = [*sorted(Path(__file__).parent.rglob("*.py")), *port_files(target)]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def key_for(target: str, *parts: object) -> str:
    """The name of a file, which also depends on the versions of the core and of the code generator."""
    return (
        hashlib.sha256(repr((_core.BUILD, _generator_digest(target), target, parts)).encode()).hexdigest()[:40]
        + ".code"
    )


def folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("PYSNEK_CACHE") or Path(home, "pysnek"), "compiled")


def _private_folder() -> Path:
    """Raises OSError. Whoever can write to the folder can run code as this user."""
    (path := folder()).mkdir(0o700, parents=True, exist_ok=True)
    if (status := path.stat()).st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(f"{path} is open to other users")
    return path


def load(key: str) -> Compiled | None:
    with contextlib.suppress(OSError):
        data = (path := _private_folder() / key).read_bytes()
        with contextlib.suppress(OSError):
            path.touch()
        return Compiled.from_bytes(data)
    return None


def store(key: str, data: bytes) -> None:
    """Drops the files that have been unused for longest, to make room. Without a usable folder it does nothing."""
    with contextlib.suppress(OSError):
        with tempfile.NamedTemporaryFile(dir=(path := _private_folder()), suffix=".code", delete=False) as file:
            file.write(data)
        os.replace(file.name, path / key)
        files = {each: each.stat() for each in path.glob("*.code")}
        total = sum(status.st_size for status in files.values())
        for each in sorted(files, key=lambda each: files[each].st_mtime):
            if total > _MAX_BYTES:
                each.unlink(missing_ok=True)
                total -= files[each].st_size
