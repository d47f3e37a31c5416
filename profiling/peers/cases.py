"""The scenes. Each starts from a file in scenes/, and every engine gets the same form of it."""

import json
import subprocess
from pathlib import Path

from examples.variant import Json, sheet_vertices

SCENES = Path(__file__).resolve().parents[2] / "scenes"
WORN = "worn"


def _read(name: str) -> Json:
    lines = (SCENES / f"{name}.json").read_text().splitlines()
    scene: Json = json.loads("\n".join(line for line in lines if not line.startswith("//")))
    return scene


def remesh(cloth: Json, spacing: float) -> None:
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
    remesh(scene["cloths"][0], 1 / 8)
    return scene


def twist(full: bool) -> Json:
    scene = _read("twist")
    _make_isotropic(scene, 200)
    remesh(scene["cloths"][0], 0.004)
    scene["time"]["frames"] = 120 if full else 48
    return scene


def sphere_drape(full: bool) -> Json:
    scene = _read("sphere_drape")
    _make_isotropic(scene, 40)
    remesh(scene["cloths"][0], 0.009)
    scene["time"]["frames"] = 90 if full else 27
    return scene


def dress(full: bool) -> Json:
    """Gravity leans by 30 degrees, and swings the skirt against the legs. It starts from what `put_on_dress` leaves."""
    return {
        "time": {"frames": 60 if full else 20},
        "gravity": [4.905, -8.496, 0],
        "fabrics": {"knit": {"stretch": 100, "shear": 50, "drag": 2}},
        "cloths": [{"mesh": f"{WORN}/final.obj", "fabric": "knit"}],
        "colliders": [{"shape": "mesh", "mesh": f"{WORN}/meshes/collider_0.obj", "friction": 0.9}],
    }


def put_on_dress(program: Path, folder: Path) -> None:
    """Into the folder of the scene."""
    command: list[str | Path] = [
        program,
        "drape",
        SCENES / "garments/dress.json",
        "--body",
        "mannequin",
        "-o",
        folder / WORN,
    ]
    subprocess.run([*command, "--device", "cpu"], capture_output=True, check=True)


CASES = {case.__name__: case for case in (hang, flap, twist, sphere_drape, dress)}
