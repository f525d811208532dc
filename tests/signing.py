"""A studio that signs packs, well or badly."""

from pathlib import Path

from banwu.library.signed.keys import generate_key, read_private_key
from banwu.library.signed.manifest import MANIFEST, Manifest, PackFile, Sealed
from banwu.library.signed.publish import publish

MOVE = '[move."{name}"]\nfeet = "@step-touch"\narms = "up/low goal/hip ~"\n'


def moves(*names):
    """A pack's files, one move in each."""
    return {f"{name}.toml": MOVE.format(name=name).encode() for name in names}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read_files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Studio:
    def __init__(self, folder: Path, name="studio"):
        self.folder, self._signed = folder / name, 0
        self.folder.mkdir(parents=True)
        self.key = generate_key(self.folder / f"{name}.key")
        self.private, self.pub = read_private_key(self.folder / f"{name}.key"), self.folder / f"{name}.pub"

    def sign(self, serial, files, output=None, suffix="", **heading):
        self._signed += 1
        source = write_files(self.folder / f"source-{self._signed}", files)
        output = output or self.folder / f"signed-{self._signed}{suffix}"
        publish(source, Manifest(name="spring", serial=serial, **heading), self.private, output)
        return output

    def sign_unchecked(self, serial, *entries: PackFile):
        """What `publish` would never write."""
        sealed = Sealed.sign(Manifest(name="spring", serial=serial, files=entries), self.private)
        return write_files(self.folder / "unchecked", {MANIFEST: sealed.to_bytes()})
