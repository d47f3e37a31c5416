#include "host/results/drape/rings.h"

#include <algorithm>

#include "host/geometry/topology.h"
#include "host/results/measures.h"
#include "host/scene/groups.h"
#include "host/scene/rest_shape.h"

namespace sateen {
namespace {

constexpr int kLevels = 200;

class RingFinder {
 public:
  explicit RingFinder(const Cloth& cloth)
      : cloth_(cloth),
        mesh_(*cloth.source.mesh),
        twins_(twin_sides(mesh_.triangles)),
        fabrics_(triangle_fabrics(cloth)) {}

  void keep_tightest(double level, std::optional<Ring>& tightest) const {
    std::vector<bool> seen(mesh_.triangles.size());
    for (int side = 0; side < std::ssize(twins_); ++side) {
      if (seen[side / 3] || !is_cut(side, level)) continue;
      std::optional<Ring> ring = follow(side, level, seen);
      if (ring && (!tightest || ring->tension > tightest->tension)) tightest = std::move(ring);
    }
  }

 private:
  // A point where it is, and at rest.
  struct Place {
    Vec3d now, rest;
  };

  // The `k`th corner after the one opposite a side.
  [[nodiscard]] Place corner(int side, int k) const {
    const int index = (side + k) % 3;
    return {mesh_.points[mesh_.triangles[side / 3][index]], rest_corner(cloth_, side / 3, index)};
  }

  [[nodiscard]] bool is_cut(int side, double level) const {
    const Triangle& corners = mesh_.triangles[side / 3];
    return (mesh_.points[corners[(side + 1) % 3]].y < level) != (mesh_.points[corners[(side + 2) % 3]].y < level);
  }

  [[nodiscard]] Place cut_of(int side, double level) const {
    const Place a = corner(side, 1);
    const Place b = corner(side, 2);
    const double share = (level - a.now.y) / (b.now.y - a.now.y);
    return {a.now + share * (b.now - a.now), a.rest + share * (b.rest - a.rest)};
  }

  // Only UVs show how the threads run. Otherwise the softer one is taken to lie along the ring.
  [[nodiscard]] double tension_in(int side, double ring_strain) const {
    const TensionCurve warp = curve_of(*fabrics_[side / 3], kWarp);
    const TensionCurve weft = curve_of(*fabrics_[side / 3], kWeft);
    if (cloth_.rest != RestShape::kUv) return std::min(warp.tension_at(ring_strain), weft.tension_at(ring_strain));
    const auto from_first = [&](int k) {
      return Place{corner(side, k).now - corner(side, 0).now, corner(side, k).rest - corner(side, 0).rest};
    };
    const Place a = from_first(1);
    const Place b = from_first(2);
    const double area = norm(cross(a.rest, b.rest));
    if (area == 0) return 0;
    return std::max(weft.tension_at(norm(b.rest.y * a.now - a.rest.y * b.now) / area - 1),
                    warp.tension_at(norm(a.rest.x * b.now - b.rest.x * a.now) / area - 1));
  }

  // Empty if the cut ends at an edge of the cloth.
  [[nodiscard]] std::optional<Ring> follow(int first, double level, std::vector<bool>& seen) const {
    Ring ring;
    ring.level = level;
    int side = first;
    while (side >= 0 && !seen[side / 3]) {
      seen[side / 3] = true;
      const int next = side - side % 3 + (side + 1) % 3;
      const int out = is_cut(next, level) ? next : side - side % 3 + (side + 2) % 3;
      const Place from = cut_of(side, level);
      const Place to = cut_of(out, level);
      const double length = norm(to.now - from.now);
      const double cut_length = norm(to.rest - from.rest);
      ring.length += length;
      ring.cut_length += cut_length;
      if (cut_length > 0) ring.tension += cut_length * tension_in(side, length / cut_length - 1);
      if (!mesh_.triangle_groups.empty()) ring.groups.push_back(mesh_.triangle_groups[side / 3]);
      side = twins_[out];
    }
    if (side != first || ring.cut_length == 0) return std::nullopt;
    ring.tension /= ring.cut_length;
    std::ranges::sort(ring.groups);
    ring.groups.erase(std::ranges::unique(ring.groups).begin(), ring.groups.end());
    return ring;
  }

  const Cloth& cloth_;
  const Mesh& mesh_;
  std::vector<int> twins_;
  std::vector<const Fabric*> fabrics_;
};

}  // namespace

std::optional<Ring> tightest_ring(const Cloth& cloth) {
  const auto [lowest, highest] = std::ranges::minmax(cloth.source.mesh->points, {}, &Vec3d::y);
  const RingFinder finder(cloth);
  std::optional<Ring> tightest;
  for (int step = 0; step < kLevels; ++step) {
    finder.keep_tightest(lowest.y + (step + 0.5) / kLevels * (highest.y - lowest.y), tightest);
  }
  return tightest;
}

}  // namespace sateen
