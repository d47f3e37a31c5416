#include "host/engine/movers.h"

#include <algorithm>
#include <cmath>

#include "host/scene/placement.h"

namespace sateen {
namespace {

Screw change_of(const Course& course) { return {course.velocity_change, course.spin_change}; }

// Each substep adds its share of the change and then moves, and the last must arrive.
void follow(Mover& mover, const Course& course, double fps, int substeps) {
  mover.acceleration = fps * change_of(course);
  mover.velocity = fps * displacement_between(mover.pose, course.end) - (0.5 + 0.5 / substeps) * change_of(course);
  mover.expected = {course.expected.force, course.expected.torque};
}

}  // namespace

Screw displacement_between(const Pose& from, const Pose& to) {
  const Quaternion turn = to.rotation * inverse(from.rotation);
  const double angle = 2 * std::atan2(norm(turn.axis), std::abs(turn.w));
  return {to.position - from.position, std::copysign(angle, turn.w) * normalized(turn.axis)};
}

Movers::Movers(const SceneDescription& scene) { extend(scene); }

void Movers::extend(const SceneDescription& scene) {
  for (const Collider& collider : std::span(scene.colliders).subspan(entries_.size())) {
    Mover& mover = entries_.emplace_back().mover;
    mover.pose = pose_at(collider, 0);
    if (collider.mode_count > 0) mover.drive = Drive::kSteered;
    if (collider.mass == 0) continue;
    mover.drive = Drive::kFree;
    mover.velocity = mover.unstruck = {collider.velocity, (1 / kDegreesPerRadian) * collider.spin};
  }
}

bool Movers::are_keyed() const {
  return std::ranges::all_of(entries_, [](const Entry& entry) { return entry.mover.drive == Drive::kKeyed; });
}

bool Movers::hold_cloth() const { return std::ranges::any_of(entries_, &Entry::holds_cloth); }

ColliderState Movers::state(const SceneDescription& scene, int collider, double time) const {
  const Entry& entry = entries_[collider];
  if (!is_keyed(collider)) {
    return {entry.mover.pose, entry.mover.velocity.linear, entry.mover.velocity.angular, entry.wrench};
  }
  constexpr double kMoment = 1e-6;  // s
  const Pose pose = pose_at(scene.colliders[collider], time);
  const Screw velocity =
      (1 / kMoment) * displacement_between(pose_at(scene.colliders[collider], std::max(time - kMoment, 0.0)), pose);
  return {pose, velocity.linear, velocity.angular, entry.wrench};
}

std::vector<Mover> Movers::states() const {
  std::vector<Mover> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), &Entry::mover);
  return all;
}

Rates Movers::rates(const SceneDescription& scene, int collider) const {
  const Entry& entry = entries_[collider];
  const double fps = scene.time.fps;
  if (entry.mover.drive == Drive::kFree) {
    return {norm(entry.mover.velocity.linear) + norm(scene.gravity) / fps, norm(entry.mover.velocity.angular)};
  }
  if (!entry.course) return {};
  const Screw displacement = displacement_between(entry.mover.pose, entry.course->end);
  return {fps * norm(displacement.linear) + 0.5 * norm(entry.course->velocity_change),
          fps * norm(displacement.angular) + 0.5 * norm(entry.course->spin_change)};
}

void Movers::steer(const SceneDescription& scene, int collider, const Course& course, double time) {
  if (is_keyed(collider)) place(collider, state(scene, collider, time));
  entries_[collider].course = course;
}

void Movers::place(int collider, const ColliderState& state) {
  Entry& entry = entries_[collider];
  entry.course.reset();
  entry.mover.pose = state.pose;
  entry.mover.velocity = entry.mover.unstruck = {state.velocity, state.spin};
  if (entry.mover.drive != Drive::kFree) entry.mover.drive = Drive::kSteered;
}

void Movers::set_holders(std::span<const int> holders) {
  for (Entry& entry : entries_) entry.holds_cloth = false;
  for (const int holder : holders) {
    if (holder >= 0) entries_[holder].holds_cloth = true;
  }
}

void Movers::write(const SceneDescription& scene, const Clock& clock, double time, std::vector<Mover>& movers,
                   std::vector<Screw>& columns, std::span<ModeState> modes) const {
  for (int index = 0; index < size(); ++index) {
    const Entry& entry = entries_[index];
    const Collider& collider = scene.colliders[index];
    const Drive drive = entry.mover.drive;
    Mover& mover = movers.emplace_back(
        Mover{.pose = entry.mover.pose, .load = entry.mover.load, .unstruck = entry.mover.unstruck, .drive = drive});
    const std::size_t first = columns.size();
    columns.resize(first + (drive == Drive::kFree ? kBodyModes : collider.mode_count));
    if (drive == Drive::kKeyed) mover.pose = pose_at(collider, time);
    if (drive == Drive::kFree) {
      mover.velocity = entry.mover.velocity;
      mover.acceleration.linear = scene.gravity;
    }
    if (!entry.course || clock.substeps == 0) continue;
    follow(mover, *entry.course, scene.time.fps, clock.substeps);
    for (std::size_t k = 0; k < entry.course->modes.size(); ++k) {
      const auto [x, y, z, about_x, about_y, about_z] = entry.course->modes[k];
      const double heavier = 1 + (k < entry.course->damping.size() ? clock.step * entry.course->damping[k] : 0);
      columns[first + k] = (1 / std::sqrt(heavier)) * Screw{{x, y, z}, {about_x, about_y, about_z}};
      modes[collider.first_mode + k].loss = 1 - 1 / heavier;
    }
  }
}

void Movers::pass_frame(const SceneDescription& scene) {
  for (Entry& entry : entries_) {
    if (entry.mover.drive != Drive::kSteered) continue;
    const Course course = entry.course.value_or(Course{.end = entry.mover.pose});
    entry.mover.velocity =
        scene.time.fps * displacement_between(entry.mover.pose, course.end) + 0.5 * change_of(course);
    entry.mover.pose = course.end;
    entry.course.reset();
  }
}

void Movers::read(const SceneDescription& scene, std::span<const Mover> movers) {
  for (std::size_t index = 0; index < movers.size(); ++index) {
    Entry& entry = entries_[index];
    const Screw wrench = scene.time.fps * movers[index].impulse;
    entry.mover = movers[index];
    entry.wrench = {wrench.linear, wrench.angular};
    entry.course.reset();
  }
}

}  // namespace sateen
