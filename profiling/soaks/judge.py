"""Looks for crossings with the IPC Toolkit, which shares nothing with Sateen."""

from typing import Any

import ipctk
import numpy as np

from examples.mesh import Floats, Mesh

GAP = 0.005  # m: a body that comes this near to itself leaves no room
HEALING = 4  # frames, in which a dent of 3 cm closes


def posed(points: Floats, pose: Floats) -> Floats:
    """`pose` is a position and a quaternion."""
    twice = 2 * np.cross(pose[4:], points)
    return np.asarray(pose[:3] + points + pose[3] * twice + np.cross(pose[4:], twice))


def _collision_mesh(meshes: list[Mesh]) -> Any:
    firsts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
    faces = np.vstack([mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=False)])
    return ipctk.CollisionMesh(np.vstack([mesh.points for mesh in meshes]), ipctk.edges(faces), faces)


class Judge:
    """Cloth counts against itself and the obstacles, but those do not count against each other."""

    def __init__(self, cloth: Mesh, obstacles: list[Mesh]) -> None:
        self._alone = _collision_mesh([cloth])
        self._all = _collision_mesh([cloth, *obstacles])
        self._all.can_collide = ipctk.make_static_obstacle_filter(len(cloth.points))

    def finds_crossing(self, cloth: Floats, obstacles: list[Floats]) -> bool:
        """With no obstacles, of the cloth alone."""
        return bool(ipctk.has_intersections(self._all if obstacles else self._alone, np.vstack([cloth, *obstacles])))


def _swollen(body: Mesh) -> Floats:
    normals = np.zeros_like(body.points)
    np.add.at(normals, body.triangles, body.normals()[:, None])
    outwards = np.sign(np.sum(normals * (body.points - body.points.mean(axis=0))))
    return np.asarray(body.points + outwards * GAP / 2 * normals / np.linalg.norm(normals, axis=1, keepdims=True))


def pinching_frames(body: Mesh, frames: Floats) -> set[int]:
    """Those in which a body passes through itself or all but does, and the few after."""
    mesh = _collision_mesh([body])
    closed = [
        index
        for index, points in enumerate(frames)
        if any(ipctk.has_intersections(mesh, each) for each in (points, _swollen(Mesh(points, body.triangles))))
    ]
    return {index + later for index in closed for later in range(HEALING + 1)}
