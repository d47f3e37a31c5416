#include "host/model/collider_table.h"

#include <algorithm>

#include "host/scene/shapes.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr int kLeafFaces = 4;

// Joins vertices that coincide in float32, so that a triangle soup has inner edges, and drops triangles with no area.
Mesh welded(const Mesh& mesh) {
  Mesh result;
  std::map<std::array<float, 3>, int> known;
  for (Triangle triangle : mesh.triangles) {
    for (int& corner : triangle) {
      const Vec3f point = vec_cast<float>(mesh.points[corner]);
      const auto [place, added] = known.try_emplace({point.x, point.y, point.z}, static_cast<int>(known.size()));
      if (added) result.points.push_back(vec_cast<double>(point));
      corner = place->second;
    }
    const Vec3d& first = result.points[triangle[0]];
    if (norm(cross(result.points[triangle[1]] - first, result.points[triangle[2]] - first)) > 0) {
      result.triangles.push_back(triangle);
    }
  }
  return result;
}

Convex convex_of(const Collider& collider) {
  const double scale = collider.placement.scale;
  const auto radius = static_cast<float>(scale * collider.radius);
  const auto half_length = static_cast<float>(collider.shape == Shape::kSphere ? 0 : scale * collider.length / 2);
  if (collider.shape == Shape::kPlane) return {vec_cast<float>(collider.normal), 0, 0, ConvexKind::kPlane};
  return {{}, radius, half_length, collider.shape == Shape::kCylinder ? ConvexKind::kCylinder : ConvexKind::kCapsule};
}

Box box_around(const Convex& shape) {
  const Vec3f corner = shape.kind == ConvexKind::kPlane
                           ? Vec3f{kHuge, kHuge, kHuge}
                           : Vec3f{shape.radius, highest_along(shape, {0, 1, 0}), shape.radius};
  return {-corner, corner};
}

}  // namespace

TableMesh ColliderTable::add(const Collider& collider, int track, int rigid) {
  TableMesh facets;
  if (collider.shape == Shape::kBox) {
    facets = add_mesh(collider);
  } else if (has_facets(collider.shape)) {
    TableMesh& known = trees_[{collider.source.mesh.get(), collider.shape, collider.placement.scale}];
    if (known.nodes.count == 0) known = add_mesh(collider);
    facets = known;
  }
  const Convex convex = has_facets(collider.shape) ? Convex{} : convex_of(collider);
  records.push_back({convex,
                     facets.nodes,
                     {},
                     facets.nodes.count > 0 ? nodes[facets.nodes.first].box : box_around(convex),
                     static_cast<float>(collider.friction),
                     static_cast<float>(collider.restitution),
                     track,
                     rigid,
                     collider.surface});
  return facets;
}

TableMesh ColliderTable::add_mesh(const Collider& collider) {
  const Mesh mesh = welded(collider_surface(collider));
  if (mesh.triangles.empty()) {
    throw Error("no triangle of collider \"" + collider.name + "\" has any area; check its mesh, size and scale");
  }
  const int first_point = static_cast<int>(points.size());
  const int count = static_cast<int>(mesh.points.size());
  for (const Vec3d& point : mesh.points) points.push_back(pack(vec_cast<float>(point)));
  normals.resize(points.size());
  const Lists around = neighbours_of(count, mesh.triangles);
  for (int point = 0; point < count; ++point) {
    for (const int other : around[point]) neighbours.items.push_back(first_point + other);
    neighbours.first.push_back(static_cast<int>(neighbours.items.size()));
  }

  const int first_face = static_cast<int>(faces.size());
  for (Face face : faces_of(count, mesh.triangles)) {
    const Vec3d& origin = mesh.points[face.corners[0]];
    const Vec3d normal = cross(mesh.points[face.corners[1]] - origin, mesh.points[face.corners[2]] - origin);
    for (int& wing : face.wings) wing += wing < 0 ? 0 : first_point;
    for (int& corner : face.corners) {
      corner += first_point;
      points[corner].w += static_cast<float>(norm(normal) / 6);
      normals[corner] += pack(vec_cast<float>(normalized(normal)));
    }
    faces.push_back(face);
  }
  const int first_node = static_cast<int>(nodes.size());
  add_nodes({first_face, static_cast<int>(mesh.triangles.size())});
  return {{first_node, static_cast<int>(nodes.size()) - first_node},
          {first_point, count},
          {first_face, static_cast<int>(mesh.triangles.size())}};
}

// Halves the faces along the longest side of their box. The sort is stable, so the tree is the same with any library.
void ColliderTable::add_nodes(Range range) {  // NOLINT(misc-no-recursion): its depth is the logarithm of the faces
  const std::span<Face> own = std::span(faces).subspan(range.first, range.count);
  Box box = empty_box();
  for (const Face& face : own) {
    for (const int corner : face.corners) box = merged(box, box_around(xyz(points[corner])));
  }
  const std::size_t index = nodes.size();
  nodes.push_back({box, range.count <= kLeafFaces ? range : Range{}, 0});
  if (range.count > kLeafFaces) {
    const Vec3f size = box.high - box.low;
    const int axis = size.x > std::max(size.y, size.z) ? 0 : select(size.y > size.z, 1, 2);
    std::ranges::stable_sort(own, {}, [&](const Face& face) {
      return part(points[face.corners[0]] + points[face.corners[1]] + points[face.corners[2]], axis);
    });
    add_nodes({range.first, range.count / 2});
    add_nodes({range.first + range.count / 2, range.count - range.count / 2});
  }
  nodes[index].skip = static_cast<int>(nodes.size());
}

}  // namespace sateen
