// The engine's calls on colliders.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/engine/engine_impl.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// An index that counts through all worlds, as a world and an index within it.
struct Address {
  int world;
  int index;
};

Address address_of(int index, std::span<const int> offsets) {
  const auto world = static_cast<int>(std::ranges::upper_bound(offsets, index) - offsets.begin()) - 1;
  return {world, index - offsets[world]};
}

[[noreturn]] void refuse(int index, const Collider& collider, std::string_view why) {
  throw Error(fmt::format("collider {} (\"{}\") {}", index, collider.name, why));
}

double size_of(const Vec3d& a) { return dot(a, a); }
double size_of(const Pose& pose) {
  return size_of(pose.position) + 1 / std::hypot(pose.rotation.w, norm(pose.rotation.axis));
}

bool is_finite(const Course& course) {
  double sum = size_of(course.end) + size_of(course.velocity_change) + size_of(course.spin_change) +
               size_of(course.expected.force) + size_of(course.expected.torque);
  for (const auto& mode : course.modes) {
    for (const double value : mode) sum += value;
  }
  for (const double value : course.damping) sum += value;
  return std::isfinite(sum);
}

void check_course(int index, const Collider& collider, const Course& course) {
  if (collider.mass > 0) refuse(index, collider, "is a free body, and cannot be moved along a way; place it instead");
  if (collider.deformation) refuse(index, collider, "deforms, and follows its animation alone");
  if (!is_finite(course)) refuse(index, collider, "was given values that are not finite, or a zero quaternion");
  if (std::ssize(course.modes) != collider.mode_count) {
    refuse(index, collider, "is coupled to another engine, which alone can move it");
  }
}

}  // namespace

std::span<const int> Engine::collider_offsets() const { return impl_->collider_offsets; }

std::vector<ColliderState> Engine::colliders() const {
  std::vector<ColliderState> states;
  for (int world = 0; world < impl_->size(); ++world) {
    for (int index = 0; index < std::ssize(impl_->scenes[world]->colliders); ++index) {
      states.push_back(impl_->group_of(world).collider(impl_->member(world), index));
    }
  }
  return states;
}

void Engine::steer(Indices colliders, std::span<const Course> courses) {
  check_indices(colliders, collider_offsets().back(), "collider");
  check_count(courses.size(), colliders.size(), "poses");
  for (std::size_t k = 0; k < colliders.size(); ++k) {
    const auto [world, index] = address_of(colliders[k], collider_offsets());
    check_course(colliders[k], impl_->scenes[world]->colliders[index], courses[k]);
  }
  for (std::size_t k = 0; k < colliders.size(); ++k) {
    const auto [world, index] = address_of(colliders[k], collider_offsets());
    Course course = courses[k];
    course.end.rotation = normalized(course.end.rotation);
    impl_->group_of(world).steer(impl_->member(world), index, course);
  }
}

void Engine::place(Indices colliders, std::span<const ColliderState> states) {
  check_indices(colliders, collider_offsets().back(), "collider");
  check_count(states.size(), colliders.size(), "poses");
  for (std::size_t k = 0; k < colliders.size(); ++k) {
    const auto [world, index] = address_of(colliders[k], collider_offsets());
    const Collider& collider = impl_->scenes[world]->colliders[index];
    if (collider.deformation) refuse(colliders[k], collider, "deforms, and follows its animation alone");
    if (!std::isfinite(size_of(states[k].pose) + size_of(states[k].velocity) + size_of(states[k].spin))) {
      refuse(colliders[k], collider, "was given values that are not finite, or a zero quaternion");
    }
  }
  for (std::size_t k = 0; k < colliders.size(); ++k) {
    const auto [world, index] = address_of(colliders[k], collider_offsets());
    ColliderState state = states[k];
    state.pose.rotation = normalized(state.pose.rotation);
    impl_->group_of(world).place(impl_->member(world), index, state);
  }
}

