"""What an environment may be given."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sateen._arguments import numbers, whole_number
from sateen._native import Error
from sateen.laundry import Options
from sateen.looks import DepthSensor

OBSERVATIONS = ("image", "depth", "point_cloud", "mask", "flow")
# Each is multiplied by a factor between 1/spread and spread. Thickness stays, so that the starts remain valid.
FABRIC_SPREADS = {"density": 1.4, "stretch": 1.4, "shear": 1.4, "bending": 2, "friction": 1.4}
# With a robot. Each is drawn evenly, and is in the middle of its range when it is not randomised.
RANGES = {
    "table": {"friction": (0.4, 0.6)},
    "lights": {"elevation": (35, 80), "azimuth": (45, 405), "brightness": (0.8, 1.15), "warmth": (-0.08, 0.08)},
    "cameras": {"shift": (-0.005, 0.005), "turn": (-1, 1)},
    "textures": {"scale": (0.7, 1.5)},
}
_LIMITS = {"friction": (0, 10), "elevation": (0, 90), "brightness": (0, 2), "warmth": (-1, 1), "scale": (0.1, 10)}
RANDOMISED = ("fabric", "pose", "colours", *RANGES)
STEP_RATES = (5, 10, 25, 50)


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise Error(f"{name} is {value!r}: choose from {list(choices)}")


def _range(kind: str, key: str, ends: Any) -> tuple[float, float]:
    check_choice(f'a key of randomise["{kind}"]', key, RANGES.get(kind, FABRIC_SPREADS))
    name = f'randomise["{kind}"]["{key}"]'
    values = numbers(name, ends)
    if kind == "fabric" and (values.shape != (2,) or not 0 < values[0] <= values[1]):
        raise Error(f"{name} is {ends}: give (low, high), both above 0")
    least, most = _LIMITS.get(key, (-1000, 1000)) if kind != "fabric" else (0, 1e9)
    if values.shape != (2,) or not least <= values[0] <= values[1] <= most:
        raise Error(f"{name} is {ends}: give (low, high), from {least} to {most}")
    return float(values[0]), float(values[1])


@dataclass(frozen=True)
class Settings:
    """docs/tasks.md describes each."""

    robot: Any = None
    control: str = "joints"
    fps: int = 10
    seconds: float | None = None
    garment: Any = None
    mesh: Any = None
    size: float | None = None
    fabric: str | Mapping[str, Any] | None = None
    start: str | None = None
    crumpled_starts: int = 32
    cache: str | os.PathLike[str] | None = None
    randomise: Sequence[str] | Mapping[str, Any] = RANDOMISED
    observe: Sequence[str] = ()
    cameras: Sequence[str | Mapping[str, Any]] | None = None
    depth_sensor: Mapping[str, float] | bool = True
    key_points: int = 16
    image_size: Sequence[int] | None = None
    cloud_points: int = 512
    quality: str | None = None
    device: str = "auto"
    threads: int = 0

    @property
    def options(self) -> Options:
        return Options(self.cache, self.quality or "default", self.device, self.threads)

    def randomises(self, kind: str) -> bool:
        return bool(self.randomise.get(kind)) if isinstance(self.randomise, Mapping) else kind in self.randomise

    def fabric_ranges(self) -> dict[str, tuple[float, float]] | None:
        """Those that `randomise` gives, if it does."""
        return self._given_ranges("fabric")

    def drawn(self, kind: str, key: str, shares: Any) -> Any:
        """The values that even draws from 0 to 1 stand for."""
        low, high = (self._given_ranges(kind) or {}).get(key, RANGES[kind][key])
        return low + (high - low) * (shares if self.randomises(kind) else 0 * shares + 0.5)

    def check_for_pickers(self) -> None:
        for name in ("control", "fps", "seconds", "cameras", "depth_sensor"):
            if getattr(self, name) != getattr(Settings, name):
                raise Error(f"{name} is for a robot, and this task has pickers: leave it out")
        for each in self.observe:
            check_choice("with pickers, observe", each, OBSERVATIONS[:3])

    def _given_ranges(self, kind: str) -> dict[str, tuple[float, float]] | None:
        value = self.randomise.get(kind, False) if isinstance(self.randomise, Mapping) else False
        keys = {"fabric": {"density": (0.1, 0.3)}, **RANGES}.get(kind)
        if keys and isinstance(value, Mapping):
            return {key: _range(kind, key, ends) for key, ends in value.items()}
        if not isinstance(value, bool):
            also = f", or ranges such as {keys}".replace("'", '"') if keys else ""
            raise Error(f'randomise["{kind}"] is {value!r}: give True or False{also}')
        return None

    def __post_init__(self) -> None:
        for name, choices in (("randomise", RANDOMISED), ("observe", OBSERVATIONS)):
            chosen = getattr(self, name)
            if isinstance(chosen, str) or not isinstance(chosen, Collection):
                raise TypeError(f"{name} is {chosen!r}: give a list of any of {list(choices)}")
            for each in chosen:
                check_choice(name, each, choices)
        if isinstance(self.observe, Mapping):
            raise TypeError(f"observe is {self.observe!r}: give a list of any of {list(OBSERVATIONS)}")
        for kind in RANDOMISED:
            self._given_ranges(kind)
        check_choice("control", self.control, ("joints", "tools"))
        check_choice("fps", whole_number("fps", self.fps, 1), STEP_RATES)
        self._check_depth_sensor()
        check_choice("start", self.start, (None, "flat", "crumpled"))
        check_choice("quality", self.quality, (None, "draft", "default", "fine"))
        whole_number("crumpled_starts", self.crumpled_starts, 1)
        whole_number("key_points", self.key_points, 4)
        whole_number("cloud_points", self.cloud_points, 1)
        self._check_sizes()
        self._check_laundry()

    def _check_depth_sensor(self) -> None:
        if not isinstance(self.depth_sensor, bool | Mapping):
            raise TypeError(f"depth_sensor is {self.depth_sensor!r}: give True, False or a DepthSensor's fields")
        for key in self.depth_sensor if isinstance(self.depth_sensor, Mapping) else ():
            check_choice("a key of depth_sensor", key, vars(DepthSensor()))

    def _check_sizes(self) -> None:
        if self.image_size is not None:
            if numbers("image_size", self.image_size).shape != (2,):
                raise Error(f"image_size is {self.image_size}: give (width, height)")
            for side in self.image_size:
                whole_number("image_size", side, 1, 8192)
        if self.seconds is not None and (numbers("seconds", self.seconds).ndim or self.seconds <= 0):
            raise Error(f"seconds is {self.seconds}: give the length of the longest episode")
        if self.size is not None and (numbers("size", self.size).ndim or self.size <= 0):
            raise Error(f"size is {self.size}: give the cloth's length in metres")

    def _check_laundry(self) -> None:
        if not isinstance(self.fabric, str | Mapping | None):
            raise TypeError(f"fabric is {self.fabric!r}: give a preset's name, or a dict of fabric keys")
        for name in ("mesh", "size", "fabric"):
            if self.garment is not None and getattr(self, name) is not None:
                raise Error(f"garment has its own {name}: choose that when it is made, and leave {name} out here")
