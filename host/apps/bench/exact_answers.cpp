#include "host/apps/bench/exact_answers.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/apps/bench/rope_swing.h"
#include "host/scene/elements.h"

namespace sateen::bench {
namespace {

Vec3d position_of(const std::vector<float>& positions, std::size_t vertex) {
  return {positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]};
}

// The triangles of a generated sheet are all of one mass.
Vec3d centre_of_sheet(const Engine& engine) {
  const std::vector<Triangle> triangles = engine.triangles(0);
  const auto positions = engine.positions();
  Vec3d sum{};
  for (const Triangle& triangle : triangles) {
    for (const int vertex : triangle) sum += position_of(*positions, vertex);
  }
  return (1 / (3 * static_cast<double>(triangles.size()))) * sum;
}

bool has_ended(const Engine& engine) { return engine.report(0).frames == engine.scene(0)->time.frames; }

std::optional<double> flap_error(const Engine& engine) {
  const std::optional<Vec3d> rope = rope_centre(engine.report(0).frames / engine.scene(0)->time.fps);
  return rope ? std::optional(norm(centre_of_sheet(engine) - *rope)) : std::nullopt;
}

// At the layers' middle vertices, as their corners overhang.
std::optional<double> stack_error(const Engine& engine) {
  if (!has_ended(engine)) return std::nullopt;
  const SceneDescription& scene = *engine.scene(0);
  const std::vector<int> offsets = cloth_offsets(scene);
  const double thickness = scene.cloths.front().fabric.thickness;
  double below = -thickness / 2;
  double worst = 0;
  for (std::size_t layer = 0; layer < scene.cloths.size(); ++layer) {
    const double height = position_of(*engine.positions(), (offsets[layer] + offsets[layer + 1]) / 2).y;
    worst = std::max(worst, std::abs(height - below - thickness));
    below = height;
  }
  return worst;
}

std::optional<double> reaction_error(const Engine& engine) {
  if (!has_ended(engine)) return std::nullopt;
  const SceneDescription& scene = *engine.scene(0);
  const Cloth& cloth = scene.cloths.front();
  const Vec3d weight = (cloth.sheet->size[0] * cloth.sheet->size[1] * cloth.fabric.density) * scene.gravity;
  return norm(engine.report(0).contact_force + weight) / norm(weight);
}

}  // namespace

const ExactAnswer kFlapAnswer{"centre of mass", "m", flap_error};
const ExactAnswer kStackAnswer{"gap between layers", "m", stack_error};
const ExactAnswer kReactionAnswer{"reaction against weight", "", reaction_error};

}  // namespace sateen::bench
