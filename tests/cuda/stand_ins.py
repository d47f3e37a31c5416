"""Shell scripts in the place of programs that need a GPU."""

import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
NO_GPU = 'case "$*" in *"--device cuda"*) echo "no NVIDIA driver is installed" >&2; exit 2;; esac'


def stand_in(path: Path, body: str = "") -> None:
    """It notes its arguments in `calls`, beside its own folder, and then does as `body` says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho "{path.name} $*" >>"{path.parents[1]}/calls"\n{body}\n')
    path.chmod(0o755)


def bare_machine(folder: Path) -> dict[str, str]:
    """An environment with the system's basic commands and `folder`/tools, whatever else is installed here."""
    (folder / "tools").mkdir()
    names = "bash cat dirname ls mkdir paste readlink rm sed sleep tee timeout touch uname"
    for name in names.split():
        (folder / "tools" / name).symlink_to(shutil.which(name))
    return {"PATH": str(folder / "tools"), "CUDA_PATH": str(folder / "none")}
