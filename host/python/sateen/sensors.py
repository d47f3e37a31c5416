"""What cameras and the other sensors see of all worlds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._arguments import Reals, Values, integers, naming, numbers, on_host, rows, selection, whole_number
from sateen._native import Error
from sateen._scenes import Encoder
from sateen.cameras import _AXES, _LONGEST_SIDE, Camera, _check_worlds, _units, _vectors
from sateen.looks import DepthSensor, Shadows, Texture
from sateen.simulation import Simulation


class _ImageFields(NamedTuple):
    colour: NDArray[np.uint8]
    depth: NDArray[np.float32]
    """Metres along the optical axis, and 0 where nothing is seen."""
    mask: NDArray[np.int32]
    """-1 for nothing. The world's cloths count from 0, and its colliders and the visuals follow."""


class Images(_ImageFields):
    """Each is (worlds, height, width), and `colour` has a last axis of red, green and blue."""

    flow: NDArray[np.float32] | None = None
    """With a last axis of x and y, in pixels, if `since` was given. It is not part of the tuple."""


@dataclass(frozen=True, eq=False)
class Moment:
    """The worlds and some cameras as they were, for optical flow."""

    _core: _native.Moment = field(repr=False)
    _sensors: "Sensors" = field(repr=False)


class _KeyPointFields(NamedTuple):
    positions: NDArray[np.float32]
    pixels: NDArray[np.float32]
    visible: NDArray[np.bool_]


class KeyPoints(_KeyPointFields):
    """`positions` (worlds, keys, 3) in the world, `pixels` (worlds, keys, 2) as x and y, `visible` (worlds, keys)."""

    depth: NDArray[np.float32]
    """(worlds, keys): metres along the optical axis. It is not part of the tuple."""


def _per_world(name: str, value: Values | None, worlds: int) -> Reals | None:
    if value is None:
        return None
    array = _vectors(name, value, 3)
    _check_worlds(worlds, **{name: array})
    return np.ascontiguousarray(np.atleast_2d(array))


def _per_object(name: str, value: Values | None, counts: list[int]) -> Reals | None:
    """One colour, or one for each object of all worlds."""
    if value is None:
        return None
    array = numbers(name, value)
    if array.shape in ((3,), (sum(counts), 3)):
        return np.ascontiguousarray(array.reshape(-1, 3))
    shapes = f"(3,) or ({sum(counts)}, 3)"
    if len(set(counts)) == 1:
        full = (len(counts), counts[0], 3)
        if array.shape in (full, full[1:], (1, *full[1:]), (len(counts), 1, 3)):
            return np.ascontiguousarray(np.broadcast_to(array, full).reshape(-1, 3))
        shapes = f"(3,), {full[1:]} or {full}"
    raise Error(f"{name} has the shape {array.shape}: give {shapes}")


def _panel_index(scene: _native.Scene, cloth: int, panel: str) -> int:
    panels = scene.cloth_panels[cloth] if cloth < len(scene.cloth_names) else []
    if panel not in panels:
        raise Error(f'panel is "{panel}", but object {cloth} has {panels}')
    return panels.index(panel)


def _seeds(seed: Values) -> list[int]:
    return [whole_number("seed", each, 0, 2**63 - 1) for each in on_host("seed", seed).ravel().tolist()]


