import subprocess
import sys
from pathlib import Path

HOOK = Path(__file__).parents[2] / "packaging" / "build_hook.py"


def test_a_missing_npm_is_named_with_its_install_line(tmp_path):
    result = subprocess.run([sys.executable, HOOK], env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert result.returncode == 1
    assert "apt install npm" in result.stderr
    assert len(result.stderr.splitlines()) == 1
