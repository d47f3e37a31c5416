// One world, stepped and measured.
#pragma once

#include <vector>

#include "host/engine/engine.h"

namespace sateen::test {

// Solver settings here take the place of the scene's own, where they are set.
struct Setup {
  EngineOptions options;
  int substeps = 0;
  int iterations = 0;
};

class Run {
 public:
  Run(SceneDescription scene, const Setup& setup);

  // Throws if the world stops.
  Run& step(int frames = 1);

  [[nodiscard]] std::vector<Vec3d> points() const;
  // All cloths as they lie now.
  [[nodiscard]] Mesh mesh() const;
  // Of the triangles' area at rest.
  [[nodiscard]] Vec3d centre() const;
  [[nodiscard]] Vec3d mean_of(const std::vector<int>& vertices) const;
  [[nodiscard]] double lowest() const;
  [[nodiscard]] double highest() const;
  // The most that an edge has grown, as a share of its length.
  [[nodiscard]] double greatest_strain() const;
  // Edges through triangles, between the cloth and a collider that is not a plane.
  [[nodiscard]] int crossings_with(int collider) const;
  [[nodiscard]] const WorldReport& report() const { return engine_.report(0); }

 private:
  std::shared_ptr<const SceneDescription> scene_;
  Engine engine_;
  Mesh rest_;
};

}  // namespace sateen::test
