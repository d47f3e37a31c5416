import json
import os
import signal
import subprocess
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import sateen

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("SATEEN_PROGRAM", ROOT / "build/sateen"))
SKIRT = ROOT / "tests/results/drape/skirt.json"
SHIRT = ROOT / "scenes/garments/cad/shirt.json"
WAVE = ROOT / "tests/fuzz/seeds/bvh/wave.bvh"
COARSE = {"resolution": 0.05, "device": "cpu", "threads": 1}
LEAD_IN = 60


def run(*words):
    subprocess.run([PROGRAM, *map(str, words), "--device", "cpu", "--threads", "1"], check=True, capture_output=True)


def points_of(obj):
    return np.array([line.split()[1:] for line in obj.read_text().splitlines() if line.startswith("v ")], dtype=float)


@pytest.fixture(scope="module")
def waved(tmp_path_factory):
    options = {"motion": WAVE, "motion_start": 0.8, "fabric": "own", "set": {"fabrics.own.base": "interlock"}}
    return sateen.drape(SKIRT, "mannequin", tmp_path_factory.mktemp("waved"), **options, **COARSE)


def test_a_motion_gives_frames_and_verdicts_that_its_scene_and_the_command_repeat(waved, tmp_path):
    assert waved.status == "ok"
    assert waved.verdicts == ["ok"] * (LEAD_IN + 13)
    assert waved.frames.shape == (LEAD_IN + 13, *waved.array("box").shape)
    assert np.array_equal(waved.frames[-1], waved.positions)
    assert waved.array("body_distance").min() < 0.002

    run("run", waved.folder / "scene.json", "-o", tmp_path / "run")
    assert np.array_equal(sateen.Result(tmp_path / "run").frames, waved.frames)
    motion = ["--motion", WAVE, "--motion-start", 0.8, "--fabric", "own", "--set", "fabrics.own.base=interlock"]
    run("drape", SKIRT, "--body", "mannequin", "--resolution", 0.05, *motion, "-o", tmp_path / "drape")
    assert np.array_equal(sateen.Result(tmp_path / "drape").frames, waved.frames)

    sateen.export(waved, tmp_path / "a.png", frame=3, size=(32, 16), azimuth=10)
    assert (tmp_path / "a.png").read_bytes()[16:24] == bytes([0, 0, 0, 32, 0, 0, 0, 16])
    sateen.export(waved, tmp_path / "a.usda", frame=3)
    assert (tmp_path / "a.usda").read_text().startswith("#usda")
    with pytest.raises(sateen.Error, match='no array "heat"'):
        waved.array("heat")


def test_a_pose_of_a_sequence_is_reached_where_the_sequence_has_it(tmp_path):
    # As thick as a motion would make it.
    thick = {"fabric": "own", "set": {"fabrics.own.base": "rib_knit", "fabrics.own.thickness": 0.002}, **COARSE}
    standing = sateen.drape(SKIRT, "mannequin", tmp_path / "standing", **thick)
    assert standing.verdicts == []
    body = standing.folder / "meshes/collider_0.obj"
    rest = points_of(body)
    # A quarter turn about y, two metres away; and then a metre farther.
    turned = rest[:, ::-1] * [1, 1, -1] + [2, 0, 0]
    np.save(tmp_path / "walk.npy", [turned, turned + np.array([0, 0, 1])])
    with pytest.raises(sateen.Error, match="give --motion-fps"):
        sateen.drape(SKIRT, body, tmp_path / "posed", motion=tmp_path / "walk.npy", **COARSE)

    posed = sateen.drape(
        SKIRT, body, tmp_path / "posed", motion=tmp_path / "walk.npy", motion_fps=2, pose=0.25, **thick
    )
    assert (posed.status, posed.report["drape"]["settled"]) == ("ok", True)
    wanted = standing.positions[:, ::-1] * [1, 1, -1] + [2, 0, 0.5]
    assert np.abs(posed.frames[0] - wanted).max() < 1e-5
    assert np.abs(posed.positions - wanted).mean() < 0.005
    run("run", posed.folder / "scene.json", "-o", tmp_path / "run")
    assert np.array_equal(sateen.Result(tmp_path / "run").frames, posed.frames)


