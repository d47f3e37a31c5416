"""MuJoCo's side of one frame of one world.

MuJoCo first forecasts the frame under the cloth's recent wrench. The colliders take that course and give way from
it, with the inertia of the whole linkage. Then MuJoCo takes the frame for real, with what they took beyond that
wrench.
"""

from collections.abc import Callable
from dataclasses import dataclass

import mujoco
import numpy as np

from sateen._arguments import Reals
from sateen.mujoco._linkage import Linkage
from sateen.mujoco._restraint import restraint_of

_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


def state_of(model: mujoco.MjModel, data: mujoco.MjData) -> Reals:
    state = np.empty(mujoco.mj_stateSize(model, _STATE))
    mujoco.mj_getState(model, data, state, _STATE)
    return state


@dataclass(frozen=True)
class Forecast:
    courses: Reals
    modes: Reals


class Exchange:
    def __init__(self, linkage: Linkage, steps: int) -> None:
        self._linkage = linkage
        self._model = linkage.model
        self._steps = steps
        self._frame = steps * self._model.opt.timestep
        self._scratch = mujoco.MjData(self._model)

    def poses(self, data: mujoco.MjData) -> Reals:
        return self._linkage.poses(self._copy_of(data))

    def forecast(self, data: mujoco.MjData, expected: Reals, is_near_cloth: Callable[[Reals], bool]) -> Forecast:
        scratch = self._copy_of(data)
        restraint = restraint_of(self._model, scratch, self._frame)
        freedom = self._linkage.freedom(scratch, restraint, self._frame)
        modes = self._linkage.modes(scratch, restraint)
        first, jacobians = scratch.qvel.copy(), self._linkage.jacobians(scratch)
        self._run_ahead(scratch, expected, freedom, is_near_cloth)
        mujoco.mj_kinematics(self._model, scratch)
        mujoco.mj_comPos(self._model, scratch)
        # A joint that is held loses a kick at once, and not evenly over the frame.
        first = scratch.qvel - freedom @ (scratch.qvel - first)
        change = scratch.qvel @ self._linkage.jacobians(scratch) - first @ jacobians
        return Forecast(np.hstack([self._linkage.poses(scratch), change, expected]), modes)

    def advance(self, data: mujoco.MjData, expected: Reals, impulses: Reals) -> None:
        """`impulses` are (geoms, steps + 1, 6). The last comes after the last step, and so changes velocities alone."""
        own = data.xfrc_applied.copy()
        try:
            for step in range(self._steps):
                self._step(data, own, expected + impulses[:, step] / self._model.opt.timestep)
        finally:
            data.xfrc_applied[:] = own
        if impulses[:, -1].any():
            scratch = self._copy_of(data)
            data.qvel += self._linkage.kick(scratch, restraint_of(self._model, scratch, self._frame), impulses[:, -1])

    def _copy_of(self, data: mujoco.MjData) -> mujoco.MjData:
        mujoco.mj_copyData(self._scratch, self._model, data)
        mujoco.mj_fwdPosition(self._model, self._scratch)
        return self._scratch

    def _step(self, data: mujoco.MjData, own: Reals, wrenches: Reals) -> None:
        data.xfrc_applied[:] = own
        if wrenches.any():
            mujoco.mj_kinematics(self._model, data)
            data.xfrc_applied += self._linkage.on_bodies(data, wrenches)
        mujoco.mj_step(self._model, data)

    def _run_ahead(
        self, data: mujoco.MjData, expected: Reals, freedom: Reals, is_near_cloth: Callable[[Reals], bool]
    ) -> None:
        """A contact that starts next to cloth may never come about, as the cloth is in between. The rest of the
        frame then goes on as it did before that."""
        own = data.xfrc_applied.copy()
        known = {tuple(pair) for pair in data.contact.geom.tolist()}
        gain = np.zeros(self._model.nv)
        for step in range(self._steps):
            positions, velocities = data.qpos.copy(), data.qvel.copy()
            self._step(data, own, expected)
            new = [tuple(pair) not in known for pair in data.contact.geom.tolist()]
            if any(new) and is_near_cloth(data.contact.pos[new]):
                data.qpos[:], data.qvel[:] = positions, velocities
                self._coast(data, gain, self._steps - step)
                return
            # The first step of a damped joint loses the last frame's kick, and that does not go on.
            if step > 0:
                gain = freedom @ (data.qvel - velocities)

    def _coast(self, data: mujoco.MjData, gain: Reals, steps: int) -> None:
        for _ in range(steps):
            data.qvel += gain
            mujoco.mj_integratePos(self._model, data.qpos, data.qvel, self._model.opt.timestep)
