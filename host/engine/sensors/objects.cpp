#include "host/engine/sensors/objects.h"

#include <fmt/core.h>

#include <algorithm>

#include "host/scene/elements.h"
#include "host/scene/rest_shape.h"
#include "host/scene/shapes.h"
#include "kernels/sensors/texture.h"
#include "sateen/error.h"

namespace sateen::sensing {
namespace {

// Three corners for each must be counted by an int.
constexpr std::int64_t kMostFacets = 1 << 29;

Mat3<double> scaling(const Vec3d& scale) { return {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}; }

const std::shared_ptr<const Mesh>& unit_box() {
  static const auto box = [] {
    Collider collider;
    collider.shape = Shape::kBox;
    collider.size = {1, 1, 1};
    return std::make_shared<const Mesh>(collider_surface(collider));
  }();
  return box;
}

// Its axes lead into the collider's own frame.
Object object_of(const Collider& collider, MeshStore& meshes) {
  const double scale = collider.placement.scale;
  Object object{};
  object.axes = scaling({1, 1, 1});
  const Geometry geometry = geometry_of(collider.shape);
  if (geometry == Geometry::kPlane) {
    object.form = Form::kPlane;
    const Vec3d& normal = collider.normal;
    const Vec3d across = normalized(cross(abs(normal.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}, normal));
    object.axes = {cross(normal, across), normal, across};
  } else if (!has_facets(collider.shape)) {
    object.form = geometry == Geometry::kCylinder ? Form::kCylinder : Form::kCapsule;
    object.radius = scale * collider.radius;
    object.half_length = scale * collider.length / 2;
  } else if (collider.deformation) {
    object.form = Form::kMesh;
    object.mesh = meshes.find(collider.source.mesh, MeshUse::kMoving);
  } else if (geometry == Geometry::kBox) {
    object.form = Form::kConvexMesh;
    object.mesh = meshes.find(unit_box(), MeshUse::kRigid);
    object.axes = scaling(scale * collider.size);
  } else {
    const bool hull = geometry == Geometry::kHull;
    object.form = hull ? Form::kConvexMesh : Form::kMesh;
    object.mesh = meshes.find(collider.source.mesh, hull ? MeshUse::kHull : MeshUse::kRigid);
    object.axes = scaling({scale, scale, scale});
  }
  return object;
}

// With UVs in metres: its own, true to scale in the mean, or else each triangle's view along its nearest axis.
Mesh charted(const Cloth& cloth) {
  Mesh mesh = *cloth.source.mesh;
  if (!mesh.uv_triangles.empty()) {
    const double metres = metres_per_uv(cloth);
    for (Uv& uv : mesh.uvs) uv = {metres * uv[0], metres * uv[1]};
    return mesh;
  }
  mesh.uvs.clear();
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](int k) { return vec_cast<float>(cloth.placement.scale * mesh.points[triangle[k]]); };
    const auto first = static_cast<int>(mesh.uvs.size());
    for (int k = 0; k < 3; ++k) {
      const Vec3f uv = across_nearest_axis(corner(k), cross(corner(1) - corner(0), corner(2) - corner(0)));
      mesh.uvs.push_back({uv.x, uv.y});
    }
    mesh.uv_triangles.push_back({first, first + 1, first + 2});
  }
  return mesh;
}

// After changes a cloth's vertices no longer lie together, so its mesh has all of the world's.
Mesh changed(const SceneDescription& scene, const Mesh& whole, std::span<const Triangle> listed) {
  Mesh mesh{
      std::vector<Vec3d>(all_vertex_count(scene)), remaining(scene, {listed.begin(), listed.end()}), whole.uvs, {}};
  for (std::size_t k = 0, kept = 0; kept < mesh.triangles.size(); ++k) {
    if (listed[k] != mesh.triangles[kept]) continue;
    ++kept;
    if (!whole.uv_triangles.empty()) mesh.uv_triangles.push_back(whole.uv_triangles[k]);
    if (!whole.triangle_groups.empty()) mesh.triangle_groups.push_back(whole.triangle_groups[k]);
  }
  return mesh;
}

std::vector<Object> cloths_of(const SceneDescription& scene, const Looks& looks, MeshStore& meshes) {
  const std::vector<Triangle> listed = scene.changes ? listed_triangles(scene) : std::vector<Triangle>{};
  std::vector<Object> objects;
  std::size_t first = 0;
  for (const Cloth& cloth : scene.cloths) {
    const bool is_painted = looks.textures.contains(static_cast<int>(objects.size()));
    std::shared_ptr<const Mesh> mesh = is_painted ? std::make_shared<const Mesh>(charted(cloth)) : cloth.source.mesh;
    const std::size_t count = mesh->triangles.size();
    if (scene.changes)
      mesh = std::make_shared<const Mesh>(changed(scene, *mesh, std::span(listed).subspan(first, count)));
    first += count;
    Object& object = objects.emplace_back();
    object.form = Form::kCloth;
    object.mesh = meshes.find(mesh, is_painted ? MeshUse::kPainted : MeshUse::kMoving);
    object.axes = scaling({1, 1, 1});
  }
  return objects;
}

}  // namespace

int facets_in(const Object& object) {
  if (object.form == Form::kHidden) return 0;
  return object.mesh.corners != nullptr ? object.mesh.triangle_count : 1;
}

std::vector<Object> objects_of(const SceneDescription& scene, const Visuals& visuals, const Looks& looks,
                               MeshStore& meshes) {
  std::vector<Object> objects = cloths_of(scene, looks, meshes);
  Object hidden{};
  hidden.form = Form::kHidden;
  for (const Collider& collider : scene.colliders) {
    objects.push_back(std::ranges::count(visuals.hidden, collider.name) > 0 ? hidden : object_of(collider, meshes));
  }
  for (const Collider& shape : visuals.shapes) objects.push_back(object_of(shape, meshes));
  std::int64_t items = 0;
  for (const Object& object : objects) items += max(facets_in(object), object.mesh.vertex_count);
  if (items > kMostFacets) {
    throw Error(fmt::format("a world has {} triangles or vertices to draw; use at most {}", items, kMostFacets));
  }
  return objects;
}

}  // namespace sateen::sensing
