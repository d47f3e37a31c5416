"""Laundry from a sewing pattern, and the folder that keeps it."""

import contextlib
import errno
import json
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sateen import results
from sateen._arguments import Reals, numbers
from sateen._native import Error
from sateen._scenes import read_scene
from sateen.fabric import read as read_fabric
from sateen.laundry._cache import cached_path
from sateen.laundry._item import Item
from sateen.laundry._landmarks import landmarks_of
from sateen.laundry._spreading import spread
from sateen.laundry._table import Options, Table, centred, settled
from sateen.looks import Texture
from sateen.results import File

VERSION = 1
_PATTERNS = Path(__file__).parent / "patterns"
_FACTS, _MESH = "laundry.json", "garment.obj"
_BODY_HEIGHT = 1.72  # m, for which the landmarks' measures hold
# A garment that does not suit the body is still good laundry.
_HARMLESS = ("ok", "slid_off", "does_not_fit", "misworn", "crossed_collider", "overstretched")
_KEPT_KEYS = ("repair", "fabric", "panels", "rest", "grain", "links", "folds", "stiffeners")


def _rewrite_mesh(source: Path, target: Path, points: Reals, scale: float = 1) -> None:
    """An OBJ file that the engine wrote, with other vertices and with its UVs scaled."""
    rows = iter(points.tolist())
    lines = source.read_text(encoding="utf-8").splitlines()
    for index, line in enumerate(lines):
        if line.startswith("v "):
            lines[index] = "v {:.9g} {:.9g} {:.9g}".format(*next(rows))
        elif line.startswith("vt "):
            lines[index] = "vt {:.9g} {:.9g}".format(*(scale * float(word) for word in line.split()[1:3]))
    target.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _scaled_links(links: Sequence[Mapping[str, Any]], scale: float) -> list[dict[str, Any]]:
    return [{**link, **({"length": scale * link["length"]} if link.get("length") else {})} for link in links]


def _looks_of(drape: results.Result, folder: Path) -> dict[str, dict[str, Any]]:
    """By panel. Their pictures are copied."""
    if "look" not in drape.arrays:
        return {}
    looks = json.loads((drape.folder / "looks.json").read_bytes())["looks"]
    panel, faces, chosen = "", iter(drape.array("look").tolist()), {}
    for line in (drape.folder / "meshes/cloth_0.obj").read_text(encoding="utf-8").splitlines():
        if line.startswith("g "):
            panel = line[2:]
        elif line.startswith("f ") and (index := next(faces)) >= 0:
            chosen[panel] = looks[index]
    for image in {look["image"] for look in chosen.values() if "image" in look}:
        shutil.copyfile(drape.folder / image, folder / Path(image).name)
    return {
        panel: {"image": Path(look["image"]).name, "width": look["repeat"][0]} if "image" in look else look
        for panel, look in chosen.items()
    }


def _lay_out(drape: results.Result, folder: Path, length: float | None, options: Options) -> dict[str, Any]:
    """Writes the mesh and the pictures, and returns the facts."""
    scene = json.loads((drape.folder / "scene.json").read_bytes())
    body = read_scene("body", {"cloths": [{"mesh": drape.folder / scene["colliders"][0]["mesh"]}]}).points()
    triangles, placed = np.array(drape.triangles), drape.array("box").astype(np.float64)
    scale = 1.0 if length is None else length / float(np.ptp(placed[:, 1]))
    # The body's front is +z, so the garment is on its back as it is.
    points = scale * drape.positions.astype(np.float64)
    points[:, 2] += 0.01 - points[:, 2].min()
    entry = {key: value for key, value in scene["cloths"][0].items() if key in _KEPT_KEYS}
    entry["links"] = _scaled_links(entry.get("links", ()), scale)
    cloth = {**entry, "mesh": folder / _MESH}
    _rewrite_mesh(drape.folder / scene["cloths"][0]["mesh"], cloth["mesh"], points, scale)
    thickness = max(fabric["thickness"] for fabric in scene["fabrics"].values())
    points = centred(spread(cloth, points, triangles, scale * placed, thickness, options))
    _rewrite_mesh(cloth["mesh"], cloth["mesh"], points)
    flat = settled(Table(cloth, scene["fabrics"], points, triangles, 1, options).simulate(1)[0])[0]
    _rewrite_mesh(cloth["mesh"], cloth["mesh"], flat)
    feet = np.array([(body[:, 0].min() + body[:, 0].max()) / 2, body[:, 1].min(), 0])
    kind, landmarks = landmarks_of(flat, (placed - feet) * _BODY_HEIGHT / np.ptp(body[:, 1]), triangles)
    facts = {"kind": kind, "landmarks": landmarks, "looks": _looks_of(drape, folder)}
    return {"version": VERSION, **facts, "cloth": entry, "fabrics": scene["fabrics"]}


