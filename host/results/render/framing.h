// Placing a camera and a lamp to show something.
#pragma once

#include <span>

#include "host/results/render/camera.h"
#include "host/results/render/scenery.h"

namespace sateen::render {

// Azimuth 0 looks at the front: from +z if y is up, and from -y if z is up. At 90 the view is from +x.
struct View {
  int width = 1200;
  int height = 900;
  double azimuth = 30;    // degrees
  double elevation = 20;  // degrees above level
};

// The unit direction from the subject to a viewer. `up` is the y or the z axis.
Vec3d direction_to(double azimuth, double elevation, const Vec3d& up);

// Around the middle of the points' box, and never without size.
Sphere sphere_around(std::span<const Vec3d> points);

// A camera that has all the points in the middle of its image, with a margin.
Camera frame(std::span<const Vec3d> points, const Vec3d& up, const View& view);

// A camera that has all the points in sight from any azimuth. Only its place on a circle about them depends on that.
Camera turntable(std::span<const Vec3d> points, const Vec3d& up, const View& view);

}  // namespace sateen::render
