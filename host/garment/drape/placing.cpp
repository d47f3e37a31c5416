#include "host/garment/drape/placing.h"

#include <algorithm>
#include <numbers>

#include "host/garment/drape/arrange.h"
#include "host/garment/drape/folding.h"
#include "host/geometry/box_tree.h"
#include "host/geometry/crossings.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Shares of the figure's height.
constexpr double kTopOfTrunk = 0.85;
constexpr double kNeckReach = 0.045;
constexpr double kLimbReach = 0.07;
constexpr double kTrunkReach = 0.15;

constexpr double kRolledShare = 0.95;  // of a whole turn
constexpr double kRow = 0.02;          // m
constexpr double kSteepestRoll = 0.3;
constexpr double kNudge = 0.01;  // m
constexpr int kMostNudges = 60;

// A chart's y runs up it, and its x round it from `out`.
struct Roller {
  Vec3d top, up, out;
  double reach = 0;  // m: what is farther from it is another part of the body
  // In nudges: how it makes way.
  double slide = 0;
  double growth = 0;
};

// The middle of what lies within a reach of a point, on its level.
Vec3d middle_near(const Mesh& body, Vec3d point, double reach) {
  Boxd box = box_around(point);
  for (const Triangle& triangle : body.triangles) {
    const Vec3d& own = body.points[triangle[0]];
    if (std::abs(own.y - point.y) < kRow && std::abs(own.x - point.x) < reach) box = merged(box, box_around(own));
  }
  return {point.x, point.y, (box.low.z + box.high.z) / 2};
}

Roller roller_of(Region region, const Figure& figure, const Mesh& body, double chart_height) {
  const auto at = [&](double level) { return Vec3d{figure.feet.x, level, figure.feet.z}; };
  if (region == Region::kNeck) {
    const Vec3d base = middle_near(body, at(figure.neck + kRow), kNeckReach * figure.height);
    return {base + Vec3d{0, chart_height - kRow, 0}, {0, 1, 0}, {0, 0, -1}, kNeckReach * figure.height, -0.3, 0.5};
  }
  if (region == Region::kWaist) {
    const Vec3d waist = middle_near(body, at(figure.waist + chart_height / 2), kLimbReach * figure.height);
    return {waist, {0, 1, 0}, {0, 0, -1}, kTrunkReach * figure.height, 0, 1};
  }
  const bool is_left = region == Region::kLeftArm || region == Region::kLeftLeg;
  const double side = is_left ? 1 : -1;
  if (region >= Region::kLeftLeg) {
    const Leg& leg = figure.legs[is_left ? 1 : 0];
    const Vec3d out = leg.outer_side.normal;
    const Vec3d crotch = at(figure.crotch);
    const Vec3d top = crotch + ((leg.outer_side.level - leg.inner_side.level) / 2 - dot(out, crotch)) * out;
    return {middle_near(body, top, kLimbReach * figure.height),
            side * Vec3d{-out.y, out.x, 0},
            out,
            kNeckReach * figure.height,
            1,
            0.1};
  }
  const std::optional<Arm>& arm = figure.arms[is_left ? 1 : 0];
  if (!arm)
    throw Error(
        "a piece goes on an arm, but the body has none that stands away from its trunk; pose it in an A or a T");
  const Vec3d out = normalized(arm->upper_side.normal - dot(arm->upper_side.normal, arm->along) * arm->along);
  return {arm->shoulder, -arm->along, out, kLimbReach * figure.height, 1, 0.1};
}

// The radius of each row, from the top down: that of the cloth's width, or else of what is inside it. The far side is
// left out, as the trunk lies there for an arm, and the chin for the neck.
std::vector<double> radii_of(const Roller& roller, const Mesh& chart, std::span<const MeshSource> obstacles,
                             double gap) {
  const double top = std::max(0.0, std::ranges::max(chart.points, {}, &Vec3d::y).y);
  std::vector<double> radii(static_cast<std::size_t>((top - std::ranges::min(chart.points, {}, &Vec3d::y).y) / kRow) +
                            2);
  for (const Vec3d& point : chart.points) {
    double& radius = radii[static_cast<std::size_t>((top - point.y) / kRow)];
    radius = std::max(radius, std::abs(point.x) / (std::numbers::pi * kRolledShare));
  }
  // A sleeve's cap is narrower than the tube that it ends.
  for (std::size_t row = radii.size() - 1; row > 0; --row) radii[row - 1] = std::max(radii[row - 1], radii[row]);
  for (const MeshSource& obstacle : obstacles) {
    for (const Triangle& triangle : obstacle.mesh->triangles) {
      const Vec3d way = obstacle.mesh->points[triangle[0]] - roller.top;
      const double row = std::round((top - dot(way, roller.up)) / kRow);
      const double radius = norm(way - dot(way, roller.up) * roller.up);
      if (row < 0 || row >= static_cast<double>(radii.size()) || radius > roller.reach ||
          dot(way, roller.out) < -radius / 2)
        continue;
      radii[static_cast<std::size_t>(row)] =
          std::max(radii[static_cast<std::size_t>(row)], std::min(radius + gap, roller.reach));
    }
  }
  const std::vector<double> own = radii;
  for (int row = 0; row < std::ssize(radii); ++row) {
    for (int other = 0; other < std::ssize(radii); ++other)
      radii[row] = std::max(radii[row], own[other] - kSteepestRoll * kRow * std::abs(row - other));
  }
  return radii;
}

