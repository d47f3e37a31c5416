"""Particles that come and go, and vertices as rigid spheres."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._arguments import Indices, Reals, Values, integers, naming, numbers, on_host, one_each, rows
from sateen.simulation import Simulation

Handles: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Nominated:
    """One entry for each vertex that is a rigid sphere."""

    handles: Handles
    tag: NDArray[np.int64]
    radius: Reals
    friction: Reals
    restitution: Reals
    linear_damping: Reals
    angular_damping: Reals
    spin: Reals


def _whole_numbers(name: str, values: Values) -> NDArray[np.int64]:
    array = on_host(name, values)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} holds {array.dtype.name} values: give whole numbers")
    return array.astype(np.int64).ravel()


def _columns(count: int, **values: Values) -> Reals:
    return np.column_stack([one_each(name, numbers(name, value), count) for name, value in values.items()])


class Particles:
    """The vertices of a simulation, by handles that never come to name another. A stale one raises.

    Every call that changes a world builds it anew, so give many handles to one call. The state is the simulation's:
    `save` and `restore` cover it, and `reset` undoes it. Numbers are one for all, or one for each.
    """

    def __init__(self, sim: Simulation) -> None:
        if not isinstance(sim, Simulation):
            raise TypeError(f"sim is a {type(sim).__name__}: give a sateen.Simulation")
        self._sim, self._core = sim, sim._core

    @property
    def handles(self) -> Handles:
        """One for each row of `sim.positions`, and -1 for a vertex that was removed."""
        return _native.handles(self._core)

    def vertices(self, handles: Values) -> Indices:
        """Their rows in `sim.positions`."""
        chosen = _whole_numbers("handles", handles)
        with naming("handles"):
            return _native.vertices_of(self._core, chosen)

    def add(
        self,
        positions: Values,
        worlds: Values = 0,
        *,
        velocities: Values = (0, 0, 0),
        mass: Values = 0.001,
        radius: Values = 0.005,
        friction: Values = 0.4,
    ) -> Handles:
        """Loose particles. `worlds` is the world of each, or one for all."""
        points = np.atleast_2d(numbers("positions", positions))
        count = points.size // 3
        owners = one_each("worlds", integers("worlds", worlds, len(self._sim)), count)
        table = np.hstack(
            [
                rows("positions", points, count, 3),
                rows("velocities", velocities, count, 3),
                _columns(count, mass=mass, radius=radius, friction=friction),
            ]
        )
        return _native.add_particles(self._core, owners, table)

    def remove(self, handles: Values) -> None:
        """With the triangles and links at them. Their rows stay, and no longer move."""
        chosen = _whole_numbers("handles", handles)
        with naming("handles"):
            _native.remove_particles(self._core, chosen)

    def nominate(
        self,
        handles: Values,
        radius: Values,
        *,
        friction: Values = 0.4,
        restitution: Values = 0,
        linear_damping: Values = 0,
        angular_damping: Values = 0,
        tag: Values = 0,
    ) -> None:
        """Makes them rigid spheres, or changes the spheres that they are."""
        chosen = _whole_numbers("handles", handles)
        table = _columns(
            len(chosen),
            radius=radius,
            friction=friction,
            restitution=restitution,
            linear_damping=linear_damping,
            angular_damping=angular_damping,
        )
        _native.nominate(self._core, chosen, table, one_each("tag", _whole_numbers("tag", tag), len(chosen)))

    def make_ordinary(self, handles: Values) -> None:
        """Those that are no spheres stay as they are."""
        chosen = _whole_numbers("handles", handles)
        with naming("handles"):
            _native.make_ordinary(self._core, chosen)

    @property
    def nominated(self) -> Nominated:
        handles, tags, table = _native.nominated(self._core)
        radius, friction, restitution, linear, angular = table[:, :5].T
        return Nominated(handles, tags, radius, friction, restitution, linear, angular, table[:, 5:])
