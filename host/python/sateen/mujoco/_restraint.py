"""What holds a linkage besides its inertia: dampers, springs, servos and equality constraints.

Over a time T, a damper D and a spring K answer a push as the mass D T + K T² would. A finger of 15 g on its servo so
meets the cloth as some kilograms. Contacts and limits hold only one way, and are left out.
"""

import mujoco
import numpy as np

from sateen._arguments import Reals

# T over a frame. It is 1 for a blow at the frame's start, and 1/2 for a steady push on a damper. At 1 a light grip
# chatters, and at 1/2 pads overshoot through thin cloth.
_SPAN = 0.75


def added_mass(model: mujoco.MjModel, data: mujoco.MjData, frame: float) -> Reals:
    """(nv, nv). `data` must have been through mj_fwdPosition."""
    span = _SPAN * frame
    joints = span * model.dof_damping + span**2 * model.jnt_stiffness[model.dof_jntid]
    return np.asarray(
        np.diag(np.maximum(joints, 0)) + _of_servos(model, data, span) + _of_equalities(model, data, span)
    )


def _of_servos(model: mujoco.MjModel, data: mujoco.MjData, span: float) -> Reals:
    holding = model.actuator_biastype == mujoco.mjtBias.mjBIAS_AFFINE
    if not holding.any():
        return np.zeros((model.nv, model.nv))
    mujoco.mj_fwdVelocity(model, data)
    mujoco.mj_fwdActuation(model, data)
    # At the end of its range a servo is a constant force.
    least, most = model.actuator_forcerange.T
    holding &= ~model.actuator_forcelimited.astype(bool) | (
        (least < data.actuator_force) & (data.actuator_force < most)
    )
    masses = holding * np.maximum(-model.actuator_biasprm[:, 1:3], 0).dot([span**2, span])
    moments = np.zeros((len(masses), model.nv))
    mujoco.mju_sparse2dense(moments, data.actuator_moment, data.moment_rownnz, data.moment_rowadr, data.moment_colind)
    return np.asarray(moments.T @ (masses[:, None] * moments))


def _of_equalities(model: mujoco.MjModel, data: mujoco.MjData, span: float) -> Reals:
    """A row of MuJoCo's answers with D (a + B v + K I r), and the equalities come first."""
    rows = np.zeros((data.ne, model.nv))
    for row, unit in zip(rows, np.eye(data.ne, data.nefc), strict=True):
        mujoco.mj_mulJacTVec(model, data, row, unit)
    stiffness, damping, impedance, _ = data.efc_KBIP[: data.ne].T
    masses = data.efc_D[: data.ne] * (1 + span * damping + span**2 * stiffness * impedance)
    return np.asarray(rows.T @ (masses[:, None] * rows))
