#include "host/geometry/untangle/colouring.h"

#include <queue>

namespace sateen::untangling {
namespace {

struct Front {
  double distance;
  int vertex;
  int colour;  // 4 contour + 2 sheet + side

  auto operator<=>(const Front&) const = default;
};
using Fronts = std::priority_queue<Front, std::vector<Front>, std::greater<>>;

Fronts first_fronts(const Sheets& sheets, std::span<const Contour> contours) {
  Fronts fronts;
  for (int index = 0; index < std::ssize(contours); ++index) {
    for (const Knot& knot : contours[index].knots) {
      const auto [from, to] = sheets.edges[knot.crossing.edge];
      const Vec3d way = sheets.points[to] - sheets.points[from];
      const int rising = dot(way, sheets.area_normal(knot.crossing.face)) > 0 ? 1 : 0;
      const int colour = 4 * index + 2 * knot.sheet;
      fronts.push({knot.crossing.at.along * norm(way), from, colour + 1 - rising});
      fronts.push({(1 - knot.crossing.at.along) * norm(way), to, colour + rising});
    }
  }
  return fronts;
}

// Far enough to tell a hand from an arm at the wrist.
double depth_of(const Sheets& sheets, const Contour& contour) { return 2 * contour.length + 2 * sheets.edge_length; }

}  // namespace

std::vector<Leaning> colour_sides(const Sheets& sheets, std::span<const Contour> contours) {
  std::vector<double> areas(4 * contours.size());
  Flags coloured(sheets.size());
  std::vector<float> nearest(sheets.size(), HUGE_VALF);
  for (Fronts fronts = first_fronts(sheets, contours); !fronts.empty();) {
    const Front front = fronts.top();
    fronts.pop();
    if (coloured[front.vertex] != 0) continue;
    coloured[front.vertex] = 1;
    areas[front.colour] += sheets.area[front.vertex];
    const double depth = depth_of(sheets, contours[front.colour / 4]);
    for (const int edge : sheets.vertex_edges[front.vertex]) {
      const int next = sheets.across(edge, front.vertex);
      if (coloured[next] != 0) continue;
      const double distance = front.distance + norm(sheets.points[next] - sheets.points[front.vertex]);
      if (distance > depth || distance >= nearest[next]) continue;
      nearest[next] = static_cast<float>(distance);
      fronts.push({distance, next, front.colour});
    }
  }
  // A vertex or two prove little.
  const double doubt = 2 * sheets.edge_length * sheets.edge_length;
  std::vector<Leaning> leanings(contours.size());
  for (std::size_t i = 0; i < areas.size(); i += 2) {
    leanings[i / 4][i / 2 % 2] = (areas[i + 1] - areas[i]) / (areas[i + 1] + areas[i] + doubt);
  }
  return leanings;
}

}  // namespace sateen::untangling
