// A pinhole camera with OpenCV's axes: x to the right, y down, z forward, and pixel centres at whole coordinates.
#pragma once

#include "kernels/math/rotation.h"

namespace sateen::render {

struct Camera {
  Vec3d position{};
  Mat3<double> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  // in the world
  int width = 0;                                       // pixels
  int height = 0;
  double focal_x = 1;  // pixels
  double focal_y = 1;
  double centre_x = 0;  // where the optical axis meets the image
  double centre_y = 0;
  double near = 1e-3;  // m; nothing closer is drawn
};

// A place in the image, with its distance along the optical axis.
struct ImagePoint {
  double x = 0;
  double y = 0;
  double depth = 0;
};

SATEEN_FN Vec3d to_camera(const Camera& camera, const Vec3d& point) {
  return transposed_times(camera.axes, point - camera.position);
}

// `seen` is in the camera's frame, and in front of it.
SATEEN_FN ImagePoint project(const Camera& camera, const Vec3d& seen) {
  const double shrink = 1 / seen.z;
  return {camera.focal_x * seen.x * shrink + camera.centre_x, camera.focal_y * seen.y * shrink + camera.centre_y,
          seen.z};
}

// In the world, and scaled so that position + depth * ray is the point seen at that depth.
SATEEN_FN Vec3d ray_through(const Camera& camera, double x, double y) {
  return camera.axes * Vec3d{(x - camera.centre_x) / camera.focal_x, (y - camera.centre_y) / camera.focal_y, 1};
}

// Some unit vector at right angles to a unit vector.
SATEEN_FN Vec3d across(const Vec3d& direction) {
  return normalized(cross(direction, abs(direction.x) < 0.7 ? Vec3d{1, 0, 0} : Vec3d{0, 0, 1}));
}

// Square pixels, with the target in the middle of the image and `up` pointing up in it where that is possible.
SATEEN_FN Camera look_at(const Vec3d& position, const Vec3d& target, const Vec3d& up, int width, int height,
                         double focal) {
  const Vec3d forward = normalized(target - position);
  const Vec3d side = cross(forward, up);
  const Vec3d right = norm(side) > 1e-9 ? normalized(side) : across(forward);
  const Mat3<double> axes{right, cross(forward, right), forward};
  return {position, axes, width, height, focal, focal, (width - 1) / 2.0, (height - 1) / 2.0};
}

}  // namespace sateen::render
