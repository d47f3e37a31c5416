#include "host/bench/exact_answers.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/scene/elements.h"

namespace sateen::bench {
namespace {

// A rope of 1 m, every 0.1 s from 0.1 s on: by explicit integration with a step of a microsecond. 64 and 256 links
// agree.
constexpr double kRopeInterval = 0.1;
constexpr std::array<Vec3d, 5> kRopeCentres{
    {{0.4912, -0.0462, 0}, {0.4440, -0.1664, 0}, {0.3407, -0.3225, 0}, {0.1753, -0.4605, 0}, {-0.0438, -0.4873, 0}}};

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
  const double time = engine.report(0).frames / engine.scene(0)->time.fps;
  for (std::size_t k = 0; k < kRopeCentres.size(); ++k) {
    if (std::abs(time - kRopeInterval * static_cast<double>(k + 1)) > 1e-9) continue;
    return norm(centre_of_sheet(engine) - kRopeCentres[k]);
  }
  return std::nullopt;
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
