#include "host/garment/drape/figure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host/garment/drape/stance.h"
#include "host/geometry/box_tree.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Shares of the height, near those of an average adult.
constexpr double kAnkle = 0.075;
constexpr double kCrotch = 0.45;
constexpr double kWaist = 0.63;
constexpr double kArmpit = 0.77;
constexpr double kShoulder = 0.835;
constexpr double kNeck = 0.855;
constexpr double kHead = 0.153;  // down to the nape, in GarmentCode's mean body
constexpr double kHand = 0.115;
constexpr double kHalfTrunk = 0.145;  // no wider than this, even at the hips

std::vector<Vec3d> used_points(const Mesh& mesh) {
  std::vector<bool> used(mesh.points.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const int corner : triangle) used[corner] = true;
  }
  std::vector<Vec3d> points;
  for (std::size_t vertex = 0; vertex < used.size(); ++vertex) {
    if (used[vertex]) points.push_back(mesh.points[vertex]);
  }
  return points;
}

void check_size(const MeshSource& body, const Vec3d& size) {
  const std::string name = body.file.empty() ? "the body" : body.file.string();
  if (size.z > 1.5 * size.y) {
    throw Error(fmt::format("{} is {:.3g} along y and {:.3g} along z; a body must stand along y, facing +z", name,
                            size.y, size.z));
  }
  if (size.y < 0.3 || size.y > 3) {
    throw Error(fmt::format("{} is {:.3g} high; a body must be in metres, and from 0.3 to 3 m high", name, size.y));
  }
}

// The lowest place where the surface crosses the middle, between the knees and the waist.
double crotch_of(const Mesh& mesh, const Figure& figure) {
  double lowest = figure.waist;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [left, right] = std::ranges::minmax(triangle, {}, [&](int corner) { return mesh.points[corner].x; });
    const double y = mesh.points[left].y;
    const bool spans = mesh.points[left].x <= figure.feet.x && mesh.points[right].x >= figure.feet.x;
    if (spans && y > figure.feet.y + 0.38 * figure.height) lowest = std::min(lowest, y);
  }
  return lowest < figure.waist ? lowest : figure.feet.y + kCrotch * figure.height;
}

// Of the points at about a distance along a line.
Vec3d middle_at(const std::vector<Vec3d>& points, const Vec3d& start, const Vec3d& along, double distance) {
  Boxd box = box_around(start + distance * along);
  for (const Vec3d& point : points) {
    if (std::abs(dot(point - start, along) - distance) < 0.1 * distance) box = merged(box, box_around(point));
  }
  return 0.5 * (box.low + box.high);
}

std::optional<Arm> arm_of(const std::vector<Vec3d>& points, const Figure& figure, double side) {
  std::vector<Vec3d> arm;
  std::ranges::copy_if(points, std::back_inserter(arm), [&](const Vec3d& point) {
    return side * (point.x - figure.feet.x) > kHalfTrunk * figure.height &&
           point.y > figure.feet.y + 0.35 * figure.height;
  });
  const Vec3d shoulder = figure.feet + figure.height * Vec3d{side * 0.1, 0.81, 0};
  if (arm.empty()) return std::nullopt;
  const Vec3d tip = std::ranges::max(arm, {}, [&](const Vec3d& point) { return norm(point - shoulder); });
  if (side * (tip.x - figure.feet.x) < 0.22 * figure.height) return std::nullopt;

  const Vec3d along = normalized(tip - shoulder);
  const Vec3d down = normalized(side * Vec3d{along.y, -along.x, 0});
  double underside = -kUnlimited;
  double top = kUnlimited;
  for (const Vec3d& point : arm) {
    underside = std::max(underside, dot(down, point));
    top = std::min(top, dot(down, point));
  }
  const Vec3d upper = middle_at(arm, shoulder, along, 0.3 * norm(tip - shoulder));
  const Vec3d middle = normalized(middle_at(arm, shoulder, along, 0.7 * norm(tip - shoulder)) - upper);
  return Arm{{down, underside + 0.005 * figure.height},      {down, std::lerp(top, underside, 0.7)},
             {-down, -std::lerp(top, underside, 0.3)},       {-along, kHand * figure.height - dot(along, tip)},
             upper + dot(shoulder - upper, middle) * middle, middle};
}

