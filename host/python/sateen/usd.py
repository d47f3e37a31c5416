"""Writes a result as a USD stage."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._commands.usd import SUFFIXES

try:
    from pxr import Gf, Sdf, Tf, Usd, UsdGeom, Vt

    from sateen._usd_looks import Materials
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("sateen.usd needs usd-core: pip install 'sateen[usd]'") from error

__all__ = ["export"]

_MOST_UNSAVED = 64 << 20  # bytes of points; a binary file takes them out of memory at each save


@dataclass
class _Actor:
    name: str
    kind: str
    colour: tuple[float, float, float]
    is_collider: bool
    deforms: bool
    moves: bool
    triangles: NDArray[np.int32]
    uvs: NDArray[np.float64]
    uv_triangles: NDArray[np.int32]
    atlas: NDArray[np.float64]  # per corner
    looks: list[dict[str, Any]]
    triangle_looks: NDArray[np.int32]
    segments: NDArray[np.int32]
    radii: NDArray[np.float32]


def export(result: str | os.PathLike[str], file: str | os.PathLike[str], *, frame: int | None = None) -> None:
    """Writes all frames of the result folder, or one, to a .usd, .usdc or .usda file.

    A file of that name is replaced once the new one is whole. Textures go into the folder NAME_textures beside it.
    Raises sateen.Error if either path will not do.
    """
    target = Path(file)
    suffix = target.suffix.lower()
    if suffix not in SUFFIXES:
        raise _native.Error(f"{target}: end the name in one of {', '.join(SUFFIXES)}")
    if frame is not None and abs(frame) >= 2**31:
        raise _native.Error(f"{result} has no frame {frame}")
    footage = _native.Footage(os.fspath(result), frame)
    partial = target.with_name(f"{target.stem}.partial-{os.getpid()}{suffix}")
    try:
        partial.touch()  # for the system's own words on a bad path
        _write(footage, partial, target.with_name(f"{target.stem}_textures"))
        partial.replace(target)
    except (OSError, Tf.ErrorException) as error:
        cause = error.strerror if isinstance(error, OSError) else error.args[0].commentary.strip()
        raise _native.Error(f"{target}: cannot write: {cause}; choose a folder that is there and has room") from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def _write(footage: _native.Footage, file: Path, textures: Path) -> None:
    stage = _new_stage(footage, file)
    prims = [_Prim(stage, footage, index, _Actor(**facts)) for index, facts in enumerate(footage.actors())]
    materials = Materials(stage, textures)
    for prim in prims:
        prim.dress(materials)
    unsaved = 0
    for frame in range(footage.first_frame(), footage.last_frame() + 1):
        unsaved += sum(prim.add_sample(frame) for prim in prims)
        if unsaved > _MOST_UNSAVED and file.suffix != ".usda":
            stage.Save()
            unsaved = 0
    stage.Save()


def _new_stage(footage: _native.Footage, file: Path) -> Any:
    stage = Usd.Stage.CreateNew(str(file))
    UsdGeom.SetStageUpAxis(stage, footage.up().upper())
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    stage.SetTimeCodesPerSecond(footage.fps())
    stage.SetFramesPerSecond(footage.fps())
    stage.SetStartTimeCode(footage.first_frame())
    stage.SetEndTimeCode(footage.last_frame())
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, "/sateen").GetPrim())
    return stage


class _Prim:
    """One actor on the stage. Its first frame is also its default, for readers that know no time."""

    def __init__(self, stage: Any, footage: _native.Footage, index: int, actor: _Actor) -> None:
        self._footage, self._index, self._actor = footage, index, actor
        path = _free_path(stage, actor)
        self._order: NDArray[np.int32] | slice = slice(None)
        if actor.kind == "surface":
            self._shape = _mesh(stage, path, actor)
        elif actor.kind == "particles":
            self._shape = UsdGeom.Points.Define(stage, path)
        else:
            self._order, counts = _chains(actor.segments)
            self._shape = UsdGeom.BasisCurves.Define(stage, path)
            self._shape.CreateTypeAttr(UsdGeom.Tokens.linear)
            self._shape.CreateCurveVertexCountsAttr(Vt.IntArray.FromNumpy(counts))
        if actor.kind != "surface":
            self._shape.CreateWidthsAttr(Vt.FloatArray.FromNumpy(2 * actor.radii[self._order]))
            self._shape.SetWidthsInterpolation(UsdGeom.Tokens.vertex)
        self._shape.CreateDisplayColorAttr([actor.colour])
        self._set_points(footage.first_frame(), Usd.TimeCode.Default())
        if not actor.deforms:
            self._place, self._turn = self._shape.AddTranslateOp(), self._shape.AddOrientOp()
            self._set_pose(footage.first_frame(), Usd.TimeCode.Default())

    def dress(self, materials: Materials) -> None:
        if (self._actor.triangle_looks >= 0).any():
            materials.bind(self._shape, self._actor.looks, self._actor.triangle_looks, self._actor.colour)

    def add_sample(self, frame: int) -> int:
        """Returns the bytes of points that it added."""
        if self._actor.moves:
            self._set_pose(frame, frame)
        return self._set_points(frame, frame) if self._actor.deforms else 0

    def _set_points(self, frame: int, time: Any) -> int:
        points = self._footage.points(self._index, frame)[self._order]
        reach = self._actor.radii.max(initial=0)
        extent = np.array([points.min(axis=0) - reach, points.max(axis=0) + reach])
        self._shape.GetPointsAttr().Set(Vt.Vec3fArray.FromNumpy(points), time)
        self._shape.GetExtentAttr().Set(Vt.Vec3fArray.FromNumpy(extent), time)
        return points.nbytes

    def _set_pose(self, frame: int, time: Any) -> None:
        pose = self._footage.pose(self._index, frame)
        self._place.Set(Gf.Vec3d(*pose[:3]), time)
        self._turn.Set(Gf.Quatf(*pose[3:]), time)


def _free_path(stage: Any, actor: _Actor) -> str:
    scope = "/sateen/colliders" if actor.is_collider else "/sateen/simulated"
    UsdGeom.Scope.Define(stage, scope)
    wanted = path = f"{scope}/{Tf.MakeValidIdentifier(actor.name)}"
    count = 1
    while stage.GetPrimAtPath(path):
        count += 1
        path = f"{wanted}_{count}"
    return path


def _mesh(stage: Any, path: str, actor: _Actor) -> Any:
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(actor.triangles), 3, np.int32)))
    mesh.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(actor.triangles.ravel()))
    # Subdivision would shrink layers into each other.
    mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    mesh.CreateDoubleSidedAttr(True)
    if len(actor.uv_triangles):
        _add_uvs(mesh, "st", actor.uvs, actor.uv_triangles)
    if len(actor.atlas):
        _add_uvs(mesh, "atlas", *np.unique(actor.atlas, axis=0, return_inverse=True))
    return mesh


def _add_uvs(mesh: Any, name: str, uvs: NDArray[np.float64], corners: NDArray[np.integer[Any]]) -> None:
    primvar = UsdGeom.PrimvarsAPI(mesh).CreatePrimvar(name, Sdf.ValueTypeNames.TexCoord2fArray, "faceVarying")
    primvar.Set(Vt.Vec2fArray.FromNumpy(uvs.astype(np.float32)))
    primvar.SetIndices(Vt.IntArray.FromNumpy(corners.ravel().astype(np.int32)))


def _chains(segments: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Joins each segment that starts where the last one ended. Returns the curves' vertices, and each one's count."""
    starts = np.flatnonzero(np.concatenate([[True], segments[1:, 0] != segments[:-1, 1]]))
    counts = np.diff(starts, append=len(segments)) + 1
    return np.insert(segments[:, 1], starts, segments[starts, 0]), counts.astype(np.int32)
