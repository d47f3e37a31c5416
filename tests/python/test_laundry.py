"""Patterns as garments that lie on a table."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sateen
from sateen import laundry
from sateen.laundry._landmarks import landmarks_of
from sateen.tasks import ClothEnv

ON_CPU = laundry.Options(device="cpu", threads=1)


def lying(item, points):
    scene = {"up": "z", "fabrics": item.fabrics, "cloths": [item.cloth], "colliders": [{"shape": "plane"}]}
    sim = sateen.Simulation(scene, "cpu", 1)
    sim.set_positions(points)
    return sim, sateen.Sensors(sim)


def area_of(item):
    a, b, c = item.flat[item.triangles.T]
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


@pytest.fixture(scope="module")
def dress(pytestconfig, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dress") / "dress"
    words = ["--resolution", "0.045", "--length", "0.45", "--look", "#0000ff", "--look", "skirt_front=#ff0000"]
    pattern = pytestconfig.rootpath / "scenes/garments/dress.json"
    subprocess.run([sys.executable, "-m", "sateen", "laundry", pattern, "-o", folder, *words], check=True)
    return folder


def test_a_dress_lies_flat_in_two_layers_with_its_landmarks_and_looks(dress):
    item = laundry.load(dress, ON_CPU)
    sim, sensors = lying(item, item.flat)
    assert (item.kind, sim.findings.crossings[0]) == ("dress", 0)
    assert item.size == pytest.approx(0.45, rel=0.1)
    assert sensors.covered_area()[0] == pytest.approx(area_of(item) / 2, rel=0.1)
    at = {name: item.flat[vertex] for name, vertex in item.landmarks.items()}
    assert at["left_cuff"][0] > at["left_shoulder"][0] > at["collar"][0] > at["right_shoulder"][0] > at["right_cuff"][0]
    assert at["collar"][1] > 0.18 > -0.18 > at["hem"][1]
    for panel, texture in item.textures.items():
        sensors.set_texture(texture, panel=panel)
    picture = sensors.render(sateen.Camera.look_at([0, 0, 0.6], [0, 0, 0], up=[0, 1, 0], size=(21, 21))).colour[0]
    assert picture[15, 10].argmax() == 0 and picture[7, 10].argmax() == 2


def test_a_crumpled_garment_covers_less_and_has_no_crossing(dress, local):
    item = laundry.load(dress, laundry.Options(**local))
    sim, sensors = lying(item, item.crumpled(1)[0])
    assert sim.findings.crossings[0] == 0
    assert sensors.covered_area()[0] < 0.75 * area_of(item) / 2


def test_a_task_takes_a_garment_that_has_its_landmarks(dress, local):
    env = ClothEnv("fold_tshirt", garment=dress, **local)
    assert env.reset(seed=0)[0]["key_points"].shape == (len(env.task.item.landmarks), 3)
    with pytest.raises(sateen.Error, match=r"needs the landmarks .*left_waist.* this dress"):
        ClothEnv("fold_trousers", garment=dress, **local)


@pytest.mark.parametrize(("name", "kind"), [("1328ERLDIC", "trousers"), ("9ERQUJ88SN", "skirt"), ("5ELMDJW7TD", "top")])
def test_real_patterns_are_told_apart(name, kind, shared, tmp_path):
    """The kinds are model-labelled, from pictures."""
    pattern = shared(f"patterns/gcd_random/rand_{name}_specification.json")
    item = laundry.from_pattern(pattern, tmp_path / "item", resolution=0.04, options=ON_CPU)
    assert item.kind == kind
    left, right = (item.flat[item.landmarks[f"{side}_hem"]] for side in ("left", "right"))
    assert left[0] > right[0] + 0.3


def test_a_button_is_no_landmark(pytestconfig, tmp_path):
    pattern = pytestconfig.rootpath / "scenes/garments/cad/shirt.json"
    item = laundry.from_pattern(pattern, tmp_path / "item", resolution=0.05, options=ON_CPU)
    at = {name: item.flat[vertex] for name, vertex in item.landmarks.items()}
    assert at["left_hem"][0] > at["right_hem"][0] + 0.4
    assert at["hem"][1] == pytest.approx(item.flat[:, 1].min(), abs=0.04)
    assert at["collar"][1] == pytest.approx(item.flat[:, 1].max(), abs=0.08)


def test_a_folder_is_never_overwritten_and_a_damaged_one_is_named(dress, tmp_path):
    with pytest.raises(FileExistsError):
        laundry.from_pattern("any.json", dress)
    with pytest.raises(sateen.Error, match=r"missing\.json"):
        laundry.from_pattern("missing.json", tmp_path / "new")
    assert not list(tmp_path.iterdir())
    (tmp_path / "laundry.json").write_text("[]")
    with pytest.raises(sateen.Error, match="holds no laundry"):
        laundry.load(tmp_path)


def test_an_edited_landmark_must_be_a_vertex(tmp_path):
    facts = shutil.copytree(Path(__file__).with_name("samples") / "laundry_1", tmp_path / "own") / "laundry.json"
    text = facts.read_text()
    facts.write_text(text.replace('"crotch": 4', '"crotch": 7.0'))
    assert laundry.load(facts.parent).landmarks["crotch"] == 7
    facts.write_text(text.replace('"crotch": 4', '"crotch": -1'))
    with pytest.raises(sateen.Error, match="'crotch' is -1: give a vertex from 0"):
        laundry.load(facts.parent)


def test_a_folder_of_version_1_opens():
    item = laundry.load(Path(__file__).parent / "samples/laundry_1")
    assert (item.kind, item.textures["left_front"].pixels.tolist()) == ("trousers", [[[32, 64, 128]]])
    assert item.flat[item.landmarks["crotch"], 1] < item.flat[item.landmarks["waist"], 1]


def test_the_crotch_is_where_the_legs_join_even_if_they_overlap_below():
    item = laundry.load(Path(__file__).with_name("samples") / "laundry_1")
    flat, crotch = item.flat.copy(), item.flat[item.landmarks["crotch"]].copy()
    # Each leg flares, until its inner hem is 1 cm past the middle.
    inner = flat[item.landmarks["left_inner_hem"]] - crotch
    below, side = np.maximum((flat[:, 1] - crotch[1]) / inner[1], 0), np.sign(flat[:, 0] - crotch[0])
    middle = crotch[0] + side * (flat[item.landmarks["left_hem"], 0] - crotch[0] + inner[0]) / 2
    flat[:, 0] += (flat[:, 0] - middle) * below * (inner[0] + 0.01) / (abs(middle - crotch[0]).max() - inner[0])
    assert flat[item.landmarks["left_inner_hem"], 0] < crotch[0]
    worn = (flat - (crotch[0], flat[:, 1].min(), 0)) * 0.95 / item.size
    # A body parts the front from the back.
    a, b, c = flat[item.triangles.T]
    worn[item.triangles, 2] = 0.1 * np.sign(np.cross(b - a, c - a)[:, 2:])
    kind, landmarks = landmarks_of(flat, worn, item.triangles)
    assert kind == "trousers"
    assert flat[landmarks["crotch"]] == pytest.approx(crotch, abs=0.03)
