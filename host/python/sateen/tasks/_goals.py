"""What each task asks for. Points are (worlds, vertices, 3), and lengths in the cloth's size."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals, to_numpy
from sateen.cameras import Sensors
from sateen.tasks._table import Table

Score = tuple[Reals, NDArray[np.bool_]]


def on_plane(points: Reals) -> NDArray[np.complex128]:
    """Positions on the table as x + iy, so that a product turns them."""
    return np.asarray(points[..., 0] + 1j * points[..., 1], dtype=np.complex128)


def best_fit(shape: Any, places: Any, weights: Reals) -> tuple[Any, Any]:
    """The turn and shift for which turn * shape + shift is nearest to `places`, all on the plane."""
    shape_centre = (weights * shape).sum(axis=-1, keepdims=True)
    centre = (weights * places).sum(axis=-1, keepdims=True)
    moment = (weights * np.conj(shape - shape_centre) * (places - centre)).sum(axis=-1, keepdims=True)
    turn = np.exp(1j * np.angle(moment))
    return turn, centre - turn * shape_centre


class Goal(ABC):
    start = "flat"
    # Steps on end for which it must be met with the pickers empty.
    dwell = 2
    # The camera's.
    eye = (0.0, 0.0, 1.6)
    target = (0.0, 0.0, 0.0)

    def __init__(self, table: Table, flat: Reals, sensors: Sensors) -> None:
        """The worlds lie flat at this point."""
        self._table = table
        self._flat = flat
        self._sensors = sensors

    @staticmethod
    def props(size: float) -> list[dict[str, Any]]:
        """Further colliders."""
        return []

    def distance_to_props(self, points: Reals) -> Reals:
        return np.full(points.shape[:-1], np.inf)

    @abstractmethod
    def score(self, points: Reals) -> Score:
        """Per world: the progress, from 0 to 1, and whether the goal is met."""


class Flatten(Goal):
    start = "crumpled"

    def __init__(self, table: Table, flat: Reals, sensors: Sensors) -> None:
        super().__init__(table, flat, sensors)
        self._whole = float(to_numpy(sensors.covered_area())[0])

    def score(self, points: Reals) -> Score:
        share = np.minimum(to_numpy(self._sensors.covered_area()).astype(np.float64) / self._whole, 1)
        return share, share >= 0.9


class Fold(Goal):
    """In half, across the cloth's length. Either half may go on top, and the result may lie anywhere."""

    def score(self, points: Reals) -> Score:
        progress = np.maximum(1 - self._distance(points) / self._distance(self._flat[None]), 0)
        return progress, progress >= 0.85

    def _distance(self, points: Reals) -> Reals:
        """The mean distance from the ideal fold, where that fits best."""
        weights, places = self._table.weights, on_plane(points)
        distances = []
        for side in (1, -1):
            folded = self._flat[:, 0] + side * 1j * np.abs(self._flat[:, 1])
            turn, shift = best_fit(folded, places, weights)
            # Layers and creases have a height of their own, so only what rises beyond that counts.
            lift = np.maximum(points[..., 2] - 0.1 * self._table.size, 0)
            distances.append((weights * np.hypot(np.abs(turn * folded + shift - places), lift)).sum(axis=-1))
        return np.asarray(np.minimum(*distances), dtype=np.float64)


class Hang(Goal):
    """Over a rail that runs along x."""

    # Cloth that is merely falling reaches the table within this.
    dwell = 8
    eye = (1.7, -1.1, 1.3)
    target = (0.0, 0.45, 0.3)
    _RAIL = np.array([0, 1, 0.8])
    _RADIUS, _LENGTH = 0.04, 1.6

    @staticmethod
    def props(size: float) -> list[dict[str, Any]]:
        rail = {"name": "rail", "shape": "capsule", "radius": Hang._RADIUS * size, "length": Hang._LENGTH * size}
        return [{**rail, "friction": 0.8, "rotate": [0, 0, 90], "translate": size * Hang._RAIL}]

    def distance_to_props(self, points: Reals) -> Reals:
        size = self._table.size
        apart = points / size - self._RAIL
        apart[..., 0] -= np.clip(apart[..., 0], -self._LENGTH / 2, self._LENGTH / 2)
        return np.asarray(size * (np.linalg.norm(apart, axis=-1) - self._RADIUS))

    def score(self, points: Reals) -> Score:
        weights, places = self._table.weights, points / self._table.size
        raised = places[..., 2] > 0.1
        beyond = (weights * (places[..., 1] > self._RAIL[1])).sum(axis=-1)
        balance = 2 * np.minimum(beyond, 1 - beyond)
        progress = (weights * raised).sum(axis=-1) * (1 + balance) / 2
        return np.clip(progress, 0, 1), raised.all(axis=-1) & (balance >= 0.5)


GOALS: dict[str, type[Goal]] = {"flatten": Flatten, "fold": Fold, "hang": Hang}
