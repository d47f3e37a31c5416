"""The scenes. Each starts from a file in scenes/, and every engine gets the same form of it."""

import json
from pathlib import Path

from examples.variant import Json, sheet_vertices

SCENES = Path(__file__).resolve().parents[2] / "scenes"


def _read(name: str) -> Json:
    lines = (SCENES / f"{name}.json").read_text().splitlines()
    scene: Json = json.loads("\n".join(line for line in lines if not line.startswith("//")))
    return scene


def _remesh(cloth: Json, spacing: float) -> None:
    """The first pin holds the near end, and the second the far one."""
    cloth["sheet"]["spacing"] = spacing
    length, width = cloth["sheet"]["size"]
    for pin, end in zip(cloth.get("pins", []), sheet_vertices(length, width, spacing)[[0, -1]], strict=False):
        pin["vertices"] = end.tolist()


def _make_isotropic(scene: Json, stretch: float) -> None:
    """Newton's VBD has no shear stiffness apart from its stretch."""
    (fabric,) = scene["fabrics"].values()
    fabric.update(stretch=stretch, shear=stretch / 2)


def flap(full: bool) -> Json:
    return _read("flap_65") | {"solver": {"self_contact": "off"}}


def hang(full: bool) -> Json:
    scene: Json = flap(full) | {"gravity": [9.81, 0, 0], "fabrics": {"calm": {"drag": 30}}}
    scene["cloths"][0]["fabric"] = "calm"
    _remesh(scene["cloths"][0], 1 / 8)
    return scene


def twist(full: bool) -> Json:
    scene = _read("twist")
    _make_isotropic(scene, 200)
    if not full:
        _remesh(scene["cloths"][0], 0.02)
        scene["time"]["frames"] = 90
    return scene


def sphere_drape(full: bool) -> Json:
    scene = _read("sphere_drape")
    _make_isotropic(scene, 40)
    if not full:
        _remesh(scene["cloths"][0], 0.03)
        scene["time"]["frames"] = 45
    return scene


CASES = {case.__name__: case for case in (hang, flap, twist, sphere_drape)}
