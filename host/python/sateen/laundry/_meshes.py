"""Laundry from a mesh, which lies down as it falls."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sateen._arguments import Indices, Reals
from sateen._native import Error
from sateen._scenes import read_scene
from sateen.laundry._cache import cached
from sateen.laundry._item import Item
from sateen.laundry._landmarks import corners_of
from sateen.laundry._table import Options, Table, centred, settled, vertex_weights

Fabric = str | Mapping[str, Any]

# A longer cloth is in other units than metres.
_LONGEST = 5.0


def _laid_down(points: Reals, weights: Reals) -> Reals:
    """Turned so that its thinnest direction is z, and the longest of its own axes is y."""
    normal = np.linalg.eigh(np.cov(points.T, aweights=weights))[1][:, 0]
    normal *= np.sign(normal[np.abs(normal).argmax()])
    axes = np.delete(np.eye(3) - np.outer(normal, normal), np.abs(normal).argmax(), axis=0)
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    along = axes[np.ptp(points @ axes.T, axis=0).argmax()]
    return centred(points @ np.column_stack([np.cross(along, normal), along, normal]))


def _item_of(source: Mapping[str, Any], size: float | None, fabric: Fabric, options: Options) -> Item:
    fabrics = {"fabric": {"base": fabric} if isinstance(fabric, str) else fabric}
    given = read_scene("mesh and fabric", {"up": "z", "fabrics": fabrics, "cloths": [source]})
    # Vertices that are in no triangle would roll about on their own.
    used, corners = np.unique(given.triangles(), return_inverse=True)
    triangles: Indices = corners.reshape(-1, 3).astype(np.int32)
    points = _laid_down(given.points()[used], vertex_weights(given.points()[used], triangles))
    length = float(np.ptp(points[:, 1]))
    if size is None and length > _LONGEST:
        raise Error(f"mesh is {length:.3g} m long: give size, the length in metres that it should have")
    size = length if size is None else float(size)
    # Rounded, as the cache's key must not hang on the last bit of an eigenvector.
    points = np.round((points - [0, 0, points[:, 2].min()]) * (size / length), 7) + 0.0
    cloth = {"mesh": (points, triangles), "fabric": "fabric", "translate": [0, 0, 0.01]}
    table = Table(cloth, fabrics, points, triangles, size, options)
    flat = cached(table, "flat", 1, lambda: settled(table.simulate(1)[0]))[0]
    return Item(cloth, fabrics, points, triangles, size, options, "sheet", flat, corners_of(flat))


def from_mesh(
    mesh: Any, size: float | None = None, fabric: Fabric = "interlock", options: Options | None = None
) -> Item:
    """A mesh file or (vertices, triangles), turned to lie on its flattest side. `size` is its length in metres."""
    return _item_of({"mesh": mesh}, size, fabric, options or Options())


def towel(
    sides: Sequence[float] = (0.3, 0.4),
    size: float | None = None,
    fabric: Fabric = "interlock",
    options: Options | None = None,
    spacing: float = 0.02,
) -> Item:
    """A rectangle, with its longer side along y. `size` scales it to that length."""
    return _item_of({"sheet": {"size": sides, "spacing": spacing}}, size, fabric, options or Options())