class Sensors:
    """Observes all worlds of a simulation at once, on its device.

    Results are new arrays, which nothing overwrites: NumPy on the CPU, DLPack on a GPU. Other threads run meanwhile.
    """

    def __init__(self, sim: Simulation) -> None:
        if not isinstance(sim, Simulation):
            raise TypeError(f"sim is a {type(sim).__name__}: give a sateen.Simulation")
        self._sim = sim
        self._core = _native.Sensors(sim._core)
        scenes = sim._core.scenes()
        self._cloth_counts = [len(scene.cloth_names) for scene in scenes]
        self._visual_count = 0
        ups = [_AXES[scene.up] for scene in scenes]
        self._up = np.array(ups[0] if len(set(ups)) == 1 else ups)

    @overload
    def render(self, camera: Camera, **effects: Any) -> Images: ...

    @overload
    def render(self, camera: Sequence[Camera], **effects: Any) -> list[Images]: ...

    def render(self, camera: Camera | Sequence[Camera], **effects: Any) -> Images | list[Images]:
        """Colour, depth and mask of every world. A list of cameras gives a list, and they share one shadow map.

        The effects are `antialias`, `shadows`, `depth_sensor` with its `seed`, and `since` for optical flow.
        """
        images = self._render(self._listed(camera), **effects)
        return images[0] if isinstance(camera, Camera) else images

    def moment(self, camera: Camera | Sequence[Camera]) -> Moment:
        """Keeps the present for a later render(..., since=moment) with as many cameras, which may have moved."""
        return Moment(self._core.moment(self._listed(camera)), self)

    def _render(
        self,
        cameras: list[_native.Cameras],
        antialias: bool = False,
        shadows: Shadows | None = None,
        depth_sensor: DepthSensor | None = None,
        seed: Values = 0,
        since: Moment | None = None,
    ) -> list[Images]:
        kinds = {"shadows": (shadows, Shadows), "depth_sensor": (depth_sensor, DepthSensor), "since": (since, Moment)}
        for name, (value, kind) in kinds.items():
            if value is not None and not isinstance(value, kind):
                raise TypeError(f"{name} is {value!r}: give a sateen.{kind.__name__}")
        if since is not None and since._sensors is not self:
            raise Error("since is from other sensors: give what moment() of these returned")
        parts = (None if each is None else each._values() for each in (shadows, depth_sensor))
        effects = _native.Effects(bool(antialias), next(parts), next(parts), _seeds(seed))
        rendered = []
        for colour, depth, mask, flow in self._core.render(cameras, effects, since._core if since else None):
            rendered.append(Images(colour, depth, mask))
            rendered[-1].flow = flow
        return rendered

    def point_cloud(self, camera: Camera, count: int, seed: int = 0) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
        """Points (worlds, count, 3) drawn from the pixels that show cloth, and how many are valid; the rest are 0."""
        count = whole_number("count", count, 1, _LONGEST_SIDE**2)
        seed = whole_number("seed", seed, 0, 2**64 - 1)
        return self._core.point_clouds(self._cameras(camera), count, seed)

    def key_points(self, camera: Camera, vertices: Values) -> KeyPoints:
        """`vertices` are (keys,) for all worlds or (worlds, keys), and count within each world."""
        worlds = len(self._sim)
        sizes = np.diff(self._sim.offsets)
        chosen = integers("vertices", vertices, int(sizes.max()))
        if chosen.ndim == 0 or chosen.shape[:-1] not in ((), (1,), (worlds,)):
            raise Error(f"vertices has the shape {chosen.shape}: give (keys,) or ({worlds}, keys)")
        chosen = np.ascontiguousarray(np.broadcast_to(chosen, (worlds, chosen.shape[-1])))
        for world, key in np.argwhere(chosen >= sizes[:, None])[:1]:
            raise IndexError(f"vertices holds {chosen[world, key]}, but world {world} has {sizes[world]} vertices")
        positions, pixels, visible, depth = self._core.key_points(self._cameras(camera), chosen)
        keys = KeyPoints(positions, pixels, visible)
        keys.depth = depth
        return keys

    def covered_area(self) -> NDArray[np.float32]:
        """(worlds,): square metres that the cloths cover, seen along the scene's up axis."""
        return self._core.covered_areas()

    def set_colours(
        self,
        cloths: Values | None = None,
        colliders: Values | None = None,
        light: Values | None = None,
        background: Values | None = None,
        visuals: Values | None = None,
        tint: Values | None = None,
    ) -> None:
        """Colours are red, green and blue from 0 to 1, and `light` is the direction towards it. None changes nothing.

        `tint` scales all light, by up to 4. Each may be one for all. `light`, `tint` and `background` may be
        (worlds, 3). The others may have a row for each of all worlds; or, where every world has n, be (n, 3) or
        (worlds, n, 3).
        """
        self._core.set_colours(
            _per_object("cloths", cloths, self._cloth_counts),
            _per_object("colliders", colliders, np.diff(self._sim.collider_offsets).tolist()),
            _per_world("light", light, len(self._sim)),
            _per_world("background", background, len(self._sim)),
            _per_object("visuals", visuals, [self._visual_count] * len(self._sim)),
            _per_world("tint", tint, len(self._sim)),
        )

    def set_texture(
        self, texture: Texture | str | None, mask: int = 0, panel: str | None = None, worlds: Values | None = None
    ) -> None:
        """Of the object that has this number in a mask, or of one panel of that cloth. None takes a texture off."""
        if not isinstance(texture, Texture | str | None):
            raise TypeError(f"texture is a {type(texture).__name__}: give a sateen.Texture, or a look's text")
        core = None if texture is None else (Texture(texture) if isinstance(texture, str) else texture)._core
        chosen, mask = selection("worlds", worlds, len(self._sim)), whole_number("mask", mask, 0)
        groups = np.full(len(chosen), -1)
        if panel is not None:
            scenes = self._sim._core.scenes()
            groups[:] = [_panel_index(scenes[world], mask, panel) for world in chosen]
        with naming("mask"):
            for group in np.unique(groups):
                self._core.set_texture(chosen[groups == group], mask, int(group), core)

    def set_visuals(self, shapes: Sequence[Mapping[str, Any]], hide: Sequence[str] = ()) -> None:
        """Shapes that cameras see in every world, and cloth does not meet. They are written as a scene's colliders.

        `hide` names colliders that are no longer drawn.
        """
        names = [hide] if isinstance(hide, str) else list(hide)
        if names:
            self._sim._colliders(names)
        read = _native.Shapes(*Encoder().encode("shapes", list(shapes)), self._sim._core.scenes()[0])
        self._core.set_visuals(read, names)
        self._visual_count = len(shapes)

    def place_visuals(self, poses: Values) -> None:
        """(worlds, visuals, 7): position and quaternion."""
        placed = rows("poses", poses, len(self._sim) * self._visual_count, 7)
        placed[:, 3:] = _units(placed[:, 3:], "poses has a quaternion of 0: give w, x, y, z")
        self._core.place_visuals(placed.reshape(len(self._sim), self._visual_count, 7))

    def _listed(self, camera: Camera | Sequence[Camera]) -> list[_native.Cameras]:
        return [self._cameras(each) for each in (camera if isinstance(camera, Sequence) else [camera])]

    def _cameras(self, camera: Camera) -> _native.Cameras:
        if not isinstance(camera, Camera):
            raise TypeError(f"camera is a {type(camera).__name__}: give a sateen.Camera")
        return camera._in_worlds(len(self._sim), self._up)
