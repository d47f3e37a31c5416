"""What the server sends and refuses, without a browser."""

import contextlib
import http.client
import json

import numpy as np
import pytest

from viewing import SCENE

FAR_CORNER = 80
SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\n"


def test_frames_are_those_of_the_result(serve, result):
    out = result()
    viewer = serve(out)
    assert viewer.url.startswith("http://127.0.0.1:")
    mesh = viewer.packet("/mesh")
    triangles = np.load(out / "triangles.npy")
    np.testing.assert_array_equal(mesh["triangles"], triangles.ravel())
    assert all(len(set(corners)) == 3 for corners in mesh["colours"][triangles])
    assert mesh["colours"].max() + 1 == mesh["report"]["work"]["colours"]
    for index in (12, 0, 5):
        frame = viewer.packet(f"/frame/{index}")
        np.testing.assert_array_equal(frame["positions"], np.load(out / "frames.npy")[index].ravel())
        np.testing.assert_array_equal(frame["poses"], np.load(out / "colliders.npy")[index])
    status, text = viewer.request("/frame/13")
    assert status == 400 and b"from 0 to 12" in text


def test_a_stored_drape_shows_its_one_frame(serve, pytestconfig):
    out = pytestconfig.rootpath / "tests/results/drape/version_1"
    viewer = serve(out)
    mesh = viewer.packet("/mesh")
    assert mesh["first"] == mesh["last"]
    assert mesh["panelNames"] == json.loads((out / "garments.json").read_text())["garments"][0]["panels"]
    frame = viewer.packet(f"/frame/{mesh['last']}")
    np.testing.assert_array_equal(frame["positions"], np.load(out / "final.npy").ravel())


def test_a_triangle_wound_against_its_neighbours_is_turned_over(serve, scene_file, tmp_path):
    (tmp_path / "mixed.obj").write_text(SQUARE + "f 1 3 2\nf 1 3 4\nf 2 5 3\n")
    viewer = serve(scene_file({"cloths": [{"mesh": "mixed.obj"}]}))
    a, b, c = viewer.step(1)[viewer.packet("/mesh")["triangles"].reshape(-1, 3).T]
    assert (np.cross(b - a, c - a)[:, 2] > 0).all()


def test_a_body_that_deforms_is_sent_as_it_moved(serve, result, tmp_path):
    (tmp_path / "body.obj").write_text(SQUARE + "f 1 2 3\nf 1 3 4\nf 2 5 3\n")
    start = np.array([line.split()[1:] for line in SQUARE.splitlines()], dtype=np.float32)
    np.save(tmp_path / "walk.npy", np.stack([start, 1.1 * start]))
    body = {"shape": "mesh", "mesh": "body.obj", "sequence": {"vertices": "walk.npy", "fps": 3}}
    cloth = {"sheet": {"size": 0.1, "spacing": 0.05}, "translate": [0, 0, 1]}
    viewer = serve(result({"time": SCENE["time"], "cloths": [cloth], "colliders": [body]}))
    np.testing.assert_allclose(viewer.packet("/frame/5")["points0"], 1.05 * start.ravel(), atol=1e-6)


def test_it_serves_no_file(serve, result):
    viewer = serve(result())
    for path in ("/report.json", "/frames.npy", "/../scene.json", "/frame/../scene.json", "/frame/-1", "/live"):
        assert viewer.request(path)[0] == 404


