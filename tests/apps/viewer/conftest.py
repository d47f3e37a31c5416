import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from viewing import PATIENCE, SCENE, Viewer

ON_CPU = ["--device", "cpu", "--threads", "1"]


@pytest.fixture(scope="session")
def executable(pytestconfig):
    path = Path(os.environ.get("SATEEN_PROGRAM", pytestconfig.rootpath / "build/sateen")).resolve()
    assert path.is_file(), "run make, or set SATEEN_PROGRAM"
    return path


@pytest.fixture
def command(executable):
    return lambda *words: subprocess.run([executable, *words], capture_output=True, text=True, timeout=300)


@pytest.fixture
def scene_file(tmp_path):
    def write(scene=SCENE):
        path = tmp_path / "scene.json"
        path.write_text(json.dumps(scene))
        return path

    return write


@pytest.fixture
def result(command, scene_file, tmp_path):
    def run(scene=SCENE, name="out"):
        done = command("run", scene_file(scene), "-o", tmp_path / name, *ON_CPU)
        assert done.returncode == 0, done.stderr
        return tmp_path / name

    return run


@pytest.fixture
def serve(executable):
    """Starts viewers, each of which must end cleanly when asked to."""
    processes = []

    def start(*words):
        process = subprocess.Popen([executable, "view", "--port", "0", *ON_CPU, *words], stdout=subprocess.PIPE)
        processes.append(process)
        url = process.stdout.readline().decode().strip()
        assert url.startswith("http://")
        return Viewer(process, url)

    yield start
    for process in processes:
        process.terminate()
    for process in processes:
        process.communicate()
        assert process.returncode == 0


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else the one of `playwright install chromium`."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("google-chrome") or playwright.chromium.executable_path
        if not Path(path).exists():
            pytest.fail("there is no Chromium; install one, as with `playwright install --with-deps chromium`")
        flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def complaints():
    """Errors of the page, which fail the test unless it clears them."""
    heard = []
    yield heard
    assert heard == []


@pytest.fixture
def page(browser, complaints, serve):
    """It takes `serve` so as to close before the servers do."""
    # With reduced motion the viewer starts paused, so that a test knows which frame it sees.
    context = browser.new_context(viewport={"width": 760, "height": 420}, reduced_motion="reduce", has_touch=True)
    context.set_default_timeout(PATIENCE)
    opened = context.new_page()

    def listen(message):
        # WebGL gives its errors as warnings.
        if message.type == "error" or "INVALID" in message.text:
            complaints.append(message.text)

    opened.on("console", listen)
    opened.on("pageerror", lambda error: complaints.append(str(error)))
    yield opened
    context.close()
