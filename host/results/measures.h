// Judges a frame from its positions alone.
#pragma once

#include <span>
#include <vector>

#include "host/results/instant.h"

namespace sateen {

// An edge's length over its rest length, less one.
struct Strain {
  double max = 0;
  double p99 = 0;  // 99th percentile
  double mean = 0;
};

// Edges, as count_crossings counts them.
struct Crossings {
  int self = 0;                // between cloths too
  std::vector<int> colliders;  // in scene order; 0 for those that are not solid

  [[nodiscard]] int with_colliders() const;
};

std::size_t vertex_count(const SceneDescription& scene);

// All cloths as one mesh, at positions in the engine's order. It has UVs if any cloth has.
Mesh cloth_mesh(const SceneDescription& scene, std::span<const float> positions);

Strain measure_strain(const SceneDescription& scene, const Mesh& cloth);
Crossings measure_crossings(const SceneDescription& scene, const Mesh& cloth, const Instant& instant);

}  // namespace sateen
