import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from batches import (
    BAD,
    ENDLESS,
    PROGRAM,
    ROOT,
    SCENE,
    SKIRT,
    SQUARE,
    batch,
    contents,
    descendants,
    finish,
    finished,
    kill_and_restart,
    mixed_jobs,
    product,
    records,
    run_on_two_nodes,
    start,
    statuses,
    wait_until,
    write_jobs,
)

COUNT = 40
SAMPLE = Path(__file__).parent / "version_1"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    """A jobs file with bad jobs, and the folder of an undisturbed run of it."""
    folder = tmp_path_factory.mktemp("calm é")
    jobs = write_jobs(folder, mixed_jobs(COUNT, bad=len(BAD)))
    assert batch(jobs, folder / "out").returncode == 1
    return jobs, folder / "out"


def stamps(out):
    """They change when a job is done again."""
    return {file.parent.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in out.glob("*/job.json")}


def redone(jobs, out):
    before = stamps(out)
    batch(jobs, out)
    return {name for name, stamp in stamps(out).items() if before.get(name) != stamp}


def test_a_bad_job_ends_alone_with_a_named_reason(calm):
    _, out = calm
    failed = {name: status for name, status in statuses(out).items() if status != "ok"}
    assert failed == {f"bad{index}": status for index, (status, _) in enumerate(BAD)}
    summary = json.loads((out / "summary.json").read_text())
    assert summary["statuses"] == {"ok": COUNT - 5, "bad_input": 3, "out_of_memory": 1, "timed_out": 1}
    assert summary["examples"]["bad_input"][0]["message"].startswith("missing.json: ")


def test_the_warnings_of_a_job_that_is_ok_are_shown(tmp_path, out):
    wide = {"name": "wide", "scene": "scene.json", "set": {"cloths": [{"sheet": {"size": 70, "spacing": 35}}]}}
    done = batch(write_jobs(tmp_path, [wide, {"name": "plain", "scene": "scene.json"}]), out)
    assert done.returncode == 0
    assert "warnings in 1 of the jobs that are ok: wide" in done.stderr
    warnings = json.loads((out / "wide/job.json").read_text())["warnings"]
    assert "centimetres" in warnings[0]
    warned = json.loads((out / "summary.json").read_text())["warned"]
    assert warned == {"jobs": 1, "examples": [{"name": "wide", "message": warnings[0]}]}
    assert "centimetres" in (out / "index.html").read_text()


def test_a_job_gives_the_bits_of_its_command(tmp_path, out):
    run = {"name": "run", "scene": "scene.json", "set": {"time.fps": 30}, "export": {"file": "a.png", "size": "8x8"}}
    assert batch(write_jobs(tmp_path, [run, {"name": "drape", **SKIRT}], thumbnail=True), out).returncode == 0
    commands = {
        "run": [tmp_path / "scene.json", "--set", "time.fps=30"],
        "drape": [SKIRT["garments"], "--body", "mannequin", "--resolution", "0.05"],
    }
    for name, arguments in commands.items():
        subprocess.run([PROGRAM, name, *arguments, "-o", tmp_path / name, "--device", "cpu"], check=True)
        assert (out / name / "final.obj").read_bytes() == (tmp_path / name / "final.obj").read_bytes()
        assert (out / name / "thumbnail.png").read_bytes().startswith(b"\x89PNG")
    assert (out / "run/a.png").read_bytes().startswith(b"\x89PNG")


def test_kills_change_no_file(calm, out):
    assert kill_and_restart(calm[0], out, COUNT, 8) > 0
    assert contents(out) == contents(calm[1])


def test_two_runners_share_a_folder(calm, out):
    runners = [start(calm[0], out, "--jobs", "2") for _ in range(2)]
    assert [finish(runner).returncode for runner in runners] == [1, 1]
    assert contents(out) == contents(calm[1])


def test_packing_changes_no_bit(calm, out):
    batch(calm[0], out, "--pack", "8", "--jobs", "1")
    assert contents(out) == contents(calm[1])

    # A report gives the memory of its whole simulation.
    def most_memory(folder):
        return max(json.loads(file.read_text())["time"]["memory"] for file in folder.glob("*/report.json"))

    assert most_memory(out) > 2 * most_memory(calm[1])


