"""Runs a batch on Ray: `python -m sateen.cluster JOBS.json -o OUT [--address ADDRESS]`.

Each task is one shard of `sateen batch`, so a task that is lost costs only the jobs that it had in progress.
"""

import argparse
import contextlib
import os
import site
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sateen import _native
from sateen._signals import die_with_parent

__all__ = ["main"]

_SHARDS_PER_SLOT = 8  # so that the last ones leave the cluster idle only briefly
RETRIES = 10
_OBJECT_STORE = 100 << 20  # bytes; only messages pass through it
_BAD_INPUT = 2


def _batch(arguments: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, "-m", "sateen", "batch", *arguments],
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=die_with_parent,
        check=False,
    )


def _run_shard(arguments: list[str]) -> str:
    """Gives the message about bad input, if any. Raises, and so is tried again, if it leaves work undone."""
    ended = _batch(arguments)
    if ended.returncode == _BAD_INPUT:
        return ended.stderr
    statuses = {line.split()[1].rstrip(":") for line in ended.stdout.splitlines()}
    if ended.returncode < 0 or statuses & {"pending", "killed"} or (ended.returncode != 0 and not statuses):
        raise RuntimeError(f"a shard did not finish (exit code {ended.returncode}):\n{ended.stderr}")
    return ""


@contextlib.contextmanager
def _local_environment() -> Iterator[dict[str, str]]:
    """The variables that keep Ray to this machine.

    With its statistics off, Ray may still report that they are, and it asks the clouds' metadata servers where it
    runs unless the home folder has a cluster configuration. Without the last variable it takes 127.0.0.1 to mean the
    machine's outward address.
    """
    with tempfile.TemporaryDirectory(prefix="sateen-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        yield {
            "HOME": home,
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }


@contextlib.contextmanager
def connected(address: str | None) -> Iterator[Any]:
    with contextlib.ExitStack() as stack:
        if address is None:
            own = stack.enter_context(_local_environment())
            stack.callback(os.environ.update, {name: os.environ[name] for name in own if name in os.environ})
            os.environ.update(own)
        try:
            import ray
        except ImportError:
            raise ConnectionError("Ray is not installed; run pip install 'sateen[ray]'") from None
        stack.callback(ray.shutdown)
        if address is None:
            ray.init(
                "local",
                num_cpus=_native.usable_cores(),
                include_dashboard=False,
                object_store_memory=_OBJECT_STORE,
                _node_ip_address="127.0.0.1",
            )
        else:
            ray.init(address)
        yield ray


def _submit(ray: Any, options: argparse.Namespace, common: list[str]) -> list[Any]:
    resources = ray.cluster_resources()
    on_gpu = options.device == "cuda" or (options.device == "auto" and "GPU" in resources)
    if options.address is None and (options.threads > resources["CPU"] or (on_gpu and "GPU" not in resources)):
        raise ConnectionError("this machine has too few cores or no GPU; lower --threads, or use --device cpu")
    slots = resources.get("GPU", 0) if on_gpu else resources.get("CPU", 0) // options.threads
    shards = options.shards or _SHARDS_PER_SLOT * max(int(slots), 1)
    device = "cuda" if on_gpu else "cpu"
    print(f"{shards} shards on {device}, {int(slots)} at a time", file=sys.stderr)
    task = ray.remote(num_cpus=options.threads, num_gpus=int(on_gpu), max_retries=RETRIES, retry_exceptions=True)(
        _run_shard
    )
    each = [*common, "--jobs", "1", "--threads", str(options.threads), "--device", device]
    return [task.remote([*each, "--shard", f"{index}/{shards}"]) for index in range(shards)]


def _wait(ray: Any, tasks: list[Any]) -> int:
    code, start, left = 0, time.monotonic(), tasks
    while left:
        ended, left = ray.wait(left)
        try:
            if refusal := ray.get(ended[0]):
                print(refusal, end="", file=sys.stderr)
                return _BAD_INPUT
        except ray.exceptions.RayError as error:
            print(getattr(error, "cause", error), file=sys.stderr)
            code = 1
        done = len(tasks) - len(left)
        minutes = (time.monotonic() - start) * len(left) / done / 60
        print(f"shard {done} of {len(tasks)}, {minutes:.1f} min left", file=sys.stderr)
    return code


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text}: give a whole number from 1")
    return int(text)


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m sateen.cluster", description="Run a batch on Ray.")
    parser.add_argument("jobs", metavar="JOBS", type=Path, help="the jobs' JSON file; all nodes must see its files")
    parser.add_argument("-o", "--out", type=Path, required=True, help="the batch's folder, which all nodes share")
    parser.add_argument("--address", help="of a running cluster, as ray.init takes it; by default, a local one")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--threads", type=_count, default=1, metavar="N", help="cores for each task")
    parser.add_argument("--shards", type=_count, metavar="N", help="tasks; by default 8 for each that can run at once")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help="change every job")
    return parser.parse_args(arguments)


def main(arguments: list[str] | None = None) -> int:
    """Gives the exit code, which means what that of `sateen batch` does."""
    options = _parse(arguments)
    common = [str(options.jobs.absolute()), "-o", str(options.out.absolute()), *(f"--set={one}" for one in options.set)]
    try:
        with connected(options.address) as ray:
            tasks = _submit(ray, options, common)
            code = _wait(ray, tasks)
    except ConnectionError as error:
        print(f"error: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from here", file=sys.stderr)
        return 1
    if code == _BAD_INPUT:
        return code
    summary = _batch([*common, "--summary"])
    print(summary.stdout, end="")
    print(summary.stderr, end="", file=sys.stderr)
    for index in range(len(tasks)):
        (options.out / f"results-{index}-of-{len(tasks)}.jsonl").unlink(missing_ok=True)
    return code or summary.returncode


if __name__ == "__main__":
    sys.exit(main())
