"""The contact parameters of geoms, by MuJoCo's own rules. To those the cloth is a geom with default attributes."""

import functools
import warnings
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Indices, Reals
from sateen._native import Error

# As in kernels/data/foreign_surface.h.
_LARGER, _OF_COLLIDER, _OF_CLOTH = 1, 2, 3
_SHAPE_FIELDS = ("type", "size", "dataid", "margin", "gap", "priority", "condim", "surfacevel", "adhesion")


def name_of(model: mujoco.MjModel, geom: int) -> str:
    return str(model.geom(geom).name or f"geom_{geom}")


def _field(model: mujoco.MjModel, name: str, *shape: int) -> NDArray[Any]:
    """Zeros for one that this release of MuJoCo does not have yet."""
    return np.asarray(getattr(model, f"geom_{name}", np.zeros((model.ngeom, *shape))))


def _is_overridden(model: mujoco.MjModel) -> bool:
    return bool(model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE))


@functools.cache
def _gap_shortens_margin() -> bool:
    """In older releases forces begin at the margin less the gap, and in newer ones at the margin."""
    ball = '<body pos="0 0 1"><freejoint/><geom size="1" margin="2" gap="1"/></body>'
    model = mujoco.MjModel.from_xml_string(f'<mujoco><worldbody><geom size="1"/>{ball}</worldbody></mujoco>')
    data = mujoco.MjData(model)
    mujoco.mj_fwdPosition(model, data)
    return bool(data.contact.includemargin[0] < 2)


def margins_of(model: mujoco.MjModel, geoms: Indices) -> Reals:
    """How far from each geom its forces begin."""
    margins = np.full(len(geoms), model.opt.o_margin) if _is_overridden(model) else model.geom_margin[geoms]
    gaps = model.geom_gap[geoms]
    return np.asarray(np.maximum(margins - gaps if gaps.any() and _gap_shortens_margin() else margins, 0))


def frictions_of(model: mujoco.MjModel, geoms: Indices) -> Reals:
    frictions = np.full(len(geoms), model.opt.o_friction[0]) if _is_overridden(model) else model.geom_friction[geoms, 0]
    return np.where((model.geom_priority[geoms] > 0) & (model.geom_condim[geoms] == 1), 0.0, frictions)


def surfaces_of(model: mujoco.MjModel, geoms: Indices, axes: Reals) -> Reals:
    """(geoms, 7): the rule of friction, and the surface's velocity and spin in the colliders' `axes`."""
    for geom in geoms[_field(model, "adhesion")[geoms] != 0][:1]:
        name = name_of(model, geom)
        raise Error(f'geom "{name}" has adhesion, which cloth does not feel: set it to 0, or leave it out of geoms')
    priorities = np.ones(len(geoms)) if _is_overridden(model) else model.geom_priority[geoms]
    rules = np.select([priorities > 0, priorities < 0], [_OF_COLLIDER, _OF_CLOTH], _LARGER)
    motions = _field(model, "surfacevel", 6)[geoms].reshape(-1, 2, 3) @ axes
    return np.column_stack([rules, motions.reshape(-1, 6)])


def warn_of_flexes(model: mujoco.MjModel) -> None:
    if model.nflex:
        warnings.warn("the model has a flex, which the cloth passes through: only geoms are coupled", stacklevel=3)


def shapes_in(model: mujoco.MjModel, geoms: Indices) -> list[bytes]:
    """All that the colliders are built from, but for friction and poses."""
    fields = [_field(model, name)[geoms] for name in _SHAPE_FIELDS]
    whole = [model.hfield_size, model.hfield_data, np.array([_is_overridden(model), model.opt.o_margin])]
    return [np.asarray(values).tobytes() for values in (*fields, *whole)]
