"""Ed25519 keys, kept in PEM files."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from banwu.errors import FileError, unwritable
from banwu.text import decode_text, read_limited

if TYPE_CHECKING:  # the daemon names keys, and should not pay for the import
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

LARGEST_KEY_FILE = 1 << 20  # bytes
LONGEST_NAME = 60  # characters, of a key or a pack: it must fit a screen's line
Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]
Public = Annotated[bytes, Meta(min_length=32, max_length=32)]


class PublicKey(Struct, frozen=True):
    name: Name
    public: Public

    @property
    def id(self) -> str:
        return key_id(self.public)


def key_id(public: bytes) -> str:
    return hashlib.sha256(public).hexdigest()[:16]


def as_name(text: str) -> str:
    return "".join(sign if sign.isprintable() else " " for sign in text).strip()[:LONGEST_NAME] or "unnamed"


def generate_key(path: Path, passphrase: str = "") -> PublicKey:
    """Write the private key to `path` and the public one beside it, as .pub. No key is ever overwritten."""
    from cryptography.hazmat.primitives import serialization as s
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    private = Ed25519PrivateKey.generate()
    lock = s.BestAvailableEncryption(passphrase.encode()) if passphrase else s.NoEncryption()
    public = private.public_key().public_bytes(s.Encoding.PEM, s.PublicFormat.SubjectPublicKeyInfo)
    files = [
        (path, private.private_bytes(s.Encoding.PEM, s.PrivateFormat.PKCS8, lock), 0o600),
        (path.with_suffix(".pub"), public, 0o644),
    ]
    taken = [file for file, _, _ in files if os.path.lexists(file)]
    if taken:
        raise FileError(taken[0], "is there already, and a key is never overwritten")
    for file, content, mode in files:
        try:
            with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream)
        except OSError as error:
            raise unwritable(file, error) from error
    return PublicKey(as_name(path.stem), private.public_key().public_bytes_raw())


def read_public_key(path: Path) -> PublicKey:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    from cryptography.hazmat.primitives.serialization import load_pem_public_key

    pem = _read_pem(path)
    if b"PRIVATE KEY" in pem:
        raise FileError(path, "is a private key, which never goes onto a box: give the .pub file")
    try:
        key = load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise FileError(path, "is not an Ed25519 public key, as `banwu moves keygen` writes")
    return PublicKey(as_name(path.stem), key.public_bytes_raw())


def read_private_key(path: Path, ask_passphrase: Callable[[], str] = str) -> "Ed25519PrivateKey":
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    pem = _read_pem(path)
    locked = b"BEGIN ENCRYPTED" in pem
    try:
        key = load_pem_private_key(pem, ask_passphrase().encode() if locked else None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if locked and not key:
        raise FileError(path, "does not open with that passphrase")
    if not isinstance(key, Ed25519PrivateKey):
        raise FileError(path, "is not an Ed25519 private key, as `banwu moves keygen` writes")
    return key


def _read_pem(path: Path) -> bytes:
    """Keys get mailed, pasted and saved again."""
    lines = decode_text(read_limited(path, LARGEST_KEY_FILE)).splitlines()
    return "\n".join(filter(None, map(str.strip, lines))).encode()
