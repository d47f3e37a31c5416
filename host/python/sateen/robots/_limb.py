"""One arm in a compiled model: its joints and servos, its gripper and its tool's frame.

A tool's frame has its origin between the fingertips, z along the approach, and y the way that the fingers part.
"""

import mujoco
import numpy as np

from sateen._arguments import Indices, Reals
from sateen._native import Error
from sateen.robots._description import Arm

_SCALAR_JOINTS = (int(mujoco.mjtJoint.mjJNT_HINGE), int(mujoco.mjtJoint.mjJNT_SLIDE))
_SERVO_RATE = 40  # rad/s, of the position loop that a motor is given
_SQUEEZING = 0.1  # the part of a grip's range, next to closed, over which the squeeze comes on
_SETTLING = 1.0  # s


def _subtree(model: mujoco.MjModel, root: int) -> Indices:
    inside = np.arange(model.nbody) == root
    for body in range(root + 1, model.nbody):
        inside[body] = inside[model.body_parentid[body]]
    return np.flatnonzero(inside).astype(np.int32)


def _moments(model: mujoco.MjModel, data: mujoco.MjData) -> Reals:
    moments = np.zeros((model.nu, model.nv))
    mujoco.mju_sparse2dense(moments, data.actuator_moment, data.moment_rownnz, data.moment_rowadr, data.moment_colind)
    return moments


