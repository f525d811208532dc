"""Builds what a wheel carries and git does not: the pages, with their avatars, and the compiled starter moves.

Hatch runs this for every wheel and editable install. After changing the pages, run it yourself or reinstall.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[1]
WEB = ROOT / "appliance" / "banwu" / "web"
NO_NPM = (
    "banwu's pages are built with npm (Node.js 18.18 or newer), which is not installed: "
    "run `sudo apt install npm` on Debian or Ubuntu, or `brew install node` on macOS"
)


def build() -> dict[str, str]:
    """The folders that it has made, each with its place in the wheel."""
    sys.path[:0] = [str(ROOT / folder) for folder in ("appliance", "models", "motion_db")]  # banwu is not installed yet
    return {str(build_pages()): "banwu/web/dist", str(compile_moves()): "banwu_moves/compiled"}


def build_pages() -> Path:
    npm = shutil.which("npm") or sys.exit(NO_NPM)
    from banwu.stage.avatar.vrm import write_avatars

    write_avatars(WEB / "public" / "avatars")
    lock, installed = WEB / "package-lock.json", WEB / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        subprocess.run([npm, "ci", "--ignore-scripts"], cwd=WEB, check=True)
    subprocess.run([npm, "run", "build", "--", "--logLevel=warn"], cwd=WEB, check=True)
    return WEB / "dist"


def compile_moves() -> Path:
    from banwu.library.pack import COMPILED, STARTER, load_packs

    load_packs([STARTER], cache=COMPILED)
    return COMPILED


class BuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        built = build()
        if version != "editable":  # an editable install reads them where they lie
            build_data["force_include"] |= built


if __name__ == "__main__":
    build()
