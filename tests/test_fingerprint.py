"""Cache keys cover all the code that shapes a result."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import grimp
import pytest

from banwu.choreo.choreographer import DANCE_CODE, choreograph
from banwu.fingerprint import SOURCE, code_files
from banwu.library.pack import PACK_CODE, load_packs
from banwu.music.song import ANALYSIS_CODE, analyze

KEYS = [(choreograph, DANCE_CODE), (analyze, ANALYSIS_CODE), (load_packs, PACK_CODE)]


@pytest.fixture(scope="module")
def imports():
    return grimp.build_graph("banwu", cache_dir=None)


@pytest.mark.parametrize(("function", "packages"), KEYS)
def test_a_key_covers_every_module_that_its_work_imports_and_the_data_beside_them(imports, function, packages):
    modules = imports.find_upstream_modules(function.__module__) | {function.__module__}
    needed = {Path(find_spec(module).origin) for module in modules}
    folders = {path.parent for path in needed} - {SOURCE}
    needed |= {path for folder in folders for path in folder.glob("[!.]*") if path.is_file()}
    assert len(needed) > 20
    assert needed - set(code_files(*packages)) == set()


def test_a_key_changes_with_a_nested_module_a_data_file_or_a_top_module_and_not_with_the_box(tmp_path):
    copy = shutil.copytree(SOURCE, tmp_path / "banwu", ignore=shutil.ignore_patterns("web", "__pycache__"))
    program = f"from banwu.fingerprint import code_fingerprint; print(code_fingerprint(*{DANCE_CODE}))"

    def key_after_editing(pattern):
        with next(copy.glob(pattern)).open("a") as file:
            file.write("\n")
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)

    first = key_after_editing("box/__init__.py")
    assert key_after_editing("box/__init__.py") == first
    later = [key_after_editing(name) for name in ("motion/*/cleaning.py", "motion/*/hand_shapes.json", "terms.py")]
    assert len({first, *later}) == 4
