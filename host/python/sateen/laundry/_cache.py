"""Positions that take seconds to simulate, kept on disk under a hash of all that they depend on."""

import contextlib
import hashlib
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sateen import _native, fabric
from sateen._archives import Format, read_archive, write_archive
from sateen._arguments import Reals
from sateen._native import Error
from sateen._scenes import Encoder
from sateen.laundry._table import Options, Table

# The version is also that of the ways in which they are made.
_STARTS = Format("cache of starts", 3)


def cached_path(options: Options, kind: str, content: str) -> Path:
    digest = hashlib.sha256(f"{_STARTS.version} {_native.version} {content}".encode()).hexdigest()
    return Path(options.folder) / f"{kind}-{digest[:32]}"


def cached(table: Table, kind: str, count: int, make: Callable[[], Reals]) -> Reals:
    """(count, vertices, 3). A file that is missing or damaged is made again."""
    # Meshes and fabrics count by their content, and not by their names.
    cloth = Encoder().encode("cloth", {**table.cloth, "mesh": (table.points, table.triangles)})[0]
    fabrics = {name: fabric.read(keys) for name, keys in table.fabrics.items()}
    file = cached_path(table.options, kind, f"{count} {table.options.quality} {cloth} {fabrics}").with_suffix(".npz")
    with contextlib.suppress(Error, KeyError):
        return read_archive(file, _STARTS)["positions"].astype(np.float64)
    positions = make().astype(np.float32)
    try:
        write_archive(file, _STARTS, {"positions": positions})
    except OSError as error:
        warnings.warn(f"the starts could not be kept: {error}; give cache another folder", stacklevel=1)
    return positions.astype(np.float64)
