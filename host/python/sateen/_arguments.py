"""Turns what users pass into checked NumPy arrays. Every exception names the argument."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sateen import _native
from sateen._native import Error


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, Any]: ...


Values: TypeAlias = ArrayLike | SupportsDLPack
Indices: TypeAlias = NDArray[np.int32]
Reals: TypeAlias = NDArray[np.float64]
# A cudaStream_t as an integer, or a stream of PyTorch, CuPy, Warp or cuda.core.
Stream: TypeAlias = object

# The limit that scenes have too.
LARGEST = 1e9
_DLPACK_GPUS = (2, 13)
_LEGACY_DEFAULT_STREAM = 1


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Puts the argument's name before the engine's message."""
    try:
        yield
    except Error as error:
        raise Error(f"{name}: {error}") from None


def _capsule_of(array: Any) -> Any:
    # The producer orders its pending work before the stream that we copy on.
    options = {"stream": _LEGACY_DEFAULT_STREAM} if array.__dlpack_device__()[0] in _DLPACK_GPUS else {}
    try:
        return array.__dlpack__(max_version=(1, 0), **options)
    except TypeError:
        return array.__dlpack__(**options)


def capsule_on_gpu(value: Any) -> Any:
    """None unless it is a DLPack array on a CUDA GPU."""
    is_on_gpu = hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in _DLPACK_GPUS
    try:
        return _capsule_of(value) if is_on_gpu else None
    except (TypeError, BufferError, RuntimeError):
        return None  # on_host() then names the fault


def on_host(name: str, value: Values) -> NDArray[Any]:
    try:
        if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray | np.generic):
            return _native.copy_to_host(_capsule_of(value))
        return np.asarray(value)
    except ValueError as error:
        raise Error(f"{name}: {error}") from None
    except (TypeError, BufferError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read as an array: {error}") from None


def to_numpy(array: Values) -> NDArray[Any]:
    """A NumPy array as it is, or a copy on the host of a DLPack array from any device that Sateen knows."""
    return on_host("array", array)


def whole_number(name: str, value: Any, low: int, high: int = 2**31 - 1) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or np.ndim(value) != 0:
        raise TypeError(f"{name} is {value!r}: give a whole number")
    if not low <= operator.index(value) <= high:
        raise Error(f"{name} is {value}: give a whole number from {low} to {high}")
    return operator.index(value)


def _first(name: str, array: NDArray[Any], bad: NDArray[np.bool_]) -> str:
    place = tuple(np.argwhere(np.atleast_1d(bad))[0].tolist())
    return f"{name}{list(place)} is {array[place]}" if array.ndim else f"{name} is {array}"


def any_numbers(name: str, value: Values) -> Reals:
    """Float64 values of any shape, which need not be finite."""
    array = on_host(name, value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} holds {array.dtype.name} values: give real numbers")
    return array.astype(np.float64)


def numbers(name: str, value: Values) -> Reals:
    """Finite float64 values, of any shape."""
    array = any_numbers(name, value)
    bad = ~(np.abs(array) <= LARGEST)
    if bad.any():
        raise Error(f"{_first(name, array, bad)}: give finite numbers, up to {LARGEST:g} in size")
    return array


def rows(name: str, value: Values, count: int, width: int, *, one_for_all: bool = True) -> Reals:
    """Finite values as (count, width). The rows may come split over two axes, as (worlds, each, width)."""
    array = numbers(name, value)
    if one_for_all and array.shape == (width,):
        return np.tile(array, (count, 1))
    if array.ndim not in (2, 3) or array.shape[-1] != width or array.size != count * width:
        raise Error(f"{name} has the shape {array.shape}: give ({count}, {width})")
    return np.ascontiguousarray(array.reshape(count, width))


def one_each(name: str, array: NDArray[Any], count: int) -> NDArray[Any]:
    """Flat, with `count` values, of which one may stand for all."""
    if array.size not in (1, count):
        raise Error(f"{name} has the shape {array.shape}: give one value, or {count}")
    return np.broadcast_to(array.ravel(), count).copy()


def integers(name: str, value: Values, count: int) -> Indices:
    """Indices below `count`, of any shape."""
    array = on_host(name, value)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} holds {array.dtype.name} values: give whole numbers")
    bad = (array < 0) | (array >= count)
    if bad.any():
        fix = f"give indices from 0 to {count - 1}" if count else "there are none to choose from"
        raise IndexError(f"{_first(name, array, bad)}: {fix}")
    return array.astype(np.int32, order="C")


def selection(name: str, value: Values | None, count: int) -> Indices:
    """Distinct indices, in the order given, from an index, indices, a mask, or None for all."""
    if value is None:
        return np.arange(count, dtype=np.int32)
    array = on_host(name, value)
    if array.dtype.kind == "b":
        if array.size != count:
            raise Error(f"{name} is a mask of the shape {array.shape}: give {count} values, or indices")
        return np.flatnonzero(array).astype(np.int32)
    chosen = integers(name, array, count).ravel()
    distinct, times = np.unique(chosen, return_counts=True)
    if len(distinct) < len(chosen):
        raise Error(f"{name} names {distinct[times > 1][0]} more than once: give each once")
    return chosen


def wait_for(stream: Stream) -> None:
    if stream is None:
        return
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    else:
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    address = whole_number("stream", handle, 0, 2**64 - 1)
    with naming("stream"):
        _native.wait_for_stream(address)