void Engine::attach(Indices vertices, Indices colliders) {
  check_indices(vertices, offsets().back(), "vertex");
  check_count(colliders.size(), vertices.size(), "colliders");
  std::map<int, Holding> changes;
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    const auto [world, vertex] = address_of(vertices[k], offsets());
    const std::vector<Collider>& own = impl_->scenes[world]->colliders;
    const int holder = colliders[k] == -1 ? -1 : colliders[k] - collider_offsets()[world];
    if (colliders[k] != -1 && (holder < 0 || holder >= std::ssize(own))) {
      throw Error(fmt::format("vertex {} is in world {}, and collider {} is not; attach it to one of that world's",
                              vertices[k], world, colliders[k]));
    }
    if (holder >= 0 && own[holder].deformation)
      refuse(colliders[k], own[holder], "deforms; bind cloth to it in the scene");
    Holding& change = changes[world];
    change.world = impl_->member(world);
    if (change.holders.empty()) change.holders = impl_->group_of(world).holders(impl_->member(world));
    change.holders.resize(offsets()[world + 1] - offsets()[world], -1);
    change.holders[vertex] = holder;
    change.anew.push_back(vertex);
  }
  std::map<WorldGroup*, std::vector<Holding>> holdings;
  for (auto& [world, change] : changes) holdings[&impl_->group_of(world)].push_back(std::move(change));
  for (auto& [group, own] : holdings) group->hold(std::move(own));
}

std::vector<std::vector<int>> Engine::vertices_near(Indices colliders, std::span<const double> distances) const {
  check_indices(colliders, collider_offsets().back(), "collider");
  check_count(distances.size(), colliders.size(), "distances");
  std::vector<Probe> probes;
  for (std::size_t k = 0; k < colliders.size(); ++k) {
    const auto [world, index] = address_of(colliders[k], collider_offsets());
    probes.push_back({impl_->group_of(world).collider(impl_->member(world), index).pose.position, distances[k], world});
  }
  return vertices_near(probes);
}

std::vector<std::vector<int>> Engine::vertices_near(std::span<const Probe> probes) const {
  std::vector<int> worlds(probes.size());
  std::ranges::transform(probes, worlds.begin(), &Probe::world);
  std::vector<std::vector<int>> found(probes.size());
  impl_->for_each_share(worlds, [&](const Share& share) {
    std::vector<Probe> own;
    own.reserve(share.places.size());
    for (const int place : share.places)
      own.push_back({probes[place].centre, probes[place].radius, share.worlds[own.size()]});
    const int first = offsets()[impl_->first_worlds[share.index]];
    for (const auto [probe, vertex] : share.group->find_near(own)) found[share.places[probe]].push_back(first + vertex);
  });
  for (std::vector<int>& vertices : found) std::ranges::sort(vertices);
  return found;
}

std::vector<int> Engine::attachments() const {
  std::vector<int> all(offsets().back(), -1);
  for (int world = 0; world < impl_->size(); ++world) {
    std::ranges::transform(impl_->group_of(world).holders(impl_->member(world)), all.begin() + offsets()[world],
                           [&](int holder) { return holder < 0 ? -1 : collider_offsets()[world] + holder; });
  }
  return all;
}

void Engine::record_impulses(int parts) {
  constexpr int kMostParts = 10'000;
  if (parts < 1 || parts > kMostParts) {
    throw Error(fmt::format("a frame cannot be divided into {} parts; use 1 to {}", parts, kMostParts));
  }
  impl_->impulse_parts = parts;
  for (const auto& group : impl_->groups) group->record_impulses(parts);
}

std::vector<Wrench> Engine::impulses() const {
  std::vector<Wrench> all;
  for (const auto& group : impl_->groups) {
    for (const Screw& impulse : group->impulses()) all.push_back({impulse.linear, impulse.angular});
  }
  return all;
}

std::vector<ContactPoint> Engine::contact_points() const {
  std::vector<ContactPoint> all;
  int world = 0;
  for (const auto& group : impl_->groups) {
    const int first_vertex = offsets()[world];
    for (const std::vector<ContactPoint>& points : group->contact_points()) {
      for (const ContactPoint& point : points) {
        all.emplace_back(point).collider += collider_offsets()[world];
        all.back().vertex += first_vertex;
      }
      ++world;
    }
  }
  return all;
}

}  // namespace sateen
