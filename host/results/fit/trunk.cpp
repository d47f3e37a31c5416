#include "host/results/fit/trunk.h"

#include <algorithm>
#include <cmath>

#include "host/garment/drape/figure.h"
#include "host/geometry/box_tree.h"
#include "host/geometry/rigid_fit.h"
#include "sateen/error.h"

namespace sateen {
namespace {

// Shares of the height.
constexpr double kHalfSpine = 0.04;
constexpr double kWaistToBust = 0.06;  // at least
constexpr double kWaistToHip = 0.04;

constexpr double kArmJump = 1.06;  // of the girth, from one ring to the next

std::optional<Figure> figure_of(const Mesh& body, const std::map<std::string, double>& measurements) {
  try {
    return measure_figure({{}, std::make_shared<const Mesh>(body)}, measurements);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<TrunkRing> ring_at(const Mesh& body, const Figure& figure, double level) {
  SectionPlane plane{{figure.feet.x, level, 0}};
  const Section section = section_of(body.points, body.triangles, plane);
  Boxd middle = empty_box<double>();
  for (const Section::Chord& chord : section.chords) {
    const Vec3d a = section.points[chord.ends[0]].at(body.points);
    const Boxd box = merged(box_around(a), box_around(section.points[chord.ends[1]].at(body.points)));
    const double reach = kHalfSpine * figure.height;
    if (box.low.x < figure.feet.x + reach && box.high.x > figure.feet.x - reach) middle = merged(middle, box);
  }
  plane.centre.z = (middle.low.z + middle.high.z) / 2;
  const std::optional<Circuit> circuit = shortest_circuit(section, body.points, plane);
  if (!circuit || circuit->opening > kRingSpacing) return std::nullopt;
  TrunkRing ring{level, std::vector<EdgePoint>(circuit->points.size())};
  std::ranges::transform(circuit->points, ring.points.begin(), [&](int point) { return section.points[point]; });
  return ring;
}

// From the waist towards a level, until the trunk parts into legs or meets the arms.
std::vector<TrunkRing> rings_towards(const Mesh& body, const Figure& figure, double end) {
  std::vector<TrunkRing> rings;
  double last_girth = kUnlimited;
  for (int step = 0; step * kRingSpacing < std::abs(end - figure.waist); ++step) {
    std::optional<TrunkRing> ring =
        ring_at(body, figure, figure.waist + std::copysign(step * kRingSpacing, end - figure.waist));
    if (!ring) break;
    const double girth = posed_ring(*ring, body.points).girth;
    if (girth > kArmJump * last_girth) break;
    last_girth = girth;
    rings.push_back(std::move(*ring));
  }
  return rings;
}

// The index of the ring with the highest score, of those that lie at least `skipped` metres from the first.
template <class Score>
int best_ring(std::span<const TrunkRing> rings, double skipped, const Score& score) {
  const auto first =
      rings.begin() + std::min<std::ptrdiff_t>(std::lround(skipped / kRingSpacing), std::ssize(rings) - 1);
  return static_cast<int>(std::ranges::max_element(first, rings.end(), {}, score) - rings.begin());
}

}  // namespace

Trunk find_trunk(const Mesh& rest_pose, const std::map<std::string, double>& measurements) {
  const std::optional<Figure> figure = figure_of(rest_pose, measurements);
  if (!figure) return {};
  const std::vector<TrunkRing> below = rings_towards(rest_pose, *figure, figure->crotch + kRingSpacing);
  const std::vector<TrunkRing> above = rings_towards(rest_pose, *figure, figure->armpit);
  if (below.empty() || above.empty()) return {};
  // The chest widens all the way to the armpits, so the bust is where it reaches farthest forward.
  const int bust = best_ring(above, kWaistToBust * figure->height, [&](const TrunkRing& ring) {
    double front = -kUnlimited;
    for (const EdgePoint& point : ring.points) front = std::max(front, point.at(rest_pose.points).z);
    return front;
  });
  const int hip = best_ring(below, kWaistToHip * figure->height,
                            [&](const TrunkRing& ring) { return posed_ring(ring, rest_pose.points).girth; });
  const int waist = static_cast<int>(below.size()) - 1;
  Trunk trunk{{below.rbegin(), below.rend()}, {waist + bust, waist, waist - hip}};
  trunk.rings.insert(trunk.rings.end(), above.begin() + 1, above.end());
  return trunk;
}

PosedRing posed_ring(const TrunkRing& ring, std::span<const Vec3d> body) {
  std::vector<Vec3d> points(ring.points.size());
  std::ranges::transform(ring.points, points.begin(), [&](const EdgePoint& point) { return point.at(body); });
  // The centre is weighted by length, as a mesh is denser in some places.
  const Vec3d mean = mean_of(points);
  Vec3d area{};
  Vec3d moment{};
  double length = 0;
  for (std::size_t at = 0; at < points.size(); ++at) {
    const Vec3d a = points[at] - mean;
    const Vec3d b = points[(at + 1) % points.size()] - mean;
    area += cross(a, b);
    moment += (norm(b - a) / 2) * (a + b);
    length += norm(b - a);
  }
  if (norm(area) == 0) return {{mean}};
  PosedRing posed{{mean + (1 / length) * moment, normalized(area)}};
  for (Vec3d& point : points) {
    point = posed.plane.flat(point);
    posed.radius = std::max(posed.radius, norm(point));
  }
  posed.girth = hull_perimeter(std::move(points));
  return posed;
}

}  // namespace sateen
