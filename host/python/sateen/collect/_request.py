"""All that a data set's content depends on, and nothing of where it is made."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sateen import _native, robots
from sateen._arguments import whole_number
from sateen._native import Error
from sateen.tasks import Settings
from sateen.tasks._catalogue import task_class
from sateen.tasks._recorder import plain_json

VERSION = 1
_LOCAL = ("device", "threads")


def _digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files if file.is_file())).hexdigest()[:16]


@dataclass(frozen=True)
class Request:
    task: str
    settings: Mapping[str, Any]
    seed: int = 0
    keep_failures: bool = False
    states: bool = False
    source: str | None = None
    """The data set whose episodes are drawn again."""
    inputs: str = ""
    """A digest of the task's, the robot's and the garment's main files."""
    sateen: str = _native.version

    @staticmethod
    def checked(task: str, settings: Mapping[str, Any], seed: int, keep_failures: bool, states: bool) -> "Request":
        """Its paths hold from any folder."""
        if not isinstance(task, str):
            raise TypeError(f"task is {task!r}: give a name, or FILE.py:CLASS, which other processes can load")
        known = [field.name for field in dataclasses.fields(Settings) if field.name not in _LOCAL]
        for name in sorted(settings.keys() - known)[:1]:
            raise Error(f'"{name}" is no setting of a task: choose from {known}')
        default, place = task_class(task).robot, task.rsplit(":", 1)[0]
        own = json.loads(json.dumps({"observe": ["image"], "robot": default, **settings}, default=plain_json))
        if own["robot"] == "pickers":
            raise Error(f'"{task}" has pickers, and no robot: record it with sateen.tasks.record(), or choose another')
        Settings(**own)
        files = [Path(robots.read(own["robot"]).model)]
        for name in ("robot", "garment", "mesh", "cache"):
            if isinstance(own.get(name), str) and own[name] != "duo":
                own[name] = str(Path(own[name]).absolute())
                files += [Path(own[name]), Path(own[name], "garment.obj")]
        if place.endswith(".py"):
            files.append(Path(place))
            task = f"{Path(place).absolute()}{task.removeprefix(place)}"
        return Request(task, own, whole_number("seed", seed, 0, 2**62), keep_failures, states, None, _digest(*files))

    def text(self) -> str:
        return json.dumps({"version": VERSION, **dataclasses.asdict(self)}, indent=1, sort_keys=True)

    @staticmethod
    def parse(text: str | bytes) -> "Request":
        keys = json.loads(text)
        if keys.pop("version") > VERSION:
            raise Error("it is from a later release of Sateen; upgrade to open it")
        return Request(**keys)

    def differences(self, other: "Request") -> list[str]:
        own, others = ({**vars(each), **each.settings, "settings": None, "cache": None} for each in (self, other))
        return sorted(name for name in own | others if own.get(name) != others.get(name))
