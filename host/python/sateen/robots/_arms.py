"""A workcell's arms in every world, under joint or tool control. Tools are placed relative to the table's middle.

A joint vector has, arm after arm, the joints and then the grip: 0 closed and 1 open. A tool is a position, a quaternion
and a grip.
"""

import mujoco
import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals
from sateen._native import Error
from sateen.robots._limb import Limb
from sateen.robots._reach import Reach, quaternion_of
from sateen.robots._workcell import Workcell

_HOME_DISTANCE, _HOME_HEIGHT = 0.26, 0.2  # m from the table's middle
_WORKSPACE = 1.5  # m


def pointing_down(yaw: float, lean: complex = 0) -> Reals:
    """The quaternion of a tool whose fingers part along that angle from x.

    With a `lean`, the hand tilts from its tip towards that way on the table, by as many radians as it is long.
    """
    x, y = np.cos(yaw), np.sin(yaw)
    axes = np.array([[-y, x, 0], [x, y, 0], [0, 0, -1]])
    turn = quaternion_of(axes)
    mujoco.mju_quatIntegrate(turn, np.array([-lean.imag, lean.real, 0]) @ axes, 1)
    return turn


class Arms:
    def __init__(self, cell: Workcell, worlds: int) -> None:
        self._model = model = cell.model
        self._centre = np.array(cell.robot.centre)
        try:
            self.limbs = [Limb(model, arm) for arm in cell.robot.arms]
        except Error as error:
            raise Error(f"{cell.robot.model}: {error}") from None
        self._reach = Reach(model)
        self._ends = np.cumsum([len(limb.joints) + 1 for limb in self.limbs])[:-1]
        self.datas = [mujoco.MjData(model) for _ in range(worlds)]
        self.homes, self.home_yaws, self.bases, self._home_joints = self._find_homes()
        # Per world and arm: where the last tool command led. The next is sought from there.
        self._aims = [list(self._home_joints) for _ in range(worlds)]
        carrying = [
            np.r_[joints + self._reach.sag(limb, joints), 1]
            for limb, joints in zip(self.limbs, self._home_joints, strict=True)
        ]
        for world, data in enumerate(self.datas):
            for limb, joints in zip(self.limbs, self._home_joints, strict=True):
                data.qpos[limb.qpos] = joints
                limb.open_fingers(data)
            data.ctrl[:] = self.controls(world, np.concatenate(carrying))
            mujoco.mj_forward(model, data)

    def reset(self, worlds: list[int]) -> None:
        for world in worlds:
            self._aims[world] = list(self._home_joints)

    def names(self, control: str = "joints") -> list[str]:
        """Of a vector's entries."""
        if control == "tools":
            return [f"{limb.name}_{part}" for limb in self.limbs for part in (*"xyz", "qw", "qx", "qy", "qz", "grip")]
        return [name for limb in self.limbs for name in (*limb.joint_names, f"{limb.name}_grip")]

    def joint_limits(self) -> Reals:
        return np.concatenate([np.vstack([limb.limits, [0, 1]]) for limb in self.limbs]).T

    def tool_limits(self) -> Reals:
        return np.tile([[*[-_WORKSPACE] * 3, *[-1.0] * 4, 0], [*[_WORKSPACE] * 3, *[1.0] * 4, 1]], len(self.limbs))

    def joints(self, world: int) -> Reals:
        data = self.datas[world]
        return np.concatenate([(*data.qpos[limb.qpos], limb.opening(data)) for limb in self.limbs])

    def tools(self, world: int) -> Reals:
        """(arms, 8)."""
        data, rows = self.datas[world], []
        for limb, yaw in zip(self.limbs, self.home_yaws, strict=True):
            tip, axes = limb.pose(data)
            # Of a rotation's two quaternions, the one that does not jump while the tool points down.
            turn = quaternion_of(axes)
            rows.append([*tip - self._centre, *np.copysign(1, turn @ pointing_down(yaw)) * turn, limb.opening(data)])
        return np.array(rows)

    @staticmethod
    def tools_at(positions: Reals, yaws: Reals, leans: NDArray[np.complex128], grips: Reals) -> Reals:
        """The tool command for hands that point down, as pointing_down() has it."""
        return np.column_stack([positions, list(map(pointing_down, yaws, leans)), grips]).ravel()

    def joints_for(self, world: int, tools: Reals) -> Reals:
        """The joint command that takes the tools there, under the arms' weight. A quaternion of 0 points down."""
        commands = []
        for arm, (limb, tool) in enumerate(zip(self.limbs, tools.reshape(-1, 8), strict=True)):
            length = np.linalg.norm(tool[3:7])
            turn = tool[3:7] / length if length > 1e-6 else pointing_down(self.home_yaws[arm])
            joints = self._reach.joints_for(limb, self._aims[world][arm], tool[:3] + self._centre, turn)
            self._aims[world][arm] = joints
            commands.append(np.r_[joints + self._reach.sag(limb, joints), tool[7]])
        return np.concatenate(commands)

    def controls(self, world: int, command: Reals) -> Reals:
        """MuJoCo's ctrl for a joint command."""
        ctrl = self.datas[world].ctrl.copy()
        for limb, part in zip(self.limbs, np.split(command, self._ends), strict=True):
            limb.command(ctrl, part[:-1], part[-1])
        return np.asarray(ctrl)

    def _find_homes(self) -> tuple[Reals, Reals, Reals, list[Reals]]:
        """Each tool waits above the table on its base's side, pointing down."""
        data, found = self.datas[0], []
        for limb in self.limbs:
            data.qpos[limb.qpos] = limb.posture
            mujoco.mj_kinematics(self._model, data)
            base, parting = data.xanchor[limb.joints[0]] - self._centre, limb.pose(data)[1][:, 1]
            side = np.arctan2(base[1], base[0])
            home = np.array([_HOME_DISTANCE * np.cos(side), _HOME_DISTANCE * np.sin(side), _HOME_HEIGHT])
            yaw = np.arctan2(parting[1], parting[0])
            joints = self._reach.joints_for(limb, limb.posture, home + self._centre, pointing_down(yaw), 100)
            data.qpos[limb.qpos] = joints
            mujoco.mj_kinematics(self._model, data)
            if (miss := np.linalg.norm(limb.pose(data)[0] - self._centre - home)) > 0.05:
                raise Error(f'the arm "{limb.name}" ends {miss:.2f} m short of the table: check centre and posture')
            found.append((home, yaw, base, joints))
        homes, yaws, bases, postures = zip(*found, strict=True)
        return np.array(homes), np.array(yaws), np.array(bases), list(postures)
