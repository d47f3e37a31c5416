#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "host/geometry/mesh.h"
#include "kernels/executor.h"
#include "kernels/sensors/records.h"

namespace sateen::sensing {

enum class MeshUse : std::uint8_t {
  kMoving,   // its points are left out
  kPainted,  // the same, with its UVs and groups
  kRigid,
  kHull,  // the convex hull of its points
};

// Meshes in an executor's memory. Equal ones are stored once, whichever worlds they come from.
class MeshStore {
 public:
  explicit MeshStore(Executor& executor) : executor_(executor) {}

  MeshView find(const std::shared_ptr<const Mesh>& mesh, MeshUse use);

 private:
  using Key = std::pair<MeshUse, std::shared_ptr<const Mesh>>;
  struct ByContent {
    bool operator()(const Key& a, const Key& b) const;
  };

  MeshView store(const Mesh& mesh, MeshUse use);

  Executor& executor_;
  std::map<Key, MeshView, ByContent> views_;
};

// Adds x, y, z of each point.
void append_points(std::vector<float>& values, const std::vector<Vec3d>& points);

}  // namespace sateen::sensing
