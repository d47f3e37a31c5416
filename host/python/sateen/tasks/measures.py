"""Measures of success. Points are (worlds, vertices, 3)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sateen._arguments import Reals
from sateen.laundry import Item
from sateen.tasks._task import Score, in_space, on_plane

__all__ = ["best_fit", "draped_over", "folded_like", "in_space", "on_plane", "unit"]


def unit(way: complex) -> complex:
    return complex(way / (abs(way) or 1))


def best_fit(shape: Any, places: Any, weights: Reals) -> tuple[Any, Any]:
    """The turn and shift for which turn * shape + shift is nearest to `places`, all on the plane."""
    shape_centre = (weights * shape).sum(axis=-1, keepdims=True)
    centre = (weights * places).sum(axis=-1, keepdims=True)
    moment = (weights * np.conj(shape - shape_centre) * (places - centre)).sum(axis=-1, keepdims=True)
    turn = np.exp(1j * np.angle(moment))
    return turn, centre - turn * shape_centre


def _fitted(item: Item, points: Reals, shapes: Sequence[Any]) -> tuple[Reals, Reals]:
    """Of the shape that fits best, per world: the mean distance from it, and the farthest beyond its bounding box."""
    # Layers and creases have a height of their own, so only what rises beyond that counts.
    places, lift = on_plane(points), np.maximum(points[..., 2] - 0.1 * item.size, 0)
    distances, overhangs = [], []
    for shape in shapes:
        turn, shift = best_fit(shape, places, item.weights)
        own = (places - shift) / turn
        distances.append((item.weights * np.hypot(np.abs(shape - own), lift)).sum(axis=-1))
        inside = np.clip(own.real, shape.real.min(), shape.real.max()) + 1j * np.clip(
            own.imag, shape.imag.min(), shape.imag.max()
        )
        overhangs.append(np.abs(own - inside).max(axis=-1))
    best = np.argmin(distances, axis=0)
    return np.choose(best, distances), np.choose(best, overhangs)


def folded_like(item: Item, points: Reals, shapes: Sequence[Any], least: float, overhang: float = np.inf) -> Score:
    """The progress is 1 less the mean distance from the nearest of some ideal shapes, over that when flat.

    A shape has each vertex's place on the plane, and may lie anywhere. The goal is the `least` progress, with no part
    more than `overhang` metres beyond the shape's bounding box.
    """
    distances, overhangs = _fitted(item, points, shapes)
    progress = np.maximum(1 - distances / _fitted(item, item.flat[None], shapes)[0], 0)
    return progress, (progress >= least) & (overhangs <= overhang)


def draped_over(item: Item, points: Reals, beyond: Any) -> Score:
    """All of it is off the table, with at least a quarter on each side. `beyond` marks the vertices on one."""
    raised = points[..., 2] > 0.1 * item.size
    share = (item.weights * beyond).sum(axis=-1)
    balance = 2 * np.minimum(share, 1 - share)
    progress = (item.weights * raised).sum(axis=-1) * (1 + balance) / 2
    return np.clip(progress, 0, 1), raised.all(axis=-1) & (balance >= 0.5)
