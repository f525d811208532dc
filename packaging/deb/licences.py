"""Prints the package's copyright file, from the metadata of all that is installed beside banwu."""

import re
import sys
from importlib.metadata import Distribution, distributions
from importlib.resources import files
from pathlib import Path

import av

SITE = "/usr/lib/banwu/lib/python3.11/site-packages"
LICENCE_FILE = re.compile(r"(?i)(licen[cs]e|copying|notice|thirdpartynotices)[^/]*(?<!\.py)(?<!\.pyc)$")
LONGEST_NAME = 80  # characters; some packages put a licence's whole text where its name belongs

PREFACE = """\
banwu, and what this package bundles
====================================

{own}
The cards (*.md) in {site}/banwu_models
name the data that each model was trained on, and its terms.

Copyleft
--------

The FFmpeg {ffmpeg} inside PyAV is built with GPL encoders (x264 and x265), and is
under the GNU General Public License, version 3 or later. Whoever hands this
package on must offer its source too: https://ffmpeg.org, with the recipe that
names each library's source in https://github.com/PyAV-Org/pyav-ffmpeg.
PyAV carries these libraries:

{libraries}

inflate64 and zeroconf are under the GNU Lesser General Public License, version
2.1 or later. Each is a module of its own in {site},
where it can be replaced.

Debian has these licences in /usr/share/common-licenses/GPL-2,
/usr/share/common-licenses/GPL-3, /usr/share/common-licenses/LGPL-2.1,
/usr/share/common-licenses/LGPL-3, /usr/share/common-licenses/MPL-2.0 and
/usr/share/common-licenses/Apache-2.0.

Python packages
---------------

Each package's own notices, which also cover the libraries inside it, lie in
{site}.
"""


def licence_of(package: Distribution) -> str:
    about = package.metadata
    stated = (about["License"] or "").strip()
    classified = [line.rpartition(" :: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License")]
    short = stated if len(stated) <= LONGEST_NAME and "\n" not in stated else ""
    in_its_file = "as its licence file says" if about["License-File"] else ""
    name = about["License-Expression"] or short or ", ".join(classified) or in_its_file
    if not name:
        sys.exit(f"{package.name} names no licence")
    return name


def entry(package: Distribution) -> str:
    notices = [f"    {path}" for path in package.files or () if LICENCE_FILE.match(path.name)]
    return "\n".join([f"{package.name} {package.version}: {licence_of(package)}", *notices])


def copyright_file(own: str) -> str:
    libraries = sorted({path.name.split("-")[0] for path in Path(av.__file__).parents[1].glob("av.libs/*")})
    packages = sorted(distributions(), key=lambda package: package.name.lower())
    return "\n".join(
        [
            PREFACE.format(
                own=own,
                site=SITE,
                ffmpeg=av.ffmpeg_version_info,
                libraries="\n".join(f"    {name}" for name in libraries),
            ),
            *(entry(package) for package in packages if package.name != "banwu"),
            "\nThe stage and console pages\n---------------------------\n",
            (files("banwu") / "web/dist/licences.txt").read_text("utf-8"),
        ]
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(copyright_file(Path(sys.argv[1]).read_text("utf-8")).encode())
