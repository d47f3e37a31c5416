// From scenes to result folders: the loop of `sateen run`.
#pragma once

#include <functional>

#include "host/results/recorder.h"

namespace sateen {

struct RunJob {
  std::shared_ptr<const SceneDescription> scene;
  std::filesystem::path folder;
  bool overwrite = false;
  // Goes on from the folder's checkpoint if it has one. With `overwrite`, what cannot be resumed is started anew.
  bool resume = false;
};

struct RunOptions {
  EngineOptions engine;
  // s between checkpoints, or longer where they would take over 5% of the time. 0 writes one after every frame.
  double checkpoint_interval = 30;
};

struct RunOutcome {
  Recording recording;
  RunLog log;
  bool was_finished = false;  // before this run, which then knows only the report's status and files
};

class WorldRun;

// The jobs are the worlds of one engine, which changes no bit of their results. A world that ends is published at
// once, but goes on costing time until all have ended, so pack jobs of like lengths.
class Run {
 public:
  // Throws Error for bad input in any job. No result has then changed.
  explicit Run(const std::vector<RunJob>& jobs, const RunOptions& options = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  // Empty if every job was finished already.
  [[nodiscard]] std::string device() const;
  // Those that a job has behind it, after frame 0.
  [[nodiscard]] int frames_done(int job) const;
  // What was noticed while resuming.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  // Runs to the end, once. If `should_stop` says so before a frame, the results are published as interrupted, with
  // checkpoints. An Error is the disk's or the device's, and leaves the last checkpoints.
  std::vector<RunOutcome> play(const std::function<void()>& after_frame = {},
                               const std::function<bool()>& should_stop = {});

 private:
  void step();
  void write_checkpoints();
  void finish_ended(bool interrupted);

  double checkpoint_interval_;
  std::unique_ptr<Engine> engine_;
  std::vector<std::unique_ptr<WorldRun>> worlds_;  // by job; null once it has its outcome
  std::vector<RunOutcome> outcomes_;
  std::vector<std::string> warnings_;
};

}  // namespace sateen