def test_other_sites_are_refused(serve, scene_file):
    viewer = serve(scene_file())
    step = json.dumps({"frames": 1})
    for headers in (
        {"Host": f"other.example:{viewer.port}"},
        {"Host": "localhost.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert viewer.request("/mesh", headers=headers)[0] == 403, headers
        assert viewer.request("/live", step, headers)[0] == 403, headers
    assert viewer.request("/", headers={"Host": "other.example"})[0] == 403
    assert viewer.ask()["index"] == 0

    through_a_tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert viewer.request("/live", step, through_a_tunnel)[0] == 200
    assert viewer.request("/", headers={"Sec-Fetch-Site": "cross-site"})[0] == 200


def test_bad_requests_leave_the_scene_running(serve, scene_file):
    viewer = serve(scene_file())
    for body in ("{", "[]", '{"frames": "1"}', '{"scene": 1}', '{"fabric": "tweed"}', '{"drag": {"vertex": 1}}'):
        assert viewer.request("/live", body)[0] == 400, body
    assert np.isfinite(viewer.step(2, drag={"vertex": 5000, "target": [0, 0, 0]})).all()
    assert np.isfinite(viewer.step(2, drag={"vertex": 5, "target": [1e300, -1e300, 0]})).all()


@pytest.mark.parametrize("chunked", [False, True])
def test_a_long_request_is_refused_however_it_is_sent(serve, scene_file, chunked):
    viewer = serve(scene_file())
    for spaces, status in ((100, 200), (5000, 413)):
        body = b"{}" + b" " * spaces
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", viewer.port)) as connection:
            # In one piece, as the server may answer and close before a second.
            sent = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body) if chunked else body
            connection.request("POST", "/live", sent, {"Transfer-Encoding": "chunked"} if chunked else {})
            assert connection.getresponse().status == status


def test_a_port_in_use_is_named(serve, result, command):
    out = result()
    port = serve(out).port
    done = command("view", out, "--port", str(port))
    assert done.returncode == 2
    assert f"port {port} of 127.0.0.1 is in use" in done.stderr


def cut_frames(out):
    (out / "frames.npy").write_bytes((out / "frames.npy").read_bytes()[:-100])


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (cut_frames, "frames.npy: cut off"),
        (lambda out: (out / "report.json").unlink(), "holds no result"),
        (lambda out: out.rename(out.with_name("elsewhere")), "does not exist"),
        (lambda out: np.save(out / "triangles.npy", np.array([[0, 1, 81]], np.int32)), "triangles.npy"),
    ],
)
def test_a_damaged_result_is_explained(result, command, damage, words):
    out = result()
    damage(out)
    done = command("view", out, "--port", "0")
    assert done.returncode == 2
    assert words in done.stderr


def test_a_live_scene_gives_the_frames_of_a_run_and_again_after_a_reset(serve, result):
    out = result()
    viewer = serve(out / "scene.json")
    np.testing.assert_array_equal(viewer.step(12), np.load(out / "final.npy"))
    viewer.step(2, drag={"vertex": FAR_CORNER, "target": [0, 1, 0]})
    assert viewer.ask(reset=True)["index"] == 0
    np.testing.assert_array_equal(viewer.step(12), np.load(out / "final.npy"))


def test_a_chosen_fabric_and_wind_act_as_they_would_in_the_scene(serve, scene_file, result):
    wind = {"velocity": [4, 0, 0], "gusts": {"speed": 0.8}}
    out = result({**SCENE, "wind": wind, "cloths": [{**SCENE["cloths"][0], "fabric": "interlock"}]})
    viewer = serve(scene_file())
    viewer.step(3)
    viewer.ask(fabric="interlock", wind={"speed": 4, "heading": 0})
    viewer.ask(reset=True)
    np.testing.assert_allclose(viewer.step(12), np.load(out / "final.npy"), atol=1e-6)


def test_wind_blows_on_from_where_the_cloth_is(serve, scene_file):
    viewer = serve(scene_file())
    hanging = viewer.step(40)
    frame = viewer.ask(wind={"speed": 6, "heading": 90})
    assert frame["index"] == 40
    np.testing.assert_array_equal(frame["positions"], hanging.ravel())
    assert viewer.step(20)[FAR_CORNER, 2] < hanging[FAR_CORNER, 2] - 0.2


def test_the_hand_reaches_its_target_but_spares_cloth_pins_and_floor(serve, scene_file):
    viewer = serve(scene_file())
    start = viewer.step(1)
    target = [0.15, 0.75, 0.05]
    held = viewer.step(30, drag={"vertex": FAR_CORNER, "target": target})
    np.testing.assert_allclose(held[FAR_CORNER], target, atol=1e-3)
    pulled = viewer.step(40, drag={"vertex": FAR_CORNER, "target": [0.2, 0.6, 5]})
    # The hand feels a stretch of under a tenth, and stops one frame's way later, at 2.5 m/s.
    assert 0.39 < np.linalg.norm(pulled[FAR_CORNER] - pulled[72]) < 0.44 + 2.5 / 30
    dropped = viewer.step(30, drag={"vertex": 0, "target": [0, 2, 0]})
    np.testing.assert_array_equal(dropped[0], start[0])
    assert dropped[FAR_CORNER, 1] < 0.3

    loose = serve(
        scene_file({**SCENE, "cloths": [{"sheet": {"size": 0.1, "spacing": 0.05}, "translate": [0, 0.3, 0]}]})
    )
    assert loose.step(20, drag={"vertex": 0, "target": [0, -1, 0]})[:, 1].min() > 0
