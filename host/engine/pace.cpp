#include "host/engine/pace.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/scene/elements.h"

namespace sateen {
namespace {

// A sheet falls through its own length in sqrt(size / g), and the error in time goes with the step over that.
constexpr double kStepsPerFall = 306;
constexpr double kEdgesPerSubstep = 0.5;  // how far cloth may move against a collider
// A poke stretches the edges around it. As a speed, that stretch may be this multiple of the poke's own; at 2.8, stiff
// cotton threw single vertices off a box's corner ten times as fast as it came.
constexpr double kPokeSpeed = 1;
// A few fast vertices are left to the certificate.
constexpr double kTopOverMean = 2;
// Candidates reach as far as a vertex moves in a collider's frame, which far from a spinning one is far.
constexpr double kRadiansPerSubstep = 0.1;
// Wind carries ripples along the cloth, and its force lags a substep behind them.
constexpr double kEdgesPerWindStep = 1;
// How far a body may move into cloth that is backed: it takes two substeps to build up the force that stops it.
constexpr double kThicknessesPerSubstep = 0.25;
// Soft springs leave all of a load to their limit, which gives way with the square of the substep. A higher penalty
// instead does not converge, and one that follows the load feeds a bouncing weight.
constexpr double kLimitedSpringsFactor = 2;
// Cloth that goes farther in a frame than its speed and its size times these allow must take that frame again.
constexpr double kSpeedReserve = 2;
constexpr double kSizeReserve = 0.1;
constexpr double kMostSubstepsPerSecond = 30'000;
constexpr double kRounding = 1e-9;  // m/s

int whole_substeps(double per_second, const SceneDescription& scene) {
  const double wanted = std::min(per_second, kMostSubstepsPerSecond) * quality_factor(scene.solver.quality);
  return static_cast<int>(std::clamp(std::ceil(wanted / scene.time.fps - 0.05), 1.0, 1e6));
}

// With a strong gust.
double wind_speed(const SceneDescription& scene) {
  return scene.wind && scene.wind->density > 0 ? norm(scene.wind->velocity) + 2 * scene.wind->gusts.speed : 0;
}

double farthest(const Box& box, const Vec3d& point) {
  return norm(max(vec_cast<double>(box.high) - point, point - vec_cast<double>(box.low)));
}

// The most that a point within `radius` of the pivot moves in a second, over the keys that overlap the frame.
// Without the shift, and at 1 m, that is its rate of turn.
double top_speed(const Motion& motion, double radius, double start, double end, double with_shift = 1) {
  double speed = 0;
  const auto later = std::ranges::upper_bound(motion.keys, start, {}, &MotionKey::time);
  MotionKey from = later == motion.keys.begin() ? MotionKey{} : *(later - 1);
  for (auto to = later; to != motion.keys.end() && from.time < end; from = *to++) {
    const double displacement = with_shift * norm(to->translate - from.translate) +
                                radius * norm(to->rotate - from.rotate) * std::numbers::pi / 180;
    speed = std::max(speed, displacement / (to->time - from.time));
  }
  return speed;
}

double speed_near(const Motion& motion, const Box& cloth, double extent, double start, double duration) {
  const MotionKey key = key_at(motion.keys.data(), static_cast<int>(motion.keys.size()), start);
  const double radius = std::min(extent, farthest(cloth, motion.pivot + key.translate));
  return top_speed(motion, radius, start, start + duration);
}

double collider_speed(const Outlook& outlook, int index) {
  const Collider& collider = outlook.scene.colliders[index];
  const Box& cloth = outlook.last.box;
  // One that is not solid moves only what it holds, which may be anywhere.
  const double own = collider.solid ? farthest(outlook.facts.collider_boxes[index], {}) : kUnlimited;
  if (outlook.movers.is_keyed(index)) {
    const double extent = own + norm(collider.placement.translate - collider.motion.pivot);
    return speed_near(collider.motion, cloth, extent, outlook.time, 1 / outlook.scene.time.fps);
  }
  const Rates rates = outlook.movers.rates(outlook.scene, index);
  const Vec3d origin = outlook.movers.state(outlook.scene, index, outlook.time).pose.position;
  return rates.speed + rates.spin * std::min(own, farthest(cloth, origin));
}

// rad/s
double collider_spin(const Outlook& outlook, int index) {
  if (!outlook.movers.is_keyed(index)) return outlook.movers.rates(outlook.scene, index).spin;
  return top_speed(outlook.scene.colliders[index].motion, 1, outlook.time, outlook.time + 1 / outlook.scene.time.fps,
                   0);
}

Vec3d corner_of(const Box& box, int k) {
  return {k % 2 == 0 ? box.low.x : box.high.x, k / 2 % 2 == 0 ? box.low.y : box.high.y,
          k / 4 == 0 ? box.low.z : box.high.z};
}

Box placed_box(const Outlook& outlook, int index) {
  const Pose pose = outlook.movers.state(outlook.scene, index, outlook.time).pose;
  Box box = empty_box();
  for (int k = 0; k < 8; ++k) {
    box =
        merged(box, box_around(vec_cast<float>(transformed(pose, corner_of(outlook.facts.collider_boxes[index], k)))));
  }
  return box;
}

Box sweep_of_collider(const Outlook& outlook, int index) {
  const double speed = collider_speed(outlook, index);
  if (speed <= kRounding) return empty_box();
  if (outlook.scene.colliders[index].shape == Shape::kPlane) return range_of_cloth(outlook);
  return grown(placed_box(outlook, index), static_cast<float>(kSpeedReserve * speed / outlook.scene.time.fps));
}

// At most the distance between a collider and the cloth.
double distance_to_cloth(const Outlook& outlook, int index, const Box& cloth) {
  const Collider& collider = outlook.scene.colliders[index];
  const Box& own = outlook.facts.collider_boxes[index];
  const Pose pose = outlook.movers.state(outlook.scene, index, outlook.time).pose;
  const Mat3<double> rotation = to_matrix(pose.rotation);
  Box local = empty_box();
  double height = kUnlimited;
  for (int k = 0; k < 8; ++k) {
    const Vec3d point = transposed_times(rotation, corner_of(cloth, k) - pose.position);
    local = merged(local, box_around(vec_cast<float>(point)));
    height = std::min(height, dot(point, collider.normal));
  }
  if (collider.shape == Shape::kPlane) return height;
  // Flat cloth has a deep box in the frame of a tilted collider, and a long collider in the world's.
  return std::sqrt(std::max(squared_distance(local, own), squared_distance(cloth, placed_box(outlook, index))));
}

template <class Visit>
void for_each_cloth_motion(const SceneDescription& scene, const Visit& visit) {
  for (const Cloth& cloth : scene.cloths) {
    for (const Pin& pin : cloth.pins) visit(pin.motion, pin.release);
    for (const Leash& leash : cloth.leashes) visit(leash.motion, kUnlimited);
    for (const Backstop& backstop : cloth.backstops) visit(backstop.motion, kUnlimited);
  }
}

double binding_speed(const Outlook& outlook) {
  double speed = 0;
  for_each_cloth_motion(outlook.scene, [&](const Motion& motion, double release) {
    if (outlook.time >= release) return;
    speed = std::max(speed, speed_near(motion, outlook.last.box, kUnlimited, outlook.time, 1 / outlook.scene.time.fps));
  });
  for (int index = 0; index < outlook.movers.size(); ++index) {
    if (outlook.movers.holds_cloth(index)) speed = std::max(speed, collider_speed(outlook, index));
  }
  return speed;
}

double least_thickness(const SceneDescription& scene) {
  double least = kUnlimited;
  for (const Cloth& cloth : scene.cloths) {
    least = std::min(least, cloth.as<SoftSolid>() != nullptr ? kUnlimited : thickness_of(cloth));
    for (const auto& [group, panel] : cloth.panels) least = std::min(least, panel.fabric.thickness);
  }
  return least;
}

bool gives_way(const Collider& collider) { return collider.mass > 0 || collider.mode_count > 0; }

}  // namespace

std::vector<int> table_colliders(const SceneDescription& scene) {
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(scene.colliders); ++index) {
    if (is_in_table(scene.colliders[index])) indices.push_back(index);
  }
  return indices;
}

