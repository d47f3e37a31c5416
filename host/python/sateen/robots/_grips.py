"""What a gripper holds, read from the cloth's contacts with its two fingers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._arguments import Indices, Reals
from sateen.laundry._table import cloth_points
from sateen.mujoco import Coupling
from sateen.robots._limb import Limb

# Columns of the engine's contact points.
_COLLIDER, _POSITION, _NORMAL, _FORCE, _VERTEX, _VELOCITY = 0, slice(1, 4), slice(4, 7), 7, 8, slice(9, 12)
_FACING = 0.7  # the cosine between a contact's normal and the way to the other finger
_LEAST_FORCE = 0.02  # N; cloth that only leans on a finger is not held
_ASIDE = 0.002  # m


class Grip(NamedTuple):
    cloths: tuple[int, ...] = ()
    """Those between the fingers, counted within the world. Empty if it holds nothing."""
    layers: int = 0
    """Of cloth between the fingers, where they press hardest. A pleat in one sheet is two."""
    force: float = 0.0
    """N, with which the weaker finger presses towards the other."""
    slip: float = 0.0
    """m/s of the cloth along the fingers: the mean over the contacts, by their forces."""
    vertices: tuple[int, ...] = ()
    """Those nearest to the contacts, counted within the world."""


def _pierced(corners: Reals, starts: Reals, way: Reals) -> NDArray[np.bool_]:
    """(starts, triangles): whether the segment from that start by `way` passes through it."""
    own = corners - starts[:, None, None]
    sides = np.cross(own, np.roll(own, -1, axis=2))
    volumes = (sides * way).sum(axis=-1)
    whole, height = volumes.sum(axis=-1), (own[:, :, 0] * sides[:, :, 1]).sum(axis=-1)
    inside = (volumes > 0).all(axis=-1) | (volumes < 0).all(axis=-1)
    return np.asarray(inside & (height * whole >= 0) & (np.abs(height) <= np.abs(whole)))


class Touch:
    """Of worlds that all have the same cloths, which begin at the vertices `firsts`."""

    def __init__(self, coupling: Coupling, limbs: list[Limb], firsts: Indices) -> None:
        self._coupling, self._limbs, self._firsts = coupling, limbs, firsts
        sim = coupling.sim
        self._triangles = sim.triangles[: sim.triangle_offsets[1]]
        self._fingers = [[np.searchsorted(coupling.geoms, geoms) for geoms in limb.fingers] for limb in limbs]

    def grips(self, worlds: Indices) -> list[list[Grip]]:
        """For each of the worlds, of each arm. Their MjData must have its kinematics up to date."""
        sim, colliders, datas = self._coupling.sim, self._coupling.colliders, self._coupling.datas
        forces = sim.collider_wrenches[:, :3]
        grips = [[Grip()] * len(self._limbs) for _ in worlds]
        contacts = points = np.empty(0)
        for own, world in zip(grips, worlds, strict=True):
            for arm, (limb, fingers) in enumerate(zip(self._limbs, self._fingers, strict=True)):
                if not all(forces[colliders[world, finger]].any() for finger in fingers):
                    continue
                if not len(points):
                    contacts, points = self._contacts(), cloth_points(sim)
                sides = [contacts[np.isin(contacts[:, _COLLIDER], colliders[world, finger])] for finger in fingers]
                own[arm] = self._grip(sides, limb.pose(datas[world])[1][:, 1], points[world])
        return grips

    def _contacts(self) -> Reals:
        """With vertices counted within their worlds, and velocities relative to their colliders."""
        sim = self._coupling.sim
        contacts = _native.contact_points(sim._core)
        colliders = contacts[:, _COLLIDER].astype(int)
        motions, arms = sim.collider_velocities[colliders], contacts[:, _POSITION] - sim.collider_poses[colliders, :3]
        contacts[:, _VELOCITY] -= motions[:, :3] + np.cross(motions[:, 3:], arms)
        contacts[:, _VERTEX] %= self._firsts[-1]
        return contacts

    def _grip(self, sides: list[Reals], parting: Reals, points: Reals) -> Grip:
        """`parting` is the unit way from the second finger to the first."""
        pads = [side[side[:, _NORMAL] @ way > _FACING] for side, way in zip(sides, (-parting, parting), strict=True)]
        force = min(float(pad[:, _FORCE] @ np.abs(pad[:, _NORMAL] @ parting)) for pad in pads)
        if force < _LEAST_FORCE:
            return Grip()
        both = np.concatenate(pads)
        vertices = np.unique(both[:, _VERTEX].astype(np.int32))
        layers = self._layers(both, parting, points)
        cloths = np.unique(np.searchsorted(self._firsts, np.r_[vertices, layers[:, 0]], side="right") - 1)
        sliding = np.linalg.norm(np.cross(both[:, _VELOCITY], both[:, _NORMAL]), axis=1)
        slip = float(np.average(sliding, weights=both[:, _FORCE]))
        return Grip(tuple(cloths.tolist()), max(len(layers), 1), force, slip, tuple(vertices.tolist()))

    def _layers(self, contacts: Reals, parting: Reals, points: Reals) -> Indices:
        """The triangles on a line from finger to finger, where most lie."""
        middle = np.average(contacts[:, _POSITION], axis=0, weights=contacts[:, _FORCE])
        gap = np.ptp(contacts[:, _POSITION] @ parting)
        corners = points[self._triangles] - middle
        near = ((corners.min(axis=1) < 2 * gap + _ASIDE) & (corners.max(axis=1) > -2 * gap - _ASIDE)).all(axis=1)
        # The fingers may press on the very rim of a pleat, so lines beside the middle are tried too.
        across = np.cross(parting, np.eye(3)[np.abs(parting).argmin()])
        ways = np.array([across, np.cross(parting, across)])
        shifts = _ASIDE * np.array([0.01 * ways.sum(axis=0), *ways, *-ways])
        lines = _pierced(corners[near], shifts - gap * parting, 2 * gap * parting)
        return np.asarray(self._triangles[near][max(lines, key=np.count_nonzero)])
