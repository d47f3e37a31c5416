#include "host/apps/run/world_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/results/frame_files.h"
#include "sateen/error.h"

namespace sateen {

WorldRun::WorldRun(const RunJob& job, int world, std::unique_ptr<ResultFolder> folder, Resumption resumption)
    : scene_(job.scene),
      world_(world),
      resumption_(std::move(resumption)),
      frames_(resumption_.checkpoint ? resumption_.checkpoint->frames : 0),
      recorder_(scene_, std::move(folder), resumption_.checkpoint ? frames_ + 1 : 0),
      scene_files_(recorder_.folder().staging(), recorder_.folder().staged_files()) {}

void WorldRun::start(Engine& engine, std::span<const ColliderState> colliders, double setup_seconds) {
  const Frame first = frame_of(engine, colliders);
  if (resumption_.checkpoint) {
    recorder_.recall_frame(first.positions, first.colliders);
    restore(engine, *resumption_.checkpoint);
    resumption_.checkpoint.reset();
    const Frame last = frame_of(engine, engine.colliders());
    recorder_.recall_frame(last.positions, last.colliders);
  } else {
    record(first);
  }
  log_.setup_seconds += setup_seconds;
}

void WorldRun::restore(Engine& engine, const RunCheckpoint& checkpoint) {
  try {
    engine.restore({&world_, 1}, {&checkpoint.world, 1});
  } catch (const Error&) {
    throw Error(
        fmt::format("{}: cannot resume: this release lays the meshes out differently; use release {}, or give "
                    "--overwrite without --resume",
                    resumption_.file.string(), checkpoint.release));
  }
  log_ = checkpoint.log;
  frames_digest_ = Digest(checkpoint.frames_digest);
}

WorldRun::Frame WorldRun::frame_of(const Engine& engine, std::span<const ColliderState> colliders) const {
  const std::size_t first = engine.offsets()[world_];
  const std::size_t end = engine.offsets()[world_ + 1];
  const auto own = colliders.subspan(engine.collider_offsets()[world_], scene_->colliders.size());
  return {std::span(*engine.positions()).subspan(3 * first, 3 * (end - first)), {own.begin(), own.end()}};
}

void WorldRun::record(const Frame& frame) {
  recorder_.add_frame(frame.positions, frame.colliders);
  // Without the vertices of tears, which earlier frames come to have too.
  frames_digest_.add(frame.positions.first(3 * vertex_count(*scene_)))
      .add(poses_at(*scene_, frames_ / scene_->time.fps, frame.colliders));
}

void WorldRun::note_step(const Engine& engine, std::span<const ColliderState> colliders, double seconds) {
  if (has_stopped(engine.report(world_).status)) return;
  ++frames_;
  log_.frame_seconds.push_back(seconds);
  record(frame_of(engine, colliders));
}

bool WorldRun::has_ended(const Engine& engine) const {
  const WorldReport& report = engine.report(world_);
  return has_stopped(report.status) || frames_ == scene_->time.frames ||
         (scene_->time.stop_at_rest && report.at_rest && frames_ > 0);
}

RunLog WorldRun::completed_log(const Engine& engine) const {
  RunLog log = log_;
  log.complete(engine, world_);
  for (const StageTime& earlier : log_.stages) {
    const auto stage = std::ranges::find(log.stages, earlier.name, &StageTime::name);
    if (stage == log.stages.end()) {
      log.stages.push_back(earlier);
    } else {
      stage->seconds += earlier.seconds;
    }
  }
  return log;
}

// All that it refers to is on the disk first.
std::string WorldRun::checkpoint(const Engine& engine) {
  recorder_.sync();
  if (!scene_digest_) {
    for (const std::string& name : scene_files_.names) OutputFile::reopen(scene_files_.folder / name).close();
    scene_digest_ = scene_files_.digest();
  }
  return encode_checkpoint({.world = engine.save_portably(world_),
                            .frames = frames_,
                            .scene_digest = *scene_digest_,
                            .frames_digest = frames_digest_.value(),
                            .log = completed_log(engine)});
}

void WorldRun::write_checkpoint(const Engine& engine) {
  replace_file(recorder_.folder().checkpoint(), checkpoint(engine));
}

RunOutcome WorldRun::finish(const Engine& engine, bool interrupted) {
  const ResultFolder& folder = recorder_.folder();
  if (interrupted) {
    // The live one first: a machine that is being taken away may not wait for the rest.
    const std::string bytes = checkpoint(engine);
    replace_file(folder.checkpoint(), bytes);
    write_file(folder.staging() / kCheckpointFile, bytes);
  }
  RunOutcome outcome{{}, completed_log(engine)};
  outcome.log.interrupted = interrupted;
  outcome.recording = recorder_.finish(outcome.log, engine.scene(world_)->changes);
  // What waited beside an older result has now been taken to its end.
  const std::filesystem::path aside = folder.path() / kStatusInterrupted;
  if (!interrupted && resumption_.file == aside / kCheckpointFile) remove_result(aside);
  return outcome;
}

}  // namespace sateen
