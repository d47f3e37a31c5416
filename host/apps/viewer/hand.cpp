#include "host/apps/viewer/hand.h"

#include <algorithm>

namespace sateen::viewer {
namespace {

constexpr double kTopSpeed = 2.5;    // m/s
constexpr double kEasing = 0.05;     // s: smooths a pointer's jumps
constexpr double kStrength = 6;      // N: beyond it the hand pulls no further
constexpr double kClearance = 0.01;  // m, from a floor or wall

bool is_pinned(const SceneDescription& scene, int vertex, double time) {
  for (const Cloth& cloth : scene.cloths) {
    for (const Pin& pin : cloth.pins) {
      if (pin.release > time && std::ranges::count(pin.vertices, vertex) > 0) return true;
    }
    vertex -= static_cast<int>(cloth.source.mesh->points.size());
  }
  return false;
}

Vec3d clear_of_planes(const SceneDescription& scene, std::span<const ColliderState> states, Vec3d point) {
  for (std::size_t index = 0; index < states.size(); ++index) {
    const Collider& collider = scene.colliders[index];
    if (collider.shape != Shape::kPlane || !collider.solid) continue;
    const Vec3d normal = rotated(states[index].pose.rotation, collider.normal);
    point += std::max(0.0, kClearance - dot(point - states[index].pose.position, normal)) * normal;
  }
  return point;
}

// A held vertex follows exactly, so only the hand's giving way keeps it from stretching cloth without end.
Vec3d stride(const ColliderState& hand, const Vec3d& target, double fps) {
  Vec3d way = std::min(1.0, 1 / (kEasing * fps)) * (target - hand.pose.position);
  if (norm(way) * fps > kTopSpeed) way = kTopSpeed / fps * normalized(way);
  const double pull = norm(hand.wrench.force);
  if (pull == 0) return way;
  const Vec3d back = (1 / pull) * hand.wrench.force;
  return way + std::min(1.0, pull / kStrength) * std::max(0.0, -dot(way, back)) * back;
}

void hold(Engine& engine, int vertex, int holder) { engine.attach({&vertex, 1}, {&holder, 1}); }

}  // namespace

Collider make_hand() {
  Collider hand;
  hand.name = "hand";
  hand.shape = Shape::kSphere;
  hand.radius = kClearance;
  hand.solid = false;
  return hand;
}

void move_hand(Engine& engine, const std::optional<Drag>& drag) {
  const SceneDescription& scene = *engine.scene(0);
  const int hand = static_cast<int>(scene.colliders.size()) - 1;
  const std::vector<int> holders = engine.attachments();
  const int held = static_cast<int>(std::ranges::find(holders, hand) - holders.begin());
  const bool keeps_hold = drag && drag->vertex == held;
  if (held < std::ssize(holders) && !keeps_hold) hold(engine, held, -1);
  if (!drag || drag->vertex >= std::ssize(holders)) return;
  if (is_pinned(scene, drag->vertex, engine.report(0).frames / scene.time.fps)) return;

  std::vector<ColliderState> states = engine.colliders();
  ColliderState& state = states.back();
  if (!keeps_hold) {
    const float* point = &(*engine.positions())[3 * drag->vertex];
    state = {};
    state.pose.position = {point[0], point[1], point[2]};
    engine.place({&hand, 1}, {&state, 1});
    hold(engine, drag->vertex, hand);
  }
  Course course{state.pose};
  course.end.position += stride(state, clear_of_planes(scene, states, drag->target), scene.time.fps);
  engine.steer({&hand, 1}, {&course, 1});
}

}  // namespace sateen::viewer