double pacing_gravity(const SceneDescription& scene) { return std::max<double>(norm(scene.gravity), kEarthGravity); }

double falling_step(const SceneDescription& scene, const WorldFacts& facts) {
  return std::sqrt(std::max(facts.size, 1e-9) / pacing_gravity(scene)) / kStepsPerFall;
}

int most_substeps(const SceneDescription& scene) { return whole_substeps(kMostSubstepsPerSecond, scene); }

Pace steady_pace(const SceneDescription& scene, const WorldFacts& facts) {
  const double per_second =
      std::max({1 / falling_step(scene, facts), wind_speed(scene) / (kEdgesPerWindStep * facts.edge)});
  const auto has_limited_springs = [](const Cloth& cloth) {
    return cloth.as<SpringGrid>() != nullptr && cloth.fabric.strain_limit < kUnlimited;
  };
  const double factor = std::ranges::any_of(scene.cloths, has_limited_springs) ? kLimitedSpringsFactor : 1;
  const SolverSettings& solver = scene.solver;
  return {solver.substeps > 0 ? solver.substeps : whole_substeps(factor * per_second, scene),
          solver.iterations > 0 ? solver.iterations : 2};
}

int substeps_for_impact(const Outlook& outlook) {
  const auto& [scene, facts, last, sweep, movers, time] = outlook;
  const double duration = 1 / scene.time.fps;
  const double bulk = std::min<double>(last.top_speed, kTopOverMean * std::sqrt(2 * last.energy / facts.mass));
  const double own = std::min(scene.solver.speed_limit, bulk + norm(scene.gravity) * duration);
  const double cloth_speed = std::max(own, binding_speed(outlook));
  const bool near_avatar = within(sweep.box, last.box, static_cast<float>(cloth_speed * duration + facts.edge));
  double closing = !sweep.knots.empty() && near_avatar ? cloth_speed + sweep.speed : 0;
  double spin = 0;
  double crushing = 0;
  for (int index = 0; index < movers.size(); ++index) {
    if (!is_in_table(scene.colliders[index])) continue;
    spin = std::max(spin, collider_spin(outlook, index));
    const double speed = cloth_speed + collider_speed(outlook, index);
    if (distance_to_cloth(outlook, index, last.box) >= speed * duration + facts.edge) continue;
    closing = std::max(closing, speed);
    if (gives_way(scene.colliders[index])) crushing = std::max(crushing, movers.rates(scene, index).speed);
  }
  const double by_poke = std::sqrt(facts.wave_speed * closing / (2 * kPokeSpeed));
  return whole_substeps(std::max({std::max(closing / kEdgesPerSubstep, by_poke) / facts.edge, spin / kRadiansPerSubstep,
                                  crushing / (kThicknessesPerSubstep * least_thickness(scene))}),
                        scene);
}

