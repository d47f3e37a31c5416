"""What Sateen must be told about a robot, and the robots that it knows."""

import dataclasses
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import mujoco

from sateen._arguments import numbers
from sateen._native import Error

_MODELS = Path(__file__).parent / "models"


def _set_numbers(owner: object, key: str, shape: tuple[int, ...] | None, wanted: str) -> None:
    values = numbers(key, getattr(owner, key))
    if values.ndim != 1 if shape is None else values.shape != shape:
        raise Error(f"{key} is {getattr(owner, key)}: give {wanted}")
    object.__setattr__(owner, key, tuple(values.tolist()) if values.ndim else float(values))


def _set_names(owner: object, key: str) -> None:
    names = getattr(owner, key)
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise Error(f"{key} is {names!r}: give a list of names")
    object.__setattr__(owner, key, tuple(names))


@dataclass(frozen=True)
class Arm:
    """Its joints are those between the world and the tool. docs/robots.md describes the fields."""

    name: str
    tool: str
    fingers: Sequence[str]
    tip: Sequence[float] = (0.0, 0.0, 0.0)
    approach: Sequence[float] = (0.0, 0.0, 1.0)
    posture: Sequence[float] = ()
    squeeze: float = 0.0

    def __post_init__(self) -> None:
        _set_names(self, "fingers")
        _set_numbers(self, "tip", (3,), "x, y and z")
        _set_numbers(self, "approach", (3,), "x, y and z")
        _set_numbers(self, "posture", None, "one value for each joint")
        _set_numbers(self, "squeeze", (), "one force")
        if len(set(self.fingers)) != 2:
            raise Error(f'the arm "{self.name}" has the fingers {list(self.fingers)}: name the bodies of two')
        if not any(self.approach) or self.squeeze < 0:
            raise Error(f'the arm "{self.name}" needs an approach that is not 0, and a squeeze of 0 or more')


@dataclass(frozen=True)
class Robot:
    """docs/robots.md describes the fields."""

    model: str | os.PathLike[str]
    arms: Sequence[Arm]
    table: str | None = None
    centre: Sequence[float] = (0.0, 0.0, 0.0)
    cameras: Sequence[str] = ()
    floating: bool = False
    name: str = "robot"

    def __post_init__(self) -> None:
        _set_numbers(self, "centre", (3,), "x, y and z")
        _set_names(self, "cameras")
        object.__setattr__(self, "model", str(Path(self.model).absolute()))
        object.__setattr__(self, "arms", tuple(arm if isinstance(arm, Arm) else _made(Arm, arm) for arm in self.arms))
        if len({arm.name for arm in self.arms}) < max(len(self.arms), 1):
            raise Error("arms must list at least one arm, and each under a name of its own")


RobotLike: TypeAlias = Robot | str | os.PathLike[str] | Mapping[str, Any]


def _made(kind: Any, keys: object) -> Any:
    noun = f"the {kind.__name__.lower()}"
    if not isinstance(keys, Mapping):
        raise Error(f"{noun} is {keys!r}: give an object with keys")
    fields = {field.name: field for field in dataclasses.fields(kind)}
    for key in sorted(keys.keys() - fields.keys())[:1]:
        raise Error(f'{noun} has the key "{key}": choose from {list(fields)}')
    for name, field in fields.items():
        if name not in keys and field.default is dataclasses.MISSING:
            raise Error(f'{noun} lacks the key "{name}"')
    return kind(**keys)


def spec_of(file: str | os.PathLike[str]) -> mujoco.MjSpec:
    try:
        return mujoco.MjSpec.from_file(os.fspath(file))
    except ValueError as error:
        raise Error(f"{os.fspath(file)}: {str(error).strip()}") from None


def _duo() -> Robot:
    arms = [
        Arm(side, f"{side}_tool", (f"{side}_finger_a", f"{side}_finger_b"), posture=(0, 0, 1.9, 0, 1.2, 0), squeeze=6)
        for side in ("left", "right")
    ]
    return Robot(_MODELS / "duo.xml", arms, "table", cameras=("top", "left_wrist", "right_wrist"), name="duo")


def _aloha(file: Path) -> Robot:
    arms = [
        Arm(
            side,
            f"vx300s_{side}/gripper_link",
            (f"vx300s_{side}/left_finger_link", f"vx300s_{side}/right_finger_link"),
            tip=(0.1537, 0, 0),
            approach=(1, 0, 0),
            posture=(0, -0.4, 0.6, 0, 1.3, 0),
            squeeze=6,
        )
        for side in ("left", "right")
    ]
    return Robot(file, arms, "table", (0, 0.55, 0), ("top", "left_wrist", "right_wrist"), name="aloha")


def _franka_hands(file: Path) -> Robot:
    fingers = ("left_finger", "right_finger")
    arms = [Arm(side, "hand", fingers, tip=(0, 0, 0.1124), squeeze=12) for side in ("left", "right")]
    return Robot(file, arms, cameras=("top", "front"), floating=True, name="franka_hands")


def _recognised(file: Path) -> Robot:
    spec = spec_of(file)
    bodies = {body.name for body in spec.bodies}
    for robot in (_aloha(file), _franka_hands(file)):
        is_armless = len(spec.joints) <= 2
        if robot.floating == is_armless and all({arm.tool, *arm.fingers} <= bodies for arm in robot.arms):
            return robot
    raise Error(f"{file} is neither ALOHA nor the Franka hand: give a JSON file that names it, its tools and fingers")


def _described(file: Path) -> Robot:
    try:
        keys = json.loads(file.read_bytes())
        if isinstance(keys, dict) and isinstance(keys.get("model"), str):
            keys = {"name": file.stem, **keys, "model": file.parent / keys["model"]}
        return read(keys if isinstance(keys, dict) else _made(Robot, keys))
    except (OSError, ValueError, TypeError) as error:
        raise Error(f"{file}: {error}") from None


def read(robot: RobotLike) -> Robot:
    """From "duo", the MJCF file of ALOHA or of the Franka hand, or a JSON file or a dict with a Robot's fields."""
    if isinstance(robot, Robot):
        return robot
    if isinstance(robot, Mapping):
        made: Robot = _made(Robot, robot)
        return made
    if robot == "duo":
        return _duo()
    file = Path(robot)
    if not file.is_file():
        raise Error(f'robot is "{file}", which is no file: give "duo", an MJCF file or a JSON file that describes one')
    return _described(file) if file.suffix.lower() == ".json" else _recognised(file)
