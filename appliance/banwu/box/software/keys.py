"""The keys that this machine trusts for software. They are apart from the packs' keys, and only root changes them."""

from contextlib import suppress
from pathlib import Path

import msgspec

from banwu.box.software.system import keys_folder
from banwu.errors import BanwuError, unwritable
from banwu.files import flush, make_folder, replacing
from banwu.library.signed.keys import PublicKey


def key_file(key: PublicKey) -> Path:
    return keys_folder() / f"{key.id}.json"


def trusted_keys() -> list[PublicKey]:
    """A file that cannot be read trusts nobody."""
    keys = []
    for path in sorted(keys_folder().glob("[!.]*.json")):
        with suppress(OSError, ValueError):
            keys.append(msgspec.json.decode(path.read_bytes(), type=PublicKey))
    return keys


def trust_key(key: PublicKey) -> bool:
    """Return whether anything has changed. `read_public_key` reads a key from its .pub file."""
    if key in trusted_keys():
        return False
    make_folder(keys_folder())
    with replacing(key_file(key)) as scratch:
        keys_folder().chmod(0o755)
        scratch.chmod(0o644)
        scratch.write_bytes(msgspec.json.encode(key))
    flush(keys_folder().parent)
    return True


def retire_key(name_or_id: str) -> list[PublicKey]:
    """Return the keys that are trusted no longer."""
    keys = [key for key in trusted_keys() if name_or_id in (key.name, key.id)]
    if not keys:
        raise BanwuError(f"no key named {name_or_id} is trusted for software")
    try:
        for key in keys:
            key_file(key).unlink()
        flush(keys_folder())
    except OSError as error:
        raise unwritable(keys_folder(), error) from error
    return keys