def test_ctrl_c_ends_a_drape_and_keeps_what_there_is(tmp_path):
    out = tmp_path / "out"

    # It runs only if the drape has let go of the GIL.
    def interrupt():
        while not out.exists():
            threading.Event().wait(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sateen.drape(SKIRT, "mannequin", out, motion="dance", set={"solver.substeps": 200}, **COARSE)
    assert sateen.Result(out).status == "interrupted"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"pose": 1}, sateen.Error, "--motion is missing"),
        ({"motion": "waltz"}, sateen.Error, "--motion waltz: give a .bvh"),
        ({"motion": "dance", "pose": 1, "motion_length": 1}, sateen.Error, "--pose is one moment"),
        ({"motion": "dance", "motion_start": 4, "motion_length": 7}, sateen.Error, "give from 0 to 6.00 s"),
        ({"motion": "dance", "motion_start": float("nan")}, sateen.Error, "--motion-start nan"),
        ({"motion": "dance", "motion_fps": 30}, sateen.Error, "--motion-fps is for a .npy"),
        ({"motion": WAVE, "motion_clip": 0}, sateen.Error, "--motion-clip is for a glTF"),
        ({"body_rotate": 90}, TypeError, "body_rotate cannot be 90"),
        ({"set": ["solver.quality=fine"]}, TypeError, "set is a list"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(tmp_path, options, error, message):
    with pytest.raises(error, match=message):
        sateen.drape(SKIRT, "mannequin", tmp_path / "out", **COARSE, **options)
    assert not (tmp_path / "out").exists()


def test_a_dxf_gets_a_drawing_and_a_skeleton_that_never_replaces_written_seams(tmp_path):
    sateen.pattern(SHIRT.with_suffix(".dxf"), tmp_path)
    skeleton = json.loads((tmp_path / "shirt.json").read_text())
    assert (tmp_path / skeleton["dxf"]).samefile(SHIRT.with_suffix(".dxf"))
    assert skeleton["pieces"].keys() == json.loads(SHIRT.read_text())["pieces"].keys()
    words = {text.text for text in ElementTree.parse(tmp_path / "shirt.svg").iter("{http://www.w3.org/2000/svg}text")}
    assert {"pocket", "3: 100", "P6"} <= words

    written = json.dumps(json.loads(SHIRT.read_text()) | {"dxf": skeleton["dxf"]})
    (tmp_path / "shirt.json").write_text(written)
    with pytest.raises(sateen.Error, match="may hold your seams"):
        sateen.pattern(SHIRT.with_suffix(".dxf"), tmp_path)
    sateen.pattern(tmp_path / "shirt.json", tmp_path)
    assert (tmp_path / "shirt.json").read_text() == written


def test_a_packed_batch_cuts_each_size_and_its_results_stand_alone(tmp_path):
    exports = [
        {"file": "map.png", "map": "ease", "size": "64x64"},
        {"file": "v", "format": "views", "views": 2, "size": "32x32"},
    ]
    job = {"each": {"size": ["M", "L"]}, "garments": str(SHIRT), "size": "{size}", "body": "mannequin"}
    job |= {"resolution": 0.03, "look": "stripes", "export": exports, "thumbnail": False}
    (tmp_path / "jobs.json").write_text(json.dumps({"jobs": [job]}))
    run("batch", tmp_path / "jobs.json", "-o", tmp_path, "--pack", 2, "--jobs", 1)
    waists = [json.loads((tmp_path / size / "fit.json").read_text())["garments"][0]["waist"]["cut"] for size in "ML"]
    assert waists[1] - waists[0] == pytest.approx(0.06, abs=0.02)

    large = sateen.Result(tmp_path / "L")
    run("run", large.folder / "scene.json", "-o", tmp_path / "again")
    assert np.array_equal(sateen.Result(tmp_path / "again").positions, large.positions)
    sateen.pattern(large.folder / "inputs/shirt.json", tmp_path / "drawn")