def test_packed_drapes_end_as_they_do_alone_through_failures_and_a_kill(tmp_path, out):
    skirts = [{"name": f"skirt{n}", **SKIRT, "resolution": 0.05 - 0.003 * n} for n in range(5)]
    lost = {"name": "lost", **SKIRT, "garments": "missing.json"}
    late = {"name": "late", **SKIRT, "resolution": 0.005, "timeout": 0.3}
    jobs = write_jobs(tmp_path, [*skirts[:2], lost, *skirts[2:], late])
    batch(jobs, tmp_path / "alone")
    assert list(statuses(tmp_path / "alone").values()) == [*["ok"] * 2, "bad_input", *["ok"] * 3, "timed_out"]

    runner = start(jobs, out, "--pack", "3", "--jobs", "1")
    (worker,) = wait_until(lambda: descendants(runner.pid))
    # A drape is published, and its lane refilled, while the same process goes on.
    wait_until(lambda: finished(out) >= 2)
    assert descendants(runner.pid) == [worker]
    runner.kill()
    finish(runner)
    batch(jobs, out, "--pack", "3", "--jobs", "1")
    assert contents(out) == contents(tmp_path / "alone")


def test_packed_motions_end_as_they_do_alone(tmp_path, out):
    job = {"each": {"start": [0, 6]}, **SKIRT, "motion_start": "{start}", "set": {"solver.substeps": 3}}
    jobs = write_jobs(tmp_path, [job], motion="dance", motion_length=0.1)
    assert batch(jobs, tmp_path / "alone").returncode == 0
    batch(jobs, out, "--pack", "2", "--jobs", "1")
    packed = contents(out)
    assert packed == contents(tmp_path / "alone")
    assert packed["0/frames.npy"] != packed["6/frames.npy"]


def test_a_dry_run_reads_motions(tmp_path, out):
    shutil.copy(ROOT / "tests/fuzz/seeds/bvh/wave.bvh", tmp_path)
    jobs = [
        {"name": "good", "motion": "wave.bvh"},
        {"name": "late", "motion": "wave.bvh", "pose": 9},
        {"name": "lost", "motion": "missing.bvh"},
    ]
    outcome = batch(write_jobs(tmp_path, jobs, **SKIRT), out, "--dry-run")
    assert outcome.returncode == 2
    assert "--pose 9: give from 0 to 1.00 s" in outcome.stderr
    assert "missing.bvh" in outcome.stderr
    assert "good" not in outcome.stderr


@pytest.mark.parametrize(
    ("keys", "file"),
    [({"motion": "a.bvh"}, "a.bvh"), ({"look": "front=a.png@0.1"}, "a.png"), ({}, "a.dxf"), ({}, "a.rul")],
)
def test_motions_images_and_cad_files_are_inputs(tmp_path, out, keys, file):
    (tmp_path / "sewing.json").write_text(json.dumps({"dxf": "a.dxf"}))
    (tmp_path / "a.dxf").touch()
    jobs = write_jobs(tmp_path, [{"name": "a", **SKIRT, "garments": "sewing.json", **keys}])
    hashes = set()
    for text in "12":
        (tmp_path / file).write_text(text)
        batch(jobs, out)
        hashes.add(records(out)[0]["hash"])
    assert len(hashes) == 2


def test_shards_add_up_to_the_batch(calm, out):
    names = []
    for index in range(3):
        batch(calm[0], out, "--shard", f"{index}/3")
        log = out / f"results-{index}-of-3.jsonl"
        names += [json.loads(line)["name"] for line in log.read_text().splitlines()]
        log.unlink()
        assert batch(calm[0], out, "--summary").returncode == 1
        assert list(statuses(out).values()).count("pending") == COUNT - len(names)
    assert sorted(names) == sorted(statuses(calm[1]))
    assert contents(out) == contents(calm[1])


def test_a_killed_runner_that_nobody_has_waited_for_leaves_nothing(calm, out):
    runner = start(calm[0], out)
    wait_until(lambda: finished(out) >= 1)
    runner.kill()
    os.waitid(os.P_PID, runner.pid, os.WEXITED | os.WNOWAIT)
    batch(calm[0], out)
    runner.wait()
    assert contents(out) == contents(calm[1])


