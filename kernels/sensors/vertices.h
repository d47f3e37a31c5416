// Brings the vertices of all meshes into their cameras' frames.
#pragma once

#include "kernels/sensors/records.h"

namespace sateen::sensing {

// A collider shows an edge at a vertex whose triangles turn from their mean by more than 30 degrees.
inline constexpr float kCreaseCosine = 0.866F;

// The last of some lists that starts at the item or before.
SATEEN_FN int owner_of(int item, const int* firsts, Range lists) {
  int found = lists.first;
  for (int left = lists.count; left > 1;) {
    const int half = left / 2;
    if (firsts[found + half] <= item) found += half;
    left -= half;
  }
  return found;
}

SATEEN_FN Vec3f point_of(const MeshView& mesh, int vertex) {
  const float* point = mesh.points + 3 * static_cast<std::int64_t>(vertex);
  return {point[0], point[1], point[2]};
}

SATEEN_FN void write_point(float* points, std::int64_t index, const Vec3f& point) {
  points[3 * index] = point.x;
  points[3 * index + 1] = point.y;
  points[3 * index + 2] = point.z;
}

SATEEN_FN SeenVertex projected(const Intrinsics& lens, const Vec3d& point) {
  const double nearness = 1 / max(point.z, kNearest);
  return {point, lens.focal_x * point.x * nearness + lens.centre_x, lens.focal_y * point.y * nearness + lens.centre_y};
}

// In the camera's frame. Times a depth, it is the point that is seen there.
SATEEN_FN Vec3d ray_through(const Viewpoint& world, double x, double y) {
  return {(x - world.lens.centre_x) * world.pitch_x, (y - world.lens.centre_y) * world.pitch_y, 1};
}

SATEEN_FN void project_vertices(const View& view, Pass /*pass*/, int vertex) {
  const SensorView& sensors = *view.sensors;
  const int owner = owner_of(vertex, sensors.first_vertex, {0, sensors.object_count});
  const Object& object = sensors.objects[owner];
  const Vec3d own = vec_cast<double>(point_of(object.mesh, vertex - sensors.first_vertex[owner]));
  sensors.vertices[vertex] = projected(sensors.worlds[object.world].lens, object.axes * own + object.origin);
}

// Twice the area long.
SATEEN_FN Vec3f area_normal(const MeshView& mesh, int triangle) {
  const int* corners = mesh.corners + 3 * triangle;
  const Vec3f first = point_of(mesh, corners[0]);
  return cross(point_of(mesh, corners[1]) - first, point_of(mesh, corners[2]) - first);
}

SATEEN_FN bool is_on_crease(const MeshView& mesh, int vertex, const Vec3f& normal) {
  for (int i = mesh.first_in_fan[vertex]; i < mesh.first_in_fan[vertex + 1]; ++i) {
    const Vec3f own = area_normal(mesh, mesh.fans[i]);
    if (dot(own, normal) < kCreaseCosine * norm(own)) return true;
  }
  return false;
}

// In the mesh's own frame, and of any length.
SATEEN_FN Vec3f normal_at(const MeshView& mesh, int vertex, bool may_crease) {
  Vec3f sum{};
  for (int i = mesh.first_in_fan[vertex]; i < mesh.first_in_fan[vertex + 1]; ++i) {
    sum += area_normal(mesh, mesh.fans[i]);
  }
  return may_crease && is_on_crease(mesh, vertex, normalized(sum)) ? Vec3f{} : sum;
}

SATEEN_FN void smooth_normals(const View& view, Pass /*pass*/, int item) {
  const SensorView& sensors = *view.sensors;
  const int owner = owner_of(item, sensors.first_vertex, {0, sensors.object_count});
  const Object& object = sensors.objects[owner];
  const MeshView& mesh = object.mesh;
  const int vertex = item - sensors.first_vertex[owner];
  const Vec3f own =
      mesh.normals != nullptr ? mesh.normals[vertex] : normal_at(mesh, vertex, object.form != Form::kCloth);
  sensors.normals[item] = own == Vec3f{} ? own : vec_cast<float>(normalized(object.axes * vec_cast<double>(own)));
}

}  // namespace sateen::sensing
