"""MuJoCo's geoms as the colliders of a scene."""

from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from sateen._arguments import Indices, Reals, whole_number
from sateen._native import Error

_Type = mujoco.mjtGeom
_ELLIPSOID_POINTS = 256
# Takes our y, along which capsules and cylinders lie, to MuJoCo's z.
_Y_TO_Z = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


def name_of(model: mujoco.MjModel, geom: int) -> str:
    return str(model.geom(geom).name or f"geom_{geom}")


def chosen_geoms(model: mujoco.MjModel, geoms: Iterable[int | str] | None) -> Indices:
    """By default, all that MuJoCo collides."""
    if geoms is None:
        colliding = (model.geom_contype | model.geom_conaffinity) != 0
        colliding[model.pair_geom1] = colliding[model.pair_geom2] = True
        chosen = np.flatnonzero(colliding).tolist()
    else:
        chosen = [geom_index(model, "geoms", geom) for geom in ([geoms] if isinstance(geoms, str) else geoms)]
    if not chosen:
        raise Error("the model has no geom that collides: name some in geoms")
    return np.unique(chosen).astype(np.int32)


def geom_index(model: mujoco.MjModel, argument: str, geom: int | str) -> int:
    if not isinstance(geom, str):
        return whole_number(argument, geom, 0, model.ngeom - 1)
    index = int(mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, geom))
    if index < 0:
        raise Error(f'{argument} names "{geom}", and the model has no such geom')
    return index


def own_axes(model: mujoco.MjModel, geoms: Indices) -> Reals:
    """(geoms, 3, 3): each collider's axes in its geom's frame."""
    lengthwise = np.isin(model.geom_type[geoms], [int(_Type.mjGEOM_CAPSULE), int(_Type.mjGEOM_CYLINDER)])
    return np.where(lengthwise[:, None, None], _Y_TO_Z, np.eye(3))


def shape_of(model: mujoco.MjModel, geom: int) -> dict[str, Any]:
    size = model.geom_size[geom]
    match _Type(model.geom_type[geom]):
        case _Type.mjGEOM_PLANE:
            return {"shape": "plane", "normal": [0, 0, 1]}
        case _Type.mjGEOM_SPHERE:
            return {"shape": "sphere", "radius": size[0]}
        case _Type.mjGEOM_CAPSULE:
            return {"shape": "capsule", "radius": size[0], "length": 2 * size[1]}
        case _Type.mjGEOM_CYLINDER:
            return {"shape": "cylinder", "radius": size[0], "length": 2 * size[1]}
        case _Type.mjGEOM_BOX:
            return {"shape": "box", "size": 2 * size}
        case _Type.mjGEOM_ELLIPSOID:
            return {"shape": "hull", "mesh": size * _spiral_on_sphere()}
        case _Type.mjGEOM_HFIELD:
            return {"shape": "mesh", "mesh": _terrain(model, model.geom_dataid[geom])}
        case _Type.mjGEOM_MESH:
            return {"shape": "hull", "mesh": _mesh(model, model.geom_dataid[geom])[0]}
        case _:
            return {"shape": "mesh", "mesh": _mesh(model, model.geom_dataid[geom])}


def _spiral_on_sphere() -> Reals:
    height = np.linspace(-1, 1, _ELLIPSOID_POINTS)
    angle = np.pi * (3 - np.sqrt(5)) * np.arange(_ELLIPSOID_POINTS)
    radius = np.sqrt(1 - height**2)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), height])


def _mesh(model: mujoco.MjModel, mesh: int) -> tuple[Reals, Indices]:
    points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    return points, model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]


def _terrain(model: mujoco.MjModel, field: int) -> tuple[Reals, Indices]:
    rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
    half_x, half_y, top, _ = model.hfield_size[field]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    heights = top * model.hfield_data[model.hfield_adr[field] :][: rows * columns]
    corner = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns], dtype=np.int32)).reshape(-1, 3)
    return np.column_stack([x.ravel(), y.ravel(), heights]), triangles
