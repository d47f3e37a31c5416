"""Carries out actions with the pickers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen._arguments import Reals
from sateen.laundry import Item
from sateen.laundry._table import cloth_points
from sateen.pickers import Pickers
from sateen.simulation import Simulation

FRAMES_PER_STEP = 6
# Along each axis, in one step at an action of 1. Like all lengths here, it is in the cloth's size.
STRIDE = 0.15
_LOW, _HIGH = np.array([-1.5, -1.5, 0]), np.array([1.5, 2, 2])
_MOST_STRETCH = 1.1
# Of an edge. Lifting a knit by a corner at full speed stays below it.
_SLIPPING_STRAIN = 1.0


def _distance_to(prop: Mapping[str, Any], points: Reals) -> Reals:
    """From a sphere, a capsule, a cylinder or a box."""
    own, turn = points - prop.get("translate", 0), -np.radians(prop.get("rotate", (0, 0, 0)))
    if angle := np.linalg.norm(turn):
        across = np.cross(turn / angle, own)
        own = own + np.sin(angle) * across + (1 - np.cos(angle)) * np.cross(turn / angle, across)
    half = np.array(prop.get("size", (0, prop.get("length", 0), 0))) / 2
    return np.asarray(np.linalg.norm(own - np.clip(own, -half, half), axis=-1) - prop.get("radius", 0))


class PickerHands:
    def __init__(self, item: Item, sim: Simulation, pickers: Pickers, props: Sequence[Mapping[str, Any]]) -> None:
        self._size = item.size
        self._flat = item.flat
        self._sim = sim
        self._pickers = pickers
        self._clearance = sim.fabric()["thickness"]
        self._props = props
        # The edges between held vertices cut the corner.
        self._prop_clearance = self._clearance + item.picker_radius / 2

    def act(self, actions: Reals) -> None:
        """`actions` is (worlds, 2, 4). Grips change first, and the pickers then move at a steady speed."""
        closed = actions[..., 3].ravel() > 0
        self._pickers.release(~closed)
        self._pickers.grab(closed)
        start = self._pickers.positions.reshape(-1, 2, 3)
        end = np.clip(start + STRIDE * self._size * actions[..., :3], self._size * _LOW, self._size * _HIGH)
        held = self._held()
        end = self._above_table(start, self._within_stretch(start, end, held), held)
        end = self._before_props(start, end, held)
        for frame in range(1, FRAMES_PER_STEP + 1):
            self._pickers.move(start + (end - start) * (frame / FRAMES_PER_STEP))
            self._sim.step()
            self._slip()

    def _held(self) -> NDArray[np.bool_]:
        """(worlds, 2, vertices)."""
        attachments = self._sim.attachments.reshape(len(self._sim), 1, -1)
        return np.asarray(attachments == self._pickers.colliders.reshape(-1, 2, 1))

    def _slip(self) -> None:
        """Where the cloth is caught or crushed, the grip that pulls hardest gives."""
        findings = self._sim.findings
        caught = np.flatnonzero((findings.strain > _SLIPPING_STRAIN) | (findings.conflicts > 0))
        if len(caught):
            pulls = np.linalg.norm(self._sim.collider_wrenches[self._pickers.colliders, :3], axis=1)
            self._pickers.release(2 * caught + pulls.reshape(-1, 2)[caught].argmax(axis=1))

    def _before_props(self, start: Reals, end: Reals, held: NDArray[np.bool_]) -> Reals:
        """A picker stops before it drives what it holds into a prop."""
        worlds, pickers, vertices = np.nonzero(held)
        shares = np.linspace(0, 1, 4 * FRAMES_PER_STEP + 1)
        ways = shares[:, None, None] * (end - start)[worlds, pickers]
        points = cloth_points(self._sim)[worlds, vertices] + ways
        distances = np.min(
            [np.full(points.shape[:2], np.inf), *(_distance_to(prop, points) for prop in self._props)], axis=0
        )
        blocked = (distances[1:] < self._prop_clearance) & (distances[1:] < distances[:-1])
        allowed = np.ones(held.shape[:2])
        np.minimum.at(allowed, (worlds, pickers), np.where(blocked.any(axis=0), shares[blocked.argmax(axis=0)], 1))
        return np.where(allowed[..., None] < 1, start + allowed[..., None] * (end - start), end)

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
