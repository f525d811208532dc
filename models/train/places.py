"""Where the data lies, and fetching the part of it that Debian holds."""

import subprocess
import tempfile
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from .synthetic.render import SYSTEM_FONTS

SHIPPED = Path(str(files("banwu_models")))
DIALOGUE = ("fillets-ng-data-cs", "fillets-ng-data-nl")
FONTS = ("musescore-general-soundfont-lossless",)


@dataclass(frozen=True)
class Places:
    data: Path  # holds music/ and midi/, as docs/training.md describes
    work: Path  # downloads, clips and checkpoints

    @property
    def float_models(self) -> Path:
        return self.work / "float32"

    @property
    def models(self) -> Path:
        """The int8 networks of this run."""
        return self.work / "int8"

    def clips(self, name: str) -> Path:
        return self.work / "clips" / name

    def fonts(self) -> list[Path]:
        return [*SYSTEM_FONTS, *self.debian(FONTS, "*Full.sf2")]

    def debian(self, packages: tuple[str, ...], pattern: str) -> list[Path]:
        """Files from Debian packages, which are downloaded and unpacked here, not installed."""
        found = []
        for package in packages:
            folder = self.work / "debian" / package
            if not folder.is_dir():
                folder.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    subprocess.run(["apt-get", "download", package], cwd=scratch, check=True)
                    subprocess.run(["dpkg", "-x", next(Path(scratch).glob("*.deb")), f"{scratch}/files"], check=True)
                    Path(scratch, "files").rename(folder)
            found += sorted(path for path in folder.rglob(pattern) if not path.is_symlink())
        return found
