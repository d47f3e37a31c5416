// What makes a world's frames usable. Runs, drapes, batches, both APIs and the tasks all take their status from here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/engine/status.h"
#include "host/scene/description.h"
#include "kernels/solver/inspection_records.h"

namespace sateen {

struct CrossingCount {
  WorldInspection world;
  std::vector<Crossed> colliders;  // in the scene's order
};

double strain_of(const Tally& tally);
Findings findings_of(const Tally& tally, const CrossingCount& count);
// A pinch is no crossing.
WorldStatus status_of_frame(const Tally& tally, const CrossingCount& count);

struct Fault {
  WorldStatus status;
  std::string remark;
};

// Follows a world's crossings from frame to frame.
struct Watch {
  bool placed = true;    // something has jumped and was not counted yet
  bool doubted = false;  // there has been a conflict or a crossing since
  // 1 where the cloth was placed across itself, the bodies, or each collider, and has not come clear of it yet.
  std::vector<char> excused;

  // Cloth that was clear stays so by the certificate, until that meets a conflict. Cloth may then be left in touch.
  [[nodiscard]] bool is_in_doubt(const Tally& tally) const { return doubted || tally.conflicts > 0; }
  // The tally counts vertices from `first_vertex`.
  std::optional<Fault> judge(const SceneDescription& scene, const Tally& tally, const CrossingCount& count,
                             int first_vertex);
};

// For a message.
std::string label_of(const SceneDescription& scene, std::size_t collider);

}  // namespace sateen
