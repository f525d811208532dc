"""A pack's manifest: what is in it, and the signature over that. See docs/formats.md."""

import hashlib
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Self

import msgspec
from msgspec import Meta, Struct

from banwu.errors import too_new
from banwu.library.signed.keys import Name, Public, PublicKey, key_id
from banwu.library.signed.refusal import PackRefusal

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

FORMAT = 1
ARCHIVE_SUFFIXES = (".banwupack", ".zip")
MANIFEST = "manifest.banwu"
SIGNED_AS = b"banwu pack 1\n"  # so that nothing else which the key has signed passes for a pack
MOST_FILES = 100_000  # over ten times a chain's library
LARGEST_FILE = 32 << 20  # bytes, as for a .clip file
LARGEST_PACK = 2 << 30
LARGEST_MANIFEST = 32 << 20  # packed or unpacked
LARGEST_SERIAL = 2**53
DEEPEST, LONGEST_PART = 16, 255  # names in a path, and bytes in a name


class PackFile(Struct, frozen=True, array_like=True):
    path: str
    size: Annotated[int, Meta(ge=0)]
    sha256: Annotated[bytes, Meta(min_length=32, max_length=32)]

    @classmethod
    def of(cls, path: str, content: bytes) -> Self:
        return cls(path, len(content), hashlib.sha256(content).digest())

    @property
    def address(self) -> str:
        """Within a signed pack. The first two digits make a folder, since one on FAT holds only 10,000 such names."""
        name = self.sha256.hex()
        return f"files/{name[:2]}/{name}"

    def matches(self, content: bytes) -> bool:
        return self.of(self.path, content) == self


class Manifest(Struct, frozen=True, kw_only=True):
    name: Name
    serial: Annotated[int, Meta(ge=1, le=LARGEST_SERIAL)]
    replaces: bool = False  # the starter moves; otherwise it stacks on them
    trust: tuple[PublicKey, ...] = ()  # keys that a box adds as it takes this pack
    retire: tuple[PublicKey, ...] = ()
    files: tuple[PackFile, ...] = ()

    def check(self, where: str) -> None:
        """Whoever signed it."""
        if len(self.files) > MOST_FILES:
            raise PackRefusal(where, f"has {len(self.files):,} files; the limit is {MOST_FILES:,}", "size")
        size = sum(entry.size for entry in self.files)
        if size > LARGEST_PACK:
            raise PackRefusal(where, f"holds {size >> 20:,} MB; the limit is {LARGEST_PACK >> 20:,} MB", "size")
        folders, seen = {entry.path.rpartition("/")[0] for entry in self.files}, set()
        for entry in self.files:
            if not _stays_inside(entry.path):
                raise PackRefusal(
                    where, f"has the path {entry.path[:200]!r}, which leaves the pack or is unsafe", "path"
                )
            if entry.path in seen or entry.path in folders:
                raise PackRefusal(where, f"has the path {entry.path!r} twice", "path")
            if entry.size > LARGEST_FILE:
                raise PackRefusal(where, f"{entry.path} is past the limit of {LARGEST_FILE >> 20} MB a file", "size")
            seen.add(entry.path)


class _Versioned(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1)]


class Sealed(_Versioned, frozen=True):
    """One file holds the manifest and its signature, so no server or stick has one without the other."""

    body: bytes  # zlib of MessagePack
    key: Public = b""
    signature: bytes = b""

    @classmethod
    def sign(cls, manifest: Manifest, key: "Ed25519PrivateKey") -> Self:
        body = zlib.compress(msgspec.msgpack.encode(manifest))
        return cls(FORMAT, body, key.public_key().public_bytes_raw(), key.sign(SIGNED_AS + body))

    @classmethod
    def from_bytes(cls, content: bytes, where: str) -> Self:
        if len(content) > LARGEST_MANIFEST:
            raise PackRefusal(where, f"has a manifest past the limit of {LARGEST_MANIFEST >> 20} MB", "size")
        try:
            version = msgspec.msgpack.decode(content, type=_Versioned).format
            if version > FORMAT:
                raise PackRefusal(where, too_new(version), "newer")
            return msgspec.msgpack.decode(content, type=cls)
        except (ValueError, RecursionError) as error:
            raise PackRefusal(where, f"has a {MANIFEST} that is damaged, or is not banwu's", "altered") from error

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @property
    def id(self) -> str:
        return hashlib.sha256(self.body).hexdigest()[:32]

    def verify(self, trusted: Iterable[PublicKey], where: str) -> None:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        if not self.signature or not self.key:
            raise PackRefusal(where, "has no signature: make it with `banwu moves sign`", "unsigned")
        if self.key not in (key.public for key in trusted):
            raise PackRefusal(
                where, f"is signed by the key {key_id(self.key)}, which this box does not trust", "untrusted"
            )
        try:
            Ed25519PublicKey.from_public_bytes(self.key).verify(self.signature, SIGNED_AS + self.body)
        except InvalidSignature as error:
            raise PackRefusal(where, "has a manifest that was altered after it was signed", "altered") from error

    def open(self, where: str) -> Manifest:
        """Verify first, unless it is the box's own copy."""
        try:
            manifest = msgspec.msgpack.decode(
                zlib.decompressobj().decompress(self.body, LARGEST_MANIFEST), type=Manifest
            )
        except (zlib.error, ValueError, RecursionError) as error:
            raise PackRefusal(where, f"has a manifest that cannot be understood: {error}", "altered") from error
        manifest.check(where)
        return manifest


def _stays_inside(path: str) -> bool:
    parts = path.split("/")
    return (
        len(parts) <= DEEPEST
        and not any(sign < " " or sign == "\\" for sign in path)
        and all(part and part[0] != "." and len(part.encode()) <= LONGEST_PART for part in parts)
    )
