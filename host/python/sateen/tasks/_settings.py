"""What an environment may be given."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sateen._arguments import numbers, whole_number
from sateen._native import Error

OBSERVATIONS = ("image", "depth", "point_cloud")
RANDOMISED = ("fabric", "pose", "colours")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise Error(f"{name} is {value!r}: choose from {list(choices)}")


@dataclass(frozen=True)
class Settings:
    """docs/tasks.md describes each."""

    mesh: Any = None
    size: float | None = None
    fabric: str | Mapping[str, Any] = "interlock"
    start: str | None = None
    crumpled_starts: int = 32
    cache: str | os.PathLike[str] | None = None
    randomise: Sequence[str] = RANDOMISED
    observe: Sequence[str] = ()
    key_points: int = 16
    image_size: Sequence[int] = (128, 128)
    cloud_points: int = 512
    quality: str = "default"
    device: str = "auto"
    threads: int = 0

    def __post_init__(self) -> None:
        for name, choices in (("randomise", RANDOMISED), ("observe", OBSERVATIONS)):
            chosen = getattr(self, name)
            if isinstance(chosen, str) or not isinstance(chosen, Collection):
                raise TypeError(f"{name} is {chosen!r}: give a list of any of {list(choices)}")
            for each in chosen:
                check_choice(name, each, choices)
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
