"""The page in Chromium, judged by its pictures."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from viewing import BLUE, GREEN, RED, SCENE, await_frame, centre, drag, picture, tinted

CORNER = (15, 15)  # of the picture, where there is no cloth
MARKUP = "<img src=x onerror=alert(1)></script>"


def show(page, url, frame=0):
    page.goto(url)
    await_frame(page, frame)


def scrub(page, frame):
    page.fill("#scrub", str(frame))
    await_frame(page, frame)


def touch(page, *gestures):
    """Each gesture is a finger's first and last place."""
    session = page.context.new_cdp_session(page)
    for kind, places in zip(("touchStart", "touchMove", "touchEnd"), (*zip(*gestures, strict=True), ()), strict=True):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_result_opens_framed_and_can_be_scrubbed_stepped_and_played(page, serve, result):
    show(page, serve(result()).url)
    expect(page.locator("#report")).to_contain_text("Statusok")
    first = picture(page)
    cloth = tinted(first, RED)
    assert cloth.mean() > 0.03
    assert not (cloth[[0, -1]].any() or cloth[:, [0, -1]].any())

    scrub(page, 12)
    last = picture(page)
    assert centre(tinted(last, RED))[1] > centre(cloth)[1] + 30
    assert centre(tinted(last, BLUE))[0] > centre(tinted(first, BLUE))[0] + 50
    page.click("#back")
    await_frame(page, 11)
    scrub(page, 0)
    np.testing.assert_array_equal(picture(page), first)

    page.click("#play")
    expect(page.locator("#clock")).not_to_contain_text("frame 0,")


def test_mouse_and_touch_move_the_camera(page, serve, result):
    show(page, serve(result({**SCENE, "colliders": []})).url)

    def cloth():
        return tinted(picture(page), RED)

    page.mouse.move(*CORNER)
    before = cloth()
    page.mouse.wheel(0, 300)
    small = cloth()
    assert small.sum() < 0.6 * before.sum()
    drag(page, CORNER, (40, 25), button="right")
    np.testing.assert_allclose(centre(cloth()) - centre(small), (40, 25), atol=6)
    # From above, a level sheet shows more of itself.
    drag(page, CORNER, (0, 80))
    above = cloth()
    assert above.sum() > 1.5 * small.sum()
    touch(page, [(130, 200), (180, 200)], [(330, 200), (280, 200)])
    pinched = cloth()
    assert pinched.sum() == pytest.approx(above.sum() / 4, rel=0.35)
    touch(page, [(15, 95), (15, 15)])
    assert cloth().sum() < 0.7 * pinched.sum()


def test_overlays_show_what_they_name(page, serve, result, tmp_path):
    # The first cloth starts 10% longer than it is at rest, and the second passes through it.
    for name, length in (("rest", 1), ("start", 1.1)):
        corners = f"v 0 0 0\nv {length} 0 0\nv {length} 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
        (tmp_path / f"{name}.obj").write_text(f"{corners}g {MARKUP}\nf 1/1 2/2 3/3\ng yoke\nf 1/1 3/3 4/4\n")
    cloths = [
        {"name": "a", "mesh": "start.obj", "rest": "rest.obj", "pins": [{"vertices": [0, 3]}]},
        {"name": "b", "sheet": {"size": 0.2, "spacing": 0.2}, "translate": [0.7, 0.3, 0]},
    ]
    out = result({"time": {"frames": 0}, "solver": {"self_contact": "off"}, "cloths": cloths}, name="<b>bold")
    show(page, serve(out).url)
    plain = picture(page)
    legend = page.locator("#legend")

    for switch in ("#wireframe", "#solver-colours", "#pins", "#shadows"):
        page.click(switch)
        assert (np.abs(picture(page) - plain).max(axis=2) > 20).sum() > 30, switch
        page.click(switch)
    np.testing.assert_array_equal(picture(page), plain)

    page.check("#crossings")
    count = json.loads((out / "report.json").read_text())["crossings"]["self"]
    expect(legend).to_have_text(f"Crossing edges: {count}")
    assert tinted(picture(page), GREEN).sum() > 50 and not tinted(plain, GREEN).any()
    page.uncheck("#crossings")

    page.select_option("#colouring", "strain")
    expect(legend).to_contain_text("up to 10.0%")
    page.select_option("#colouring", "panels")
    expect(legend).to_have_text(f"a.{MARKUP}a.yokeb")
    expect(page.locator("#title")).to_have_text("<b>bold")
    assert page.locator("img, b").count() == 0

    print_ = np.zeros((64, 64, 3), np.uint8)
    print_[:32, :, GREEN] = print_[32:, :, RED] = 200
    Image.fromarray(print_).save(tmp_path / "print.png")
    with page.expect_file_chooser() as chooser:
        page.click("#choose-image")
    chooser.value.set_files(tmp_path / "print.png")
    expect(page.locator("#colouring")).to_have_value("image")
    printed = picture(page)
    assert centre(tinted(printed, GREEN))[1] < centre(tinted(printed, RED))[1] - 50


def test_strands_and_particles_are_drawn_at_their_radii(page, serve, result):
    out = result({"time": {"frames": 0}, "cloths": [{"sheet": {"size": 0.001, "spacing": 0.001}}]})
    # An upright strand 1 m long on the camera's left, and a particle on its right.
    points = np.vstack([np.load(out / "final.npy"), [[-0.44, -0.5, 0.24], [-0.44, 0.5, 0.24], [0.44, 0, -0.24]]])
    np.save(out / "final.npy", points.astype(np.float32))
    np.save(out / "frames.npy", points.astype(np.float32)[None])
    np.save(out / "segments.npy", np.array([[4, 5]], np.int32))
    np.save(out / "radii.npy", np.array([0, 0, 0, 0, 0.05, 0.05, 0.2], np.float32))
    report = json.loads((out / "report.json").read_text())
    report["files"] += ["segments.npy", "radii.npy"]
    (out / "report.json").write_text(json.dumps(report))

    show(page, serve(out).url)
    strand, particle = np.array_split(tinted(picture(page), BLUE), 2, axis=1)
    # The camera's elevation shortens the strand by a twentieth.
    outlines = (0.95 * 2 * 0.05 + np.pi * 0.05**2) / (np.pi * 0.2**2)
    assert strand.sum() / particle.sum() == pytest.approx(outlines, rel=0.1)


