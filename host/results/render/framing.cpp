#include "host/results/render/framing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sateen::render {
namespace {

constexpr double kFocal = 2;    // the image's shorter sides: a portrait lens, 28 degrees wide
constexpr double kFill = 0.78;  // of the image, that the subject takes
constexpr double kTurntableFill = 0.9;
constexpr double kLeastRadius = 1e-3;  // m

struct Extent {
  Vec3d low, high;
};

template <class Map>
Extent extent_of(std::span<const Vec3d> points, const Map& map) {
  if (points.empty()) return {};
  Extent extent{map(points.front()), map(points.front())};
  for (const Vec3d& point : points) extent = {min(extent.low, map(point)), max(extent.high, map(point))};
  return extent;
}

// Zooms, and shifts the lens.
void fit(Camera& camera, std::span<const Vec3d> points) {
  const auto [low, high] = extent_of(points, [&](const Vec3d& point) {
    const Vec3d seen = to_camera(camera, point);
    return (1 / seen.z) * seen;
  });
  const double span = std::max((high.x - low.x) / camera.width, (high.y - low.y) / camera.height);
  if (span > 0) camera.focal_x = camera.focal_y = kFill / span;
  camera.centre_x -= camera.focal_x * (low.x + high.x) / 2;
  camera.centre_y -= camera.focal_y * (low.y + high.y) / 2;
}

}  // namespace

Vec3d direction_to(double azimuth, double elevation, const Vec3d& up) {
  const Vec3d side{1, 0, 0};
  const double turn = azimuth * std::numbers::pi / 180;
  const double rise = elevation * std::numbers::pi / 180;
  return std::cos(rise) * (std::cos(turn) * cross(side, up) + std::sin(turn) * side) + std::sin(rise) * up;
}

Sphere sphere_around(std::span<const Vec3d> points) {
  const auto [low, high] = extent_of(points, [](const Vec3d& point) { return point; });
  Sphere sphere{0.5 * (low + high), kLeastRadius};
  for (const Vec3d& point : points) sphere.radius = std::max(sphere.radius, norm(point - sphere.centre));
  return sphere;
}

namespace {

Camera aimed_at(const Sphere& sphere, const Vec3d& up, const View& view) {
  const auto [centre, radius] = sphere;
  const Vec3d position = centre + (2 * kFocal * radius / kFill) * direction_to(view.azimuth, view.elevation, up);
  // Unlike `up`, this stays at right angles to the line of sight when looking straight down.
  const Vec3d overhead = direction_to(view.azimuth, view.elevation + 90, up);
  Camera camera =
      look_at(position, centre, overhead, view.width, view.height, kFocal * std::min(view.width, view.height));
  camera.near = radius / 100;
  return camera;
}

}  // namespace

Camera frame(std::span<const Vec3d> points, const Vec3d& up, const View& view) {
  Camera camera = aimed_at(sphere_around(points), up, view);
  fit(camera, points);
  return camera;
}

Camera turntable(std::span<const Vec3d> points, const Vec3d& up, const View& view) {
  const Sphere sphere = sphere_around(points);
  Camera camera = aimed_at(sphere, up, view);
  const double distance = 2 * kFocal * sphere.radius / kFill;
  const double rise = std::abs(std::sin(view.elevation * std::numbers::pi / 180));
  const double level = std::cos(view.elevation * std::numbers::pi / 180);
  double span = 0;  // a bound on each point's circle in the image, as a share of that at a focal length of 1
  for (const Vec3d& point : points) {
    const double height = std::abs(dot(point - sphere.centre, up));
    const double radius = norm(cross(point - sphere.centre, up));
    const double nearest = distance - radius * level - height * rise;
    span = std::max(
        {span, 2 * radius / (nearest * view.width), 2 * (height * level + radius * rise) / (nearest * view.height)});
  }
  if (span > 0) camera.focal_x = camera.focal_y = kTurntableFill / span;
  return camera;
}

}  // namespace sateen::render
