#include "tests/support/layers.h"

#include <algorithm>

#include "host/geometry/crossings.h"

namespace sateen::test {

Ordeal endure(const SceneDescription& scene, int frames, const Setup& setup) {
  Run run(scene, setup);
  int worst = 0;
  for (int frame = 0; frame < frames; ++frame) {
    int crossings = count_crossings(run.step().mesh());
    for (int collider = 0; collider < std::ssize(scene.colliders); ++collider) {
      const Collider& shape = scene.colliders[collider];
      crossings += shape.shape == Shape::kPlane
                       ? count_behind_plane(run.mesh(), shape.placement.translate, shape.normal)
                       : run.crossings_with(collider);
    }
    worst = std::max(worst, crossings);
  }
  return {worst, run.report().conflict_frames, run.report().held_back, run.report().kinetic_energy};
}

std::vector<Cloth> pile(int layers, int side, double height, double pitch, const Fabric& fabric) {
  std::vector<Cloth> cloths;
  for (int layer = 0; layer < layers; ++layer) {
    cloths.push_back(square(side, 0.02, height + layer * pitch, fabric));
    cloths.back().placement.rotate = {0, 7.0 * layer, 0};
  }
  return cloths;
}

std::vector<double> heights_of(const Run& run, const std::vector<Cloth>& pile) {
  std::vector<int> middle = vertices_where(pile[0], [](const Vec3d& point) { return norm(point) < 0.025; });
  std::vector<double> heights;
  for (const Cloth& cloth : pile) {
    heights.push_back(run.mean_of(middle).y);
    for (int& vertex : middle) vertex += static_cast<int>(cloth.source.mesh->points.size());
  }
  return heights;
}

Ordeal twist(Fabric fabric, double turns, int columns, const Setup& setup) {
  fabric.stretch = {200, 200};
  fabric.drag = 10;
  Cloth strip = cloth_of(grid_mesh({columns, columns / 2 + 1, 0.6 / (columns - 1), 0.2}), fabric);
  pin_where(strip, [](const Vec3d& point) { return point.x == 0; });
  pin_where(strip, [](const Vec3d& point) { return point.x > 0.6 - 1e-9; },
            {{{.time = 1.5, .rotate = {360 * turns, 0, 0}, .translate = {-0.12, 0, 0}}}, {0.6, 0, 0.15}});
  return endure(scene_of({strip}), 120, setup);
}

Ordeal bullet(int layers, int side, double speed, const Setup& setup) {
  Collider ball = solid(Shape::kSphere, 0.03, 0, {0.003, -0.1, 0.002});
  ball.motion.keys = slide({0, speed, 0}, 0, 1).keys;
  return endure(scene_of(pile(layers, side, 0, 0.002, {.drag = 1}), {ball}), 15, setup);
}

Stack stack(int layers, int side, Fabric fabric, const Setup& setup) {
  fabric.damping = 1e-3;
  fabric.drag = 5;
  const std::vector<Cloth> cloths = pile(layers, side, fabric.thickness, 2 * fabric.thickness, fabric);
  Run run(scene_of(cloths, {floor()}), setup);
  run.step(90);
  return {heights_of(run, cloths), run.report().top_speed, run.report().contact_force.y};
}

}  // namespace sateen::test