def test_the_exported_page_plays_alone(page, serve, result, command, tmp_path):
    out = result({**SCENE, "cloths": [{**SCENE["cloths"][0], "name": MARKUP}]})
    show(page, serve(out).url)
    scrub(page, 7)
    served = picture(page)

    file = tmp_path / "alone.html"
    assert command("export", out, file).returncode == 0
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    show(page, file.as_uri())
    scrub(page, 7)
    np.testing.assert_array_equal(picture(page), served)
    assert [url for url in asked if not url.startswith("data:")] == [file.as_uri()]

    file.write_bytes(file.read_bytes()[:-500])
    show(page, file.as_uri())
    page.fill("#scrub", "12")
    expect(page.locator("#message")).to_contain_text("cut off")


def test_a_drape_shows_its_looks_and_its_fit(page, serve, command, tmp_path):
    print_ = np.zeros((64, 64, 3), np.uint8)
    print_[:32, :, GREEN] = print_[32:, :, RED] = 200
    Image.fromarray(print_).save(tmp_path / "print.png")
    # The skirt hangs 21 cm from v = 0, so it has one repeat.
    skirt, out = Path(__file__).parents[2] / "results/drape/skirt.json", tmp_path / "out"
    options = ["--resolution", "0.04", "--device", "cpu", "--threads", "1", "--look", f"{tmp_path}/print.png@0.21"]
    assert command("drape", skirt, "--body", "mannequin", "-o", out, *options, "--look", "back=#00f").returncode == 0
    assert command("export", out, tmp_path / "alone.html").returncode == 0
    frame = json.loads((out / "report.json").read_text())["frames"]
    waist = json.loads((out / "fit.json").read_text())["garments"][0]["waist"]

    show(page, serve(out).url, frame)
    dressed = picture(page)
    assert centre(tinted(dressed, GREEN))[1] < centre(tinted(dressed, RED))[1] - 10
    assert tinted(dressed, BLUE).any()
    page.select_option("#colouring", "pressure")
    expect(page.locator("#legend")).to_contain_text("Pressure (Pa)")
    expect(page.locator("#legend")).to_contain_text(f"up to {np.load(out / 'pressure.npy').max():.1f} Pa")
    assert (np.abs(picture(page) - dressed).max(axis=2) > 50).sum() > 500

    show(page, (tmp_path / "alone.html").as_uri(), frame)
    expect(page.locator("#colouring")).to_have_value("looks")
    page.select_option("#colouring", "ease")
    expect(page.locator("#legend")).to_contain_text(f"waist {100 * waist['ease']:+.1f}")


def test_live_cloth_follows_the_pointer_and_resets(page, serve, scene_file):
    cloth = {"sheet": {"size": 0.4, "spacing": 0.1}, "rotate": [90, 0, 0]}
    show(page, serve(scene_file({"gravity": [0, 0, 0], "solver": {"drag": 20}, "cloths": [cloth]})).url)
    page.mouse.move(*CORNER)
    page.mouse.wheel(0, 600)
    first = picture(page)
    start = centre(tinted(first, RED))

    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + np.array([120, 0])))
    frame = "parseInt(document.getElementById('clock').value.slice('frame '.length))"
    page.wait_for_function(f"(start) => {frame} > start + 35", arg=page.evaluate(frame))
    page.mouse.up()
    page.click("#play")
    np.testing.assert_allclose(centre(tinted(picture(page), RED)) - start, (120, 0), atol=40)

    page.click("#reset")
    await_frame(page, 0)
    np.testing.assert_array_equal(picture(page), first)


def test_each_built_in_scene_opens_and_takes_a_fabric_and_wind(page, serve):
    viewer = serve()
    show(page, viewer.url)
    names = page.locator("#scene option").all_text_contents()
    assert len(names) == 5
    pictures = []
    for name in names:
        page.select_option("#scene", label=name)
        expect(page.locator("#title")).to_have_text(name)
        await_frame(page, 0)
        page.click("#forward")
        await_frame(page, 1)
        cloth = tinted(picture(page), RED)
        assert cloth.mean() > 0.02, name
        assert all((cloth != other).mean() > 0.01 for other in pictures), name
        pictures.append(cloth)

    page.select_option("#fabric", "denim")
    page.fill("#wind-speed", "3")
    page.click("#forward")
    await_frame(page, 2)
    state = viewer.ask()
    assert (state["status"], state["fabric"], state["wind"]["speed"]) == ("ok", "denim", 3)


def test_trouble_is_explained(page, serve, result, complaints):
    out = result()
    viewer = serve(out)
    show(page, viewer.url)
    (out / "frames.npy").write_bytes(b"")
    page.fill("#scrub", "10")
    expect(page.locator("#message")).to_contain_text("frames.npy: cut off")

    viewer.process.terminate()
    viewer.process.wait()
    page.fill("#scrub", "9")
    expect(page.locator("#message")).to_contain_text("does not answer")
    assert all("Failed to load resource" in text for text in complaints)
    complaints.clear()


def test_a_browser_without_webgl2_is_told_so(page, serve, result):
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(serve(result()).url)
    expect(page.locator("#message")).to_contain_text("needs WebGL2")