double driving_speed(const Outlook& outlook) {
  double speed = std::max({binding_speed(outlook), wind_speed(outlook.scene), outlook.sweep.speed});
  for (int index = 0; index < outlook.movers.size(); ++index) {
    if (is_in_table(outlook.scene.colliders[index])) speed = std::max(speed, collider_speed(outlook, index));
  }
  return speed;
}

Box range_of_cloth(const Outlook& outlook) {
  const double duration = 1 / outlook.scene.time.fps;
  const double speed = outlook.last.top_speed + norm(outlook.scene.gravity) * duration + binding_speed(outlook);
  const auto displacement = static_cast<float>(kSpeedReserve * speed * duration + kSizeReserve * outlook.facts.size);
  return {outlook.last.box.low - Vec3f{displacement, displacement, displacement},
          outlook.last.box.high + Vec3f{displacement, displacement, displacement}};
}

// A free body may be thrown at any speed. A link mostly keeps to its course, and has_link_strayed() tells if not.
std::vector<int> colliders_near(const Outlook& outlook, const Box& range) {
  std::vector<int> near;
  for (int index = 0, record = 0; index < outlook.movers.size(); ++index) {
    const Collider& collider = outlook.scene.colliders[index];
    if (!is_in_table(collider)) continue;
    const double displacement = kSpeedReserve * collider_speed(outlook, index) / outlook.scene.time.fps;
    if (collider.mass > 0 || !(distance_to_cloth(outlook, index, range) > displacement + 2 * outlook.facts.margin))
      near.push_back(record);
    ++record;
  }
  return near;
}

