"""A hub's identity: its private key and its certificate, in one PEM file. A backup is a copy of that file."""

import base64
import re
import ssl
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from banwu.box.hub.admission.codes import hub_id
from banwu.errors import FileError, too_new, unreadable
from banwu.files import replacing
from banwu.messages import Message

FILE_NAME = "hub-identity.pem"
REPLACED_NAME = "hub-identity.replaced.pem"
FORMAT = 1
HEADING = "banwu hub identity, format"
LARGEST_FILE = 16384  # bytes
# The earliest and the latest date that a certificate can hold, since no box knows the time.
VALID_FROM, VALID_UNTIL = datetime(1950, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)


class NoIdentity(FileError):
    """The file is damaged, or is something else."""


@dataclass(frozen=True)
class Identity:
    certificate: bytes  # DER
    key: bytes = field(repr=False)  # DER
    text: bytes = field(repr=False)  # the whole file

    @property
    def id(self) -> str:
        return hub_id(self.certificate)


def create_identity(path: Path) -> None:
    from cryptography import x509
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = Ed25519PrivateKey.generate()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "banwu hub")])
    unsigned = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), VALID_FROM, VALID_UNTIL
    )
    parts = [
        f"{HEADING} {FORMAT}\nKeep it secret: whoever has this file can pose as the hub.\n".encode(),
        key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
        unsigned.sign(key, None).public_bytes(Encoding.PEM),
    ]
    _write(path, b"".join(parts))


def read_identity(path: Path) -> Identity:
    try:
        with path.open("rb") as file:
            text = file.read(LARGEST_FILE)
        heading = re.search(rf"{HEADING} (\d{{1,6}})".encode(), text)
        if not heading:
            raise ValueError("it has no heading")
        if int(heading[1]) > FORMAT:
            raise FileError(path, too_new(int(heading[1])))
        present_identity(ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), path)  # it checks that key and certificate agree
        return Identity(_block(text, "CERTIFICATE"), _block(text, "PRIVATE KEY"), text)
    except (ValueError, ssl.SSLError) as error:
        raise NoIdentity(path, Message("hub_identity_invalid")) from error
    except OSError as error:
        raise unreadable(path, error) from error


def present_identity(context: ssl.SSLContext, path: Path) -> None:
    """It holds for the connections that begin from now on."""
    context.load_cert_chain(path, password=b"")  # with no password, OpenSSL might ask for one at the terminal


def back_up_identity(state: Path, backup: Path) -> Identity:
    if not (state / FILE_NAME).exists():
        raise FileError(state, Message("hub_identity_missing"))
    identity = read_identity(state / FILE_NAME)
    _write(backup, identity.text)
    return identity


def restore_identity(state: Path, backup: Path) -> Identity:
    """The identity that it replaces is kept, in case that was the wrong backup."""
    identity = read_identity(backup)
    with suppress(FileError):
        present = read_identity(state / FILE_NAME)
        if present.certificate != identity.certificate:
            _write(state / REPLACED_NAME, present.text)
    _write(state / FILE_NAME, identity.text)
    return identity


def _block(text: bytes, label: str) -> bytes:
    found = re.search(rf"-----BEGIN {label}-----([^-]+)-----END".encode(), text)
    if not found:
        raise ValueError(f"it has no {label}")
    return base64.b64decode(found[1])


def _write(path: Path, text: bytes) -> None:
    with replacing(path) as scratch:
        with suppress(PermissionError):  # a USB stick knows no modes
            scratch.chmod(0o600)
        scratch.write_bytes(text)
