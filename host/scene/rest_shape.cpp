#include "host/scene/rest_shape.h"

#include <cmath>

namespace sateen {

Vec3d rest_corner(const Cloth& cloth, std::size_t triangle, int corner) {
  const Mesh& mesh = cloth.rest == RestShape::kFile ? *cloth.rest_source.mesh : *cloth.source.mesh;
  if (cloth.rest != RestShape::kUv) return cloth.placement.scale * mesh.points[mesh.triangles[triangle][corner]];
  const Uv& uv = mesh.uvs[mesh.uv_triangles[triangle][corner]];
  return {uv[0], uv[1], 0};
}

double uv_area(const Mesh& mesh, std::size_t triangle) {
  const auto side = [&, &corners = mesh.uv_triangles[triangle]](int to, int axis) {
    return mesh.uvs[corners[to]][axis] - mesh.uvs[corners[0]][axis];
  };
  return (side(1, 0) * side(2, 1) - side(1, 1) * side(2, 0)) / 2;
}

double metres_per_uv(const Cloth& cloth) {
  if (cloth.rest == RestShape::kUv) return 1;
  const Mesh& mesh = *cloth.source.mesh;
  double at_rest = 0;
  double in_uvs = 0;
  for (std::size_t triangle = 0; triangle < mesh.uv_triangles.size(); ++triangle) {
    const auto rest = [&](int k) { return rest_corner(cloth, triangle, k); };
    at_rest += norm(cross(rest(1) - rest(0), rest(2) - rest(0))) / 2;
    in_uvs += std::abs(uv_area(mesh, triangle));
  }
  return in_uvs > 0 && at_rest > 0 ? std::sqrt(at_rest / in_uvs) : 1;
}

}  // namespace sateen
