"""`sateen collect`, with the files read back by PyArrow and PyAV."""

import dataclasses
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import numpy as np
import pyarrow.parquet as pq
import pytest

from sateen import collect, robots
from sateen.tasks import ClothEnv

COUNT = 3
SMALL = ["--image-size", "64x48", "--camera", "top", "--camera", "left_wrist", "--device", "cpu"]
# Its even seeds start with a corner 5 m away, and its seed 1 has an expert that does nothing.
UNRELIABLE = """
from drag_task import DragCloth

class Unreliable(DragCloth):
    dwell = 0.1

    def start(self, draw):
        self.seed = draw.generator.bit_generator.seed_seq.entropy
        points = self.item.flat - [0, 0.15 * (self.seed != 1), 0]
        points[0, 2] += 5 * (self.seed % 2 == 0)
        return [points]

    def expert(self, hands):
        yield
"""


@pytest.fixture(scope="module")
def command(drag_task, local):
    def words(out, *more, task=drag_task, episodes=COUNT):
        own = [task, "--episodes", str(episodes), "--states", "--set", f"cache={local['cache']}", *SMALL]
        return [sys.executable, "-m", "sateen", "collect", "-o", str(out), *(own if task else []), *map(str, more)]

    return words


def run(words, code=0):
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def calm(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("calm")
    run(command(out, "--jobs", 1))
    return out


def contents(folder, *parts):
    files = (file for part in parts or "." for file in (folder / part).rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


def frames_of(file):
    with av.open(file) as video:
        return [(frame.time, frame.to_ndarray(format="rgb24")) for frame in video.decode()]


def test_tables_and_videos_hold_what_the_environment_shows(calm, local):
    info, facts = (json.loads((calm / f"meta/{name}.json").read_bytes()) for name in ("info", "sateen"))
    rows, episodes = pq.read_table(calm / "data").to_pydict(), pq.read_table(calm / "meta/episodes").to_pylist()
    assert rows["index"] == list(range(info["total_frames"]))
    assert (info["total_episodes"], sum(rows["next.success"])) == (COUNT, COUNT)
    statistics = json.loads((calm / "meta/stats.json").read_bytes())["action"]
    assert statistics["std"] == pytest.approx(np.std(rows["action"], axis=0), abs=1e-9)

    last, env = episodes[-1], ClothEnv(facts["task"], **facts["settings"] | local)
    video = frames_of(calm / info["video_path"].format(video_key="observation.images.top", chunk_index=0, file_index=2))
    assert len(video) == last["length"]
    seen = env.reset(seed=last["seed"])[0]
    for row, (moment, picture) in enumerate(video, last["dataset_from_index"]):
        assert moment == pytest.approx(rows["timestamp"][row], abs=1e-5)
        assert seen["joints"].tolist() == rows["observation.state"][row]
        assert np.abs(picture - seen["top_image"].astype(float)).mean() < 6
        seen, _, succeeded, *_ = env.step(rows["action"][row])
    assert succeeded


@pytest.mark.parametrize("spread", [("--jobs", 2), ("--jobs", 1, "--worlds", 2), ("--ray",)])
def test_any_spread_gives_the_same_bytes(spread, calm, command, tmp_path):
    run(command(tmp_path, *spread))
    assert contents(tmp_path) == contents(calm)


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_after_a_kill_the_same_command_ends_with_the_same_bytes(blow, calm, command, tmp_path):
    ledger = tmp_path / ".sateen-collect/ledger.jsonl"
    with subprocess.Popen(command(tmp_path, "--jobs", 1), stderr=subprocess.PIPE) as process:
        while not (ledger.exists() and ledger.stat().st_size):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(blow)
    assert (tmp_path / "meta/info.json").exists() == (blow == signal.SIGINT)
    with ledger.open("a") as cut:
        cut.write('{"seed": 1, "outc')
    run(command(tmp_path, "--jobs", 1))
    assert contents(tmp_path) == contents(calm)


def test_failed_physics_and_misses_are_left_out_and_counted(command, drag_task, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(drag_task).parent), prepend=":")
    (tmp_path / "own.py").write_text(UNRELIABLE)
    for keep, seeds in (((), [3, 5]), (["--keep-failures"], [1, 3])):
        out = tmp_path / f"out{len(keep)}"
        said = run(command(out, "--jobs", 1, *keep, task=f"{tmp_path}/own.py:Unreliable", episodes=2))
        assert pq.read_table(out / "meta/episodes")["seed"].to_pylist() == seeds
        assert f"the expert missed 1, and the physics failed in {3 - len(keep)} (" in said


def test_a_stored_episode_replays_to_the_bit_and_is_drawn_again(calm, command, tmp_path):
    assert collect.replay(calm, 1, "cpu")
    cameras = ["--camera", "top", "--camera", "side=0.5,-0.5,0.4", "--observe", "image", "depth", "flow"]
    run(command(tmp_path, "--from", calm, *cameras, "--jobs", 1, task=None))
    same = "videos/observation.images.top"
    assert contents(tmp_path, same) == contents(calm, same)
    rows = pq.read_table(tmp_path / "data")
    assert rows["action"] == pq.read_table(calm / "data")["action"]
    assert np.shape(rows["depth.side"][0].as_py()) == (48, 64, 1)
    assert not np.any(rows["flow.side"][0].as_py()) and np.any(rows["flow.side"][3].as_py())


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--set", "fps=25"], "another fps"),
        (["--set", "speed=2"], '"speed" is no setting'),
        (["--camera", "chin"], 'no camera "chin"'),
        (["--image-size", "63x48"], "even width"),
        (["--robot", "absent.xml"], "absent.xml"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(more, message, calm, command):
    before = contents(calm)
    assert message in run(command(calm, *more), 2)
    assert contents(calm) == before


def test_a_robots_files_count_by_their_content_and_not_their_place(command, tmp_path):
    duo = robots.read("duo")
    for name in ("first", "moved"):
        shutil.copytree(Path(duo.model).parent, tmp_path / name)
        (tmp_path / name / "own.json").write_text(json.dumps(dataclasses.asdict(duo) | {"model": "duo.xml"}))
    out, brief = tmp_path / "out", ["--keep-failures", "--set", "seconds=0.2", "--jobs", 1, "--robot"]
    run(command(out, *brief, tmp_path / "first/own.json", episodes=1))
    run(command(out, *brief, tmp_path / "moved/own.json", "--set", "fps=10", episodes=2))
    arm = tmp_path / "first/duo_arm.xml"
    arm.write_text(arm.read_text().replace('kp="1500"', 'kp="1400"'))
    assert "another input file" in run(command(out, *brief, tmp_path / "first/own.json"), 2)
    assert "files differ" in run(command(tmp_path / "again", "--from", out, task=None), 2)
    assert collect.replay(out, 1, "cpu", robot=tmp_path / "moved/own.json")


def test_a_folder_with_other_files_is_refused(command, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert "in use" in run(command(tmp_path), 2)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_data_set_of_version_1_opens(command, local, tmp_path):
    sample = Path(__file__).parent / "samples/collected_1"
    run(command(tmp_path, "--from", sample, "--set", f"cache={local['cache']}", "--jobs", 1, task=None))
    assert len(frames_of(tmp_path / "videos/observation.images.top/chunk-000/file-000.mp4")) == 2
    take = collect.read_episode(sample, 0)
    assert len(take["positions"]) == len(take["qpos"]) == len(take["actions"]) + 1 == 3
