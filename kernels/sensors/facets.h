// Where facets lie in an image. "Nearness" is 1 / depth, which is linear in the image across a flat facet.
#pragma once

#include "kernels/sensors/vertices.h"

namespace sateen::sensing {

// Pixels by which a triangle grows. It is far more than rounding can take away, so neighbours leave no crack.
inline constexpr double kOverlap = 1e-7;
// A triangle that turns less than this from the line of sight, in radians, is a line and is not seen.
inline constexpr double kEdgeOn = 1e-6;

SATEEN_FN bool is_in_range(double nearness) { return nearness >= 1 / kFarthest && nearness <= 1 / kNearest; }

SATEEN_FN bool is_round(const Object& object) {
  return object.form == Form::kCapsule || object.form == Form::kCylinder;
}

struct Facet {
  const Object& object;
  int owner;
  int index;
};

SATEEN_FN Facet find_facet(const SensorView& sensors, int index, Range objects) {
  const int owner = owner_of(index, sensors.first_facet, objects);
  return {sensors.objects[owner], owner, index};
}
SATEEN_FN Facet find_facet(const SensorView& sensors, int index) {
  return find_facet(sensors, index, {0, sensors.object_count});
}

// Of a triangle.
SATEEN_FN int vertex_at(const SensorView& sensors, const Facet& facet, int corner) {
  const int triangle = facet.index - sensors.first_facet[facet.owner];
  return sensors.first_vertex[facet.owner] + facet.object.mesh.corners[3 * triangle + corner];
}

struct Corners {
  const SeenVertex& a;
  const SeenVertex& b;
  const SeenVertex& c;
};

SATEEN_FN Corners corners_of(const SensorView& sensors, const Facet& facet) {
  return {sensors.vertices[vertex_at(sensors, facet, 0)], sensors.vertices[vertex_at(sensors, facet, 1)],
          sensors.vertices[vertex_at(sensors, facet, 2)]};
}

// In pixels. It starts empty.
struct Frame {
  double left = kHuge, right = -kHuge;
  double top = kHuge, bottom = -kHuge;
};

SATEEN_FN void take_in(Frame& frame, const SeenVertex& vertex) {
  frame = {min(vertex.x, frame.left), max(vertex.x, frame.right), min(vertex.y, frame.top),
           max(vertex.y, frame.bottom)};
}

// Takes in an edge's start, and where the edge passes the near plane.
SATEEN_FN void take_in_edge(Frame& frame, const Intrinsics& lens, const SeenVertex& from, const SeenVertex& to) {
  const bool in_front = from.point.z >= kNearest;
  if (in_front) take_in(frame, from);
  if (in_front == (to.point.z >= kNearest)) return;
  const Vec3d displacement = to.point - from.point;
  take_in(frame, projected(lens, from.point + ((kNearest - from.point.z) / displacement.z) * displacement));
}

SATEEN_FN Frame frame_of(const Corners& corners, const Intrinsics& lens) {
  Frame frame;
  take_in_edge(frame, lens, corners.a, corners.b);
  take_in_edge(frame, lens, corners.b, corners.c);
  take_in_edge(frame, lens, corners.c, corners.a);
  return frame;
}

// That of the box around a round shape.
SATEEN_FN Frame frame_of(const Object& round, const Intrinsics& lens) {
  const double radius = round.radius;
  const double height = round.half_length + (round.form == Form::kCapsule ? radius : 0);
  const auto corner_at = [&](unsigned bits) {
    const Vec3d own{(bits & 1U) != 0 ? radius : -radius, (bits & 2U) != 0 ? height : -height,
                    (bits & 4U) != 0 ? radius : -radius};
    return projected(lens, round.axes * own + round.origin);
  };
  Frame frame;
  for (unsigned bits = 0; bits < 8; ++bits) {
    const SeenVertex corner = corner_at(bits);
    if (corner.point.z < kNearest) continue;
    for (unsigned axis = 1; axis < 8; axis *= 2) take_in_edge(frame, lens, corner, corner_at(bits ^ axis));
  }
  return frame;
}

SATEEN_FN Frame overlapping(const Frame& tight) {
  return {tight.left - kOverlap, tight.right + kOverlap, tight.top - kOverlap, tight.bottom + kOverlap};
}

// Empty for a plane, which has no bounds and is drawn first.
SATEEN_FN Frame frame_of(const SensorView& sensors, const Facet& facet) {
  if (facet.object.form == Form::kPlane) return {};
  const Intrinsics& lens = sensors.worlds[facet.object.world].lens;
  return overlapping(is_round(facet.object) ? frame_of(facet.object, lens)
                                            : frame_of(corners_of(sensors, facet), lens));
}

// A function of the image.
struct Linear {
  double per_x, per_y, constant;
};

SATEEN_FN double value_at(const Linear& linear, double x, double y) {
  return linear.per_x * x + (linear.per_y * y + linear.constant);
}

// The product of a vector with each pixel's ray.
SATEEN_FN Linear along_rays(const Viewpoint& world, const Vec3d& vector) {
  const double per_x = vector.x * world.pitch_x;
  const double per_y = vector.y * world.pitch_y;
  return {per_x, per_y, vector.z - per_x * world.lens.centre_x - per_y * world.lens.centre_y};
}

// Each side is the plane through the camera and an edge, so corners behind the camera need no clipping.
struct Outline {
  bool seen;
  Linear sides[3];  // none is negative inside
  Linear nearness;
};

SATEEN_FN Linear side_of(const Viewpoint& world, const Vec3d& from, const Vec3d& to, double sense) {
  Linear side = along_rays(world, sense * cross(from, to - from));
  side.constant += kOverlap * (abs(side.per_x) + abs(side.per_y));
  return side;
}

SATEEN_FN Outline outline_of(const Viewpoint& world, const Corners& corners, bool hides_back) {
  const Vec3d a = corners.a.point;
  const Vec3d b = corners.b.point;
  const Vec3d c = corners.c.point;
  const Vec3d normal = cross(b - a, c - a);
  const double away = dot(normal, a);
  const bool edge_on = away * away <= kEdgeOn * kEdgeOn * dot(normal, normal) * dot(a, a);
  if (edge_on || (away > 0 && hides_back)) return {};
  const double sense = away > 0 ? 1 : -1;
  return {true,
          {side_of(world, a, b, sense), side_of(world, b, c, sense), side_of(world, c, a, sense)},
          along_rays(world, (1 / away) * normal)};
}

SATEEN_FN Outline outline_of(const SensorView& sensors, const Facet& facet) {
  return outline_of(sensors.worlds[facet.object.world], corners_of(sensors, facet),
                    facet.object.form == Form::kConvexMesh);
}

// Zero outside.
SATEEN_FN double nearness_at(const Outline& outline, double x, double y) {
  for (const Linear& side : outline.sides) {
    if (value_at(side, x, y) < 0) return 0;
  }
  return value_at(outline.nearness, x, y);
}

// How many rays' lengths from `start` a line enters and leaves a ball about the origin. If it misses, both are 0.
struct Passage {
  double in, out;
};

SATEEN_FN Passage through_ball(const Vec3d& start, const Vec3d& ray, double radius) {
  const double speed = max(dot(ray, ray), 1e-200);
  const double middle = -dot(start, ray) / speed;
  const Vec3d closest = start + middle * ray;
  const double room = radius * radius - dot(closest, closest);
  if (room <= 0) return {};
  const double half = sqrt(room / speed);
  return {middle - half, middle + half};
}

// The depth at which a ray enters a round shape; not positive if it does not. It must enter the endless tube first.
SATEEN_FN double depth_of(const Object& round, const Vec3d& camera_ray) {
  const Vec3d start = transposed_times(round.axes, -round.origin);
  const Vec3d ray = transposed_times(round.axes, camera_ray);
  const Passage tube = through_ball({start.x, 0, start.z}, {ray.x, 0, ray.z}, round.radius);
  if (tube.out <= 0) return 0;
  const double height = start.y + tube.in * ray.y;
  if (abs(height) <= round.half_length) return tube.in;
  const double end = height > 0 ? round.half_length : -round.half_length;
  if (round.form == Form::kCapsule) return through_ball(start - Vec3d{0, end, 0}, ray, round.radius).in;
  if (height * ray.y >= 0) return 0;
  const double at_lid = (end - start.y) / ray.y;
  return at_lid <= tube.out ? at_lid : 0;
}

SATEEN_FN double nearness_of(const Object& round, const Vec3d& ray) {
  const double depth = depth_of(round, ray);
  return depth > 0 ? 1 / depth : 0;
}

// At a point of its surface. Both are in the camera's frame.
SATEEN_FN Vec3d normal_of(const Object& round, const Vec3d& point) {
  const Vec3d own = transposed_times(round.axes, point - round.origin);
  const double beyond = own.y - clamped(own.y, -round.half_length, round.half_length);
  if (round.form == Form::kCapsule) return round.axes * normalized(Vec3d{own.x, beyond, own.z});
  const Vec3d radial{own.x, 0, own.z};
  const bool on_lid = abs(own.y) - round.half_length > norm(radial) - round.radius;
  return round.axes * normalized(on_lid ? Vec3d{0, own.y, 0} : radial);
}

}  // namespace sateen::sensing
