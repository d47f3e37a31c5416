#include "host/model/guides.h"

#include <algorithm>
#include <cmath>

#include "host/scene/deformation.h"

namespace sateen {
namespace {

constexpr double kMostSpans = 64;
// Knots a second for a blend or a motion, which are curves whatever the animation's own rate.
constexpr double kCurveRate = 60;

double knot_rate(const Collider& body) {
  const bool curved = body.deformation->blend > 0 || !body.motion.keys.empty();
  return std::max(body.deformation->animation->rate(), curved ? kCurveRate : 0);
}

}  // namespace

Guides::Guides(const SceneDescription& scene) : fps_(scene.time.fps) {
  for (const Collider& collider : scene.colliders) {
    avatar_of_collider_.push_back(static_cast<int>(bodies_.size()));
    if (!collider.deformation) continue;
    bodies_.push_back(make_avatar_surface(collider, start_time(scene)));
    avatar_vertices_ += static_cast<int>(bodies_.back().sources.size());
    spans_ = std::max(spans_, static_cast<int>(std::min(std::ceil(knot_rate(collider) / fps_ - 1e-6), kMostSpans)));
  }
}

int Guides::add_follower(const Mount& mount, const Vec3d& vertex, const Vec3d& point) {
  const int body = avatar_of_collider_[mount.collider];
  const std::optional<Vec3d> carried = mount.anchor ? std::nullopt : std::optional(point);
  followers_.push_back({body, SurfaceFrame(bodies_[body], mount.anchor.value_or(vertex), carried), point});
  return count() - 1;
}

int Guides::add_target(const Mount& mount, const Vec3d& vertex) { return add_follower(mount, vertex, vertex); }

int Guides::add_point_behind(const Mount& mount, const Vec3d& vertex, double depth) {
  constexpr double kOnSurface = 1e-6;  // m
  const SurfaceFrame nearest(bodies_[avatar_of_collider_[mount.collider]], vertex, vertex);
  const Vec3d away = vertex - nearest.origin();
  return add_follower(mount, vertex, vertex - depth * (norm(away) > kOnSurface ? normalized(away) : nearest.normal()));
}

void Guides::add_knot(GuideSweep& sweep, double time) const {
  std::vector<std::vector<Vec3d>> poses;
  for (const AvatarSurface& body : bodies_) {
    for (const Vec3d& point : poses.emplace_back(body.points_at(time))) {
      sweep.knots.push_back(pack(vec_cast<float>(point)));
      sweep.box = merged(sweep.box, box_around(vec_cast<float>(point)));
    }
  }
  for (const Follower& follower : followers_) {
    sweep.knots.push_back(pack(vec_cast<float>(follower.frame.carry(follower.point, poses[follower.body]))));
  }
}

GuideSweep Guides::sweep(int frame) const {
  GuideSweep sweep;
  if (bodies_.empty()) return sweep;
  for (int knot = 0; knot <= spans_; ++knot) add_knot(sweep, (frame + static_cast<double>(knot) / spans_) / fps_);
  for (std::size_t i = count(); i < sweep.knots.size(); ++i) {
    sweep.speed = std::max(sweep.speed, spans_ * fps_ * norm(xyz(sweep.knots[i] - sweep.knots[i - count()])));
  }
  return sweep;
}

}  // namespace sateen
