#include "tests/fuzz/meshes.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "host/formats/mesh_parsers.h"
#include "host/formats/obj.h"
#include "host/geometry/mesh_repair.h"
#include "sateen/error.h"
#include "tests/fuzz/fuzz.h"

namespace sateen::fuzz {
namespace {

bool are_below(std::span<const int> indices, std::size_t count) {
  return std::ranges::all_of(indices, [&](int index) { return index >= 0 && static_cast<std::size_t>(index) < count; });
}

void require_whole(const Mesh& mesh) {
  require(!mesh.points.empty(), "a mesh has a vertex");
  for (const Vec3d& point : mesh.points) require(std::isfinite(norm(point)), "vertices are finite");
  for (const Triangle& corners : mesh.triangles) require(are_below(corners, mesh.points.size()), "corners exist");
  for (const Triangle& corners : mesh.uv_triangles) require(are_below(corners, mesh.uvs.size()), "UVs exist");
  require(are_below(mesh.triangle_groups, mesh.group_names.size()), "groups exist");
  for (const std::size_t count : {mesh.uv_triangles.size(), mesh.triangle_groups.size()}) {
    require(count == 0 || count == mesh.triangles.size(), "all triangles have UVs or a group, or none has");
  }
}

bool survives_copying(const Mesh& mesh) {
  std::ostringstream text;
  write_obj(text, mesh, kExactDigits);
  std::vector<std::string> warnings;
  try {
    const Mesh copy = parse_obj(text.view(), "copy.obj", warnings);
    const auto same = [](const Vec3d& a, const Vec3d& b) { return a.x == b.x && a.y == b.y && a.z == b.z; };
    return copy.triangles == mesh.triangles && std::ranges::equal(copy.points, mesh.points, same);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void try_mesh(Mesh mesh) {
  require_whole(mesh);
  const std::size_t before = mesh.points.size();
  const std::vector<int> weld_map = repair_mesh(mesh).weld_map;
  require_whole(mesh);
  require(before == (weld_map.empty() ? mesh.points.size() : weld_map.size()), "a weld map covers every old vertex");
  require(are_below(weld_map, mesh.points.size()), "a weld map leads to new vertices");
  require(survives_copying(mesh), "a result's copy of a mesh reads back unchanged");
}

}  // namespace sateen::fuzz
