#!/usr/bin/env python3
"""Installs the current Newton and MuJoCo, runs the same scenes in them and in Sateen, and plots error against time.

It writes peers.json, peers.md, peers.png and last_frames.png. See docs/peers.md.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ["newton", "warp-lang", "mujoco", "ipctk", "matplotlib", "numpy", "scipy"]
SCENES = ["hang", "flap", "twist", "sphere_drape", "dress"]
ENGINES = ["Sateen", "Newton", "MuJoCo"]


def seconds(text: str) -> float:
    if not 0 < (number := float(text)) < 1e9:
        raise argparse.ArgumentTypeError("must be a positive number of seconds")
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sateen", type=Path, default=ROOT / "build/sateen", metavar="FILE", help="default: build/sateen")
    add("--cache", type=Path, default=ROOT / "build/peers", metavar="FOLDER", help="for the venv and compiled kernels")
    add("-o", "--out", type=Path, default=ROOT / "out/peers", metavar="FOLDER", help="default: out/peers")
    add("--scenes", nargs="+", choices=SCENES, default=SCENES, metavar="NAME", help=", ".join(SCENES))
    add("--engines", nargs="+", choices=ENGINES, default=ENGINES, metavar="NAME", help=", ".join(ENGINES))
    add("--full", action="store_true", help="longer scenes and a wider sweep; it takes hours")
    add("--cap", type=seconds, metavar="SECONDS", help="CPU time for a run's stepping: 600, or 3600 with --full")
    add("--device", choices=["cpu", "cuda"], default="cpu", help="for Sateen and Newton; cuda compares wall times")
    add("--redraw", action="store_true", help="only makes the tables and the plot again, from peers.json")
    add("--no-install", action="store_true", help="keeps the versions that the venv has")
    arguments = parser.parse_args()
    if arguments.redraw and not (arguments.out / "peers.json").is_file():
        parser.error(f"there is no peers.json in {arguments.out}; leave out --redraw")
    if not arguments.redraw and not arguments.sateen.is_file():
        parser.error(f"there is no {arguments.sateen}; run make, or name the program with --sateen")
    if arguments.no_install and not (arguments.cache / "venv/bin/python").exists():
        parser.error(f"there is no venv in {arguments.cache}; leave out --no-install")
    arguments.cap = arguments.cap or (3600 if arguments.full else 600)
    for name in ("sateen", "cache", "out"):
        setattr(arguments, name, getattr(arguments, name).resolve())
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"cannot make the folder {arguments.out}: {error.strerror}")
    return arguments


def install(venv: Path) -> None:
    print(f"Installing in {venv}: {' '.join(PACKAGES)}", file=sys.stderr)
    commands = [] if (venv / "bin/pip").exists() else [[sys.executable, "-m", "venv", str(venv)]]
    commands.append([str(venv / "bin/pip"), "install", "--quiet", "--disable-pip-version-check", "-U", *PACKAGES])
    for command in commands:
        if subprocess.run(command).returncode:
            sys.exit(f"This failed: {' '.join(command)}")


def main() -> int:
    arguments = parse_arguments()
    venv = arguments.cache / "venv"
    if os.environ.get("SATEEN_PEERS_VENV") != str(venv):
        if not arguments.no_install:
            install(venv)
        environment = {
            "SATEEN_PEERS_VENV": str(venv),
            "PYTHONPATH": os.pathsep.join([str(ROOT / "profiling"), str(ROOT / "scenes")]),
            "PYTHONDONTWRITEBYTECODE": "",  # or each run would parse all of Newton again
            "OPENBLAS_NUM_THREADS": "1",  # its idle threads spin, which would count as a peer's time
        }
        os.execve(venv / "bin/python", [venv / "bin/python", __file__, *sys.argv[1:]], os.environ | environment)

    from peers.sweep import report, sweep  # it needs the venv's packages

    if arguments.redraw:
        report(arguments.out)
        return 0
    return sweep(arguments, PACKAGES)


if __name__ == "__main__":
    sys.exit(main())
