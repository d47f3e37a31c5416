#include "host/apps/run/run.h"

#include <algorithm>

#include "host/apps/run/world_run.h"
#include "host/base/stopwatch.h"

namespace sateen {
namespace {

constexpr double kWorkPerCheckpoint = 20;  // times what the last one took

bool is_running(const std::unique_ptr<WorldRun>& world) { return world != nullptr; }

}  // namespace

Run::Run(const std::vector<RunJob>& jobs, const RunOptions& options)
    : checkpoint_interval_(options.checkpoint_interval), worlds_(jobs.size()), outcomes_(jobs.size()) {
  const Stopwatch stopwatch;
  std::vector<std::shared_ptr<const SceneDescription>> scenes;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    auto folder = std::make_unique<ResultFolder>(jobs[job].folder);
    Resumption resumption = prepare_folder(*folder, jobs[job], warnings_);
    if (resumption.finished) {
      outcomes_[job].was_finished = true;
      outcomes_[job].recording.report.status = resumption.finished->status;
      outcomes_[job].recording.report.files = resumption.finished->files;
      outcomes_[job].recording.folder = jobs[job].folder;
      continue;
    }
    worlds_[job] = std::make_unique<WorldRun>(jobs[job], static_cast<int>(scenes.size()), std::move(folder),
                                              std::move(resumption));
    scenes.push_back(jobs[job].scene);
  }
  if (scenes.empty()) return;
  engine_ = std::make_unique<Engine>(scenes, options.engine);
  const std::vector<ColliderState> colliders = engine_->colliders();
  for (const auto& world : worlds_) {
    if (world) world->start(*engine_, colliders, stopwatch.wall());
  }
}

Run::~Run() = default;

std::string Run::device() const { return engine_ ? engine_->device() : ""; }

int Run::frames_done(int job) const {
  return worlds_.at(job) ? worlds_[job]->frames() : outcomes_[job].recording.report.frames;
}

std::vector<RunOutcome> Run::play(const std::function<void()>& after_frame, const std::function<bool()>& should_stop) {
  Stopwatch last_checkpoint;
  double interval = checkpoint_interval_;
  for (finish_ended(false); std::ranges::any_of(worlds_, is_running);) {
    if (should_stop && should_stop()) {
      finish_ended(true);
      break;
    }
    step();
    if (after_frame) after_frame();
    finish_ended(false);
    if (last_checkpoint.wall() < interval) continue;
    const Stopwatch before;
    write_checkpoints();
    if (interval > 0) interval = std::max(checkpoint_interval_, kWorkPerCheckpoint * before.wall());
    last_checkpoint = {};
  }
  return outcomes_;
}

void Run::step() {
  const Stopwatch stopwatch;
  engine_->step();
  const double seconds = stopwatch.wall();
  const std::vector<ColliderState> colliders = engine_->colliders();
  for (const auto& world : worlds_) {
    if (world) world->note_step(*engine_, colliders, seconds);
  }
}

void Run::write_checkpoints() {
  for (const auto& world : worlds_) {
    if (world) world->write_checkpoint(*engine_);
  }
}

void Run::finish_ended(bool interrupted) {
  for (std::size_t job = 0; job < worlds_.size(); ++job) {
    if (!worlds_[job] || !(interrupted || worlds_[job]->has_ended(*engine_))) continue;
    outcomes_[job] = worlds_[job]->finish(*engine_, interrupted);
    worlds_[job].reset();
  }
}

}  // namespace sateen
