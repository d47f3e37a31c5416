"""Carries out actions with the pickers."""

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals
from sateen.pickers import Pickers
from sateen.simulation import Simulation
from sateen.tasks._table import Table, cloth_points

FRAMES_PER_STEP = 6
# Along each axis, in one step at an action of 1. Like all lengths here, it is in the cloth's size.
STRIDE = 0.15
_LOW, _HIGH = np.array([-1.5, -1.5, 0]), np.array([1.5, 2, 2])
_MOST_STRETCH = 1.1


class Hands:
    def __init__(self, table: Table, flat: Reals, sim: Simulation, pickers: Pickers) -> None:
        self._size = table.size
        self._flat = flat
        self._sim = sim
        self._pickers = pickers
        self._clearance = sim.fabric()["thickness"]

    def act(self, actions: Reals) -> None:
        """`actions` is (worlds, 2, 4). Grips change first, and the pickers then move at a steady speed."""
        closed = actions[..., 3].ravel() > 0
        self._pickers.release(~closed)
        self._pickers.grab(closed)
        start = self._pickers.positions.reshape(-1, 2, 3)
        end = np.clip(start + STRIDE * self._size * actions[..., :3], self._size * _LOW, self._size * _HIGH)
        held = self._sim.attachments.reshape(len(start), 1, -1) == self._pickers.colliders.reshape(-1, 2, 1)
        end = self._above_table(start, self._within_stretch(start, end, held), held)
        for frame in range(1, FRAMES_PER_STEP + 1):
            self._pickers.move(start + (end - start) * (frame / FRAMES_PER_STEP))
            self._sim.step()

    def _above_table(self, start: Reals, end: Reals, held: NDArray[np.bool_]) -> Reals:
        """A picker stops before it drives what it holds into the table."""
        lowest = np.where(held, cloth_points(self._sim)[:, None, :, 2], np.inf).min(axis=2)
        end[..., 2] = np.maximum(end[..., 2], start[..., 2] - np.maximum(lowest - self._clearance, 0))
        return end

    def _within_stretch(self, start: Reals, end: Reals, held: NDArray[np.bool_]) -> Reals:
        """Two pickers that both hold stop parting when the cloth between them is taut."""
        grips = self._flat[held.argmax(axis=2)]
        taut = _MOST_STRETCH * np.linalg.norm(grips[:, 1] - grips[:, 0], axis=1)
        most = np.maximum(taut, np.linalg.norm(start[:, 1] - start[:, 0], axis=1))
        span = end[:, 1] - end[:, 0]
        length = np.linalg.norm(span, axis=1)
        over = held[:, 0].any(axis=1) & held[:, 1].any(axis=1) & (length > most)
        back = span[over] * ((1 - most[over] / length[over]) / 2)[:, None]
        end[over] += np.stack([back, -back], axis=1)
        return end
