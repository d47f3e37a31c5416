#include "host/garment/drape/stance.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "host/geometry/box_tree.h"
#include "host/geometry/rigid_fit.h"
#include "kernels/math/rotation.h"

namespace sateen {
namespace {

// Shares of the height.
constexpr double kSoles = 0.015;
constexpr double kShins = 0.15;
constexpr double kChest = 0.75;
constexpr double kCrown = 0.95;
constexpr double kWidestHead = 0.25;
constexpr double kLeastToes = 0.008;  // by which the middle of a sole lies ahead of its shin

constexpr double kLeastHeight = 0.7;  // share of the longest side; arms that are spread can be longer than a body
constexpr double kLeastLeg = 0.3;     // share of the outline at the shins
constexpr double kLeastSquare = 0.9;  // cosine between the line of the legs and that of the chest
constexpr double kMostYaw = 20;       // degrees, that sewing makes up for
constexpr double kRoundedYaw = 5;     // degrees from a quarter turn

constexpr auto kTilts = std::to_array<Vec3d>({{}, {-90, 0, 0}, {90, 0, 0}, {0, 0, 90}, {0, 0, -90}, {180, 0, 0}});

using Segment = std::array<Vec3d, 2>;
using Outline = std::vector<Segment>;

double length_of(const Segment& segment) { return norm(segment[1] - segment[0]); }

Outline outline_at(const Mesh& mesh, double level) {
  Outline outline;
  for (const Triangle& triangle : mesh.triangles) {
    Segment segment{};
    int found = 0;
    for (int side = 0; side < 3; ++side) {
      const Vec3d& a = mesh.points[triangle[side]];
      const Vec3d& b = mesh.points[triangle[(side + 1) % 3]];
      if ((a.y < level) != (b.y < level)) segment[found++] = a + ((level - a.y) / (b.y - a.y)) * (b - a);
    }
    if (length_of(segment) > 0) outline.push_back(segment);
  }
  return outline;
}

double length_of(const Outline& outline) {
  double length = 0;
  for (const Segment& segment : outline) length += length_of(segment);
  return length;
}

Vec3d middle_of(const Outline& outline) {
  Vec3d sum{};
  for (const Segment& segment : outline) sum += (length_of(segment) / 2) * (segment[0] + segment[1]);
  return outline.empty() ? sum : (1 / length_of(outline)) * sum;
}

// Of its widest spread.
Vec3d main_axis_of(const Outline& outline) {
  const Vec3d middle = middle_of(outline);
  double difference = 0;
  double product = 0;
  for (const Segment& segment : outline) {
    const Vec3d arm = 0.5 * (segment[0] + segment[1]) - middle;
    difference += length_of(segment) * (arm.x * arm.x - arm.z * arm.z);
    product += length_of(segment) * arm.x * arm.z;
  }
  const double angle = std::atan2(2 * product, difference) / 2;
  return {std::cos(angle), 0, std::sin(angle)};
}

// Whether a gap along its main axis parts it near the half.
bool is_in_two(Outline outline) {
  const Vec3d axis = main_axis_of(outline);
  const auto start_of = [&](const Segment& segment) { return std::min(dot(axis, segment[0]), dot(axis, segment[1])); };
  std::ranges::sort(outline, {}, start_of);
  const double whole = length_of(outline);
  double passed = 0;
  double reached = std::numeric_limits<double>::lowest();
  for (const Segment& segment : outline) {
    if (start_of(segment) > reached + 0.01 * whole && std::min(passed, whole - passed) > kLeastLeg * whole) return true;
    passed += length_of(segment);
    reached = std::max({reached, dot(axis, segment[0]), dot(axis, segment[1])});
  }
  return false;
}

// A mesh, turned so that some axis of it points up.
class Upright {
 public:
  Upright(const Mesh& body, const Quaternion& turn) : mesh_{body.points, body.triangles, {}, {}} {
    for (Vec3d& point : mesh_.points) point = rotated(turn, point);
    for (const Triangle& triangle : mesh_.triangles) {
      for (const int corner : triangle) box_ = merged(box_, box_around(mesh_.points[corner]));
    }
  }

  [[nodiscard]] bool has_legs() const {
    const Vec3d size = box_.high - box_.low;
    return height() >= kLeastHeight * std::max(size.x, size.z) && is_in_two(at(kShins));
  }

  [[nodiscard]] bool has_head() const {
    const Outline crown = at(kCrown);
    const Vec3d middle = middle_of(crown);
    return std::ranges::all_of(crown,
                               [&](const Segment& s) { return norm(s[0] - middle) < kWidestHead * height() / 2; });
  }

  // Degrees about y from +z to where it faces; 0 for a body in mid-stride. Without toes, the less of the two.
  [[nodiscard]] double yaw() const {
    const Outline shins = at(kShins);
    const Vec3d across = main_axis_of(shins);
    if (std::abs(dot(across, main_axis_of(at(kChest)))) < kLeastSquare) return 0;
    const Vec3d facing{-across.z, 0, across.x};
    const double toes = dot(middle_of(at(kSoles)) - middle_of(shins), facing);
    const double side = toes < -kLeastToes * height() ? -1 : 1;
    const double angle = kDegreesPerRadian * std::atan2(side * facing.x, side * facing.z);
    const double quarters = 90 * std::round(angle / 90);
    return std::abs(angle - quarters) < kRoundedYaw ? quarters : std::round(angle);
  }

 private:
  [[nodiscard]] double height() const { return box_.high.y - box_.low.y; }
  [[nodiscard]] Outline at(double share) const { return outline_at(mesh_, box_.low.y + share * height()); }

  Mesh mesh_;
  Boxd box_ = empty_box<double>();
};

Vec3d to_hundredths(const Vec3d& exact) {
  const auto rounded = [](double degrees) { return std::round(100 * degrees) / 100 + 0.0; };
  return {rounded(exact.x), rounded(exact.y), rounded(exact.z)};
}

}  // namespace

bool stands_on_legs(const Mesh& body) { return Upright(body, from_rotation_vector({})).has_legs(); }

std::optional<Vec3d> turn_to_stand(const Mesh& body, const Vec3d& tried) {
  for (const Vec3d& tilt : kTilts) {
    const Quaternion turn = from_rotation_vector(tilt) * from_rotation_vector(tried);
    const Upright upright(body, turn);
    const bool as_tried = tilt == Vec3d{};
    if (!upright.has_legs() || !(as_tried || upright.has_head())) continue;
    const double yaw = upright.yaw();
    if (as_tried && std::abs(yaw) <= kMostYaw) break;
    return to_hundredths(to_rotation_vector(from_rotation_vector({0, -yaw, 0}) * turn));
  }
  return std::nullopt;
}

}  // namespace sateen
