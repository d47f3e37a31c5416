// Finds where cloth is stretched past its tear strain, and splits the vertices there.
#pragma once

#include <optional>

#include "host/model/surface.h"

namespace sateen {

// A vertex of a tear's lip draws back into its own side, so that the two lips have a gap to keep.
struct Lip {
  int vertex;
  Vec3d shift;
};

struct Tear {
  Changes changes;  // the new vertices have no serials yet
  std::vector<Lip> lips;
};

bool can_tear(const SceneDescription& scene);

// For one state of a world's mesh.
class Tearer {
 public:
  explicit Tearer(std::shared_ptr<const SceneDescription> scene);

  [[nodiscard]] const SceneDescription* scene() const { return scene_.get(); }
  // `positions` are x, y, z per vertex. Vertices that are `held` stay whole.
  [[nodiscard]] std::optional<Tear> tear(std::span<const float> positions, const std::vector<bool>& held) const;

 private:
  std::shared_ptr<const SceneDescription> scene_;
  Surface surface_;
  Lists fans_;  // the triangles at each vertex
};

}  // namespace sateen
