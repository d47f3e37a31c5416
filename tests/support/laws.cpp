#include "tests/support/laws.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "host/apps/bench/rope_swing.h"
#include "host/geometry/crossings.h"

namespace sateen::test {
namespace {

bool at_root(const Vec3d& point) { return point.x <= 0; }

Run patch_on_slope(double degrees, double friction, const Setup& setup, Collider slope) {
  const double angle = degrees * std::numbers::pi / 180;
  slope.friction = friction;
  SceneDescription scene = scene_of({square(11, 0.02, 0.002, {.friction = friction})}, {std::move(slope)});
  scene.gravity = kGravity * Vec3d{std::sin(angle), -std::cos(angle), 0};
  return {scene, setup};
}

}  // namespace

double flap_error(const Flap& flap, const Setup& setup) {
  const Vec3d rope = rope_centre(0.5).value_or(Vec3d{}) + Vec3d{0, 0, 0.5};
  const double length = std::pow(flap.frames / 30.0, 2);
  const double stretch = 0.2 * flap.stiffness * length;
  const double bending = 1e-5 * std::pow(length, 3);
  Cloth cloth =
      cloth_of(grid_mesh({flap.side, flap.side, length / (flap.side - 1), flap.jitter}), {.stretch = {stretch, stretch},
                                                                                          .shear = stretch / 20,
                                                                                          .bending = {bending, bending},
                                                                                          .thickness = 0.001 * length});
  pin_where(cloth, at_root);
  return 1e3 * norm((1 / length) * Run(scene_of({cloth}), setup).step(flap.frames).centre() - rope);
}

double hang_ratio(int side, double jitter, double stretch, const Setup& setup) {
  Cloth cloth = cloth_of(grid_mesh({side, side, 1.0 / (side - 1), jitter}), {.stretch = {stretch, 300}, .drag = 20});
  pin_where(cloth, at_root);
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {kGravity, 0, 0};
  const auto hem = vertices_where(cloth, [](const Vec3d& point) { return point.x > 1 - 1e-9; });
  return (Run(scene, setup).step(60).mean_of(hem).x - 1) / (cloth.fabric.density * kGravity / (2 * stretch));
}

Settled cantilever_ratio(int gamma, double jitter, const Setup& setup) {
  // The planar elastica, solved numerically.
  const std::map<int, double> elastica{{1, 0.12456}, {10, 1.0668}, {100, 5.8881}};
  constexpr double kLength = 0.1;
  const double bending = 0.2 * kGravity * std::pow(kLength, 3) / gamma;
  Cloth cloth = cloth_of(grid_mesh({41, 11, kLength / 40, jitter, 2}),
                         {.shear = 500, .bending = {bending, bending}, .thickness = 3e-4, .drag = 15});
  pin_where(cloth, at_root);
  Run run(scene_of({cloth}), setup);
  const Vec3d tip =
      run.step(120).mean_of(vertices_where(cloth, [](const Vec3d& point) { return point.x > kLength - 1e-9; }));
  return {-tip.y / tip.x / elastica.at(gamma), run.report().top_speed};
}

Chain hanging_chain(double mass_per_link, const Setup& setup) {
  Cloth chain = strands(1, 20, 0.05, 0, {0, -1, 0});
  chain.links[0].density = mass_per_link / 0.05;
  chain.pins = {{{0}, {}}};
  Run run(scene_of({chain}), setup);
  run.step(180);
  return {-run.lowest() - 1, run.report().kinetic_energy};
}

double creep(double degrees, double friction, double seconds, const Setup& setup) {
  Run run = patch_on_slope(degrees, friction, setup, floor());
  const Vec3d landed = run.step(30).centre();
  return 1e3 * norm(run.step(static_cast<int>(60 * seconds)).centre() - landed);
}

double slide_ratio(double degrees, double friction, const Setup& setup, Collider slope) {
  Run run = patch_on_slope(degrees, friction, setup, std::move(slope));
  const double first = run.step(10).centre().x;
  const double second = run.step(15).centre().x;
  const double third = run.step(15).centre().x;
  const double angle = degrees * std::numbers::pi / 180;
  return 16 * (third - 2 * second + first) / (kGravity * (std::sin(angle) - friction * std::cos(angle)));
}

Landing landing(double speed, const Setup& setup) {
  Cloth cloth = square(20, 0.025, 0.1, {.damping = 1e-3, .drag = 2});
  cloth.placement.rotate = {10, 0, 0};
  cloth.velocity = {0, -speed, 0};
  Run run(scene_of({cloth}, {floor()}), setup);
  Landing result{kUnlimited, 0, 0};
  for (int frame = 1; frame <= 120; ++frame) {
    result.lowest = std::min(result.lowest, run.step().lowest());
    if (frame > 1 + 60 * 0.15 / speed) result.rebound = std::max(result.rebound, run.centre().y);
  }
  result.energy = run.report().kinetic_energy;
  return result;
}

Settled drape_reaction(int side, const Setup& setup, Fabric fabric) {
  fabric.friction = 0.8;
  fabric.drag = 6;
  const Cloth cloth = square(side, 0.6 / (side - 1), 0.2, fabric);
  SceneDescription scene = scene_of({cloth}, {solid(Shape::kSphere, 0.15, 0, {})});
  scene.solver.self_contact = SelfContact::kOff;
  Run run(scene, setup);
  return {run.step(180).report().contact_force.y / (0.36 * cloth.fabric.density * kGravity), run.report().top_speed};
}

double shaken_speed(int side, const Setup& setup, Fabric fabric) {
  fabric.drag = 6;
  Cloth cloth = square(side, 0.6 / (side - 1), 0, fabric);
  pin_where(cloth, [](const Vec3d& point) { return norm(point) < 0.02; }, slide({0.2, 0.6, 0}, 0, 0.15));
  SceneDescription scene = scene_of({cloth});
  scene.solver.self_contact = SelfContact::kOff;
  Run run(scene, setup);
  run.step(120);
  // A corner flicks over now and then, at a frame that depends on the last bits.
  std::array<double, 61> speeds{};
  for (double& speed : speeds) speed = run.step().report().top_speed;
  std::ranges::sort(speeds);
  return speeds[speeds.size() / 2];
}

Impact corner_impact(const Setup& setup) {
  Cloth cloth = cloth_of(grid_mesh({41, 41, 0.009, 0.3}), kCotton, {-0.18, 0.2, -0.18});
  cloth.velocity = {0, -3, 0};
  Collider obstacle = box({0.2, 0.2, 0.2}, {});
  obstacle.placement.rotate = {30, 0, 40};
  Run run(scene_of({cloth}, {obstacle}), setup);
  Impact impact;
  for (int frame = 0; frame < 20; ++frame) impact.top_speed = std::max(impact.top_speed, run.step().report().top_speed);
  impact.held_back = run.report().held_back;
  return impact;
}

double pinch_slip(double speed, const Setup& setup) {
  Cloth cloth = square(21, 0.01, 0, {.friction = 0.8, .drag = 1});
  cloth.placement.rotate = {90, 0, 0};
  std::vector<Collider> pads;
  for (const double side : {-1.0, 1.0}) {
    Collider& pad = pads.emplace_back(box({0.035, 0.035, 0.01}, {0, 0.07, side * 0.0056}));
    pad.friction = 0.8;
    const double closed = -side * 0.00035;
    pad.motion.keys = {{0.01, {}, {0, 0, closed}}, {0.2, {}, {0, 0, closed}}, {0.7, {}, {0, 0.5 * speed, closed}}};
  }
  Run run(scene_of({cloth}, pads), setup);
  const auto held = vertices_where(cloth, [](const Vec3d& point) { return norm(point - Vec3d{0, 0, -0.07}) < 1e-6; });
  return 1e3 * norm(run.step(60).mean_of(held) - Vec3d{0, 0.07 + 0.5 * speed, 0});
}

Settled limited_strain(int side, const Setup& setup) {
  Cloth cloth = cloth_of(grid_mesh({side, side, 1.0 / (side - 1)}),
                         {.stretch = {4, 4}, .shear = 2, .drag = 5, .strain_limit = 0.05});
  pin_where(cloth, at_root);
  SceneDescription scene = scene_of({cloth});
  scene.gravity = {kGravity, 0, 0};
  Run run(scene, setup);
  return {run.step(120).greatest_strain(), run.report().top_speed};
}

int heap_crossings(SelfContact self_contact, const Setup& setup) {
  // It hangs from its top edge, leaning a little so that it buckles the same way each time.
  Cloth strip = cloth_of(grid_mesh({101, 31, 0.01}), {.damping = 1e-3, .drag = 1}, {0, 1.01, 0});
  strip.placement.rotate = {0, 0, -88};
  pin_where(strip, at_root, slide({0, -0.93, 0}, 0, 1.86));
  SceneDescription scene = scene_of({strip}, {floor()});
  scene.solver.self_contact = self_contact;
  Run run(scene, setup);
  int crossings = 0;
  for (int look = 0; look < 13; ++look) crossings += count_crossings(run.step(10).mesh());
  return crossings;
}

}  // namespace sateen::test