def from_pattern(
    pattern: File,
    out: File,
    *,
    length: float | None = None,
    resolution: float = 0.03,
    body: File = "mannequin",
    options: Options | None = None,
    **drape: Any,
) -> Item:
    """Sews a pattern round a body, lays it flat, and keeps it in the new folder `out`.

    `length` scales it to about that many metres from top to hem, and `resolution` is its edges' length before that.
    Other keywords are those of sateen.drape(), such as `fabric` and `look`.
    """
    options, target = options or Options(), Path(out).resolve()
    if length is not None and (numbers("length", length).ndim or not 0.05 <= length <= 5):
        raise Error(f"length is {length}: give from 0.05 to 5 m")
    if target.exists():
        raise FileExistsError(errno.EEXIST, "it exists; name a new folder", os.fspath(out))
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".sateen-", dir=target.parent) as work:
        folder = Path(work, "laundry")
        folder.mkdir()
        where: dict[str, Any] = {"resolution": resolution, "device": options.device, "threads": options.threads}
        sewn = results.drape(pattern, body, Path(work, "drape"), **where, **drape)
        try:
            for fault in [sewn.status, *sewn.report["drape"]["faults"]]:
                if fault not in _HARMLESS:
                    raise Error(
                        f'its drape ended as "{fault}"; try a finer resolution, or the body that it was cut for'
                    )
            facts = _lay_out(sewn, folder, length, options)
        except Error as error:
            raise Error(f"{os.fspath(pattern)}: {error}") from None
        (folder / _FACTS).write_text(json.dumps(facts, indent=1), encoding="utf-8")
        folder.replace(target)
    return load(target, options)


def _vertex(landmark: str, value: Any, count: int) -> int:
    if value not in range(count):
        raise Error(f"the landmark {landmark!r} is {value!r}: give a vertex from 0 to {count - 1}")
    return int(value)


def load(folder: File, options: Options | None = None) -> Item:
    """What from_pattern() or `sateen laundry` wrote."""
    home = Path(folder).absolute()
    try:
        facts = json.loads((home / _FACTS).read_bytes())
        if facts["version"] > VERSION:
            raise Error("it is from a later release of Sateen; upgrade to open it")
        cloth, fabrics = {**facts["cloth"], "mesh": home / _MESH}, facts["fabrics"]
        scene = read_scene(_MESH, {"up": "z", "fabrics": fabrics, "cloths": [cloth]})
        flat = scene.points()
        landmarks = {name: _vertex(name, vertex, len(flat)) for name, vertex in facts["landmarks"].items()}
        textures: dict[str | None, Texture] = {
            panel: Texture(home / look["image"], look["width"]) if "image" in look else Texture(look["colour"])
            for panel, look in facts["looks"].items()
        }
        shape = flat, scene.triangles(), float(np.ptp(flat[:, 1]))
        return Item(cloth, fabrics, *shape, options or Options(), facts["kind"], flat, landmarks, textures)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"{_FACTS} lacks the key {error}" if isinstance(error, KeyError) else error
        raise Error(f"{os.fspath(folder)} holds no laundry that can be read: {cause}") from None


def _built_in(
    name: str, resolution: float, length: float, fabric: str | Mapping[str, Any], options: Options | None
) -> Item:
    options, pattern = options or Options(), _PATTERNS / f"{name}.json"
    keys = read_fabric(fabric)
    folder = cached_path(options, name, f"{VERSION} {pattern.read_text()} {length} {keys} {options.quality}")
    if folder.exists():
        with contextlib.suppress(Error):
            return load(folder, options)
        shutil.rmtree(folder, ignore_errors=True)
    settings = {f"fabrics.own.{key}": value for key, value in keys.items()}
    try:
        return from_pattern(
            pattern, folder, length=length, resolution=resolution, options=options, fabric="own", set=settings
        )
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTEMPTY):
            raise Error(f"{error}; give cache another folder") from None
        return load(folder, options)  # another process was first


def tshirt(length: float = 0.42, fabric: str | Mapping[str, Any] = "interlock", options: Options | None = None) -> Item:
    """By default a toddler's, which two small arms can reach across."""
    return _built_in("tshirt", 0.04, length, fabric, options)


def trousers(
    length: float = 0.46, fabric: str | Mapping[str, Any] = "rib_knit", options: Options | None = None
) -> Item:
    """By default a toddler's."""
    return _built_in("trousers", 0.033, length, fabric, options)
