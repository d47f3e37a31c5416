#include "host/scene/file/motion_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sateen {

Placement read_placement(const Field& owner) {
  return {owner["scale"].number_or(1, kPositive), owner["rotate"].vector_or({}), owner["translate"].vector_or({})};
}

Motion read_motion(const Field& owner, const Vec3d& default_pivot) {
  Motion motion;
  motion.pivot = owner["pivot"].vector_or(default_pivot);
  for (const Field& key : owner["motion"].elements()) {
    key.allow_keys({"time", "rotate", "translate"});
    const double time = key["time"].number(kZeroOrMore);
    if (!motion.keys.empty() && time <= motion.keys.back().time) {
      key["time"].fail(fmt::format("the key before is at {} s; list the keys by rising time", motion.keys.back().time));
    }
    motion.keys.push_back({time, key["rotate"].vector_or({}), key["translate"].vector_or({})});
  }
  return motion;
}

void check_reach(const Field& owner, std::span<const Vec3d> points, double scale) {
  for (std::size_t k = 0; k < points.size(); ++k) {
    const double reach = scale * std::max({std::abs(points[k].x), std::abs(points[k].y), std::abs(points[k].z)});
    if (reach <= kMaxCoordinate) continue;
    owner.fail(
        fmt::format(R"(point {} lies {:g} m out, beyond the limit of {:g} m; check the mesh, "scale" and "translate")",
                    k, reach, kMaxCoordinate));
  }
}

}  // namespace sateen
