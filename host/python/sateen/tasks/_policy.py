"""A scripted demonstrator for the pickers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen._native import Error
from sateen.tasks._environments import unwrapped
from sateen.tasks._picker_hands import STRIDE
from sateen.tasks._rig import Observation
from sateen.tasks.measures import best_fit, in_space, on_plane

# In the cloth's size.
_PACE = 0.1  # per step, while it carries
_ARCH = 0.2  # the height half way over; a higher one peels up more than half of a firm cloth
_DROP = 0.06  # the height at which it lets go
_NEAR = 0.02


class FoldingPolicy:
    """Takes two corners of a flat cloth and lays them over the other half.

    It acts on the observation alone, of one world or of many, and remembers nothing.
    """

    def __init__(self, env: Any) -> None:
        inner = unwrapped(env)
        task = inner._episodes.task
        if task.settings.robot != "pickers":
            raise Error("env has a robot, and this policy moves pickers: use Expert(env)")
        self._size = task.item.size
        self._reach = task.item.picker_radius / self._size
        self._plan = on_plane(task.item.flat[inner.key_points]) / self._size
        # The half that stays tells where the cloth lies.
        staying = self._plan.imag > 0
        if staying.sum() < 2 or (self._plan[:2].imag >= 0).any():
            raise Error("env has a cloth without two corners at each end, which this policy needs")
        self._weights = staying / staying.sum()

    def __call__(self, observation: Observation) -> NDArray[np.float32]:
        keys, pickers = (observation[name].astype(np.float64) / self._size for name in ("key_points", "pickers"))
        corners, holding = keys[..., :2, :], observation["holding"] > 0
        turn, shift = best_fit(self._plan, on_plane(keys), self._weights)
        goals = turn * np.conj(self._plan[:2]) + shift
        whole = -2 * self._plan[:2].imag
        away = on_plane(corners) - goals
        left = np.abs(away)

        done = np.where(holding, left < _NEAR, left < whole / 2).all(axis=-1, keepdims=True)
        arrived = np.linalg.norm(corners - pickers, axis=-1) < self._reach / 4
        closed = ~done & (holding | arrived)
        carrying = closed.all(axis=-1, keepdims=True)

        # Both corners cover the same share of their ways, along an arch.
        share = np.clip(((left - _PACE) / whole).mean(axis=-1, keepdims=True), 0, 1)
        heights = _DROP + (_ARCH * whole - _DROP) * np.sqrt(4 * share * (1 - share))
        carry = in_space(goals + share * turn * (self._plan[:2] - np.conj(self._plan[:2])), heights) - corners
        fetch = np.where(closed[..., None], 0, corners - pickers)
        moves = np.where(done[..., None], [0, 0, STRIDE], np.where(carrying[..., None], carry, fetch)) / STRIDE
        moves /= np.maximum(np.abs(moves).max(axis=-1, keepdims=True), 1)
        actions = np.concatenate([moves, np.where(closed, 1, -1)[..., None]], axis=-1)
        return actions.reshape(*actions.shape[:-2], 8).astype(np.float32)
