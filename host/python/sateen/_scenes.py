"""Hands scenes to the engine's reader: as JSON text, with meshes that came as arrays lent beside it."""

import hashlib
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from sateen import _native
from sateen._arguments import integers, numbers, on_host
from sateen._native import Error

Scene: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]

_MESH_KEYS = ("mesh", "rest", "start")
_MOST_DEPTH = 32


def _is_array(value: object) -> bool:
    return isinstance(value, np.ndarray | list | tuple) or hasattr(value, "__dlpack__")


class Encoder:
    """Writes Python values as JSON. Equal meshes become one, which the text names by its content."""

    def __init__(self) -> None:
        self._meshes: dict[str, _native.Mesh] = {}
        # By the identity of their arrays, which are kept so that no other takes their place.
        self._seen: dict[tuple[int, int], tuple[str, object]] = {}
        self._used: dict[str, _native.Mesh] = {}

    def encode(self, name: str, value: object) -> tuple[str, dict[str, _native.Mesh]]:
        """The text, and the meshes that it names."""
        self._used = {}
        return json.dumps(self._plain(name, value, 0)), self._used

    def _plain(self, path: str, value: Any, depth: int) -> object:
        if depth > _MOST_DEPTH:
            raise Error(f"{path} is nested too deeply; check that it does not contain itself")
        if isinstance(value, Mapping):
            return {str(key): self._member(f"{path}.{key}", key, member, depth) for key, member in value.items()}
        if isinstance(value, np.ndarray | np.generic) or hasattr(value, "__dlpack__"):
            value = on_host(path, value).tolist()
        if isinstance(value, list | tuple | range):
            return [self._plain(f"{path}.{index}", member, depth + 1) for index, member in enumerate(value)]
        if isinstance(value, float) and not math.isfinite(value):
            raise Error(f"{path} is {value}: give a finite number")
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if value is None or isinstance(value, str | int | float):
            return value
        raise TypeError(f"{path} is a {type(value).__name__}: give a number, text, list, dict or array")

    def _member(self, path: str, key: object, value: Any, depth: int) -> object:
        if key not in _MESH_KEYS or not _is_array(value):
            return self._plain(path, value, depth + 1)
        # Two vertices are no mesh, so a pair is (vertices, triangles).
        vertices, triangles = value if isinstance(value, list | tuple) and len(value) == 2 else (value, None)
        identity = (id(vertices), id(triangles))
        if identity not in self._seen:
            self._seen[identity] = (self._add_mesh(path, vertices, triangles), (vertices, triangles))
        name = self._seen[identity][0]
        self._used[name] = self._meshes[name]
        return name

    def _add_mesh(self, path: str, vertices: Any, triangles: Any) -> str:
        points = np.ascontiguousarray(numbers(f"{path} vertices", vertices))
        if points.ndim != 2 or points.shape[1] != 3 or not len(points):
            raise Error(f"{path} has vertices of the shape {points.shape}: give (vertices, 3)")
        corners = integers(f"{path} triangles", [] if triangles is None else triangles, len(points))
        if corners.size and corners.shape[1:] != (3,):
            raise Error(f"{path} has triangles of the shape {corners.shape}: give (triangles, 3)")
        digest = hashlib.sha256(points.tobytes() + corners.tobytes()).hexdigest()[:16]
        name = f"<{len(points)} vertices {digest}>"
        if name not in self._meshes:
            self._meshes[name] = _native.Mesh(points, corners.reshape(-1, 3))
        return name


class _Reader:
    """Reads equal scenes once."""

    def __init__(self) -> None:
        self._encoder = Encoder()
        self._files: dict[str, _native.Scene] = {}
        self._texts: dict[str, _native.Scene] = {}

    def read(self, name: str, scene: Scene) -> _native.Scene:
        if not isinstance(scene, str | os.PathLike | Mapping):
            raise TypeError(f"{name} is a {type(scene).__name__}: give the path of a scene file, or a dict")
        if isinstance(scene, Mapping):
            return self._parse(name, *self._encoder.encode(name, scene))
        file = os.fspath(scene)
        if file not in self._files:
            self._files[file] = self._named(name, _native.Scene.load, file)
        return self._files[file]

    def _parse(self, name: str, text: str, meshes: dict[str, _native.Mesh]) -> _native.Scene:
        if text not in self._texts:
            self._texts[text] = self._named(name, _native.Scene.parse, text, meshes)
        return self._texts[text]

    @staticmethod
    def _named(name: str, read: Any, *arguments: object) -> _native.Scene:
        try:
            scene: _native.Scene = read(*arguments)
        except Error as error:
            raise Error(f"{name}: {str(error).removeprefix('scene: ')}") from None
        return scene


def read_scene(name: str, scene: Scene) -> _native.Scene:
    return _Reader().read(name, scene)


def read_scenes(scenes: Scene | Iterable[Scene]) -> list[_native.Scene]:
    if isinstance(scenes, str | os.PathLike | Mapping):
        return [read_scene("scenes", scenes)]
    if not isinstance(scenes, Iterable):
        raise TypeError(f"scenes is a {type(scenes).__name__}: give a list of paths or dicts")
    reader = _Reader()
    # Each is read as it comes, as a generator may yield one dict again with other values.
    read = [reader.read(f"scenes[{index}]", scene) for index, scene in enumerate(scenes)]
    if not read:
        raise Error("scenes is empty: give at least one")
    return read