// It is a spiral, so that its ends pass each other in the right order.
Mesh rolled(Mesh chart, const Roller& roller, std::span<const double> radii, double lap) {
  const double top = std::max(0.0, std::ranges::max(chart.points, {}, &Vec3d::y).y);
  for (Vec3d& point : chart.points) {
    const double place = (top - point.y) / kRow;
    const auto row = static_cast<std::size_t>(place);
    const double radius = std::lerp(radii[row], radii[row + 1], place - static_cast<double>(row));
    const double angle = point.x / radius;
    const double depth = point.z + (lap * angle / std::numbers::pi + std::abs(lap)) / 2;
    point = roller.top + point.y * roller.up +
            (radius + depth) * (std::cos(angle) * roller.out + std::sin(angle) * cross(roller.up, roller.out));
  }
  return chart;
}

Mesh roll_clear(const Mesh& chart, const Chart& where, const Figure& figure, std::span<const MeshSource> obstacles,
                std::span<const Mesh> placed, double gap) {
  Roller roller = roller_of(where.region, figure, *obstacles[0].mesh, -std::ranges::min(chart.points, {}, &Vec3d::y).y);
  const double lap = 2 * gap * where.lap;
  Mesh mesh;
  for (int nudge = 0; nudge < kMostNudges; ++nudge) {
    std::vector<double> radii = radii_of(roller, chart, obstacles, gap);
    for (double& radius : radii) radius += nudge * kNudge * roller.growth;
    mesh = rolled(chart, roller, radii, lap);
    const auto crosses = [&](const Mesh& other) { return count_crossings(mesh, other) > 0; };
    if (std::ranges::none_of(obstacles, [&](const MeshSource& obstacle) { return crosses(*obstacle.mesh); }) &&
        std::ranges::none_of(placed, crosses))
      break;
    roller.top = roller.top - kNudge * roller.slide * roller.up;
  }
  return mesh;
}

// In front of all the others, or behind them.
Mesh stand_clear(Mesh chart, double facing, const Figure& figure, std::span<const Mesh> others, double gap) {
  Boxd box = empty_box<double>();
  for (Vec3d& point : chart.points) {
    point = {figure.feet.x + facing * point.x, point.y, facing * point.z};
    box = merged(box, box_around(point));
  }
  double reach = facing * figure.feet.z;
  for (const Mesh& other : others) {
    for (const Triangle& triangle : other.triangles) {
      const Boxd own = merged(merged(box_around(other.points[triangle[0]]), box_around(other.points[triangle[1]])),
                              box_around(other.points[triangle[2]]));
      const bool is_behind =
          own.high.y > box.low.y && own.low.y < box.high.y && own.high.x > box.low.x && own.low.x < box.high.x;
      if (is_behind) reach = std::max({reach, facing * own.low.z, facing * own.high.z});
    }
  }
  for (Vec3d& point : chart.points) point.z += facing * (reach + gap);
  return chart;
}

// The innermost first.
std::vector<int> panels_in(const Pattern& pattern, Region region) {
  std::vector<int> panels;
  for (int panel = 0; panel < std::ssize(pattern.panels); ++panel) {
    if (pattern.panels[panel].chart.value_or(Chart{}).region == region) panels.push_back(panel);
  }
  std::ranges::stable_sort(panels, {}, [&](int panel) { return pattern.panels[panel].layer; });
  return panels;
}

// The front and the back get their heights in the world at once, as each may hold a bodice and a skirt.
std::vector<Vec3d> raised_charts(const Garment& garment, const Pattern& pattern, const Figure& figure) {
  std::vector<Vec3d> points = folded_charts(garment, pattern);
  const std::vector<int> panels = panel_of_vertices(garment);
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    const Chart chart = pattern.panels[panels[vertex]].chart.value_or(Chart{});
    if (chart.region > Region::kBack) continue;
    points[vertex].y += chart.from_waist ? figure.waist - 2 * kRow : figure.feet.y + kTopOfTrunk * figure.height;
  }
  return points;
}

}  // namespace

void place_charts(Garment& garment, const Pattern& pattern, const Figure& figure, std::span<const MeshSource> obstacles,
                  double gap) {
  const std::vector<std::vector<int>> vertices = panel_vertices(garment);
  garment.mesh.points = raised_charts(garment, pattern, figure);
  std::vector<Mesh> placed;
  for (const MeshSource& obstacle : obstacles) placed.push_back(*obstacle.mesh);
  for (int region = static_cast<int>(Region::kRightLeg); region >= 0; --region) {
    const std::vector<int> panels = panels_in(pattern, static_cast<Region>(region));
    if (panels.empty()) continue;
    const Chart where = pattern.panels[panels.front()].chart.value_or(Chart{});
    const double facing = where.region == Region::kFront ? 1 : -1;
    const Mesh chart = stacked_panels(garment, panels, gap);
    Mesh mesh = where.region <= Region::kBack
                    ? stand_clear(chart, facing, figure, placed, gap)
                    : roll_clear(chart, where, figure, obstacles, std::span(placed).subspan(obstacles.size()), gap);
    auto point = mesh.points.begin();
    for (const int panel : panels) {
      for (const int vertex : vertices[panel]) garment.mesh.points[vertex] = *point++;
    }
    placed.push_back(std::move(mesh));
  }
}

}  // namespace sateen
