"""Where episodes are played: in processes on cores or GPUs, or on a Ray cluster."""

import contextlib
import functools
import itertools
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

from sateen import _native, cluster
from sateen._arguments import whole_number
from sateen._native import Error
from sateen._signals import die_with_parent
from sateen.collect._takes import record
from sateen.simulation import Simulation

_GPU_WORLDS = 64


@dataclass(frozen=True)
class Spread:
    """It changes how fast a data set is made, and no byte of it."""

    jobs: int = 0
    """Processes; 0 for one on each core, or on each GPU."""
    device: str = "auto"
    """"auto", "cpu" or "cuda"."""
    worlds: int = 0
    """That each plays at once; 0 for 1 on a core, and 64 on a GPU."""
    ray: str | None = None
    """The address of a Ray cluster, or "local"."""

    def __post_init__(self) -> None:
        whole_number("jobs", self.jobs, 0, 4096)
        whole_number("worlds", self.worlds, 0, 65536)
        if self.device not in ("auto", "cpu", "cuda"):
            raise Error(f'device is {self.device!r}: choose from "auto", "cpu" and "cuda"')


class Slot(NamedTuple):
    start: Callable[..., "Future[None]"]
    """Takes the first three arguments of record()."""
    worlds: int


def _gpus() -> list[str]:
    def is_there(device: str) -> bool:
        try:
            Simulation({"cloths": [{"sheet": {"size": 0.01}}]}, device)
        except Error:
            return False
        return True

    return list(itertools.takewhile(is_there, (f"cuda:{index}" for index in itertools.count())))


def _serve(parent: int) -> None:
    """Ctrl-C is the parent's to handle, and a worker ends with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    die_with_parent()
    if os.getppid() != parent:
        os._exit(1)


def _stop(pool: ProcessPoolExecutor) -> None:
    for process in list(pool._processes.values()):
        process.kill()
    pool.shutdown(cancel_futures=True)


def _local_slots(spread: Spread, stack: contextlib.ExitStack) -> Iterator[Slot]:
    gpus = [] if spread.device == "cpu" else _gpus()
    if spread.device == "cuda" and not gpus:
        raise Error("there is no GPU here; use the device cpu")
    jobs = spread.jobs or len(gpus) or _native.usable_cores()
    worlds, threads = (
        spread.worlds or (_GPU_WORLDS if gpus else 1),
        max(_native.usable_cores() // jobs, 1) if gpus else 1,
    )
    for device in itertools.islice(itertools.cycle(gpus or ["cpu"]), jobs):
        pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _serve, (os.getpid(),))
        stack.callback(_stop, pool)
        work: Callable[..., None] = functools.partial(record, worlds=worlds, device=device, threads=threads)
        yield Slot(functools.partial(pool.submit, work), worlds)


def _ray_slots(spread: Spread, ray: Any) -> list[Slot]:
    resources = ray.cluster_resources()
    on_gpu = spread.device == "cuda" or (spread.device == "auto" and "GPU" in resources)
    if on_gpu and "GPU" not in resources:
        raise Error("the cluster has no GPU; use the device cpu")
    # A GPU's worker would otherwise end after each call, and build its worlds again.
    task = ray.remote(num_cpus=1, num_gpus=int(on_gpu), max_retries=cluster.RETRIES, max_calls=0)(record)
    worlds = spread.worlds or (_GPU_WORLDS if on_gpu else 1)

    def start(*arguments: Any) -> Any:
        return task.remote(*arguments, worlds, "cuda" if on_gpu else "cpu", 1).future()

    return [Slot(start, worlds)] * (spread.jobs or max(int(resources.get("GPU" if on_gpu else "CPU", 1)), 1))


@contextlib.contextmanager
def slots_of(spread: Spread) -> Iterator[list[Slot]]:
    with contextlib.ExitStack() as stack:
        if spread.ray is None:
            yield list(_local_slots(spread, stack))
        else:
            yield _ray_slots(
                spread, stack.enter_context(cluster.connected(None if spread.ray == "local" else spread.ray))
            )
