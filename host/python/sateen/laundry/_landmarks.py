"""Names for the vertices by which people take hold of laundry. Left is the wearer's, which lies towards +x."""

import numpy as np

from sateen._arguments import Indices, Reals

# On a body 1.72 m tall, in m.
_CHEST, _WAIST, _KNEE = 1.3, 1.0, 0.7
_SHOULDER = (0.19, 1.42)
_HALF_HIPS, _HALF_NECK, _ARMHOLE = 0.36, 0.1, 0.27
_NARROWEST = 0.012  # an opening's spread across its length; a wrist's is 0.018
_SIDES = {"left": 1, "right": -1}


def _farthest(flat: Reals, among: Indices, x: float, y: float) -> int:
    return int(among[np.argmax(flat[among, :2] @ (x, y))])


def _nearest(points: Reals, among: Indices, place: Reals | tuple[float, ...]) -> int:
    return int(among[np.linalg.norm(points[among, : len(place)] - place, axis=1).argmin()])


def corners_of(flat: Reals) -> dict[str, int]:
    """Anticlockwise from (-x, -y)."""
    every = np.arange(len(flat), dtype=np.int32)
    ways = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    corners = {f"corner_{k}": _farthest(flat, every, *way) for k, way in enumerate(ways)}
    return corners | {"centre": _nearest(flat, every, (0, 0))}


def _edges(triangles: Indices) -> Indices:
    """Once for each triangle that has it."""
    return np.sort(np.column_stack([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()]), axis=1)


def openings_of(triangles: Indices) -> list[Indices]:
    """The vertices of each connected run of hems."""
    distinct, uses = np.unique(_edges(triangles), axis=0, return_counts=True)
    hems = distinct[uses == 1]
    runs = np.arange(triangles.max() + 1)
    while (runs[hems[:, 0]] != runs[hems[:, 1]]).any():
        np.minimum.at(runs, hems, runs[hems].min(axis=1, keepdims=True))
    rim = np.unique(hems).astype(np.int32)
    return [rim[runs[rim] == run] for run in np.unique(runs[rim])]


def _admits_a_limb(rim: Reals) -> bool:
    """A button's rim and a pocket's mouth do not."""
    return bool(np.linalg.eigvalsh(np.cov(rim.T, bias=True))[1] > _NARROWEST**2)


def _middle(flat: Reals, rim: Indices, ends: tuple[int, int], way: int) -> int:
    """Of the rim, half way between two of its vertices, and as far as it goes along y that way."""
    aside = np.abs(flat[rim, 0] - flat[list(ends), 0].mean())
    return int(rim[np.argmin(4 * aside - way * flat[rim, 1])])


def _round_the_trunk(placed: Reals, openings: list[Indices]) -> list[Indices]:
    """Those that lie to both sides of the body's middle, from the lowest up."""
    both = [rim for rim in openings if placed[rim, 0].min() < 0 < placed[rim, 0].max()]
    return sorted(both or openings, key=lambda rim: placed[rim, 1].mean())


def _upper(flat: Reals, placed: Reals, openings: list[Indices]) -> dict[str, int]:
    every, neck = np.arange(len(flat), dtype=np.int32), _round_the_trunk(placed, openings)[-1]
    # The middle of its back.
    marks = {"collar": int(neck[np.argmin(5 * np.abs(placed[neck, 0]) - 2 * placed[neck, 1] + placed[neck, 2])])}
    for side, sign in _SIDES.items():
        marks[f"{side}_shoulder"] = _nearest(placed, every, (sign * _SHOULDER[0], _SHOULDER[1]))
        outer = [rim for rim in openings if (sign * placed[rim, 0]).min() > _HALF_NECK and placed[rim, 1].max() > _KNEE]
        cuff = max(outer, key=lambda rim: (sign * placed[rim, 0]).mean(), default=None)
        if cuff is not None and (sign * placed[cuff, 0]).mean() > _ARMHOLE:
            marks[f"{side}_cuff"] = _farthest(flat, cuff, sign, 1)
            marks[f"{side}_inner_cuff"] = _farthest(flat, cuff, -sign, -1)
    return marks


def _legs(placed: Reals, openings: list[Indices]) -> dict[str, Indices]:
    """The lowest opening on each side, if both sides have one of their own."""
    legs = {}
    for side, sign in _SIDES.items():
        own = [
            rim
            for rim in openings
            if placed[rim, 1].max() < _WAIST
            and 0.25 * np.ptp(placed[rim, 0]) < sign * placed[rim, 0].mean() < _HALF_HIPS
        ]
        if own:
            legs[side] = min(own, key=lambda rim: placed[rim, 1].mean())
    return legs if len(legs) == 2 else {}


def _crotch(flat: Reals, triangles: Indices, left: int, right: int) -> int:
    """Where the legs first join, going up. They may overlap lower down, so it follows the mesh."""
    roots = list(range(len(flat)))

    def root(vertex: int) -> int:
        while roots[vertex] != vertex:
            roots[vertex] = roots[roots[vertex]]
            vertex = roots[vertex]
        return vertex

    edges = _edges(triangles)
    for a, b in edges[np.argsort(flat[edges, 1].max(axis=1), kind="stable")].tolist():
        roots[root(a)] = root(b)
        if root(left) == root(right):
            break
    return int(a if flat[a, 1] > flat[b, 1] else b)


def landmarks_of(flat: Reals, placed: Reals, triangles: Indices) -> tuple[str, dict[str, int]]:
    """The garment's kind too. `placed` is where its pattern puts each vertex, round a body 1.72 m tall."""
    every = np.arange(len(flat), dtype=np.int32)
    openings = [rim for rim in openings_of(triangles) if _admits_a_limb(placed[rim])] or [every]
    is_upper, legs = placed[:, 1].max() > _CHEST, _legs(placed, openings)
    marks = {"centre": _nearest(flat, every, (0, 0))}
    if is_upper:
        marks |= _upper(flat, placed, openings)
    else:
        waist = _round_the_trunk(placed, openings)[-1]
        marks |= {f"{side}_waist": _farthest(flat, waist, sign, 1) for side, sign in _SIDES.items()}
        marks["waist"] = _middle(flat, waist, (marks["left_waist"], marks["right_waist"]), 1)
    hem = _round_the_trunk(placed, openings)[0]
    for side, sign in _SIDES.items():
        marks[f"{side}_hem"] = _farthest(flat, legs.get(side, hem), sign, -0.5)
        if legs:
            marks[f"{side}_inner_hem"] = _farthest(flat, legs[side], -sign, -0.5)
    if legs:
        return "jumpsuit" if is_upper else "trousers", marks | {
            "crotch": _crotch(flat, triangles, marks["left_hem"], marks["right_hem"])
        }
    marks["hem"] = _middle(flat, hem, (marks["left_hem"], marks["right_hem"]), -1)
    return ("dress" if placed[hem, 1].min() < _KNEE else "top") if is_upper else "skirt", marks
