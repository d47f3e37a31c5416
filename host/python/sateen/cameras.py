"""Pinhole cameras."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._arguments import Reals, Values, numbers, whole_number
from sateen._native import Error
from sateen.simulation import _read_only

_AXES = {"y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}
_LONGEST_SIDE = 8192
_SHORTEST = 1e-9


def _vectors(name: str, value: Values, width: int) -> Reals:
    array = numbers(name, value)
    if array.ndim not in (1, 2) or array.shape[-1] != width or array.size == 0:
        raise Error(f"{name} has the shape {array.shape}: give ({width},) or (worlds, {width})")
    return array


def _units(vectors: Reals, complaint: str) -> Reals:
    lengths: Reals = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if (lengths < _SHORTEST).any():
        raise Error(complaint)
    return vectors / lengths


def _check_worlds(worlds: int | None, **arrays: Reals) -> None:
    """Each array is one vector for all, or one for each of the same number of worlds."""
    for name, array in arrays.items():
        if array.ndim == 1 or len(array) == 1:
            continue
        if worlds not in (None, len(array)):
            raise Error(f"{name} is for {len(array)} worlds: give one for all, or one for each of the {worlds}")
        worlds = len(array)


def _size(size: Any) -> tuple[int, int]:
    try:
        width, height = size
    except (TypeError, ValueError):
        raise TypeError(f"size is {size!r}: give (width, height)") from None
    return whole_number("size[0]", width, 1, _LONGEST_SIDE), whole_number("size[1]", height, 1, _LONGEST_SIDE)


def _intrinsics(size: tuple[int, int], fov: float, intrinsics: Values | None) -> Reals:
    if intrinsics is not None:
        lenses = _vectors("intrinsics", intrinsics, 4)
        if (lenses[..., :2] < _SHORTEST).any():
            raise Error(f"intrinsics has the focal length {lenses[..., :2].min()}: give fx and fy above 0")
        return lenses
    angle = numbers("fov", fov)
    if angle.ndim or not 0 < angle < 180:
        raise Error(f"fov is {fov}: give one angle between 0 and 180 degrees")
    focal = size[1] / 2 / np.tan(np.radians(angle) / 2)
    return np.array([focal, focal, (size[0] - 1) / 2, (size[1] - 1) / 2])


def _facing(forward: Reals, up: Reals) -> Reals:
    """The quaternion that turns z to `forward`, and y as far from `up` as it can."""
    # Looking straight down, x is to the right.
    spare = np.where(np.abs(forward[..., 2:]) < 0.7, (0.0, 0.0, -1.0), (0.0, 1.0, 0.0))
    side = np.cross(forward, up)
    side = np.where(np.linalg.norm(side, axis=-1, keepdims=True) < 1e-6, np.cross(forward, spare), side)
    right = side / np.linalg.norm(side, axis=-1, keepdims=True)
    matrix = np.stack(np.broadcast_arrays(right, np.cross(forward, right), forward), axis=-1)
    # Each row of this table is a multiple of the quaternion, and the longest is the most exact.
    trace = np.trace(matrix, axis1=-2, axis2=-1)
    table = np.empty((*matrix.shape[:-2], 4, 4))
    table[..., 0, 0] = 1 + trace
    table[..., 0, 1:] = table[..., 1:, 0] = matrix[..., (2, 0, 1), (1, 2, 0)] - matrix[..., (1, 2, 0), (2, 0, 1)]
    table[..., 1:, 1:] = matrix + np.swapaxes(matrix, -1, -2) + (1 - trace)[..., None, None] * np.eye(3)
    best = np.linalg.norm(table, axis=-1, keepdims=True).argmax(axis=-2, keepdims=True)
    row = np.take_along_axis(table, best, axis=-2)[..., 0, :]
    quaternion: Reals = row / np.linalg.norm(row, axis=-1, keepdims=True)
    return quaternion


class Camera:
    """A pinhole camera with OpenCV's axes: x to the right, y down, z forward, and pixel centres at whole coordinates.

    `position`, `quaternion` and `intrinsics` are each one for all worlds, or have a leading axis of worlds.
    """

    def __init__(
        self,
        position: Values,
        quaternion: Values,
        size: tuple[int, int] = (128, 128),
        fov: float = 60.0,
        intrinsics: Values | None = None,
    ) -> None:
        """`quaternion` turns the camera's axes into the world's. `size` is (width, height).

        `fov` is the vertical field of view in degrees. `intrinsics`, which are fx, fy, cx and cy, take its place.
        """
        self._size = _size(size)
        self._position = _read_only(_vectors("position", position, 3))
        self._quaternion = _read_only(_units(_vectors("quaternion", quaternion, 4), "quaternion is 0: give w, x, y, z"))
        self._intrinsics = _read_only(_intrinsics(self._size, fov, intrinsics))
        # Where it looks, while it still waits to learn which way is up.
        self._forward: Reals | None = None
        _check_worlds(None, position=self._position, quaternion=self._quaternion, intrinsics=self._intrinsics)

    @classmethod
    def look_at(
        cls,
        eye: Values,
        target: Values,
        up: Values | None = None,
        size: tuple[int, int] = (128, 128),
        fov: float = 60.0,
        intrinsics: Values | None = None,
    ) -> "Camera":
        """At `eye`, with `target` on its optical axis and the direction `up` pointing up in the image.

        Without `up` it takes, for good, that of the first scenes it is used in; or y, if its orientation is needed
        before then.
        """
        start, end = _vectors("eye", eye, 3), _vectors("target", target, 3)
        upward = _units(_vectors("up", _AXES["y"] if up is None else up, 3), "up is 0: give a direction")
        _check_worlds(None, eye=start, target=end, up=upward)
        forward = _units(end - start, "target is at the eye: give two points")
        camera = cls(start, _facing(forward, upward), size, fov, intrinsics)
        camera._forward = forward if up is None else None
        return camera

    def __repr__(self) -> str:
        return f"<sateen.Camera of {self._size[0]} x {self._size[1]} pixels>"

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        return self._size

    @property
    def position(self) -> Reals:
        """(3,) or (worlds, 3)."""
        return self._position

    @property
    def quaternion(self) -> Reals:
        """(4,) or (worlds, 4), of unit length."""
        self._forward = None
        return self._quaternion

    @property
    def intrinsics(self) -> Reals:
        """(4,) or (worlds, 4): fx, fy, cx and cy in pixels."""
        return self._intrinsics

    def unproject(self, depth: Values) -> NDArray[np.float32]:
        """The world's points (..., height, width, 3) of depth images, in NumPy. Depth 0 gives the camera's position."""
        images = numbers("depth", depth)
        width, height = self._size
        own = np.broadcast_shapes(*(array.shape[:-1] for array in (self._position, self.quaternion, self._intrinsics)))
        shared = own in ((), (1,))
        if images.shape[-2:] != (height, width) or not (shared or images.shape[-3:-2] == own):
            raise Error(f"depth has the shape {images.shape}: give ({'...' if shared else own[0]}, {height}, {width})")

        def per_image(array: Reals) -> Reals:
            return array.ravel() if shared else array[..., None, None, :]

        lens, turn = per_image(self._intrinsics), per_image(self.quaternion)
        x = (np.arange(width) - lens[..., 2]) / lens[..., 0]
        y = (np.arange(height)[:, None] - lens[..., 3]) / lens[..., 1]
        rays = np.stack(np.broadcast_arrays(x, y, 1.0), axis=-1)
        rays = rays + 2 * np.cross(turn[..., 1:], np.cross(turn[..., 1:], rays) + turn[..., :1] * rays)
        points: Reals = images[..., None] * rays + per_image(self._position)
        return points.astype(np.float32)

    def _in_worlds(self, worlds: int, up: Reals) -> _native.Cameras:
        parts = {"position": self._position, "quaternion": self._quaternion, "intrinsics": self._intrinsics}
        _check_worlds(worlds, **{f"camera.{name}": array for name, array in parts.items()})
        if self._forward is not None:
            self._quaternion = _read_only(_facing(self._forward, up))
        position, quaternion = np.atleast_2d(self._position), np.atleast_2d(self.quaternion)
        poses = np.empty((max(len(position), len(quaternion)), 7))
        poses[:, :3], poses[:, 3:] = position, quaternion
        return _native.Cameras(*self._size, poses, np.ascontiguousarray(np.atleast_2d(self._intrinsics)))
