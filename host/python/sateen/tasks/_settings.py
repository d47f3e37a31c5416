"""What an environment may be given."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sateen._arguments import numbers, whole_number
from sateen._native import Error

OBSERVATIONS = ("image", "depth", "point_cloud")
RANDOMISED = ("fabric", "pose", "colours")
# Each is multiplied by a factor between 1/spread and spread. Thickness stays, so that the starts remain valid.
FABRIC_SPREADS = {"density": 1.4, "stretch": 1.4, "shear": 1.4, "bending": 2, "friction": 1.4}


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise Error(f"{name} is {value!r}: choose from {list(choices)}")


def _range(key: str, ends: Any) -> tuple[float, float]:
    check_choice('a key of randomise["fabric"]', key, FABRIC_SPREADS)
    values = numbers(f'randomise["fabric"]["{key}"]', ends)
    if values.shape != (2,) or not 0 < values[0] <= values[1]:
        raise Error(f'randomise["fabric"]["{key}"] is {ends}: give (low, high), both above 0')
    return float(values[0]), float(values[1])


@dataclass(frozen=True)
class Settings:
    """docs/tasks.md describes each."""

    mesh: Any = None
    size: float | None = None
    fabric: str | Mapping[str, Any] = "interlock"
    start: str | None = None
    crumpled_starts: int = 32
    cache: str | os.PathLike[str] | None = None
    randomise: Sequence[str] | Mapping[str, Any] = RANDOMISED
    observe: Sequence[str] = ()
    key_points: int = 16
    image_size: Sequence[int] = (128, 128)
    cloud_points: int = 512
    quality: str = "default"
    device: str = "auto"
    threads: int = 0

    def randomises(self, kind: str) -> bool:
        return bool(self.randomise.get(kind)) if isinstance(self.randomise, Mapping) else kind in self.randomise

    def fabric_ranges(self) -> dict[str, tuple[float, float]] | None:
        """Those that `randomise` gives, if it does."""
        ranges = None
        for kind, value in self.randomise.items() if isinstance(self.randomise, Mapping) else ():
            if kind == "fabric" and isinstance(value, Mapping):
                ranges = {key: _range(key, ends) for key, ends in value.items()}
            elif not isinstance(value, bool):
                also = ', or ranges such as {"density": (0.1, 0.3)}' if kind == "fabric" else ""
                raise Error(f'randomise["{kind}"] is {value!r}: give True or False{also}')
        return ranges

    def __post_init__(self) -> None:
        for name, choices in (("randomise", RANDOMISED), ("observe", OBSERVATIONS)):
            chosen = getattr(self, name)
            if isinstance(chosen, str) or not isinstance(chosen, Collection):
                raise TypeError(f"{name} is {chosen!r}: give a list of any of {list(choices)}")
            for each in chosen:
                check_choice(name, each, choices)
        if isinstance(self.observe, Mapping):
            raise TypeError(f"observe is {self.observe!r}: give a list of any of {list(OBSERVATIONS)}")
        self.fabric_ranges()
        check_choice("start", self.start, (None, "flat", "crumpled"))
        check_choice("quality", self.quality, ("draft", "default", "fine"))
        whole_number("crumpled_starts", self.crumpled_starts, 1)
        whole_number("key_points", self.key_points, 4)
        whole_number("cloud_points", self.cloud_points, 1)
        if numbers("image_size", self.image_size).shape != (2,):
            raise Error(f"image_size is {self.image_size}: give (width, height)")
        for side in self.image_size:
            whole_number("image_size", side, 1)
        if self.size is not None and (numbers("size", self.size).ndim or self.size <= 0):
            raise Error(f"size is {self.size}: give the cloth's length in metres")
        if not isinstance(self.fabric, str | Mapping):
            raise TypeError(f"fabric is {self.fabric!r}: give a preset's name, or a dict of fabric keys")
