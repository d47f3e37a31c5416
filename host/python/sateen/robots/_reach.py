"""Inverse kinematics, by damped least squares."""

import mujoco
import numpy as np

from sateen._arguments import Reals
from sateen.robots._limb import Limb

_LEVER = 0.05  # m: a radian counts as this much, so that a tool tilts before it falls short
_DAMPING = 0.01  # m
_LONGEST_STEP = 0.3  # rad
_EXACT = 1e-4


def quaternion_of(axes: Reals) -> Reals:
    turn = np.empty(4)
    mujoco.mju_mat2Quat(turn, axes.ravel())
    return turn


class Reach:
    def __init__(self, model: mujoco.MjModel) -> None:
        self._model, self._data = model, mujoco.MjData(model)
        self._jacobian = np.empty((6, model.nv))

    def joints_for(self, limb: Limb, start: Reals, position: Reals, quaternion: Reals, rounds: int = 8) -> Reals:
        """The joint positions near `start` that bring the tool nearest to a pose."""
        model, data, joints = self._model, self._data, start
        turn = np.empty(3)
        for _ in range(rounds):
            data.qpos[limb.qpos] = joints
            mujoco.mj_kinematics(model, data)
            tip, axes = limb.pose(data)
            mujoco.mju_subQuat(turn, quaternion, quaternion_of(axes))
            error = np.concatenate([position - tip, _LEVER * axes @ turn])
            if np.abs(error).max() < _EXACT:
                break
            mujoco.mj_comPos(model, data)
            mujoco.mj_jac(model, data, self._jacobian[:3], self._jacobian[3:], tip, limb.body)
            self._jacobian[3:] *= _LEVER
            rows = self._jacobian[:, limb.dofs]
            step = rows.T @ np.linalg.solve(rows @ rows.T + _DAMPING**2 * np.eye(6), error)
            joints = np.clip(joints + step * min(1, _LONGEST_STEP / (np.abs(step).max() + 1e-12)), *limb.limits.T)
        return joints

    def sag(self, limb: Limb, joints: Reals) -> Reals:
        """How far beyond these positions the servos must aim to carry the arm's weight."""
        model, data = self._model, self._data
        data.qpos[limb.qpos] = joints
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_comVel(model, data)
        mujoco.mj_passive(model, data)
        mujoco.mj_rne(model, data, 0, data.qfrc_bias)
        return np.asarray((data.qfrc_bias - data.qfrc_gravcomp - data.qfrc_spring)[limb.dofs] / limb.stiffness)
