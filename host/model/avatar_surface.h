// A deforming collider as the engine sees it: one welded surface.
#pragma once

#include <span>
#include <vector>

#include "host/geometry/topology.h"
#include "host/scene/description.h"

namespace sateen {

struct AvatarSurface {
  Collider collider;
  std::vector<int> sources;  // for each vertex, one of the mesh's that it stands for
  Mesh start;                // when the simulation starts, before any blend
  Lists neighbours;

  [[nodiscard]] std::vector<Vec3d> points_at(double time) const;
};

// Joins vertices that move as one, and leaves out those in no triangle. Throws if no triangle is left.
AvatarSurface make_avatar_surface(const Collider& collider, double start_time);

// A point of a body's surface, and a frame there that turns as the surface around it does.
class SurfaceFrame {
 public:
  // At the point nearest to `near`. The frame is fitted to about as much of the surface as `carried` is far from it, as
  // a single triangle would swing a distant point wildly. Without that, it is the widest, and suits any point.
  SurfaceFrame(const AvatarSurface& body, const Vec3d& near, const std::optional<Vec3d>& carried);

  [[nodiscard]] const Vec3d& origin() const { return origin_; }
  // Of the triangle there, by its winding.
  [[nodiscard]] const Vec3d& normal() const { return normal_; }
  // Where a point of the start has gone, when the body is at `points`.
  [[nodiscard]] Vec3d carry(const Vec3d& point, std::span<const Vec3d> points) const;

 private:
  Triangle corners_{};
  Vec3d weights_{};
  Vec3d origin_{};
  Vec3d normal_{};
  std::vector<int> samples_;
  std::vector<Vec3d> sampled_;  // at the start
};

}  // namespace sateen
