"""A robot at a table, coupled to the cloth."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from sateen import robots
from sateen._arguments import Indices, Reals, to_numpy
from sateen._native import Error
from sateen.cameras import Camera
from sateen.laundry._table import DRAG
from sateen.mujoco import Coupling
from sateen.robots._arms import Arms
from sateen.robots._grips import Touch
from sateen.robots._workcell import compiled, workcell_spec
from sateen.simulation import Simulation
from sateen.tasks._rig import Observation
from sateen.tasks._studio import Studio
from sateen.tasks._task import Task

FRAME_RATE = 50
_FARTHEST = 10  # m; lengths are clipped to it, as spaces want bounds
_STRONGEST = 1e4  # N
_Warning = mujoco.mjtWarning
_DIVERGED = [int(each) for each in (_Warning.mjWARN_BADQPOS, _Warning.mjWARN_BADQVEL, _Warning.mjWARN_BADQACC)]


def _scene_of(task: Task, model: mujoco.MjModel) -> dict[str, Any]:
    """The cloths lie apart and above everything, until an episode places them."""
    fabrics: dict[str, Any] = {}
    cloths = []
    for index, item in enumerate(task.layout.cloths):
        names = {name: f"{index}/{name}" for name in item.fabrics}
        fabrics |= {names[name]: keys for name, keys in item.fabrics.items()}
        panels = {panel: names[name] for panel, name in item.cloth.get("panels", {}).items()}
        own = {"fabric": names[item.cloth["fabric"]], "panels": panels, "translate": [0, 0, 4 + index * item.size]}
        cloths.append({**item.cloth, **own})
    solver = {"quality": task.settings.options.quality, "drag": DRAG}
    time = {"fps": FRAME_RATE}
    return {
        "up": "z",
        "gravity": model.opt.gravity,
        "time": time,
        "solver": solver,
        "fabrics": fabrics,
        "cloths": cloths,
    }


class ArmRig:
    def __init__(self, task: Task, worlds: int) -> None:
        self._settings = settings = task.settings
        robot = robots.read(settings.robot)
        if len(robot.arms) < task.arms:
            raise Error(
                f'{type(task).__name__} needs {task.arms} arms, and the robot "{robot.name}" has {len(robot.arms)}'
            )
        self.cell = cell = compiled(*workcell_spec(robot, task.layout.props, 1 / FRAME_RATE))
        self.arms = Arms(cell, worlds)
        self.origin = np.array(robot.centre)
        self.sim = Simulation([_scene_of(task, cell.model)] * worlds, settings.device, settings.threads)
        self.coupling = Coupling(self.sim, cell.model, self.arms.datas)
        self._table = self.coupling.colliders[:, self.coupling.geoms.tolist().index(cell.table)]
        self.table_frictions = np.zeros(worlds)
        self.studio = Studio(task, cell, self.coupling)
        self.sensors = self.studio.sensors
        firsts = task.layout.firsts
        marks = [
            first + np.array(list(item.landmarks.values()))
            for first, item in zip(firsts, task.layout.cloths, strict=False)
        ]
        self.key_points: Indices = np.concatenate(marks).astype(np.int32)
        self._touch = Touch(self.coupling, self.arms.limbs, firsts)
        self.grips = [[robots.Grip()] * len(robot.arms) for _ in range(worlds)]
        low, high = self.arms.joint_limits() if settings.control == "joints" else self.arms.tool_limits()
        self.action_space = spaces.Box(low.astype(np.float32), high.astype(np.float32))
        self.observation_space: spaces.Space[Any] = spaces.Dict(self._body_spaces(len(marks)) | self.studio.spaces())

    @property
    def camera(self) -> Camera:
        return self.studio.cameras()[0]

    def reset(self, generators: Mapping[int, np.random.Generator]) -> None:
        worlds = list(generators)
        shares = np.array([generator.random() for generator in generators.values()])
        self.table_frictions[worlds] = self._settings.drawn("table", "friction", shares)
        self.sim.set_friction(self.table_frictions[worlds], self._table[worlds])
        self.coupling.reset(worlds)
        self.arms.reset(worlds)
        for world in worlds:
            self.grips[world] = [robots.Grip()] * len(self.arms.limbs)
        self.studio.dress({world: int(generator.integers(2**40)) for world, generator in generators.items()})

    def act(self, actions: Reals, worlds: Indices) -> None:
        by_tools = self._settings.control == "tools"
        joints = [self.arms.joints_for(world, actions[world]) if by_tools else actions[world] for world in worlds]
        controls = np.array([self.arms.controls(*each) for each in zip(worlds, joints, strict=True)])
        self.studio.begin_step(worlds)
        self.coupling.step(FRAME_RATE // self._settings.fps, worlds, controls.reshape(len(worlds), self.cell.model.nu))
        for world in worlds:
            mujoco.mj_kinematics(self.cell.model, self.arms.datas[world])
        for world, grips in zip(worlds, self._touch.grips(worlds), strict=True):
            self.grips[world] = grips

    def observe(self, points: Reals) -> Observation:
        def each(read: Any) -> Any:
            return np.array([[read(grip) for grip in grips] for grips in self.grips])

        seen = {
            "joints": np.array([self.arms.joints(world) for world in range(len(self.sim))]),
            "tools": np.array([self.arms.tools(world) for world in range(len(self.sim))]),
            "key_points": points[:, self.key_points],
            "holding": each(lambda grip: bool(grip.cloths)),
            "held_cloth": each(lambda grip: max(grip.cloths, default=-1)),
            "layers": each(lambda grip: grip.layers),
            "grip_force": each(lambda grip: grip.force),
            "slip": each(lambda grip: grip.slip),
        }
        parts: Any = self.observation_space
        bounded = {name: np.clip(values, parts[name].low, parts[name].high) for name, values in seen.items()}
        return {name: values.astype(np.float32) for name, values in bounded.items()} | self.studio.observe()

    def faults(self) -> list[str]:
        diverged = [data.warning.number[_DIVERGED].any() for data in self.arms.datas]
        statuses = np.where(diverged, "mujoco_unstable", self.sim.status)
        return ["" if status == "ok" else str(status) for status in statuses]

    def picture(self) -> NDArray[np.uint8]:
        return to_numpy(self.studio.render()[0].colour)

    def _body_spaces(self, cloths: int) -> dict[str, spaces.Space[Any]]:
        arms = len(self.arms.limbs)
        low, high = self.arms.joint_limits()
        return {
            # MuJoCo's limits are soft.
            "joints": spaces.Box((low - 1).astype(np.float32), (high + 1).astype(np.float32)),
            "tools": spaces.Box(-_FARTHEST, _FARTHEST, (arms, 8)),
            "key_points": spaces.Box(-_FARTHEST, _FARTHEST, (len(self.key_points), 3)),
            "holding": spaces.Box(0, 1, (arms,)),
            "held_cloth": spaces.Box(-1, cloths - 1, (arms,)),
            "layers": spaces.Box(0, 100, (arms,)),
            "grip_force": spaces.Box(0, _STRONGEST, (arms,)),
            "slip": spaces.Box(0, _FARTHEST, (arms,)),
        }
