#include "tests/support/run.h"

#include <algorithm>

#include "host/geometry/crossings.h"
#include "host/scene/placement.h"
#include "host/scene/shapes.h"
#include "sateen/error.h"

namespace sateen::test {
namespace {

std::shared_ptr<const SceneDescription> set_up(SceneDescription scene, const Setup& setup) {
  if (setup.substeps > 0) scene.solver.substeps = setup.substeps;
  if (setup.iterations > 0) scene.solver.iterations = setup.iterations;
  return std::make_shared<SceneDescription>(std::move(scene));
}

Mesh placed_mesh(const SceneDescription& scene) {
  Mesh mesh;
  for (const Cloth& cloth : scene.cloths) {
    const int first = static_cast<int>(mesh.points.size());
    for (const auto& [a, b, c] : cloth.source.mesh->triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
    std::ranges::copy(placed_points(cloth), std::back_inserter(mesh.points));
  }
  return mesh;
}

}  // namespace

Run::Run(SceneDescription scene, const Setup& setup)
    : scene_(set_up(std::move(scene), setup)), engine_({scene_}, setup.options), rest_(placed_mesh(*scene_)) {}

Run& Run::step(int frames) {
  for (int frame = 0; frame < frames; ++frame) engine_.step();
  if (has_stopped(report().status)) throw Error(name_of(report().status));
  return *this;
}

std::vector<Vec3d> Run::points() const {
  const std::vector<float>& values = *engine_.positions();
  std::vector<Vec3d> points;
  for (std::size_t i = 0; i < values.size(); i += 3) points.push_back({values[i], values[i + 1], values[i + 2]});
  return points;
}

Mesh Run::mesh() const { return {points(), rest_.triangles, {}, {}}; }

Vec3d Run::centre() const {
  const std::vector<Vec3d> now = points();
  Vec3d sum{};
  double total = 0;
  for (const auto& [a, b, c] : rest_.triangles) {
    const double area = norm(cross(rest_.points[b] - rest_.points[a], rest_.points[c] - rest_.points[a]));
    sum += (area / 3) * (now[a] + now[b] + now[c]);
    total += area;
  }
  return (1 / total) * sum;
}

Vec3d Run::mean_of(const std::vector<int>& vertices) const {
  const std::vector<Vec3d> now = points();
  Vec3d sum{};
  for (const int vertex : vertices) sum += now[vertex];
  return (1.0 / static_cast<double>(vertices.size())) * sum;
}

double Run::lowest() const { return std::ranges::min(points(), {}, &Vec3d::y).y; }

double Run::highest() const { return std::ranges::max(points(), {}, &Vec3d::y).y; }

double Run::greatest_strain() const {
  const std::vector<Vec3d> now = points();
  double strain = -1;
  for (const Triangle& triangle : rest_.triangles) {
    for (int k = 0; k < 3; ++k) {
      const int a = triangle[k];
      const int b = triangle[(k + 1) % 3];
      strain = std::max(strain, norm(now[a] - now[b]) / norm(rest_.points[a] - rest_.points[b]) - 1);
    }
  }
  return strain;
}

int Run::crossings_with(int collider) const {
  Mesh surface = collider_surface(scene_->colliders[collider]);
  const Pose pose = pose_at(scene_->colliders[collider], report().frames / scene_->time.fps);
  for (Vec3d& point : surface.points) point = transformed(pose, point);
  return count_crossings(mesh(), surface);
}

}  // namespace sateen::test
