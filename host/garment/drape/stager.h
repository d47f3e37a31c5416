// Runs the stages of a drape, each a scene of its own.
#pragma once

#include "host/engine/pack.h"
#include "host/garment/drape/drape.h"

namespace sateen {

// A stage ends once it is calm, or after its scene's frames.
struct Calm {
  int after = 0;     // frames
  double speed = 0;  // m/s, that all but a hundredth of the vertices stay under
};

// A drape's end does not depend on how truly it moves, so it takes drag, and longer substeps than a run.
struct Stepping {
  double drag = 0;         // 1/s
  int least_substeps = 0;  // of a frame
};

struct StageEnd {
  std::vector<float> positions;
  RunLog log;
  bool calm = false;

  // Those of a mesh whose vertices start at `first`.
  void copy_to(Mesh& mesh, std::size_t first = 0) const;
};

class Stager {
 public:
  explicit Stager(const DrapeOptions& options) : options_(options), own_pack_(options.engine) {}

  // A scene with enough substeps for its fabrics and this edge length, at a drape's slow pace.
  [[nodiscard]] SceneDescription scene_for(std::span<const Cloth> cloths, std::span<const MeshSource> obstacles,
                                           double edge, int frames, Stepping stepping) const;
  // After an interruption no stage takes a step. `patience` is as in Pack::run.
  StageEnd run(std::string_view name, const SceneDescription& scene, Calm calm, int patience = 0);

  [[nodiscard]] bool is_interrupted() const { return interrupted_; }
  [[nodiscard]] const std::vector<StageTime>& times() const { return times_; }

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void add_time(std::string_view name, double seconds);
  bool goes_on(std::string_view name, const SceneDescription& scene, std::span<const float> positions, int frame);

  const DrapeOptions& options_;
  Pack own_pack_;
  std::vector<StageTime> times_;
  std::vector<std::string> warnings_;
  bool interrupted_ = false;
};

}  // namespace sateen
