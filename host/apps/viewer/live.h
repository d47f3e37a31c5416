#pragma once

#include "host/apps/viewer/live_scenes.h"
#include "host/apps/viewer/request.h"

namespace sateen::viewer {

struct Topology;

// A running scene as packets. It steps only when asked, so it costs nothing while nobody looks.
class Live {
 public:
  // Opens the first scene, or throws.
  Live(std::vector<LiveScene> scenes, EngineOptions options);

  [[nodiscard]] const SceneDescription& scene() const { return scene_; }
  [[nodiscard]] std::string device() const { return engine_->device(); }
  [[nodiscard]] std::string mesh() const;
  // The frame that follows from it.
  [[nodiscard]] std::string answer(const Request& request);

 private:
  void open(int index);
  void change_fabric(const std::string& name);
  void change_wind(const Breeze& breeze);
  void advance(const Request& request);
  void take_topology();

  std::vector<LiveScene> scenes_;
  EngineOptions options_;
  int index_ = 0;
  SceneDescription scene_;  // as loaded; the engine's has the hand, and the chosen fabric and wind
  std::unique_ptr<Engine> engine_;
  std::shared_ptr<const Topology> topology_;
  std::size_t coordinates_ = 0;  // in this epoch
  int epoch_ = 0;
  std::string fabric_;
  double step_seconds_ = 0;
};

}  // namespace sateen::viewer