class Limb:
    """Making one turns the arm's motors, if it has any, into position servos, and lets its gripper squeeze."""

    def __init__(self, model: mujoco.MjModel, arm: Arm) -> None:
        self.name, self._model = arm.name, model
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        self.body, place, axes = self._tool_in_body(arm.tool)
        self.fingers = [self._finger(finger) for finger in arm.fingers]
        self.joints = self._chain()
        self.qpos, self.dofs = model.jnt_qposadr[self.joints], model.jnt_dofadr[self.joints]
        self.limits: Reals = np.where(
            model.jnt_limited[self.joints, None], model.jnt_range[self.joints], [-np.pi, np.pi]
        )
        self.posture = self._posture(arm)
        moments = _moments(model, data)
        self.servos = np.array([self._servo(joint, moments) for joint in self.joints])
        self._gears = moments[self.servos, self.dofs]
        self._make_servos()
        self.stiffness: Reals = -model.actuator_biasprm[self.servos, 1] * self._gears**2
        self._find_gripper(moments, arm.squeeze)
        self._tip = place + axes @ arm.tip
        self._axes = self._tool_axes(axes @ arm.approach)

    @property
    def joint_names(self) -> list[str]:
        return [self._model.joint(joint).name or f"{self.name}_joint_{joint}" for joint in self.joints]

    def pose(self, data: mujoco.MjData) -> tuple[Reals, Reals]:
        """The tool's origin and axes. `data` must have its kinematics up to date."""
        axes = data.xmat[self.body].reshape(3, 3)
        return data.xpos[self.body] + axes @ self._tip, axes @ self._axes

    def opening(self, data: mujoco.MjData) -> float:
        """0 when closed and 1 when open."""
        closed, wide = self._widths
        return float((np.linalg.norm(self._span(data)) - closed) / (wide - closed))

    @property
    def stroke(self) -> float:
        """m, by which the fingers part."""
        return float(self._widths[1] - self._widths[0])

    def command(self, ctrl: Reals, joints: Reals, grip: float) -> None:
        """Writes the controls that aim at these joint positions and that opening."""
        model, servos = self._model, self.servos
        ctrl[servos] = -model.actuator_biasprm[servos, 1] * self._gears * joints / model.actuator_gainprm[servos, 0]
        pressing = max(1 - grip / _SQUEEZING, 0)
        ctrl[self._grippers] = self._closed + grip * (self._open - self._closed) + pressing * self._squeeze

    def _lacks(self, what: str) -> Error:
        return Error(f'the arm "{self.name}" {what}')

    def _tool_in_body(self, tool: str) -> tuple[int, Reals, Reals]:
        model, axes = self._model, np.eye(3)
        if (site := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_SITE, tool)) >= 0:
            mujoco.mju_quat2Mat(axes.ravel(), model.site_quat[site])
            return model.site_bodyid[site], model.site_pos[site].copy(), axes
        if (body := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, tool)) < 0:
            raise self._lacks(f'has the tool "{tool}", and the model has no such site or body')
        return body, np.zeros(3), axes

    def _finger(self, name: str) -> Indices:
        """Its geoms that collide."""
        model = self._model
        if (body := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, name)) < 0:
            raise self._lacks(f'has the finger "{name}", and the model has no such body')
        own = np.isin(model.geom_bodyid, _subtree(model, body)) & (model.geom_contype | model.geom_conaffinity != 0)
        if not own.any():
            raise self._lacks(f'has the finger "{name}", which has no geom that collides')
        return np.flatnonzero(own).astype(np.int32)

    def _chain(self) -> Indices:
        model, body, joints = self._model, self.body, list[int]()
        while body:
            joints = [*range(model.body_jntadr[body], model.body_jntadr[body] + model.body_jntnum[body]), *joints]
            body = model.body_parentid[body]
        if not joints:
            raise self._lacks("has no joint between the world and its tool: for a hand alone, set floating")
        for joint in joints:
            if model.jnt_type[joint] not in _SCALAR_JOINTS:
                raise self._lacks(f'has the joint "{model.joint(joint).name}", which is no hinge or slide')
        return np.array(joints, dtype=np.int32)

    def _posture(self, arm: Arm) -> Reals:
        if len(arm.posture) not in (0, len(self.joints)):
            raise self._lacks(f"has {len(self.joints)} joints, and a posture of {len(arm.posture)}")
        return np.array(arm.posture) if arm.posture else self.limits.mean(axis=1)

    def _servo(self, joint: int, moments: Reals) -> int:
        own = np.flatnonzero(
            (moments[:, self._model.jnt_dofadr[joint]] != 0) & (np.count_nonzero(moments, axis=1) == 1)
        )
        if not len(own):
            raise self._lacks(f'has no actuator on its joint "{self._model.joint(joint).name}"')
        return int(own[0])

    def _make_servos(self) -> None:
        model = self._model
        for servo, dof, gear in zip(self.servos, self.dofs, self._gears, strict=True):
            if model.actuator_biastype[servo] == mujoco.mjtBias.mjBIAS_AFFINE and model.actuator_biasprm[servo, 1] < 0:
                continue
            if model.actuator_ctrllimited[servo] and model.actuator_biastype[servo] == mujoco.mjtBias.mjBIAS_NONE:
                model.actuator_forcerange[servo] = np.sort(
                    model.actuator_gainprm[servo, 0] * model.actuator_ctrlrange[servo]
                )
                model.actuator_forcelimited[servo] = True
            inertia = model.dof_M0[dof] / gear**2
            model.actuator_ctrllimited[servo], model.actuator_biastype[servo] = False, mujoco.mjtBias.mjBIAS_AFFINE
            model.actuator_gainprm[servo, 0] = inertia * _SERVO_RATE**2
            model.actuator_biasprm[servo, :3] = 0, -inertia * _SERVO_RATE**2, -2 * inertia * _SERVO_RATE
            model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST

    def _find_gripper(self, moments: Reals, squeeze: float) -> None:
        """Which end of each control opens is found by trying both."""
        model = self._model
        in_hand = np.isin(model.dof_bodyid, _subtree(model, model.body_weldid[self.body])[1:])
        self._grippers = np.flatnonzero(moments[:, in_hand].any(axis=1))
        if not len(self._grippers):
            raise self._lacks("has no actuator on its fingers")
        for actuator in self._grippers[~model.actuator_ctrllimited[self._grippers].astype(bool)]:
            raise self._lacks(
                f'needs a ctrlrange on its gripper\'s actuator "{model.actuator(actuator).name or actuator}"'
            )
        low, high = model.actuator_ctrlrange[self._grippers].T.copy()
        self._closed, self._open, self._squeeze = low, low, np.zeros(len(low))
        width = np.linalg.norm(self._span(self._settled(low)))
        opens = [
            np.linalg.norm(self._span(self._settled(np.where(one, high, low)))) > width for one in np.eye(len(low))
        ]
        self._closed, self._open = np.where(opens, low, high), np.where(opens, high, low)
        self._opened = self._settled(self._open)
        self._widths = [np.linalg.norm(self._span(data)) for data in (self._settled(self._closed), self._opened)]
        if self.stroke < 1e-3:
            raise self._lacks("has fingers that its actuators do not part")
        self._squeeze = np.sign(self._closed - self._open) * squeeze / np.abs(model.actuator_gainprm[self._grippers, 0])
        model.actuator_ctrllimited[self._grippers] = False

    def _settled(self, controls: Reals) -> mujoco.MjData:
        data = mujoco.MjData(self._model)
        data.qpos[self.qpos] = self.posture
        self.command(data.ctrl, self.posture, 1)
        data.ctrl[self._grippers] = controls
        # The arm may start anywhere, even in the table.
        flags = self._model.opt.disableflags
        self._model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
        mujoco.mj_step(self._model, data, round(_SETTLING / self._model.opt.timestep))
        self._model.opt.disableflags = flags
        return data

    def open_fingers(self, data: mujoco.MjData) -> None:
        model = self._model
        joints = np.isin(model.jnt_bodyid, _subtree(model, model.body_weldid[self.body])[1:])
        data.qpos[model.jnt_qposadr[joints]] = self._opened.qpos[model.jnt_qposadr[joints]]

    def _span(self, data: mujoco.MjData) -> Reals:
        first, second = (data.geom_xpos[geoms].mean(axis=0) for geoms in self.fingers)
        return np.asarray(first - second)

    def _tool_axes(self, approach: Reals) -> Reals:
        z = approach / np.linalg.norm(approach)
        x = np.cross(self._span(self._opened) @ self._opened.xmat[self.body].reshape(3, 3), z)
        if np.linalg.norm(x) < 0.1 * self._widths[1]:
            raise self._lacks("has an approach along which its fingers part: give the way that they point")
        x /= np.linalg.norm(x)
        return np.column_stack([x, np.cross(z, x), z])
