"""A model's own cameras and visual geoms, drawn together with the cloth."""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from sateen._arguments import Indices, Reals
from sateen._native import Error
from sateen.cameras import Camera
from sateen.looks import Texture
from sateen.mujoco._coupling import Coupling
from sateen.mujoco._shapes import links_of, mesh_of, shape_of
from sateen.mujoco._surfaces import name_of
from sateen.sensors import Images, Sensors

_Type = mujoco.mjtGeom
_SHOWN_GROUPS = 3  # as in MuJoCo's viewer
_DEFAULT_RGBA = (0.5, 0.5, 0.5, 1)


def _rgba_of(model: mujoco.MjModel) -> Reals:
    """A geom's own colour wins over its material's, unless it is the default."""
    colours = model.geom_rgba.astype(np.float64)
    inherits = (model.geom_matid >= 0) & (colours == _DEFAULT_RGBA).all(axis=1)
    colours[inherits] = model.mat_rgba[model.geom_matid[inherits]]
    return np.asarray(colours.clip(0, 1))


def _visual_of(model: mujoco.MjModel, geom: int) -> dict[str, Any]:
    if model.geom_type[geom] == _Type.mjGEOM_MESH:
        return {"shape": "mesh", "mesh": mesh_of(model, model.geom_dataid[geom])}
    return shape_of(model, geom, 0)


def _texture_of(model: mujoco.MjModel, geom: int, rgb: Reals) -> Texture | None:
    """That of a plane or a box."""
    material = model.geom_matid[geom]
    if material < 0 or model.geom_type[geom] not in (int(_Type.mjGEOM_PLANE), int(_Type.mjGEOM_BOX)):
        return None
    index = model.mat_texid[material, int(mujoco.mjtTextureRole.mjTEXROLE_RGB)]
    if index < 0 or model.tex_type[index] != mujoco.mjtTexture.mjTEXTURE_2D or model.tex_nchannel[index] < 3:
        return None
    shape = model.tex_height[index], model.tex_width[index], model.tex_nchannel[index]
    pixels = model.tex_data[model.tex_adr[index] :][: np.prod(shape)].reshape(shape)[..., :3]
    span = 2.0 if model.mat_texuniform[material] else 2 * (model.geom_size[geom, 0] or 1)
    width = np.clip(span / (model.mat_texrepeat[material, 0] or 1), 0.001, 10)
    return Texture((pixels * rgb).astype(np.uint8), width)


def _products(turns: Reals, second: Reals) -> Reals:
    w, axis = turns[..., :1], turns[..., 1:]
    real = w * second[..., :1] - (axis * second[..., 1:]).sum(axis=-1, keepdims=True)
    return np.concatenate(
        [real, w * second[..., 1:] + second[..., :1] * axis + np.cross(axis, second[..., 1:])], axis=-1
    )


class Cameras:
    """`sensors` draws the geoms that MuJoCo's viewer shows, with their whole meshes, in place of their colliders."""

    def __init__(self, coupling: Coupling, extra: Sequence[dict[str, Any]] = ()) -> None:
        """`extra` are further visuals that stand still, which follow the geoms."""
        self._coupling, self._model = coupling, coupling.model
        model = self._model
        rgba = _rgba_of(model)
        self.geoms = np.flatnonzero((model.geom_group < _SHOWN_GROUPS) & (rgba[:, 3] > 0)).astype(np.int32)
        self.colours: Reals = np.vstack([rgba[self.geoms, :3], np.full((len(extra), 3), 0.6)])
        self.sensors = Sensors(coupling.sim)
        hidden = [name_of(model, geom) for geom in coupling.geoms]
        self.sensors.set_visuals([*(_visual_of(model, geom) for geom in self.geoms.tolist()), *extra], hidden)
        self.sensors.set_colours(visuals=self.colours)
        self._axes = links_of(model, self.geoms, np.zeros(len(self.geoms)))[:, 1:5]
        self._scratch = mujoco.MjData(model)
        self._poses = np.tile([0.0, 0, 0, 1, 0, 0, 0], (len(coupling.sim), len(self.colours), 1))
        self._poses[:, len(self.geoms) :, :3] = [shape.get("translate", (0, 0, 0)) for shape in extra] or np.empty(
            (0, 3)
        )
        self._views = np.empty((len(coupling.sim), model.ncam, 7))
        for geom in self.geoms.tolist():
            if texture := _texture_of(model, geom, rgba[geom, :3]):
                masks = self.masks_of(geom)
                for mask in np.unique(masks).tolist():
                    self.sensors.set_texture(texture, mask, worlds=masks == mask)
        self.update()

    @property
    def names(self) -> list[str]:
        return [self._model.camera(camera).name for camera in range(self._model.ncam)]

    def masks_of(self, geom: int) -> Indices:
        """Per world: the number that a shown geom has in a mask."""
        sim = self._coupling.sim
        cloths = np.array([len(scene.cloth_names) for scene in sim._core.scenes()])
        return np.asarray(cloths + np.diff(sim.collider_offsets) + self.geoms.tolist().index(geom), dtype=np.int32)

    def update(self) -> None:
        """Puts the visuals and the cameras where each MjData has them now."""
        model, scratch, count = self._model, self._scratch, len(self.geoms)
        for poses, views, data in zip(self._poses, self._views, self._coupling.datas, strict=True):
            scratch.qpos[:], scratch.mocap_pos[:], scratch.mocap_quat[:] = data.qpos, data.mocap_pos, data.mocap_quat
            mujoco.mj_kinematics(model, scratch)
            mujoco.mj_comPos(model, scratch)
            mujoco.mj_camlight(model, scratch)
            poses[:count, :3], views[:, :3] = scratch.geom_xpos[self.geoms], scratch.cam_xpos
            poses[:count, 3:] = scratch.xquat[model.geom_bodyid[self.geoms]]
            for view, axes in zip(views, scratch.cam_xmat, strict=True):
                # MuJoCo's cameras look along -z, with y up.
                mujoco.mju_mat2Quat(view[3:], (axes.reshape(3, 3) * (1, -1, -1)).ravel())
        self._poses[:, :count, 3:] = _products(
            self._poses[:, :count, 3:], _products(model.geom_quat[self.geoms], self._axes)
        )
        self.sensors.place_visuals(self._poses)

    def camera(self, name: str, size: tuple[int, int] = (320, 240)) -> Camera:
        """As it was at the last update, in every world."""
        if name not in self.names:
            raise Error(f'the model has no camera "{name}": choose from {self.names}')
        model, index = self._model, self.names.index(name)
        if getattr(model, "cam_projection", getattr(model, "cam_orthographic", None))[index]:  # type: ignore[index]
            raise Error(f'the camera "{name}" is orthographic: give one with perspective')
        intrinsics = None
        if (sensor := model.cam_sensorsize[index]).all():
            pixels = np.array(size) / sensor
            shift = model.cam_intrinsic[index, 2:] * pixels * (-1, 1)
            intrinsics = np.r_[model.cam_intrinsic[index, :2] * pixels, (np.array(size) - 1) / 2 + shift]
        view = self._views[:, index]
        return Camera(view[:, :3], view[:, 3:], size, model.cam_fovy[index], intrinsics)

    def render(self, names: Sequence[str], size: tuple[int, int] = (320, 240), **effects: Any) -> dict[str, Images]:
        """Updates, and renders as Sensors.render() does."""
        self.update()
        images = self.sensors.render([self.camera(name, size) for name in names], **effects)
        return dict(zip(names, images, strict=True))
