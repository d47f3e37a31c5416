"""What makes a picture look real: textures, shadows and a depth sensor's faults."""

import math
import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._arguments import Values, numbers, on_host, whole_number
from sateen._native import Error

_LARGEST = 8192


def _number(name: str, value: float) -> float:
    array = numbers(name, value)
    if array.ndim:
        raise Error(f"{name} is {value}: give one number")
    return float(array)


class Texture:
    """A picture that repeats over a surface, at true scale."""

    def __init__(self, look: str | os.PathLike[str] | Values, width: float | None = None) -> None:
        """`look` is as for `drape --look`, or uint8 pixels (height, width, 3). One repeat is `width` metres wide."""
        if width is not None and not 0.001 <= _number("width", width) <= 10:
            raise Error(f"width is {width}: give from 0.001 to 10 m")
        if isinstance(look, str | os.PathLike):
            self._core = _native.Texture.from_look(os.fspath(look))
            if width is not None:
                self._core = _native.Texture.from_pixels(self.pixels, width)
            return
        pixels = on_host("look", look)
        if pixels.dtype != np.uint8 or pixels.shape[2:] != (3,) or not pixels.size or max(pixels.shape) > _LARGEST:
            raise Error(
                f"look is {pixels.dtype} {pixels.shape}: give uint8 (height, width, 3), up to {_LARGEST} a side"
            )
        self._core = _native.Texture.from_pixels(np.ascontiguousarray(pixels), width or 0.2)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """(height, width, 3). A copy."""
        return self._core.pixels()

    @property
    def width(self) -> float:
        return self._core.width()


@dataclass(frozen=True)
class Shadows:
    """They fall within `reach` metres of the light's line through `centre`."""

    centre: Values = (0.0, 0.0, 0.0)
    reach: float = 1.0
    softness: float = 0.05
    """The lamp's radius over its distance."""
    size: int = 512
    """Of the shadow map."""

    def _values(self) -> list[float]:
        centre = numbers("shadows.centre", self.centre)
        if centre.shape != (3,):
            raise Error(f"shadows.centre is {self.centre}: give x, y and z")
        rest = _number("shadows.reach", self.reach), _number("shadows.softness", self.softness)
        return [*centre.tolist(), *rest, whole_number("shadows.size", self.size, 1, _LARGEST)]


@dataclass(frozen=True)
class DepthSensor:
    """A stereo camera. At the depth z it errs by z² error / (focal baseline), and a hole has depth 0."""

    baseline: float = 0.05
    """m."""
    focal: float = 425.0
    """In the sensor's own pixels, whatever size is rendered."""
    error: float = 0.08
    """The deviation of a disparity, in those pixels."""
    nearest: float = 0.17
    farthest: float = 10.0
    steepest: float = 80.0
    """Degrees from the optical axis, at which a surface's normal gives no match."""

    def _values(self) -> list[float]:
        *values, steepest = (_number(f"depth_sensor.{name}", value) for name, value in vars(self).items())
        if not 0 < steepest <= 90:
            raise Error(f"depth_sensor.steepest is {steepest}: give an angle above 0, and up to 90 degrees")
        return [*values, math.tan(math.radians(steepest))]
