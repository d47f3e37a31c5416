"""MuJoCo's geoms as the colliders of a scene."""

from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from sateen._arguments import Indices, Reals, whole_number
from sateen._native import Error
from sateen.mujoco._surfaces import name_of

_Type = mujoco.mjtGeom
_ELLIPSOID_POINTS = 256
_MARGIN_POINTS = 48  # round each vertex of a hull; they reach 94% of the margin or more
# Takes our y, along which capsules and cylinders lie, to MuJoCo's z.
_Y_TO_Z = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])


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


def links_of(model: mujoco.MjModel, geoms: Indices, margins: Reals) -> Reals:
    """(geoms, 6): each geom, those axes as a quaternion, and how far a plane is moved along its normal."""
    turns = np.empty((len(geoms), 4))
    for turn, axes in zip(turns, own_axes(model, geoms), strict=True):
        mujoco.mju_mat2Quat(turn, axes.ravel())
    return np.column_stack([geoms, turns, margins * (model.geom_type[geoms] == int(_Type.mjGEOM_PLANE))])


def shape_of(model: mujoco.MjModel, geom: int, margin: float) -> dict[str, Any]:
    """Grown by its margin. A plane is moved by that instead, along with its pose."""
    size = model.geom_size[geom] + margin
    match _Type(model.geom_type[geom]):
        case _Type.mjGEOM_PLANE:
            return {"shape": "plane", "normal": [0, 0, 1]}
        case _Type.mjGEOM_SPHERE:
            return {"shape": "sphere", "radius": size[0]}
        case _Type.mjGEOM_CAPSULE:
            return {"shape": "capsule", "radius": size[0], "length": 2 * model.geom_size[geom, 1]}
        case _Type.mjGEOM_CYLINDER:
            return {"shape": "cylinder", "radius": size[0], "length": 2 * size[1]}
        case _Type.mjGEOM_BOX:
            return {"shape": "box", "size": 2 * size}
        case _Type.mjGEOM_ELLIPSOID:
            return {"shape": "hull", "mesh": size * _spiral_on_sphere(_ELLIPSOID_POINTS)}
        case _Type.mjGEOM_HFIELD:
            return {"shape": "mesh", "mesh": _terrain(model, model.geom_dataid[geom], margin)}
        case _Type.mjGEOM_MESH:
            shifts = margin * _spiral_on_sphere(_MARGIN_POINTS) if margin else np.zeros((1, 3))
            return {"shape": "hull", "mesh": (_hull(model, model.geom_dataid[geom])[:, None] + shifts).reshape(-1, 3)}
    if margin:
        raise Error(f'geom "{name_of(model, geom)}" is an SDF with a margin, which cloth cannot keep: set it to 0')
    return {"shape": "mesh", "mesh": mesh_of(model, model.geom_dataid[geom])}


def _spiral_on_sphere(count: int) -> Reals:
    height = np.linspace(-1, 1, count)
    angle = np.pi * (3 - np.sqrt(5)) * np.arange(count)
    radius = np.sqrt(1 - height**2)
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle), height])


def _hull(model: mujoco.MjModel, mesh: int) -> Reals:
    """The vertices of MuJoCo's own hull, which maxhullvert may have thinned out."""
    points, graph = mesh_of(model, mesh)[0], model.mesh_graphadr[mesh]
    if graph < 0:
        return points
    # The graph starts with its two counts, the vertices' places among its edges, and their numbers in the mesh.
    count = model.mesh_graph[graph]
    return np.asarray(points[model.mesh_graph[graph + 2 + count :][:count]])


def mesh_of(model: mujoco.MjModel, mesh: int) -> tuple[Reals, Indices]:
    points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    return points, model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]


def _terrain(model: mujoco.MjModel, field: int, margin: float) -> tuple[Reals, Indices]:
    """A solid, with sides down to its base."""
    rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
    half_x, half_y, top, base = model.hfield_size[field] + margin * np.array([1, 1, 0, 1])
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    heights = margin + top * model.hfield_data[model.hfield_adr[field] :][: rows * columns].astype(np.float64)
    points = np.column_stack([x.ravel(), y.ravel(), heights])
    grid = np.arange(rows * columns).reshape(rows, columns)
    upper = (grid[:-1, :-1].reshape(-1, 1) + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    rim = np.concatenate([grid[0, :-1], grid[:-1, -1], grid[-1, :0:-1], grid[:0:-1, 0]])
    feet = len(points) + np.arange(len(rim))
    next_rim, next_feet, middle = np.roll(rim, -1), np.roll(feet, -1), np.full(len(rim), feet[-1] + 1)
    lower = np.hstack([[rim, feet, next_feet], [rim, next_feet, next_rim], [feet, middle, next_feet]]).T
    floor = np.vstack([points[rim], np.zeros(3)]) * [1, 1, 0] - [0, 0, base]
    return np.vstack([points, floor]), np.vstack([upper, lower]).astype(np.int32)
