"""All that a data set's content depends on, and nothing of where it is made."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from sateen import _native, robots
from sateen._arguments import whole_number
from sateen._native import Error
from sateen.tasks import Settings
from sateen.tasks._catalogue import task_class
from sateen.tasks._recorder import plain_json

VERSION = 1
PATHS = ("robot", "garment", "mesh", "cache")
_LOCAL = ("device", "threads")


def _with_includes(model: Path) -> list[Path]:
    try:
        named = [each.get("file", "") for each in ElementTree.parse(model).iter() if each.tag in ("include", "model")]
    except (OSError, ElementTree.ParseError):
        named = []  # MuJoCo will name the fault
    return [model, *(file for name in named for file in _with_includes(model.parent / name))]


def _digest(task: str, settings: Mapping[str, Any]) -> str:
    """Of the contents of the user's own files, wherever they lie."""
    robot = robots.read(settings["robot"])
    files = [] if settings["robot"] == "duo" else _with_includes(Path(robot.model))
    files += sorted(Path(settings["garment"]).glob("*")) if "garment" in settings else []
    files += [
        Path(name)
        for name in (task.rsplit(":", 1)[0], settings.get("mesh"))
        if isinstance(name, str) and Path(name).is_absolute()
    ]
    digest = hashlib.sha256(b"" if settings["robot"] == "duo" else repr(vars(robot) | {"model": ""}).encode())
    for file in filter(Path.is_file, files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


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
    """A digest of the task's, the robot's and the garment's files."""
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
        try:
            Settings(**own)
        except TypeError as error:
            raise Error(str(error)) from None
        for name in PATHS:
            if isinstance(own.get(name), str) and own[name] != "duo":
                own[name] = str(Path(own[name]).absolute())
        if place.endswith(".py"):
            task = f"{Path(place).absolute()}{task.removeprefix(place)}"
        return Request(task, own, whole_number("seed", seed, 0, 2**62), keep_failures, states, None, _digest(task, own))

    def moved(self, settings: Mapping[str, Any]) -> "Request":
        """With some other settings, but files of the same content."""
        new = Request.checked(self.task, {**self.settings, **settings}, self.seed, self.keep_failures, self.states)
        if new.inputs != self.inputs:
            raise Error("the task's, the robot's or the garment's files differ from those of the data set: give those")
        return new

    def text(self) -> str:
        return json.dumps({"version": VERSION, **dataclasses.asdict(self)}, indent=1, sort_keys=True)

    @staticmethod
    def parse(text: str | bytes) -> "Request":
        keys = json.loads(text)
        if keys.pop("version") > VERSION:
            raise Error("it is from a later release of Sateen; upgrade to open it")
        return Request(**keys)

    def differences(self, other: "Request") -> list[str]:
        own, others = self._essence(), other._essence()
        return sorted(name for name in own if own[name] != others[name])

    def _essence(self) -> dict[str, Any]:
        """Defaults count as given, and files by their content alone."""
        settings: dict[str, Any] = json.loads(json.dumps(vars(Settings(**self.settings))))
        settings |= {name: None for name in PATHS if name == "cache" or isinstance(settings[name], str)}
        own = {name: value for name, value in vars(self).items() if name not in ("settings", "inputs", "sateen")}
        return settings | own | {"task": Path(self.task).name, "input file": self.inputs, "release": self.sateen}
