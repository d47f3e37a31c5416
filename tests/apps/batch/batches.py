"""Batches of tiny jobs, and the ordeals that they must survive. Run as a script, it does those at full size."""

import contextlib
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from sateen.cluster import _local_environment

ROOT = Path(__file__).parents[3]
PROGRAM = Path(os.environ.get("SATEEN_PROGRAM", ROOT / "build/sateen")).resolve()
SCENE = {"time": {"frames": 3}, "cloths": [{"mesh": "square.obj", "pins": [{"vertices": [0, 1]}]}]}
SQUARE = "v 0 0 0\nv 0.1 0 0\nv 0.1 0 0.1\nv 0 0 0.1\nf 1 2 3\nf 1 3 4\n"
SKIRT = {"garments": str(ROOT / "tests/results/drape/skirt.json"), "body": "mannequin", "resolution": 0.05}
ENDLESS = {"scene": "scene.json", "set": {"time.frames": 100_000_000, "solver.substeps": 10_000}}
BAD = [
    ("bad_input", {"scene": "missing.json"}),
    ("bad_input", {"scene": "scene.json", "set": {"time.fps": -1}}),
    ("bad_input", {"garments": "square.obj", "body": "scene.json"}),
    ("out_of_memory", {"scene": "scene.json", "memory": 1e6}),
    ("timed_out", {**ENDLESS, "timeout": 0.2}),
]


def write_jobs(folder, jobs, **defaults):
    folder.mkdir(exist_ok=True)
    (folder / "scene.json").write_text(json.dumps(SCENE))
    (folder / "square.obj").write_text(SQUARE)
    file = folder / "jobs.json"
    file.write_text(json.dumps({"version": 1, "defaults": {"thumbnail": False, **defaults}, "jobs": jobs}))
    return file


def product(count, name="job"):
    return {
        "name": name + "{n}",
        "each": {"n": {"count": count}},
        "scene": "scene.json",
        "set": {"gravity": [{"uniform": [-1, 1]}, -9.81, 0], "time.frames": {"integer": [2, 6]}},
    }


def mixed_jobs(count, bad, drapes=0):
    """Bad jobs and drapes are spread among good runs."""
    odd = [{"name": f"bad{index}", **BAD[index % len(BAD)][1]} for index in range(bad)]
    odd += [{"name": f"skirt{index}", **SKIRT, "thumbnail": True} for index in range(drapes)]
    good = count - len(odd)
    shares = [good // len(odd) + (index < good % len(odd)) for index in range(len(odd))]
    return [entry for index, job in enumerate(odd) for entry in (product(shares[index], f"job{index}-"), job)]


def start(jobs, out, *options, **popen):
    command = [PROGRAM, "batch", jobs, "-o", out, "--device", "cpu", "--threads", "1", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **popen)


def finish(process):
    out, err = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def batch(jobs, out, *options, **popen):
    return finish(start(jobs, out, *options, **popen))


def records(out):
    return [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]


def statuses(out):
    return {record["name"]: record["status"] for record in records(out)}


def contents(out):
    """Every file and folder, hidden ones too, without the timings."""

    def timeless(text):
        return json.loads(text, object_hook=lambda keys: {key: keys[key] for key in keys if key != "time"})

    def read(path):
        if path.name in ("report.json", "job.json", "failure.json"):
            return timeless(path.read_text())
        if path.suffix == ".jsonl":
            return [timeless(line) for line in path.read_text().splitlines()]
        return path.read_bytes() if path.is_file() else None

    return {str(path.relative_to(out)): read(path) for path in out.rglob("*")}


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return value


def finished(out):
    return sum(not name.startswith(".") and "." not in name for name in os.listdir(out)) if out.exists() else 0  # noqa: PTH208


def descendants(pid):
    found = []
    with contextlib.suppress(OSError):
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError):
                found += map(int, (thread / "children").read_text().split())
    return [one for child in found for one in (child, *descendants(child))]


def kill_and_restart(jobs, out, count, kills):
    """Kills the runner, or its whole group, a random moment after a random job. Gives how many kills found it alive."""
    chance = random.Random(1)
    hits = 0
    for mark in sorted(chance.sample(range(count - 5), kills)):
        runner = start(jobs, out, "--jobs", "2", start_new_session=True)
        wait_until(lambda runner=runner, mark=mark: finished(out) >= mark or runner.poll() is not None)
        time.sleep(chance.uniform(0, 0.04))
        if runner.poll() is None:
            chance.choice([os.kill, os.killpg])(runner.pid, signal.SIGKILL)
        hits += finish(runner).returncode == -signal.SIGKILL
    batch(jobs, out, "--jobs", "2")
    return hits