bool has_link_strayed(const Outlook& outlook, std::span<const int> near, const Box& range,
                      std::span<const Mover> ends) {
  const std::vector<int> table = table_colliders(outlook.scene);
  for (int record = 0; record < std::ssize(table); ++record) {
    const int index = table[record];
    if (outlook.scene.colliders[index].mode_count == 0 || std::ranges::binary_search(near, record)) continue;
    const Pose start = outlook.movers.state(outlook.scene, index, outlook.time).pose;
    const Screw way = displacement_between(start, ends[index].pose);
    const double lever =
        std::min(farthest(outlook.facts.collider_boxes[index], {}), farthest(outlook.last.box, start.position));
    const double room = distance_to_cloth(outlook, index, range) - 2 * outlook.facts.margin;
    if (norm(way.linear) + lever * norm(way.angular) > room) return true;
  }
  return false;
}

bool may_pinch(const Outlook& outlook, std::span<const int> records) {
  const std::vector<int> table = table_colliders(outlook.scene);
  const auto deforms = [](const Collider& collider) { return collider.solid && collider.deformation; };
  const auto may_move = [&](int record) {
    return !outlook.movers.is_keyed(table[record]) || !outlook.scene.colliders[table[record]].motion.keys.empty();
  };
  return std::ssize(records) + std::ranges::count_if(outlook.scene.colliders, deforms) > 1 &&
         std::ranges::any_of(records, may_move);
}

bool any_gives_way(const Outlook& outlook, std::span<const int> records) {
  const std::vector<int> table = table_colliders(outlook.scene);
  return std::ranges::any_of(records, [&](int record) { return gives_way(outlook.scene.colliders[table[record]]); });
}

bool is_eventful(const Outlook& outlook, std::span<const int> near) {
  const SceneDescription& scene = outlook.scene;
  const auto is_due = [&](double time) { return std::abs(time - outlook.time) * scene.time.fps < 2; };
  bool eventful = std::max({binding_speed(outlook), wind_speed(scene), outlook.sweep.speed}) > kRounding;
  for_each_cloth_motion(scene, [&](const Motion& /*motion*/, double release) { eventful |= is_due(release); });
  for (const ForceField& field : scene.fields) eventful |= is_due(field.start) || is_due(field.end);
  const std::vector<int> table = table_colliders(scene);
  // Any collider may strike a free body, however far from the cloth.
  const bool has_bodies = std::ranges::any_of(scene.colliders, gives_way);
  for (int record = 0; record < std::ssize(table); ++record) {
    // A free body's rates allow for a fall. It lies still with the cloth, or neither does.
    const bool counts =
        !gives_way(scene.colliders[table[record]]) && (has_bodies || std::ranges::binary_search(near, record));
    eventful |= counts && collider_speed(outlook, table[record]) > kRounding;
  }
  return eventful;
}

std::vector<Box> sweeps_of_colliders(const Outlook& outlook) {
  std::vector<Box> sweeps;
  for (const int index : table_colliders(outlook.scene)) sweeps.push_back(sweep_of_collider(outlook, index));
  return sweeps;
}

double last_event(const SceneDescription& scene) {
  double time = 0;
  const auto visit = [&](const Motion& motion, double release) {
    if (release < kUnlimited) {
      time = std::max(time, release);
    } else if (!motion.keys.empty()) {
      time = std::max(time, motion.keys.back().time);
    }
  };
  for_each_cloth_motion(scene, visit);
  for (const ForceField& field : scene.fields) time = std::max(time, field.end < kUnlimited ? field.end : field.start);
  for (const Collider& collider : scene.colliders) {
    visit(collider.motion, kUnlimited);
    if (!collider.deformation) continue;
    time = std::max(time, collider.deformation->loop ? kUnlimited : collider.deformation->animation->duration());
  }
  return time;
}

}  // namespace sateen
