"""A drape's looks as UsdPreviewSurface materials."""

import hashlib
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pxr import Gf, Sdf, UsdGeom, UsdShade, Vt

_TYPES = Sdf.ValueTypeNames


class Materials:
    """Those of one stage, whose pictures go into a folder beside its file."""

    def __init__(self, stage: Any, textures: Path) -> None:
        self._stage, self._textures = stage, textures

    def bind(
        self, mesh: Any, looks: list[dict[str, Any]], triangle_looks: NDArray[np.int32], dye: tuple[float, float, float]
    ) -> None:
        """Gives the mesh a subset for each look. Triangles with look -1 have the dye."""
        looks = [*looks, {"colour": dye, "picture": b""}]
        colours = np.array([look["colour"] for look in looks], np.float32)
        mesh.CreateDisplayColorPrimvar(UsdGeom.Tokens.uniform).Set(Vt.Vec3fArray.FromNumpy(colours[triangle_looks]))
        binding = UsdShade.MaterialBindingAPI.Apply(mesh.GetPrim())
        UsdGeom.Scope.Define(self._stage, "/sateen/materials")
        used = np.unique(triangle_looks)
        for index in used:
            name = f"look_{index}" if index >= 0 else "dye"
            material = self._material(f"/sateen/materials/{mesh.GetPrim().GetName()}_{name}", looks[index])
            faces = Vt.IntArray.FromNumpy(np.flatnonzero(triangle_looks == index).astype(np.int32))
            subset = binding.CreateMaterialBindSubset(name, faces)
            UsdShade.MaterialBindingAPI.Apply(subset.GetPrim()).Bind(material)
            if index == used[-1]:
                binding.Bind(material)  # for readers that know no subsets
        binding.SetMaterialBindSubsetsFamilyType(UsdGeom.Tokens.partition)

    def _material(self, path: str, look: dict[str, Any]) -> Any:
        material = UsdShade.Material.Define(self._stage, path)
        surface = self._shader(f"{path}/surface", "UsdPreviewSurface")
        surface.CreateInput("roughness", _TYPES.Float).Set(0.8)
        colour = surface.CreateInput("diffuseColor", _TYPES.Color3f)
        colour.Set(Gf.Vec3f(*look["colour"]))
        if look["picture"]:
            colour.ConnectToSource(self._texture(path, look))
        material.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _TYPES.Token))
        return material

    def _texture(self, path: str, look: dict[str, Any]) -> Any:
        reader = self._shader(f"{path}/st", "UsdPrimvarReader_float2")
        reader.CreateInput("varname", _TYPES.String).Set("st")
        repeats = self._shader(f"{path}/repeats", "UsdTransform2d")
        repeats.CreateInput("in", _TYPES.Float2).ConnectToSource(reader.CreateOutput("result", _TYPES.Float2))
        repeats.CreateInput("scale", _TYPES.Float2).Set(Gf.Vec2f(*(1 / size for size in look["repeat"])))
        texture = self._shader(f"{path}/texture", "UsdUVTexture")
        texture.CreateInput("st", _TYPES.Float2).ConnectToSource(repeats.CreateOutput("result", _TYPES.Float2))
        texture.CreateInput("file", _TYPES.Asset).Set(self._saved(look["picture"], look["suffix"]))
        for name, value in (("wrapS", "repeat"), ("wrapT", "repeat"), ("sourceColorSpace", "sRGB")):
            texture.CreateInput(name, _TYPES.Token).Set(value)
        return texture.CreateOutput("rgb", _TYPES.Float3)

    def _shader(self, path: str, kind: str) -> Any:
        shader = UsdShade.Shader.Define(self._stage, path)
        shader.CreateIdAttr(kind)
        return shader

    def _saved(self, picture: bytes, suffix: str) -> str:
        """It is named for its content, so it never replaces another picture. Returns its path from the stage."""
        file = self._textures / f"{hashlib.sha256(picture).hexdigest()[:16]}{suffix}"
        self._textures.mkdir(exist_ok=True)
        partial = file.with_suffix(f".partial-{os.getpid()}")
        try:
            partial.write_bytes(picture)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
        return f"./{self._textures.name}/{file.name}"
