"""Files of named arrays, each of one kind and version. A reader sees all of a file or none of it."""

import os
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sateen._native import Error


class Format(NamedTuple):
    kind: str
    version: int


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yields a file to write, which then takes the path's place at once."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_archive(path: str | os.PathLike[str], form: Format, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as partial, partial.open("wb") as stream:
        np.savez_compressed(stream, kind=form.kind, version=form.version, **arrays)


def read_archive(path: str | os.PathLike[str], form: Format) -> dict[str, NDArray[Any]]:
    try:
        with Path(path).open("rb") as stream, np.load(stream) as stored:
            arrays = dict(stored)
        kind, version = str(arrays.pop("kind")), int(arrays.pop("version"))
    except OSError as error:
        raise Error(f"{os.fspath(path)}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        raise Error(f"{os.fspath(path)} is damaged, or is no {form.kind}") from None
    if kind != form.kind:
        raise Error(f"{os.fspath(path)} is no {form.kind}, but a {kind}")
    if version > form.version:
        raise Error(f"{os.fspath(path)} is from a later release of Sateen: upgrade to open it")
    return arrays
