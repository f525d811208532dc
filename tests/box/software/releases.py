"""A head office that signs tiny packages into releases, and root's side of a box, as far as the box sees it."""

import subprocess
import time
from pathlib import Path

from banwu.box.software.attempts import JOURNAL, REQUEST, last_attempt
from banwu.box.software.held import FOLDER
from banwu.box.software.keys import trust_key
from banwu.box.software.signing import sign_release
from banwu.box.software.system import own_architecture, upgrade_folder
from tests.signing import Studio, write_files


def build_deb(folder: Path, version, name="banwu", architecture="", files=None, fields=""):
    """`files` maps paths in the package to their bytes. Those that start with #! are programs."""
    architecture = architecture or own_architecture()
    tree = folder / f"{name}_{version}_{architecture}"
    control = f"Package: {name}\nVersion: {version}\nArchitecture: {architecture}\nInstalled-Size: 1\n{fields}"
    control += "Maintainer: Tests <tests@banwu.invalid>\nDescription: for tests\n"
    files = {"DEBIAN/control": control.encode(), **(files or {})}
    write_files(tree, files)
    for path, content in files.items():
        (tree / path).chmod(0o755 if content.startswith(b"#!") else 0o644)
    (tree / "DEBIAN").chmod(0o755)
    deb = folder / f"{tree.name}.deb"
    subprocess.run(["dpkg-deb", "-Znone", "--root-owner-group", "--build", tree, deb], check=True, capture_output=True)
    return deb


class HeadOffice(Studio):
    def release(self, version, *others, architecture=""):
        deb = build_deb(self.folder, version, architecture=architecture)
        return sign_release([deb, *others], self.private, self.folder)


def packaged_system(root: Path, monkeypatch, office: HeadOffice):
    """Make `root` the system of this process and its children: it has the package, and trusts the office."""
    monkeypatch.setenv("BANWU_SYSTEM_ROOT", str(root))
    upgrade_folder().mkdir(parents=True)
    trust_key(office.key)


def answer_as_root(state: Path, stage, code="", detail=""):
    """Move the last attempt on to `stage`."""
    attempt = last_attempt(state)
    with (upgrade_folder() / JOURNAL).open("a") as journal:
        print(
            attempt.id, attempt.version, attempt.before, stage, int(time.time()), code, detail, sep="\t", file=journal
        )
    (state / FOLDER / REQUEST).unlink(missing_ok=True)
