"""A robot's cameras, and the light, colours and textures of each episode."""

import zlib
from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np
from gymnasium import spaces

from sateen._arguments import Indices, Reals, numbers, to_numpy
from sateen._native import Error
from sateen.cameras import Camera
from sateen.looks import DepthSensor, Shadows
from sateen.mujoco import Cameras, Coupling
from sateen.robots._workcell import Workcell
from sateen.sensors import Images, Moment
from sateen.tasks._rig import Observation
from sateen.tasks._surfaces import cloth_texture, table_texture
from sateen.tasks._task import Task

_SIZE = (320, 240)
_TABLE_HEIGHT = 0.75  # m above the floor
_SHADOW_REACH = 0.75  # m
_FARTHEST = 10  # m


def _own_camera(keys: Mapping[str, Any], centre: Reals, size: tuple[int, int]) -> Camera:
    if not {"name", "eye"} <= keys.keys() <= {"name", "eye", "target", "fov"}:
        raise Error(f"cameras holds {dict(keys)}: give its name and eye, and if you like its target and fov")
    eye, target = (centre + numbers(f"a camera's {key}", keys.get(key, 0)) for key in ("eye", "target"))
    return Camera.look_at(eye, target, (0, 0, 1), size, keys.get("fov", 50))


def _knocked(camera: Camera, knocks: Reals) -> Camera:
    """`knocks` has a shift and a rotation vector in degrees for each world."""
    turns = np.broadcast_to(camera.quaternion, (len(knocks), 4)).copy()
    for turn, knock in zip(turns, knocks, strict=True):
        mujoco.mju_quatIntegrate(turn, np.radians(knock[3:]), 1)
    return Camera(camera.position + knocks[:, :3], turns, camera.size, intrinsics=camera.intrinsics)


