#include "host/garment/drape/collar.h"

#include <algorithm>
#include <numeric>

#include "host/garment/drape/arrange.h"
#include "host/garment/drape/folding.h"

namespace sateen {
namespace {

constexpr double kTallestCollar = 0.15;  // m
constexpr double kNecklineBlur = 0.03;   // m, over which its kinks are evened out

// A stitch between the collar and the neckline.
struct Station {
  Flat chart;
  Vec3d point;
  Vec3d along{};  // unit, with the chart's x
};

// From left to right in the chart. Where two panels meet on it, they count as one.
std::vector<Station> neckline_of(const Garment& garment, const std::vector<Vec3d>& charts,
                                 const std::vector<bool>& in_collar) {
  std::vector<Station> stations;
  for (const Seam& seam : garment.seams) {
    for (const auto& [a, b] : seam.pairs) {
      const int own = in_collar[a] ? a : b;
      if (in_collar[a] != in_collar[b])
        stations.push_back({{charts[own].x, charts[own].y}, garment.mesh.points[a + b - own]});
    }
  }
  std::ranges::stable_sort(stations, {}, [](const Station& station) { return station.chart.x; });
  stations.erase(
      std::ranges::unique(stations, [](const Station& a, const Station& b) { return b.chart.x - a.chart.x < 1e-4; })
          .begin(),
      stations.end());
  for (Station& station : stations) {
    for (std::size_t i = 1; i < stations.size(); ++i) {
      const double apart =
          (std::midpoint(stations[i - 1].chart.x, stations[i].chart.x) - station.chart.x) / kNecklineBlur;
      station.along += 1 / (1 + std::pow(apart, 4)) * (stations[i].point - stations[i - 1].point);
    }
    station.along = normalized(station.along);
  }
  return stations;
}

// What would reach below the neckline turns outwards, like a brim.
Vec3d stood_on(const std::vector<Station>& neckline, Flat chart, double depth, double gap) {
  const auto after = std::ranges::upper_bound(neckline.begin() + 1, neckline.end() - 1, chart.x, {},
                                              [](const Station& station) { return station.chart.x; });
  const Station& before = *(after - 1);
  const double share = std::clamp((chart.x - before.chart.x) / (after->chart.x - before.chart.x), 0.0, 1.0);
  const Flat offset = chart - between(before.chart, after->chart, share);
  const Vec3d along = normalized(before.along + share * (after->along - before.along));
  const Vec3d out = normalized(cross(along, {0, 1, 0}));
  const double height = depth > gap / 4 ? std::max(offset.y, gap) : offset.y;
  return before.point + share * (after->point - before.point) + offset.x * along + height * cross(out, along) +
         (depth + height - offset.y) * out;
}

}  // namespace

std::vector<bool> collar_vertices(const Garment& garment, const Pattern& pattern) {
  const std::vector<int> panels = panel_of_vertices(garment);
  const std::vector<Vec3d> charts = folded_charts(garment, pattern);
  std::vector<bool> in_collar(panels.size());
  double lowest = 0;
  for (std::size_t vertex = 0; vertex < panels.size(); ++vertex) {
    const Panel& panel = pattern.panels[panels[vertex]];
    in_collar[vertex] = panel.chart && panel.chart->region == Region::kNeck;
    if (in_collar[vertex]) lowest = std::min(lowest, charts[vertex].y);
  }
  if (lowest < -kTallestCollar || neckline_of(garment, charts, in_collar).size() < 2)
    in_collar.assign(panels.size(), false);
  return in_collar;
}

void set_collar(Garment& garment, const Pattern& pattern, const std::vector<bool>& in_collar, double gap) {
  const std::vector<int> panels = panel_of_vertices(garment);
  const std::vector<Vec3d> charts = folded_charts(garment, pattern);
  const std::vector<Station> neckline = neckline_of(garment, charts, in_collar);
  for (std::size_t vertex = 0; vertex < panels.size(); ++vertex) {
    const auto [x, y, z] = charts[vertex];
    if (in_collar[vertex])
      garment.mesh.points[vertex] = stood_on(neckline, {x, y}, z + gap * pattern.panels[panels[vertex]].layer, gap);
  }
}

}  // namespace sateen
