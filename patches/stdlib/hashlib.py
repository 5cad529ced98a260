"""MD5, SHA-1 and SHA-2, which natives compute. SHA-3 and BLAKE2 are in _wide_digests."""

from __future__ import annotations

import _wide_digests
from _digests import absorb as _absorb
from _digests import finish as _finish
from _runtime import DIGEST_MD5 as _MD5
from _runtime import DIGEST_SHA1 as _SHA1
from _runtime import DIGEST_SHA224 as _SHA224
from _runtime import DIGEST_SHA256 as _SHA256
from _runtime import DIGEST_SHA384 as _SHA384
from _runtime import DIGEST_SHA512 as _SHA512
from _runtime import Callable
from _runtime import Unsupported as _Unsupported
from _runtime import buffer_bytes as _buffer_bytes
from _runtime import method as _method

_ALGORITHMS = {"md5": _MD5, "sha1": _SHA1, "sha224": _SHA224, "sha256": _SHA256, "sha384": _SHA384, "sha512": _SHA512}
_NAMES = {algorithm: name for name, algorithm in _ALGORITHMS.items()}
_DIGEST_SIZES = {_MD5: 16, _SHA1: 20, _SHA224: 28, _SHA256: 32, _SHA384: 48, _SHA512: 64}
_WIDE = ("blake2b", "blake2s", "sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256")
_MAX_PENDING = 512  # This must be a multiple of every algorithm's block size.

algorithms_guaranteed, algorithms_available = {*_ALGORITHMS, *_WIDE}, {*_ALGORITHMS, *_WIDE}
__all__ = [*_ALGORITHMS, *_WIDE, "algorithms_available", "algorithms_guaranteed", "file_digest", "new", "pbkdf2_hmac"]


class HASH:
    """A hash object. `_state` is the state after the first `_absorbed` bytes, and `_pending` holds the later bytes."""

    __slots__ = ("_algorithm", "_state", "_absorbed", "_pending")

    name = property(lambda self: _NAMES[self._algorithm])
    digest_size = property(lambda self: _DIGEST_SIZES[self._algorithm])
    block_size = property(lambda self: 128 if self._algorithm >= _SHA384 else 64)

    def __init__(self, algorithm: int, data: bytes) -> None:
        self._algorithm, self._state, self._absorbed = algorithm, None, 0
        self._pending = data if type(data) is bytes else _checked(data)

    def update(self, data: bytes, /) -> None:
        pending = self._pending + (data if type(data) is bytes else _checked(data))
        if whole := len(pending) & -_MAX_PENDING:
            self._state = _absorb(self._algorithm, self._state, pending[:whole])
            self._absorbed, pending = self._absorbed + whole, pending[whole:]
        self._pending = pending

    def digest(self) -> bytes:
        return _finish(self._algorithm, self._state, self._pending, self._absorbed)

    def hexdigest(self) -> str:
        return _finish(self._algorithm, self._state, self._pending, self._absorbed).hex()

    def copy(self) -> HASH:
        duplicate = HASH(self._algorithm, self._pending)
        duplicate._state, duplicate._absorbed = self._state, self._absorbed
        return duplicate

    def __repr__(self) -> str:
        return f"<{self.name} _hashlib.HASH object @ {id(self):#x}>"


def _checked(data: object) -> bytes:
    if isinstance(data, str):
        raise TypeError("Strings must be encoded before hashing")
    if not hasattr(data, "__buffer__"):
        raise TypeError("object supporting the buffer API required")
    return _buffer_bytes(data)


def _constructor(algorithm: int) -> Callable:
    def construct(string: bytes = b"", *, usedforsecurity: bool = True) -> HASH:
        return HASH(algorithm, string)

    construct.__name__ = construct.__qualname__ = f"openssl_{_NAMES[algorithm]}"
    return construct


md5, sha1, sha224, sha256, sha384, sha512 = map(_constructor, _ALGORITHMS.values())


class _Blake2Constructor:
    def __init__(self, name: str, size: int) -> None:
        self.__name__, self.MAX_KEY_SIZE, self.MAX_DIGEST_SIZE = name, size, size
        self.SALT_SIZE = self.PERSON_SIZE = size // 4

    __call__ = _wide_digests.blake2


blake2b, blake2s = _Blake2Constructor("blake2b", 64), _Blake2Constructor("blake2s", 32)
globals().update({name: _method(_wide_digests.keccak, name) for name in _WIDE if name.startswith("sha")})


def new(name: str, data: bytes = b"", *, usedforsecurity: bool = True) -> HASH:
    if not isinstance(name, str):
        raise TypeError("name must be a string")
    if name in _ALGORITHMS:
        return HASH(_ALGORITHMS[name], data)
    if (known := name.lower().replace("-", "")) in _ALGORITHMS:
        return HASH(_ALGORITHMS[known], data)
    if (known := name.lower().replace("-", "_")) in _WIDE:
        return globals()[known](data)
    if known in ("sha512_224", "sha512_256", "sm3", "md5_sha1", "ripemd160"):
        raise _Unsupported(f"the hash {name!r}")
    raise ValueError(f"unsupported hash type {name}")


def file_digest(fileobj: object, digest: str | Callable, /) -> HASH:
    made = new(digest) if isinstance(digest, str) else digest()
    made.update(fileobj.getvalue() if hasattr(fileobj, "getbuffer") else fileobj.read())
    return made


def pbkdf2_hmac(hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None) -> bytes:
    """Derives a key by PBKDF2 (RFC 8018) with HMAC (RFC 2104)."""
    hashed = new(hash_name, password)
    if type(hashed) is not HASH:
        raise _Unsupported(f"hashlib.pbkdf2_hmac with {hash_name}")
    algorithm, size, block_size = hashed._algorithm, hashed.digest_size, hashed.block_size
    length = size if dklen is None else dklen
    if iterations < 1 or length < 1:
        raise ValueError(f"{'iteration value' if iterations < 1 else 'key length'} must be greater than 0.")
    key = (hashed.digest() if len(password) > block_size else bytes(password)).ljust(block_size, b"\0")
    inner, outer = [_absorb(algorithm, None, bytes([byte ^ pad for byte in key])) for pad in (0x36, 0x5C)]
    derived = b""
    while len(derived) < length:
        link, mixed = bytes(salt) + (len(derived) // size + 1).to_bytes(4), 0
        for _ in range(iterations):
            link = _finish(algorithm, outer, _finish(algorithm, inner, link, block_size), block_size)
            mixed ^= int.from_bytes(link)
        derived += mixed.to_bytes(size)
    return derived[:length]
