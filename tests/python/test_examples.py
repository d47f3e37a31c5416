import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import gymnasium
import h5py
import numpy as np
import pytest

import sateen
import sateen.tasks


def test_the_manuals_first_example_runs(pytestconfig):
    code = re.search(r"```python\n(.*?)```", (pytestconfig.rootpath / "docs/python.md").read_text(), re.DOTALL)[1]
    names = {}
    exec(code, names)
    assert names["hands"].holding.all()
    assert (names["sim"].collider_wrenches[names["hands"].colliders, 2] < 0).all()


def distances_over_triangles(points, corners):
    """To the nearest triangle that each point lies over, which is no less than the distance to the mesh."""
    sides = corners[:, 1:] - corners[:, :1]
    normals = np.cross(sides[:, 0], sides[:, 1])
    frames = np.concatenate([sides, (normals / np.linalg.norm(normals, axis=1, keepdims=True))[:, None]], axis=1)
    u, v, height = np.einsum("pti,tij->jpt", points[:, None] - corners[:, 0], np.linalg.inv(frames))
    return np.where(np.minimum(np.minimum(u, v), 1 - u - v) > -1e-3, np.abs(height), np.inf).min(axis=1)


@pytest.mark.skipif(not os.environ.get("SATEEN_DATA"), reason="SATEEN_DATA does not name a folder of real meshes")
def test_the_example_folds_a_real_t_shirt_and_its_depth_lands_on_the_mesh(pytestconfig, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    example = pytestconfig.rootpath / "host/python/examples/record_folding.py"
    shirt = f"{os.environ['SATEEN_DATA']}/garments/diffcloth/tshirt1900.obj"
    options = ["-o", tmp_path / "demos.hdf5", "--episodes", "1", "--quality", "draft"]
    subprocess.run([sys.executable, example, shirt, *options], check=True)
    with h5py.File(tmp_path / "demos.hdf5") as file:
        assert file["data/demo_0"].attrs["success"]
        env_args, depth = json.loads(file["data"].attrs["env_args"]), file["data/demo_0/obs/depth"][0, ..., 0]
    env = gymnasium.make(env_args["env_name"], **env_args["env_kwargs"]).unwrapped
    env.reset(seed=0)
    cloth = sateen.to_numpy(sateen.Sensors(env.sim).render(env.camera).mask)[0] == 0
    points = env.camera.unproject(depth)[cloth][::20]
    assert len(points) > 200
    assert distances_over_triangles(points, sateen.to_numpy(env.sim.positions)[env.sim.triangles]).max() < 1e-3


@pytest.mark.skipif(not os.environ.get("SATEEN_DATA"), reason="SATEEN_DATA does not name a folder of real meshes")
def test_the_franka_hand_pinches_lifts_and_drops_a_towel(pytestconfig):
    example = runpy.run_path(pytestconfig.rootpath / "host/python/examples/pinch.py")
    hand = next(Path(os.environ["SATEEN_DATA"], "robots").rglob("hand.xml"))
    rows = [
        (data.time, data.qpos[0], *np.quantile(sim.positions[:, 2], [0, 1]))
        for sim, data in example["pinch"](str(hand))
    ]
    time, lift, lowest, highest = np.transpose(rows)
    rising, held = (time > 0.7) & (time < 1), (time > 0.7) & (time < 1.25)
    assert np.polyfit(time[rising], lift[rising], 1)[0] == pytest.approx(0.5, rel=0.02)
    assert np.ptp((highest - lift)[held]) < 0.002
    assert lowest[held][-1] > 0.1
    assert lowest[-1] < 0.002
    assert highest[-1] < 0.1
