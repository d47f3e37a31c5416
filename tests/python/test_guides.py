"""Runs the guides' commands as they stand, in a folder that looks like a checkout. Those marked long are left out."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

NO_GPU_OR_NO_NSIGHT = (3, 4)


@pytest.mark.parametrize("guide", ["garments", "robots", "benchmarking"])
def test_a_guides_commands_work_and_draw_its_pictures(guide, pytestconfig, tmp_path):
    root = pytestconfig.rootpath
    program = Path(os.environ.get("SATEEN_PROGRAM", root / "build/sateen")).resolve()
    for name, target in {"build": program.parent, "scenes": root / "scenes", "profiling": root / "profiling"}.items():
        (tmp_path / name).symlink_to(target)
    page = root / f"docs/guides/{guide}.md"
    blocks = re.findall(r"^```([\w ]+)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    assert blocks
    # The package's command, as pip would install it.
    (tmp_path / "sateen").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m sateen "$@"\n')
    (tmp_path / "sateen").chmod(0o755)
    for language, code in (block for block in blocks if block[0] != "sh long"):
        command = [sys.executable, "-c", code] if language == "python" else ["bash", "-ec", code]
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        excused = NO_GPU_OR_NO_NSIGHT if language == "sh gpu" else ()
        assert done.returncode in (0, *excused), code + done.stdout + done.stderr
    for picture in re.findall(r"!\[.*\]\((.*)\)", page.read_text()):
        assert (tmp_path / picture).exists() or (tmp_path / "out" / picture).exists()
        assert page.with_name(picture).exists()
