"""Lets MuJoCo's sensors of touch, force, torque and acceleration feel the cloth."""

import functools
import warnings
import weakref
from collections.abc import Callable

import mujoco
import numpy as np

from sateen._arguments import Indices, Reals

_LOADED = ("force", "torque", "accelerometer", "framelinacc", "frameangacc")
_BLIND = ("contact", "tactile", "rangefinder")
_listeners: list[weakref.WeakMethod[Callable[[mujoco.MjData], None]]] = []


def after_forward(listener: Callable[[mujoco.MjData], None]) -> None:
    """Calls a method after each mujoco.mj_forward, while its object lives. MuJoCo has no callback after its sensors."""
    _wrap_forward()
    _listeners[:] = [*(each for each in _listeners if each() is not None), weakref.WeakMethod(listener)]


@functools.cache
def _wrap_forward() -> None:
    plain = mujoco.mj_forward

    @functools.wraps(plain)
    def forward(m: mujoco.MjModel, d: mujoco.MjData) -> None:
        plain(m, d)
        for listener in filter(None, [each() for each in _listeners]):
            listener(d)

    mujoco.mj_forward = forward


def _kind_of(model: mujoco.MjModel, sensor: int) -> str:
    return str(mujoco.mjtSensor(model.sensor_type[sensor]).name.removeprefix("mjSENS_").lower())


class Senses:
    def __init__(self, model: mujoco.MjModel, geoms: Indices) -> None:
        self._model, self._geoms = model, geoms
        kinds = np.array([_kind_of(model, sensor) for sensor in range(model.nsensor)], dtype=str)
        for kind in np.intersect1d(kinds, _BLIND):
            warnings.warn(f"the model's {kind} sensors do not notice the cloth", stacklevel=3)
        self.touches, loads = np.flatnonzero(kinds == "touch"), np.isin(kinds, _LOADED)
        self.entries = np.r_[model.sensor_adr[self.touches], (model.sensor_adr[loads, None] + np.arange(3)).ravel()]
        self._scratch = mujoco.MjData(model)

    def read(self, data: mujoco.MjData, wrenches: Reals, points: Reals) -> None:
        """`wrenches` are of the cloth on each geom. A row of `points` is a geom, a position, a normal and a force."""
        model, scratch = self._model, self._scratch
        if model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_SENSOR):
            return
        mujoco.mj_copyData(scratch, model, data)
        mujoco.mj_kinematics(model, scratch)
        bodies, forces = model.geom_bodyid[self._geoms], wrenches[:, :3]
        torques = wrenches[:, 3:] + np.cross(scratch.geom_xpos[self._geoms] - scratch.xipos[bodies], forces)
        np.add.at(scratch.xfrc_applied, bodies, np.hstack([forces, torques]))
        mujoco.mj_forward(model, scratch)
        for sensor in self.touches:
            entry = model.sensor_adr[sensor]
            total = scratch.sensordata[entry] + self._touch(model.sensor_objid[sensor], points)
            scratch.sensordata[entry] = min(total, model.sensor_cutoff[sensor] or np.inf)
        data.sensordata[self.entries] = scratch.sensordata[self.entries]

    def _touch(self, site: int, points: Reals) -> float:
        """As in MuJoCo, a contact of the site's body counts if its normal, drawn outwards, meets the site."""
        model, scratch = self._model, self._scratch
        own = points[model.geom_bodyid[points[:, 0].astype(int)] == model.site_bodyid[site]]
        zone = scratch.site_xpos[site], scratch.site_xmat[site], model.site_size[site]
        return float(
            sum(row[7] for row in own if mujoco.mju_rayGeom(*zone, row[1:4], row[4:7], model.site_type[site]) >= 0)
        )
