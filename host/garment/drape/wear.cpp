#include "host/garment/drape/wear.h"

#include <algorithm>
#include <complex>
#include <numbers>

#include "host/geometry/topology.h"

namespace sateen {
namespace {

constexpr double kLeastShare = 0.04;  // of the garment's area
constexpr double kLeastArea = 0.03;   // m^2
constexpr std::size_t kSamples = 300;
constexpr double kLeastRise = 0.02;  // of the body's height above its crotch: below the seat, which should hold it

// Beside each limit is the worst of 55 drapes of GarmentCode's patterns, all model-labelled as well worn.
constexpr double kLeastHang = 0.5;        // 0.65, of a waistband
constexpr double kLeastTrunkHang = 0.65;  // for a tenth of the garment or more, on the trunk; 0.8
constexpr double kMostTwist = 75;         // degrees; 42
constexpr double kLeastFacing = -0.3;     // 0

// A triangle's centre, and its normal times its area.
struct Facet {
  Vec3d centre, area;
};
using Facets = std::vector<Facet>;

Facet facet_of(std::span<const Vec3d> points, const Triangle& triangle) {
  const auto [a, b, c] = triangle;
  return {(1.0 / 3) * (points[a] + points[b] + points[c]), 0.5 * cross(points[b] - points[a], points[c] - points[a])};
}

// The mean of the steepest slope from each facet to those a hand's length or more away in the flat panel: 1 for cloth
// that hangs straight, in however many pleats.
double hang_of(const Facets& facets, const Facets& flat) {
  double sum = 0;
  for (std::size_t i = 0; i < flat.size(); ++i) {
    double steepest = 0;
    for (std::size_t j = 0; j < flat.size(); ++j) {
      const double apart = norm(flat[i].centre - flat[j].centre);
      if (apart < 0.1 || apart > 0.3) continue;
      steepest = std::max(steepest, std::abs(facets[i].centre.y - facets[j].centre.y) / apart);
    }
    sum += steepest;
  }
  return sum / static_cast<double>(flat.size());
}

// In degrees, about an upright axis.
double twist_of(const Facets& worn, const Facets& placed, const Vec3d& axis) {
  const auto bearing = [&](const Facet& facet) { return std::atan2(facet.centre.x - axis.x, facet.centre.z - axis.z); };
  std::complex<double> sum;
  for (std::size_t i = 0; i < worn.size(); ++i) sum += std::polar(1.0, bearing(worn[i]) - bearing(placed[i]));
  return std::abs(std::arg(sum)) * 180 / std::numbers::pi;
}

// 1 if all normals point away from the body, and -1 if all point at it.
double facing_of(const Facets& facets, const BodyDistance& body) {
  double sum = 0;
  for (const Facet& facet : facets) sum += dot(normalized(facet.area), body.nearest(facet.centre).away);
  return sum / static_cast<double>(facets.size());
}

// Which way the normals point where the pattern has them: 1 outwards, -1 inwards, and 0 if that is unclear, as beside a
// hand.
double outside_of(const Facets& placed, const Figure& figure, const BodyDistance& body) {
  double radial = 0;
  for (const auto& [centre, area] : placed)
    radial += dot(area, {centre.x - figure.feet.x, 0, centre.z - figure.feet.z});
  const double side = std::copysign(1.0, radial);
  return side * facing_of(placed, body) > 0.5 ? side : 0;
}

const char* fault_of(const Facets& worn, const Facets& placed, double share, const Figure& figure,
                     const BodyDistance& body) {
  Vec3d centre{};
  for (const Facet& facet : placed) centre += (1.0 / static_cast<double>(placed.size())) * facet.centre;
  // A hood may fall back.
  if (centre.y > figure.shoulder + 0.04 * figure.height && share < 0.15) return nullptr;
  const bool is_trunk = share >= 0.1 && std::abs(centre.x - figure.feet.x) < 0.12 * figure.height;
  const double hang = hang_of(placed, placed);
  if (hang > 0.7 && hang_of(worn, placed) < (is_trunk ? kLeastTrunkHang : kLeastHang) * hang) {
    return " has ridden up or is crushed";
  }
  if (twist_of(worn, placed, figure.feet) > kMostTwist) return " is twisted round the body";
  return outside_of(placed, figure, body) * facing_of(worn, body) < kLeastFacing ? " is inside out" : nullptr;
}

// An opening that is placed above the waist, and wholly to one side: an armhole, or the end of a sleeve.
bool has_armhole(const Mesh& mesh, std::span<const Vec3d> placed, const Figure& figure) {
  const std::vector<int> twins = twin_sides(mesh.triangles);
  std::vector<Edge> rim;
  for (int side = 0; side < std::ssize(twins); ++side) {
    const Triangle& corners = mesh.triangles[side / 3];
    if (twins[side] >= 0) continue;
    rim.push_back({corners[(side + 1) % 3], corners[(side + 2) % 3]});
    rim.push_back({rim.back()[1], rim.back()[0]});
  }
  const Lists openings = pieces_of(group_items(static_cast<int>(placed.size()), rim));
  for (int opening = 0; opening < openings.size(); ++opening) {
    const auto is_beside = [&](int vertex) {
      return placed[vertex].y > figure.waist - 0.05 * figure.height &&
             std::abs(placed[vertex].x - figure.feet.x) > 0.05 * figure.height;
    };
    if (std::ranges::all_of(openings[opening], is_beside)) return true;
  }
  return false;
}

const char* slip_of(const Mesh& worn, std::span<const Vec3d> placed, const Figure& figure) {
  const auto top_of = [](std::span<const Vec3d> points) { return std::ranges::max(points, {}, &Vec3d::y).y; };
  const double top = top_of(worn.points);
  if (top < figure.armpit && has_armhole(worn, placed, figure)) return "it has slipped off the shoulders";
  const bool is_from_the_hips = top_of(placed) > (figure.crotch + figure.waist) / 2;
  return is_from_the_hips && top < figure.crotch + kLeastRise * figure.height ? "it has slipped off the hips" : nullptr;
}

}  // namespace

std::vector<std::string> misworn_panels(const Mesh& worn, std::span<const Vec3d> placed, const Figure& figure,
                                        const BodyDistance& body) {
  std::vector<std::vector<Triangle>> panels(std::max<std::size_t>(worn.group_names.size(), 1));
  std::vector<double> areas(panels.size());
  double total = 0;
  for (std::size_t index = 0; index < worn.triangles.size(); ++index) {
    const double area = norm(facet_of(worn.points, worn.triangles[index]).area);
    const int panel = worn.triangle_groups.empty() ? 0 : worn.triangle_groups[index];
    panels[panel].push_back(worn.triangles[index]);
    areas[panel] += area;
    total += area;
  }
  std::vector<std::string> found;
  if (const char* how = slip_of(worn, placed, figure)) found.emplace_back(how);
  for (int panel = 0; panel < std::ssize(panels); ++panel) {
    if (areas[panel] < std::max(kLeastArea, kLeastShare * total)) continue;
    const std::vector<Triangle>& triangles = panels[panel];
    Facets now;
    Facets before;
    for (std::size_t index = 0; index < triangles.size(); index += 1 + triangles.size() / kSamples) {
      now.push_back(facet_of(worn.points, triangles[index]));
      before.push_back(facet_of(placed, triangles[index]));
    }
    if (const char* how = fault_of(now, before, areas[panel] / total, figure, body)) {
      found.push_back((worn.group_names.empty() ? "it" : worn.group_names[panel]) + how);
    }
  }
  return found;
}

}  // namespace sateen
