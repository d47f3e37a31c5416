"""Spheres that grab cloth and let it go."""

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Indices, Reals, Stream, Values, numbers, rows, selection, wait_for
from sateen._native import Error
from sateen.simulation import Simulation, _owners, _read_only


class Pickers:
    """Sphere colliders as grippers, for all worlds at once. With `"solid": false` they pass through what they miss.

    They keep no state of their own, so the simulation's save, restore and reset cover them. The argument `pickers`
    takes indices into `colliders` or a mask, and None means all.
    """

    def __init__(self, sim: Simulation, colliders: Values, margin: float = 0.005) -> None:
        """`colliders` are indices, a mask or names. A picker reaches `margin` metres beyond its surface."""
        if not isinstance(sim, Simulation):
            raise TypeError(f"sim is a {type(sim).__name__}: give a sateen.Simulation")
        extra = numbers("margin", margin)
        if extra.ndim or extra < 0:
            raise Error(f"margin is {margin}: give one distance of 0 or more")
        chosen = sim._colliders(colliders)
        radii = np.array([radius for scene in sim._core.scenes() for radius in scene.sphere_radii])[chosen]
        for collider in chosen[radii == 0][:1]:
            raise Error(f'colliders names {collider}, "{sim.collider_names[collider]}", which is not a sphere')
        self._sim = sim
        self._reach = radii + extra
        self._worlds = _owners(sim.collider_offsets, chosen)
        # Counted within their worlds, which stays true when a coupling adds colliders.
        self._own = chosen - sim.collider_offsets[self._worlds]

    def __len__(self) -> int:
        return len(self._own)

    @property
    def colliders(self) -> Indices:
        """Each picker's index among the simulation's colliders."""
        return _read_only(self._sim.collider_offsets[self._worlds] + self._own)

    @property
    def positions(self) -> Reals:
        """(pickers, 3)."""
        return self._sim.collider_poses[self.colliders, :3]

    @property
    def holding(self) -> NDArray[np.bool_]:
        """Per picker: whether it holds a vertex."""
        attachments = self._sim.attachments
        return np.isin(self.colliders, attachments[attachments >= 0])

    def move(self, positions: Values, pickers: Values | None = None, *, stream: Stream = None) -> None:
        """Takes them there over the next frame, with what they hold."""
        wait_for(stream)
        chosen = self.colliders[selection("pickers", pickers, len(self))]
        self._sim.move_colliders(rows("positions", positions, len(chosen), 3), chosen)

    def grab(self, pickers: Values | None = None, *, stream: Stream = None) -> None:
        """Each that is empty takes all vertices within its reach, but for those that are pinned or held."""
        wait_for(stream)
        chosen = selection("pickers", pickers, len(self))
        chosen = chosen[~self.holding[chosen]]
        if not len(chosen):
            return
        sim, colliders = self._sim, self.colliders[chosen]
        scenes, times, holders = sim._core.scenes(), sim.time, sim.attachments
        taken = []
        for collider, world, found in zip(
            colliders, self._worlds[chosen], sim._core.vertices_near(colliders, self._reach[chosen]), strict=True
        ):
            near = np.array(found, dtype=np.int32)
            pinned = np.isin(near - sim.offsets[world], scenes[world].pinned(times[world]))
            taken.append(near[~pinned & (holders[near] < 0)])
            holders[taken[-1]] = collider
        vertices = np.concatenate(taken)
        sim.attach(vertices, holders[vertices])

    def release(self, pickers: Values | None = None, *, stream: Stream = None) -> None:
        """Lets go of what they hold."""
        wait_for(stream)
        chosen = self.colliders[selection("pickers", pickers, len(self))]
        self._sim.detach(np.isin(self._sim.attachments, chosen))
