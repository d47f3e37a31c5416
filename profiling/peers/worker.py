"""Steps one scene in one peer, in a process of its own. The argument is a job, as `runs.py` writes it."""

import importlib
import json
import sys
import time
from pathlib import Path

import numpy as np

from peers.problem import read_problem
from peers.setting import Setting

FARTHEST = 10  # m from the origin; no scene reaches 2


def main() -> None:
    job = json.loads(sys.argv[1])
    problem, setting, out = read_problem(Path(job["problem"])), Setting(**job["setting"]), Path(job["out"])
    module = importlib.import_module(f"peers.{setting.engine.lower()}_engine")
    engine = module.Engine(problem, setting, Path(job["cache"]), job["device"])
    frames, status, cpu, wall = [problem.mesh.points], "ok", 0.0, 0.0
    while status == "ok" and len(frames) <= problem.frames:
        cpu_before, wall_before = time.process_time(), time.perf_counter()
        engine.step()
        cpu += time.process_time() - cpu_before
        wall += time.perf_counter() - wall_before
        frames.append(engine.positions())
        if not (np.abs(frames[-1]) < FARTHEST).all():
            status = "blew up"
        elif cpu > job["cap"] and len(frames) <= problem.frames:
            status = "timed out"
    np.save(out / "frames.npy", np.array(frames))
    stepped = len(frames) - 1
    outcome = {"status": status, "frames": stepped, "cpu": cpu / stepped, "wall": wall / stepped}
    (out / "outcome.json").write_text(json.dumps(outcome))


if __name__ == "__main__":
    main()
