"""How good a run is, from its frames alone and in the same way for every engine."""

from pathlib import Path
from typing import Any

import ipctk
import numpy as np
from scipy.spatial import KDTree

from examples.mesh import Floats, Mesh
from peers.problem import Problem

ROPE = np.loadtxt(
    Path(__file__).parents[2] / "host/apps/bench/rope_swing.csv", comments="//", delimiter=",", usecols=range(3)
)
TOUCHING = 2  # thicknesses between layers


def flap_error(problem: Problem, frames: Floats) -> float:
    """The farthest that the centre of mass is from the rope's, in m."""
    centres = np.average(frames, axis=1, weights=problem.masses())
    return max(float(np.linalg.norm(centres[round(time * problem.fps)] - [*at, 0])) for time, *at in ROPE)


def hang_error(problem: Problem, frames: Floats) -> float:
    """How far the hem's drop is from rho g L² / 2K, as a share of that."""
    along = problem.mesh.points[:, 0]
    exact = problem.fabric.density * problem.gravity[0] * np.ptp(along) ** 2 / (2 * problem.fabric.stretch)
    return float(abs((frames[-1, along == along.max(), 0].mean() - along.max()) / exact - 1))


def worst_stretch(problem: Problem, frames: Floats) -> float:
    """The most by which any edge is longer than at rest in any frame, as a share of that."""
    a, b = ipctk.edges(problem.mesh.triangles).T
    rest = np.linalg.norm(problem.mesh.points[a] - problem.mesh.points[b], axis=-1)
    return float((np.linalg.norm(frames[:, a] - frames[:, b], axis=-1) / rest).max() - 1)


def distance_to(converged: Floats, problem: Problem, frames: Floats) -> float:
    """The mean distance of the cloth from where it is in a converged run, in the worst frame, in m."""
    return float(np.average(np.linalg.norm(frames - converged, axis=-1), axis=1, weights=problem.masses()).max())


def _collision_mesh(problem: Problem) -> Any:
    return ipctk.CollisionMesh(problem.mesh.points, ipctk.edges(problem.mesh.triangles), problem.mesh.triangles)


def crossed_frames(problem: Problem, frames: Floats) -> int:
    mesh = _collision_mesh(problem)
    return sum(ipctk.has_intersections(mesh, frame) for frame in frames)


def touching_frames(problem: Problem, frames: Floats) -> int:
    mesh, count = _collision_mesh(problem), 0
    for frame in frames:
        pairs = ipctk.NormalCollisions()
        pairs.build(mesh, frame, TOUCHING * problem.fabric.thickness)
        count += len(pairs) > 0
    return count


def _depth_in(body: Mesh, frames: Floats) -> float:
    """By the planes of the nearest faces. A point is inside only if it is behind them all."""
    centres, normals = body.points[body.triangles].mean(axis=1), body.normals()
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    points = frames.reshape(-1, 3)
    _, nearest = KDTree(centres).query(points, k=4)
    return -float(((points[:, None] - centres[nearest]) * normals[nearest]).sum(axis=-1).max(axis=1).min())


def collider_depth(problem: Problem, frames: Floats) -> float:
    """The deepest that any vertex is inside a collider, in m."""
    if problem.body is not None:
        return max(_depth_in(problem.body, frames), 0)
    depth = 0.0
    for collider in problem.colliders:
        offsets = frames - collider["translate"]
        plane = collider["shape"] == "plane"
        heights = offsets[..., 1] if plane else np.linalg.norm(offsets, axis=-1) - collider["radius"]
        depth = max(depth, -float(heights.min()))
    return depth


def pin_error(problem: Problem, frames: Floats) -> float:
    """The farthest that a pinned vertex is from where the scene puts it, in m."""
    if not problem.pins:
        return 0
    return float(np.linalg.norm(frames[1:, problem.pinned()] - problem.pin_path(1), axis=-1).max())
