"""Runs one setting of any engine in a process of its own, under a cap on its CPU time."""

import json
import math
import resource
import signal
import subprocess
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from examples.mesh import Floats
from peers.setting import Setting

SETUP_CAP = 600  # s of CPU time for a peer's imports and compilation, on top of the cap on its stepping
SHORT = 1  # s. One hiccup matters to a run of Sateen's shorter than this, so it takes the median of three


@dataclass(frozen=True)
class Stepped:
    status: str  # ok, timed out, blew up, failed, or a status of Sateen's
    frames: Floats | None = None
    cpu: float | None = None  # s a frame, over the frames that were stepped
    wall: float | None = None
    note: str = ""


class StoppedError(Exception):
    def __init__(self, status: str, note: str) -> None:
        super().__init__(note)
        self.outcome = Stepped(status, note=note)


def call(command: Sequence[str | Path], folder: Path, cap: float, codes: Sequence[int] = (0,)) -> list[str]:
    """Returns the lines that it printed."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(cap), math.ceil(cap) + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    run = subprocess.run(command, cwd=folder, preexec_fn=limit, capture_output=True, text=True)
    if run.returncode == -signal.SIGXCPU:
        raise StoppedError("timed out", f"stopped after {cap:g} s")
    if run.returncode not in codes:
        raise StoppedError("failed", f"exit code {run.returncode}: {' '.join(run.stderr.splitlines()[-2:])}")
    return (run.stdout + run.stderr).splitlines()


def _sateen(setting: Setting, scene: Path, folder: Path, arguments: Namespace) -> Stepped:
    """`run` gives the frames and `bench` the time, of the same bits."""
    solver = {"substeps": setting.substeps or "auto", "iterations": setting.iterations or "auto"} | setting.options
    options = ["--device", arguments.device, "--threads", "1"]
    options += [word for name, value in solver.items() for word in ("--set", f"solver.{name}={value}")]
    call([arguments.sateen, "run", scene, "-o", "result", *options], folder, arguments.cap, codes=(0, 1))
    if not (folder / "result/report.json").exists():
        return Stepped("failed", note="sateen run left no result")
    frames = np.load(folder / "result/frames.npy").astype(np.float64)
    report = json.loads((folder / "result/report.json").read_text())
    if report["status"] != "ok":
        return Stepped(report["status"].replace("_", " "), frames)
    repeats = 3 if report["time"]["simulation"] < SHORT else 1
    options += ["--warmup", "0", "--repeat", str(repeats), "--json", "bench.json"]
    call([arguments.sateen, "bench", scene, *options], folder, (repeats + 1) * arguments.cap)
    (bench,) = json.loads((folder / "bench.json").read_text())["results"]
    return Stepped("ok", frames, bench["cpu_per_frame"]["median"], bench["wall_per_frame"]["median"])


def _peer(setting: Setting, problem: Path, folder: Path, arguments: Namespace) -> Stepped:
    job = {"setting": asdict(setting), "problem": problem, "out": folder}
    job |= {"cache": arguments.cache, "device": arguments.device, "cap": arguments.cap}
    lines = call(
        [sys.executable, "-m", "peers.worker", json.dumps(job, default=str)], folder, arguments.cap + SETUP_CAP
    )
    outcome = json.loads((folder / "outcome.json").read_text())
    warning = next((line for line in lines if "warning" in line.lower() and "CUDA driver" not in line), "")
    return Stepped(outcome["status"], np.load(folder / "frames.npy"), outcome["cpu"], outcome["wall"], warning)


def step(setting: Setting, scene: Path, problem: Path, folder: Path, arguments: Namespace) -> Stepped:
    """`problem` is a result of the scene, from which the peers take the mesh. `folder` is empty."""
    try:
        if setting.engine == "Sateen":
            return _sateen(setting, scene, folder, arguments)
        return _peer(setting, problem, folder, arguments)
    except StoppedError as error:
        return error.outcome