def kill_tree(process):
    for pid in [process.pid, *descendants(process.pid)] if process.poll() is None else []:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    process.wait()


def has_worker(pid):
    with contextlib.suppress(OSError):
        return any(b"batch-worker" in Path(f"/proc/{one}/cmdline").read_bytes() for one in descendants(pid))


def run_on_two_nodes(jobs, out, count):
    """Kills the second node half-way, while it has a job. Gives the driver's outcome."""
    with contextlib.ExitStack() as stack:
        # Short, as it holds sockets.
        scratch = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True))
        stack.enter_context(mock.patch.dict(os.environ, stack.enter_context(_local_environment()), RAY_TMPDIR=scratch))
        from ray.cluster_utils import Cluster  # it reads those variables

        cluster = Cluster()
        stack.callback(cluster.shutdown)
        node = {"node_ip_address": "127.0.0.1", "object_store_memory": 80 << 20}
        soon_missed = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
        cluster.add_node(**node, include_dashboard=False, no_monitor=True, _system_config=soon_missed)
        raylet = cluster.add_node(**node).all_processes["raylet"][0].process
        command = [sys.executable, "-m", "sateen.cluster", jobs, "-o", out, "--shards", "6"]
        command += ["--address", cluster.address]
        driver = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        stack.callback(kill_tree, driver)
        wait_until(lambda: (finished(out) >= count // 2 and has_worker(raylet.pid)) or driver.poll() is not None)
        assert driver.poll() is None, finish(driver)
        kill_tree(raylet)
        return finish(driver)


def peak_memory(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def copy_result(source, folder):
    (folder / "meshes").mkdir(parents=True)
    record = json.loads((source / "job.json").read_text())
    for file in set(record["files"]) - {"job.json"}:
        os.link(source / file, folder / file)
    (folder / "job.json").write_text(json.dumps({**record, "name": folder.name}, indent=2))


def measure_scale(folder, count, really_run):
    """Prints the time to plan and to resume, and the runner's memory. Most results are copies of a few."""
    out = folder / "out"

    def timed(label, *options):
        before, clock = os.times(), time.monotonic()
        assert batch(jobs, out, *options).returncode == 0
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
        print(f"{label}: {cpu:.1f} s of CPU, {time.monotonic() - clock:.1f} s", flush=True)

    jobs = write_jobs(folder, [product(count)])
    timed(f"--dry-run of {count} different jobs", "--dry-run")
    write_jobs(folder, [{**product(count), "set": {}}])
    runner = start(jobs, out, "--jobs", "2", "--pack", "64")
    for mark in (really_run // 10, really_run // 2, really_run):
        while finished(out) < mark:
            assert runner.poll() is None, finish(runner)
            time.sleep(1)
        print(f"after {finished(out)} jobs, the runner's peak is {peak_memory(runner.pid):.1f} MiB", flush=True)
    runner.kill()
    finish(runner)
    for index in range(count):
        if not (out / f"job{index}").exists():
            copy_result(out / f"job{index % 64}", out / f"job{index}")
    timed("running it again, with all done")


def main(ordeal):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if ordeal == "scale":
            measure_scale(folder, 100_000, really_run=5000)
            return
        jobs = write_jobs(folder, mixed_jobs(200, bad=10, drapes=2))
        print(batch(jobs, folder / "calm", "--jobs", "2").stdout)
        if ordeal == "kills":
            print(kill_and_restart(jobs, folder / "rough", 200, 20), "kills")
        else:
            print(run_on_two_nodes(jobs, folder / "rough", 200).stderr)
        calm, rough = contents(folder / "calm"), contents(folder / "rough")
        different = sorted(path for path in calm | rough if calm.get(path, 0) != rough.get(path, 0))
        print(f"{len(different)} of {len(calm)} files and folders differ", *different[:20])
        sys.exit(bool(different))


if __name__ == "__main__":
    if sys.argv[1:] not in (["kills"], ["ray"], ["scale"]):
        sys.exit("usage: batches.py kills|ray|scale")
    main(sys.argv[1])