def test_a_lost_ray_node_changes_no_file(calm, out):
    assert run_on_two_nodes(calm[0], out, COUNT // 2).returncode == 1
    assert contents(out) == contents(calm[1])


def test_ray_starts_its_own_cluster(tmp_path, out):
    jobs = write_jobs(tmp_path, [product(3)])
    command = [sys.executable, "-m", "sateen.cluster", jobs, "-o", out, "--shards", "2", "--device", "cpu"]
    subprocess.run([*command, "--set", "time.frames=1"], check=True)
    assert [(one["status"], one["settings"]["set"]["time.frames"]) for one in records(out)] == [("ok", 1)] * 3


def test_only_what_changed_is_done_again(tmp_path, out):
    entries = [
        {"name": "a", "scene": "scene.json"},
        {"name": "b", "scene": "scene.json", "set": {"cloths.0.mesh": "other.obj"}},
        {"name": "c", "scene": "next.json"},
    ]
    jobs = write_jobs(tmp_path, entries)
    assert redone(jobs, out) == {"a"}
    (tmp_path / "other.obj").write_text(SQUARE)
    (tmp_path / "next.json").write_text(json.dumps({"time": {"frames": 1}, "cloths": [{"from": "out/b"}]}))
    assert batch(jobs, out, "--jobs", "1").returncode == 0
    (tmp_path / "square.obj").touch()
    assert redone(jobs, out) == set()

    (out / "b/notes.txt").write_text("mine")
    (tmp_path / "other.obj").write_text(SQUARE.replace("0.1", "0.2"))
    assert redone(jobs, out) == {"b"}
    assert redone(jobs, out) == {"c"}
    assert (out / "b/notes.txt").read_text() == "mine"

    (out / "c/final.npy").unlink()
    (out / "a/job.json").write_text("{")
    assert redone(jobs, out) == {"a", "c"}
    entries[0]["set"], entries[1]["timeout"] = {"time.frames": 1}, 1000
    assert redone(write_jobs(tmp_path, entries), out) == {"a"}


def test_a_result_that_was_cut_short_is_done_again(tmp_path, out):
    jobs = write_jobs(tmp_path, [product(2)])
    batch(jobs, out)
    whole = (out / "job1/final.npy").read_bytes()
    (out / "job1/final.npy").write_bytes(whole[:-4])
    assert batch(jobs, out).returncode == 0
    assert (out / "job1/final.npy").read_bytes() == whole


def test_a_summary_counts_no_result_of_a_job_that_has_changed(tmp_path, out):
    same = {"name": "same", "scene": "scene.json"}
    batch(write_jobs(tmp_path, [same, {**same, "name": "other"}]), out)
    batch(write_jobs(tmp_path, [same, {**same, "name": "other", "set": {"time.frames": 2}}]), out, "--summary")
    assert statuses(out) == {"same": "ok", "other": "pending"}


def test_a_dry_run_refuses_a_body_as_the_run_does(tmp_path, out):
    outcome = batch(write_jobs(tmp_path, [{"name": "a", **SKIRT, "body": "square.obj"}]), out, "--dry-run")
    assert outcome.returncode == 2
    assert "square.obj" in outcome.stderr


def test_another_machines_work_in_progress_stays_though_its_lock_is_not_seen(tmp_path, out):
    jobs = write_jobs(tmp_path, [product(1)])
    batch(jobs, out)
    recent, old = (out / ".sateen-batch" / f"0123456789abcdef-{pid}-00000000" for pid in (4194303, 4194302))
    recent.mkdir()
    old.mkdir()
    os.utime(old, (0, 0))
    batch(jobs, out)
    assert (recent.exists(), old.exists()) == (True, False)


def test_a_characters_buffer_is_an_input(tmp_path, out):
    (tmp_path / "body.gltf").write_text(json.dumps({"buffers": [{"uri": "a%20b.bin"}]}))
    jobs = write_jobs(tmp_path, [{"name": "a", "scene": "scene.json", "set": {"colliders": [{"mesh": "body.gltf"}]}}])
    hashes = set()
    for text in "12":
        (tmp_path / "a b.bin").write_text(text)
        batch(jobs, out)
        hashes.add(records(out)[0]["hash"])
    assert len(hashes) == 2


def test_missing_inputs_cost_no_result(tmp_path, out):
    jobs = write_jobs(tmp_path, [product(1)])
    batch(jobs, out)
    before = contents(out)
    (tmp_path / "square.obj").rename(tmp_path / "away")
    assert redone(jobs, out) == set()
    assert statuses(out) == {"job0": "bad_input"}
    (tmp_path / "away").rename(tmp_path / "square.obj")
    assert redone(jobs, out) == set()
    assert contents(out) == before


def test_a_limit_stands_until_it_is_raised(tmp_path, out):
    jobs = write_jobs(tmp_path, [product(1)], memory=1e6)
    batch(jobs, out)
    assert "1 done, 0 to run" in batch(jobs, out).stderr
    assert batch(write_jobs(tmp_path, [product(1)], memory=1e10), out).returncode == 0
    assert not (out / "job0/failure.json").exists()


def worker_of(runner):
    def find():
        return [pid for pid in descendants(runner.pid) if b"batch-worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]

    return wait_until(find)[0]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGABRT, "crashed"), (signal.SIGKILL, "killed")])
