"""What holds a linkage besides its inertia: dampers, springs, servos and equality constraints.

Dampers reach the cloth as they are. Over a time T, a spring K answers a push as the mass K T² would, and so does a
constraint. Contacts and limits hold only one way, and are left out.
"""

from typing import NamedTuple

import mujoco
import numpy as np

from sateen._arguments import Reals

# T over a frame. It is 1 for a blow at the frame's start, and 0.7 for a steady push.
SPAN = 0.75


class Restraint(NamedTuple):
    """Each is (nv, nv)."""

    mass: Reals
    damping: Reals


def restraint_of(model: mujoco.MjModel, data: mujoco.MjData, frame: float) -> Restraint:
    """`data` must have been through mj_fwdPosition."""
    span = SPAN * frame
    springs, dampers = _of_servos(model, data)
    springs += np.diag(np.maximum(model.jnt_stiffness[model.dof_jntid], 0))
    dampers += np.diag(np.maximum(model.dof_damping, 0))
    return Restraint(span**2 * springs + _of_equalities(model, data, span), dampers)


def _of_servos(model: mujoco.MjModel, data: mujoco.MjData) -> Reals:
    """Their stiffness and their damping."""
    holding = model.actuator_biastype == mujoco.mjtBias.mjBIAS_AFFINE
    if not holding.any():
        return np.zeros((2, model.nv, model.nv))
    mujoco.mj_fwdVelocity(model, data)
    mujoco.mj_fwdActuation(model, data)
    # At the end of its range a servo is a constant force.
    least, most = model.actuator_forcerange.T
    holding &= ~model.actuator_forcelimited.astype(bool) | (
        (least < data.actuator_force) & (data.actuator_force < most)
    )
    gains = holding * np.maximum(-model.actuator_biasprm[:, 1:3].T, 0)
    moments = np.zeros((model.nu, model.nv))
    mujoco.mju_sparse2dense(moments, data.actuator_moment, data.moment_rownnz, data.moment_rowadr, data.moment_colind)
    return np.asarray(moments.T @ (gains[..., None] * moments))


def _of_equalities(model: mujoco.MjModel, data: mujoco.MjData, span: float) -> Reals:
    """A row of MuJoCo's answers with D (a + B v + K I r), and the equalities come first."""
    rows = np.zeros((data.ne, model.nv))
    for row, unit in zip(rows, np.eye(data.ne, data.nefc), strict=True):
        mujoco.mj_mulJacTVec(model, data, row, unit)
    stiffness, damping, impedance, _ = data.efc_KBIP[: data.ne].T
    masses = data.efc_D[: data.ne] * (1 + span * damping + span**2 * stiffness * impedance)
    return np.asarray(rows.T @ (masses[:, None] * rows))
