// Optical flow: how far the point that a pixel shows has moved in the image since an earlier moment.
#pragma once

#include "kernels/sensors/raster.h"

namespace sateen::sensing {

// In the object's own frame, at the earlier moment.
SATEEN_FN Vec3d earlier_point(const SensorView& sensors, const Facet& facet, const Vec3d& point) {
  const Object& object = facet.object;
  if (object.mesh.corners == nullptr) return transposed_times(object.axes, point - object.origin);
  const Corners corners = corners_of(sensors, facet);
  const Vec3d a = corners.a.point - point;
  const Vec3d b = corners.b.point - point;
  const Vec3d c = corners.c.point - point;
  const Vec3d normal = cross(b - a, c - a);
  const auto part = [&](int corner, const Vec3d& area) {
    const int vertex = vertex_at(sensors, facet, corner) - sensors.first_vertex[facet.owner];
    return dot(area, normal) * vec_cast<double>(point_of(sensors.flow.objects[facet.owner].mesh, vertex));
  };
  return (1 / dot(normal, normal)) * (part(0, cross(b, c)) + part(1, cross(c, a)) + part(2, cross(a, b)));
}

// Pixels that show nothing stay zero, and so do those whose point was behind the camera.
SATEEN_FN void trace_flow(const View& view, Pass /*pass*/, int index) {
  const SensorView& sensors = *view.sensors;
  const Word fragment = sensors.image.fragments[index];
  if (fragment == 0) return;
  const Pixel pixel = pixel_at(sensors.image, index);
  const Viewpoint& world = sensors.worlds[pixel.world];
  const Facet facet = find_facet(sensors, facet_in(fragment), world.objects);
  const Vec3d point = (1.0 / nearness_in(fragment)) * ray_through(world, pixel.x, pixel.y);
  const Object& then = sensors.flow.objects[facet.owner];
  const SeenVertex seen =
      projected(sensors.flow.worlds[pixel.world].lens, then.axes * earlier_point(sensors, facet, point) + then.origin);
  if (seen.point.z < kNearest) return;
  sensors.flow.pixels[2 * index] = static_cast<float>(pixel.x - seen.x);
  sensors.flow.pixels[2 * index + 1] = static_cast<float>(pixel.y - seen.y);
}

}  // namespace sateen::sensing