// The middle of a leg, seen from the front, at a level below the hands.
Vec3d middle_of_leg(const std::vector<Vec3d>& points, const Figure& figure, double side, double level) {
  double inner = kUnlimited;
  double outer = 0;
  for (const Vec3d& point : points) {
    const double out = side * (point.x - figure.feet.x);
    if (out < 0 || std::abs(point.y - level) > 0.03 * figure.height) continue;
    inner = std::min(inner, out);
    outer = std::max(outer, out);
  }
  return {figure.feet.x + side * (outer > 0 ? (inner + outer) / 2 : 0.05 * figure.height), level, 0};
}

Leg leg_of(const std::vector<Vec3d>& points, const Figure& figure, double side) {
  const Vec3d shin = middle_of_leg(points, figure, side, figure.feet.y + 0.1 * figure.height);
  const Vec3d along = normalized(middle_of_leg(points, figure, side, figure.feet.y + 0.33 * figure.height) - shin);
  const Vec3d out = side * Vec3d{along.y, -along.x, 0};
  const double aside = 0.012 * figure.height;
  return {{-out, aside - dot(out, shin)}, {out, aside + dot(out, shin)}};
}

double waist_height(const std::map<std::string, double>& measurements, double mesh_height) {
  const auto given = [&](const char* name, double usual) {
    return measurements.contains(name) ? measurements.at(name) : usual;
  };
  if (!measurements.contains("waist_line")) return given("_waist_level", kWaist * mesh_height);
  const double height = given("height", mesh_height);
  return given("_waist_level", height - given("head_l", kHead * height) - measurements.at("waist_line"));
}

}  // namespace

void warn_of_estimates(const std::map<std::string, double>& measurements, std::vector<std::string>& warnings) {
  if (measurements.contains("_waist_level")) return;
  for (const char* name : {"height", "head_l", "waist_line"}) {
    if (measurements.contains(name)) continue;
    warnings.push_back(fmt::format("the measurements lack {}, which places the waist; it is estimated", name));
  }
}

Figure measure_figure(const MeshSource& body, const std::map<std::string, double>& measurements) {
  const std::vector<Vec3d> points = used_points(*body.mesh);
  if (points.empty()) throw Error(body.file.string() + " has no faces; a body must be a surface");
  Vec3d low = points[0];
  Vec3d high = low;
  for (const Vec3d& point : points) {
    low = min(low, point);
    high = max(high, point);
  }
  check_size(body, high - low);

  Figure figure{
      .feet = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2}, .height = high.y - low.y, .arms = {}, .legs = {}};
  figure.ankle = low.y + kAnkle * figure.height;
  figure.waist = low.y + waist_height(measurements, figure.height);
  figure.armpit = low.y + kArmpit * figure.height;
  figure.shoulder = low.y + kShoulder * figure.height;
  figure.neck = low.y + kNeck * figure.height;
  if (std::abs(figure.waist - low.y - kWaist * figure.height) > 0.15 * figure.height) {
    throw Error(fmt::format(
        "the measurements put the waist {:.3g} m up a body of {:.3g} m; give those of this body, in centimetres",
        figure.waist - low.y, figure.height));
  }
  figure.crotch = crotch_of(*body.mesh, figure);
  figure.arms = {arm_of(points, figure, -1), arm_of(points, figure, 1)};
  figure.legs = {leg_of(points, figure, -1), leg_of(points, figure, 1)};
  figure.has_feet = stands_on_legs(*body.mesh);
  return figure;
}

}  // namespace sateen
