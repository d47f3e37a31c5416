"""Starts sewing files, drapes garments, and opens and exports results."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sateen import _native
from sateen._commands.usd import SUFFIXES as _USD_SUFFIXES
from sateen._native import Error
from sateen._scenes import Encoder

File: TypeAlias = str | os.PathLike[str]

_MOST_THREADS = 4096


class Result:
    """The folder that a run or a drape wrote."""

    def __init__(self, folder: File) -> None:
        self.folder = Path(folder).absolute()
        try:
            self.report: dict[str, Any] = json.loads((self.folder / "report.json").read_text(encoding="utf-8"))
            self.status: str = self.report["status"]
            self.warnings: list[str] = self.report["warnings"]
            self._files: list[str] = self.report["files"]
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise Error(f"{os.fspath(folder)} holds no result: name a folder that a run or a drape wrote") from error

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"<sateen.Result {self.status} in {self.folder}>"

    @property
    def arrays(self) -> list[str]:
        """The names that `array` takes."""
        return [file.removesuffix(".npy") for file in self._files if file.endswith(".npy")]

    def array(self, name: str) -> NDArray[Any]:
        """One of its .npy files, such as "strain". It is read-only, and is read from the disk as it is used."""
        if name.removesuffix(".npy") not in self.arrays:
            raise Error(f'the result has no array "{name}": give one of {", ".join(self.arrays)}')
        return np.asarray(np.load(self.folder / f"{name.removesuffix('.npy')}.npy", mmap_mode="r"))

    @property
    def positions(self) -> NDArray[np.float32]:
        """(vertices, 3), in the last frame."""
        return self.array("final")

    @property
    def frames(self) -> NDArray[np.float32]:
        """(frames, vertices, 3). A drape has them after a motion, or if they were asked for."""
        return self.array("frames")

    @property
    def triangles(self) -> NDArray[np.int32]:
        return self.array("triangles")

    @property
    def verdicts(self) -> list[str]:
        """The status of each frame of a drape's motion; empty without one."""
        return list(self.report.get("drape", {}).get("motion", {}).get("verdicts", []))


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | os.PathLike) else value


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(member) for member in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _fill(options: object, **values: Any) -> None:
    for name, value in values.items():
        try:
            if value is not None:
                setattr(options, name, _plain(value))
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}: see the function's signature for its type") from None


def pattern(
    file: File,
    out: File,
    *,
    units: str | None = None,
    size: str | None = None,
    allowance: float | None = None,
    overwrite: bool = False,
) -> None:
    """Does what `sateen pattern` does, with its options."""
    request = _native.PatternRequest()
    _fill(request, file=file, out=out, units=units, size=size, allowance=allowance, overwrite=overwrite)
    for warning in _native.pattern(request):
        warnings.warn(warning, stacklevel=2)


def drape(
    garments: File | Sequence[File],
    body: File,
    out: File,
    *,
    fabric: File | Sequence[File] = (),
    look: str | Sequence[str] = (),
    size: str | None = None,
    resolution: float = 0.01,
    measurements: File | None = None,
    body_group: str | None = None,
    body_scale: float = 1.0,
    body_rotate: Sequence[float] = (0.0, 0.0, 0.0),
    motion: File | None = None,
    motion_clip: str | int | None = None,
    motion_fps: float | None = None,
    motion_start: float | None = None,
    motion_length: float | None = None,
    pose: float | None = None,
    frames: bool = False,
    overwrite: bool = False,
    set: Mapping[str, Any] | None = None,
    device: str = "auto",
    threads: int = 0,
) -> Result:
    """Does what `sateen drape` does, with its options. A drape that fails is a result too: look at its `status`."""
    if not _listed(garments):
        raise Error("garments is empty: give the patterns or sewn meshes, innermost first")
    if not 0 <= threads <= _MOST_THREADS:
        raise Error(f"threads is {threads}: give from 1 to {_MOST_THREADS}, or 0 for all")
    if not isinstance(set, Mapping | None):
        raise TypeError(f'set is a {type(set).__name__}: give a dict, such as {{"solver.quality": "fine"}}')
    request = _native.DrapeRequest()
    _fill(
        request,
        garments=_listed(garments),
        body=body,
        fabric=_listed(fabric),
        look=_listed(look),
        size=size,
        resolution=resolution,
        measurements=measurements,
        body_group=body_group,
        body_scale=body_scale,
        body_rotate=body_rotate,
        motion=motion,
        motion_clip=None if motion_clip is None else str(motion_clip),
        motion_fps=motion_fps,
        motion_start=motion_start,
        motion_length=motion_length,
        pose=pose,
        frames=frames,
        set=[f"{path}={Encoder().encode(f'set {path}', value)[0]}" for path, value in (set or {}).items()],
    )
    request.run_on(device, threads)
    return Result(_native.drape(request, Path(out), overwrite))


def export(
    result: File,
    file: File,
    *,
    format: str | None = None,
    frame: int | None = None,
    size: str | tuple[int, int] | None = None,
    azimuth: float | None = None,
    elevation: float | None = None,
    map: str | None = None,
    views: int | None = None,
) -> None:
    """Does what `sateen export` does, with its options. `result` is a `Result` or its folder."""
    pixels = "x".join(str(side) for side in size) if isinstance(size, tuple | list) else size
    values = {"format": format, "size": pixels, "azimuth": azimuth, "elevation": elevation, "map": map, "views": views}
    if Path(file).suffix.lower() in _USD_SUFFIXES:
        if given := [name for name, value in values.items() if value is not None]:
            raise Error(f"{given[0]} is not for a USD file: leave it out")
        from sateen import usd

        usd.export(result, file, frame=frame)
        return
    options = _native.ExportOptions()
    _fill(options, frame=frame, **values)
    for warning in _native.export(Path(result), Path(file), options):
        warnings.warn(warning, stacklevel=2)