class Studio:
    def __init__(self, task: Task, cell: Workcell, coupling: Coupling) -> None:
        self._settings = settings = task.settings
        self._items, centre, worlds = task.layout.cloths, np.array(cell.robot.centre), len(coupling.sim)
        self._views = Cameras(coupling, [{"shape": "plane", "translate": centre - (0, 0, _TABLE_HEIGHT)}])
        self.sensors = self._views.sensors
        self._table = int(self._views.masks_of(cell.table)[0]) if cell.table in self._views.geoms else None
        self.size = (settings.image_size[0], settings.image_size[1]) if settings.image_size else _SIZE
        listed = (cell.robot.cameras or ("top",)) if settings.cameras is None else settings.cameras
        if isinstance(listed, str | Mapping) or not listed:
            raise Error(f"cameras is {listed!r}: give a list of some of {self._views.names}")
        self._own = {
            each.get("name"): _own_camera(each, centre, self.size) for each in listed if isinstance(each, Mapping)
        }
        self.names = [str(each["name"] if isinstance(each, Mapping) else each) for each in listed]
        if len(set(self.names)) < len(self.names):
            raise Error(f"cameras names one twice: {self.names}")
        sensor = settings.depth_sensor if "depth" in settings.observe else False
        self._effects = {
            "antialias": True,
            "shadows": Shadows(centre, _SHADOW_REACH),
            "depth_sensor": DepthSensor(**({} if sensor is True else sensor)) if sensor is not False else None,
        }
        self._knocks = np.zeros((len(self.names), worlds, 6))
        self._light, self._tint = np.tile([0.0, 0, 1], (worlds, 1)), np.ones((worlds, 3))
        self._seeds = np.zeros(worlds, dtype=np.int64)
        self._earlier: Moment | None = None
        self._is_fresh = np.ones(worlds, dtype=bool)
        self._centre = centre.astype(np.float32)
        self._unpainted: dict[int, np.random.Generator] = {}
        self.cameras()

    def dress(self, seeds: Mapping[int, int]) -> None:
        """By world."""
        for world, seed in seeds.items():
            self._dress(world, seed)
        self.sensors.set_colours(light=self._light, tint=self._tint)

    def cameras(self) -> list[Camera]:
        self._views.update()
        plain = [self._own.get(name) or self._views.camera(name, self.size) for name in self.names]
        return list(map(_knocked, plain, self._knocks))

    def begin_step(self, worlds: Indices) -> None:
        self._seeds[worlds] += 1
        if "flow" in self._settings.observe:
            self._earlier = self.sensors.moment(self.cameras())
            self._is_fresh[worlds] = False

    def render(self) -> list[Images]:
        while self._unpainted:
            self._paint(*self._unpainted.popitem())
        cameras = self.cameras()
        since = (self._earlier or self.sensors.moment(cameras)) if "flow" in self._settings.observe else None
        return self.sensors.render(cameras, **self._effects, seed=self._seeds, since=since)

    def spaces(self) -> dict[str, spaces.Space[Any]]:
        (width, height), settings = self.size, self._settings
        kinds: dict[str, spaces.Space[Any]] = {
            "image": spaces.Box(0, 255, (height, width, 3), np.uint8),
            "depth": spaces.Box(0, _FARTHEST, (height, width, 1)),
            "mask": spaces.Box(-1, 2**15 - 1, (height, width, 1), np.int16),
            "flow": spaces.Box(-2 * width, 2 * width, (height, width, 2)),
            "point_cloud": spaces.Box(-_FARTHEST, _FARTHEST, (settings.cloud_points, 3)),
        }
        return {f"{name}_{kind}": kinds[kind] for name in self.names for kind in settings.observe}

    def observe(self) -> Observation:
        wanted = self._settings.observe
        seen: Observation = {}
        if set(wanted) - {"point_cloud"}:
            for name, images in zip(self.names, self.render(), strict=True):
                seen |= {f"{name}_{kind}": self._picture(images, kind) for kind in wanted if kind != "point_cloud"}
        if "point_cloud" in wanted:
            for name, camera in zip(self.names, self.cameras(), strict=True):
                points, counts = map(to_numpy, self.sensors.point_cloud(camera, self._settings.cloud_points))
                valid = np.arange(points.shape[1])[:, None] < counts[:, None, None]
                seen[f"{name}_point_cloud"] = np.where(valid, points - self._centre, 0).clip(-_FARTHEST, _FARTHEST)
        return seen

    def _dress(self, world: int, seed: int) -> None:
        """Each part has its own stream of chance, so that other cameras see the same episode."""
        drawn = self._settings.drawn

        def chance(part: str) -> np.random.Generator:
            return np.random.default_rng([seed, zlib.crc32(part.encode())])

        keys = ("elevation", "azimuth", "brightness", "warmth")
        up, around, brightness, warmth = map(drawn, ["lights"] * 4, keys, chance("lights").random(4))
        up, around = np.radians([up, around])
        self._light[world] = np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)
        self._tint[world] = brightness * (1 + warmth * np.array([1, 0, -1]))
        for knocks, name in zip(self._knocks, self.names, strict=True):
            shift, turn = chance(f"camera {name}").random((2, 3))
            knocks[world] = *drawn("cameras", "shift", shift), *drawn("cameras", "turn", turn)
        self._unpainted[world] = chance("surfaces")
        self._seeds[world], self._is_fresh[world] = seed << 20, True

    def _picture(self, images: Images, kind: str) -> Any:
        if kind == "image":
            return to_numpy(images.colour)
        if kind == "depth":
            return np.minimum(to_numpy(images.depth), _FARTHEST)[..., None]
        if kind == "mask":
            return to_numpy(images.mask).astype(np.int16)[..., None]
        assert images.flow is not None
        flow = to_numpy(images.flow).clip(-2 * self.size[0], 2 * self.size[0])
        flow[self._is_fresh] = 0
        return flow

    def _paint(self, world: int, generator: np.random.Generator) -> None:
        if self._table is not None:
            self.sensors.set_texture(table_texture(generator, self._settings), self._table, worlds=world)
        for cloth, item in enumerate(self._items):
            self.sensors.set_texture(cloth_texture(generator, self._settings, cloth), cloth, worlds=world)
            for panel, texture in item.textures.items():
                self.sensors.set_texture(texture, cloth, panel, world)
