"""peers.json: every run, with the machine and the versions."""

import json
import os
import platform
from collections.abc import Iterable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from examples.variant import Json
from peers.ratios import Comparison, Run
from peers.setting import Setting

VERSION = 1


def describe_machine() -> Json:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return {"cpu": names[0] if names else platform.machine(), "cores": os.cpu_count(), "system": platform.platform()}


def describe_packages(packages: Iterable[str]) -> Json:
    return {"python": platform.python_version()} | {package: version(package) for package in packages}


def write_record(file: Path, about: Json, scenes: list[Comparison]) -> None:
    record = {"version": VERSION, **about, "scenes": [asdict(scene) for scene in scenes]}
    file.write_text(json.dumps(record, indent=1, allow_nan=False) + "\n")


def read_record(file: Path) -> tuple[Json, list[Comparison]]:
    about = json.loads(file.read_text())
    if about.pop("version", None) != VERSION:
        raise ValueError(f"{file} is not a record of version {VERSION}")
    scenes = about.pop("scenes")
    for scene in scenes:
        scene["runs"] = [Run(**run | {"setting": Setting(**run["setting"])}) for run in scene["runs"]]
    return about, [Comparison(**scene) for scene in scenes]
