// The points of one world that animations move: the vertices of its bodies, and then the targets that are mounted on
// them. The host finds them at a few knots in each frame, and kernels go straight from knot to knot.
#pragma once

#include "host/model/avatar_surface.h"

namespace sateen {

// What the guides do in one frame.
struct GuideSweep {
  std::vector<Float4> knots;  // all guides at the frame's start, then at each later knot
  Box box = empty_box();      // around the bodies
  double speed = 0;           // m/s: the highest of any guide
};

class Guides {
 public:
  Guides() = default;
  explicit Guides(const SceneDescription& scene);

  // Each returns a new guide, for a vertex placed at `vertex`. This one starts at the vertex.
  int add_target(const Mount& mount, const Vec3d& vertex);
  // This one starts `depth` from it, towards the body.
  int add_point_behind(const Mount& mount, const Vec3d& vertex, double depth);

  [[nodiscard]] const std::vector<AvatarSurface>& avatars() const { return bodies_; }
  [[nodiscard]] int count() const { return avatar_vertices_ + static_cast<int>(followers_.size()); }
  // Between the knots of a frame.
  [[nodiscard]] int spans() const { return spans_; }
  // Frames of a blend count up to 0.
  [[nodiscard]] GuideSweep sweep(int frame) const;

 private:
  struct Follower {
    int body;
    SurfaceFrame frame;
    Vec3d point;
  };

  int add_follower(const Mount& mount, const Vec3d& vertex, const Vec3d& point);
  void add_knot(GuideSweep& sweep, double time) const;

  std::vector<AvatarSurface> bodies_;
  std::vector<int> avatar_of_collider_;
  std::vector<Follower> followers_;
  int avatar_vertices_ = 0;
  int spans_ = 1;
  double fps_ = 0;
};

}  // namespace sateen
