"""Measures of success. Points are (worlds, vertices, 3)."""

from typing import Any

import numpy as np

from sateen._arguments import Reals
from sateen.laundry import Item
from sateen.tasks._task import Score, in_space, on_plane

__all__ = ["best_fit", "draped_over", "folded_like", "in_space", "on_plane"]


def best_fit(shape: Any, places: Any, weights: Reals) -> tuple[Any, Any]:
    """The turn and shift for which turn * shape + shift is nearest to `places`, all on the plane."""
    shape_centre = (weights * shape).sum(axis=-1, keepdims=True)
    centre = (weights * places).sum(axis=-1, keepdims=True)
    moment = (weights * np.conj(shape - shape_centre) * (places - centre)).sum(axis=-1, keepdims=True)
    turn = np.exp(1j * np.angle(moment))
    return turn, centre - turn * shape_centre


def _distance(item: Item, points: Reals, shapes: tuple[Any, ...]) -> Reals:
    places = on_plane(points)
    # Layers and creases have a height of their own, so only what rises beyond that counts.
    lift = np.maximum(points[..., 2] - 0.1 * item.size, 0)
    distances = []
    for shape in shapes:
        turn, shift = best_fit(shape, places, item.weights)
        distances.append((item.weights * np.hypot(np.abs(turn * shape + shift - places), lift)).sum(axis=-1))
    return np.asarray(np.min(distances, axis=0), dtype=np.float64)


def folded_like(item: Item, points: Reals, *shapes: Any) -> Reals:
    """1 less the mean distance from the nearest of some ideal shapes, over that when flat, and at least 0.

    A shape has each vertex's place on the plane, and may lie anywhere.
    """
    return np.maximum(1 - _distance(item, points, shapes) / _distance(item, item.flat[None], shapes), 0)


def draped_over(item: Item, points: Reals, beyond: Any) -> Score:
    """All of it is off the table, with at least a quarter on each side. `beyond` marks the vertices on one."""
    raised = points[..., 2] > 0.1 * item.size
    share = (item.weights * beyond).sum(axis=-1)
    balance = 2 * np.minimum(share, 1 - share)
    progress = (item.weights * raised).sum(axis=-1) * (1 + balance) / 2
    return np.clip(progress, 0, 1), raised.all(axis=-1) & (balance >= 0.5)
