#pragma once

#include "host/apps/run/resumption.h"
#include "host/apps/run/scene_files.h"
#include "host/base/digest.h"

namespace sateen {

// Records one world of an engine, and keeps its checkpoint. `colliders` are always those of all worlds.
class WorldRun {
 public:
  WorldRun(const RunJob& job, int world, std::unique_ptr<ResultFolder> folder, Resumption resumption);

  // The world is at frame 0, and is taken to its checkpoint if it has one.
  void start(Engine& engine, std::span<const ColliderState> colliders, double setup_seconds);
  void note_step(const Engine& engine, std::span<const ColliderState> colliders, double seconds);
  void write_checkpoint(const Engine& engine);
  RunOutcome finish(const Engine& engine, bool interrupted);

  [[nodiscard]] int frames() const { return frames_; }
  [[nodiscard]] bool has_ended(const Engine& engine) const;

 private:
  struct Frame {
    std::span<const float> positions;
    std::vector<ColliderState> colliders;
  };

  [[nodiscard]] Frame frame_of(const Engine& engine, std::span<const ColliderState> colliders) const;
  void record(const Frame& frame);
  void restore(Engine& engine, const RunCheckpoint& checkpoint);
  [[nodiscard]] RunLog completed_log(const Engine& engine) const;
  std::string checkpoint(const Engine& engine);

  std::shared_ptr<const SceneDescription> scene_;
  int world_;
  Resumption resumption_;
  int frames_;
  Recorder recorder_;
  SceneFiles scene_files_;
  std::optional<std::uint64_t> scene_digest_;  // once there is a checkpoint
  Digest frames_digest_;
  RunLog log_;  // its stages are those before this run
};

}  // namespace sateen