def test_a_crash_ends_one_job_and_is_tried_again_next_time(tmp_path, out, number, status):
    jobs = write_jobs(tmp_path, [{"name": "victim", **ENDLESS}, product(1)])
    runner = start(jobs, out, "--jobs", "1", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
    os.kill(worker_of(runner), number)
    assert finish(runner).returncode == 1
    assert statuses(out) == {"victim": status, "job0": "ok"}
    assert "1 done, 1 to run" in batch(jobs, out, "--dry-run").stdout


def test_ctrl_c_leaves_the_rest_pending(tmp_path, out):
    jobs = write_jobs(tmp_path, [product(1), {"name": "long", **ENDLESS}])
    runner = start(jobs, out, "--jobs", "1", start_new_session=True)
    wait_until(lambda: finished(out))
    os.killpg(runner.pid, signal.SIGTERM)
    assert finish(runner).returncode == 1
    assert statuses(out) == {"job0": "ok", "long": "pending"}


def test_a_failed_drape_is_retried_at_higher_quality(tmp_path, out):
    # Around no body, a sewn mesh falls at any quality.
    entry = {"name": "a", "garments": "square.obj", "body": "mannequin", "set": {"solver.quality": "draft"}}
    batch(write_jobs(tmp_path, [entry]), out)
    assert [(one["status"], one["quality"]) for one in records(out)] == [("slid_off", "draft")]
    jobs = write_jobs(tmp_path, [entry], retry=True)
    batch(jobs, out)
    assert [(one["attempts"], one["quality"]) for one in records(out)] == [(["slid_off"] * 2, "fine")]
    assert redone(jobs, out) == set()


def test_a_full_disk_stops_the_batch_and_leaves_results_whole(tmp_path, out):
    large = {"name": "large", "scene": "scene.json", "set": {"time.frames": 500}}
    jobs = write_jobs(tmp_path, [product(2), large, product(1, "last")])
    full = batch(jobs, out, "--jobs", "1", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16384, 16384)))
    assert full.returncode == 1
    assert "make room on the disk" in full.stderr
    assert statuses(out) == {"job0": "ok", "job1": "ok"}
    assert redone(jobs, out) == {"large", "last0"}
    batch(jobs, tmp_path / "calm")
    assert contents(out) == contents(tmp_path / "calm")


def test_a_dry_run_reads_every_input_and_writes_nothing(calm, out):
    dry = batch(calm[0], out, "--dry-run")
    assert dry.returncode == 2
    assert dry.stdout.startswith(f"{COUNT} jobs: 0 done, {COUNT} to run")
    assert [line.split(": ")[1] for line in dry.stderr.splitlines()] == ["job bad0", "job bad1", "job bad2"]
    assert not out.exists()


def test_a_name_stays_text_in_the_gallery(tmp_path, out):
    name = "<!--<script>\"'é #?"
    batch(write_jobs(tmp_path, [{"name": name, "scene": "</script><b>.json"}]), out)
    script = (out / "index.html").read_text().split("const jobs = [\n")[1].split(",\n];")[0]
    assert "<" not in script
    assert json.loads(script)[0] == name


@pytest.mark.parametrize("file", ["job0/mine.txt", "index.html"])
def test_files_of_others_are_never_replaced(tmp_path, out, file):
    (out / file).parent.mkdir(parents=True)
    (out / file).write_text("mine")
    before = contents(out)
    refused = batch(write_jobs(tmp_path, [product(1)]), out)
    assert (refused.returncode, "is in the way" in refused.stderr) == (2, True)
    assert contents(out) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_jobs_file_from_windows_finds_its_files(tmp_path, out, encoding):
    folder = tmp_path / "mes [scènes]"
    jobs = write_jobs(folder, [])
    (folder / "a b").mkdir()
    (folder / "a b" / os.fsdecode(b"caf\xe9.json")).write_text(
        json.dumps({**SCENE, "cloths": [{"mesh": "../square.obj"}]})
    )
    entries = [{"each": {"s": {"glob": "a b\\*.json"}}, "scene": "{s}"}, {"name": "été", "scene": ".\\scene.json"}]
    jobs.write_text("// mine\r\n" + json.dumps({"jobs": entries}, ensure_ascii=False), encoding=encoding)
    assert batch(jobs, out).returncode == 0
    assert statuses(out) == {"caf\ufffd": "ok", "été": "ok"}
    assert redone(jobs, out) == set()


def test_a_batch_of_version_1_is_still_done(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "sample")
    assert "2 done, 0 to run" in batch(folder / "jobs.json", folder / "out").stderr
    now, then = ((place / "out/results.jsonl").read_text().splitlines() for place in (folder, SAMPLE))
    assert [json.loads(line) for line in now] == [{**json.loads(line), "warnings": []} for line in then]
    now, then = (json.loads((place / "out/summary.json").read_text()) for place in (folder, SAMPLE))
    assert now == {**then, "warned": {"jobs": 0, "examples": []}}
