#include "host/results/fit/section.h"

#include <algorithm>
#include <map>
#include <queue>

#include "host/results/render/camera.h"
#include "host/scene/matter.h"

namespace sateen {
namespace {

constexpr double kLayerReach = 0.015;  // m: from a placket's edge to the layer beneath it
constexpr double kStepCost = 3;        // over its length, so that a step does not cut a fold short

// Whether a line crosses the ray from the origin along +x.
bool crosses_ray(const Vec3d& a, const Vec3d& b) {
  return (a.y < 0) != (b.y < 0) && a.x + a.y / (a.y - b.y) * (b.x - a.x) > 0;
}

// A closed walk goes round the origin if it crosses a ray an odd number of times. So Dijkstra's search runs on two
// copies of the graph, which change places at the ray: state 2 n + k is point n after k crossings, modulo 2.
class CircuitSearch {
 public:
  CircuitSearch(const Section& section, std::vector<Vec3d> places) : places_(std::move(places)), arcs_(places_.size()) {
    for (int chord = 0; chord < std::ssize(section.chords); ++chord) join(section.chords[chord].ends, chord);
    add_steps();
  }

  std::optional<Circuit> shortest() {
    for (int start = 0; start < std::ssize(arcs_); ++start) {
      if (places_[start].y < 0 && std::ranges::any_of(arcs_[start], &Arc::crosses)) search_from(start);
    }
    return best_;
  }

 private:
  struct Arc {
    int to;
    int chord;  // -1 for a step
    double length;
    bool crosses;
  };
  struct Visit {
    double cost = kUnlimited;
    int from = -1;
    const Arc* arc = nullptr;
  };

  void join(const Edge& ends, int chord) {
    const auto [a, b] = ends;
    const double length = norm(places_[a] - places_[b]);
    const bool crosses = crosses_ray(places_[a], places_[b]);
    arcs_[a].push_back({b, chord, length, crosses});
    arcs_[b].push_back({a, chord, length, crosses});
  }

  void add_steps() {
    std::vector<bool> is_free(arcs_.size());
    for (std::size_t point = 0; point < arcs_.size(); ++point) is_free[point] = arcs_[point].size() == 1;
    for (int end = 0; end < std::ssize(arcs_); ++end) {
      for (int other = 0; is_free[end] && other < std::ssize(arcs_); ++other) {
        if (is_free[other] ? other < end : norm(places_[other] - places_[end]) < kLayerReach) join({end, other}, -1);
      }
    }
  }

  void search_from(int start) {
    using Entry = std::pair<double, int>;
    std::vector<Visit> visits(2 * arcs_.size());
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    queue.emplace(visits[2 * start].cost = 0, 2 * start);
    while (!queue.empty() && queue.top().first < least_cost_) {
      const auto [cost, state] = queue.top();
      queue.pop();
      if (cost > visits[state].cost) continue;
      if (state == 2 * start + 1) {
        keep(visits, state);
        return;
      }
      for (const Arc& arc : arcs_[state / 2]) {
        const int next = 2 * arc.to + (state + static_cast<int>(arc.crosses)) % 2;
        const double total = cost + (arc.chord < 0 ? kStepCost : 1) * arc.length;
        if (total >= visits[next].cost) continue;
        visits[next] = {total, state, &arc};
        queue.emplace(total, next);
      }
    }
  }

  void keep(const std::vector<Visit>& visits, int end) {
    least_cost_ = visits[end].cost;
    Circuit& circuit = best_.emplace();
    for (int state = end; visits[state].arc != nullptr; state = visits[state].from) {
      const Arc& arc = *visits[state].arc;
      circuit.points.push_back(state / 2);
      if (arc.chord >= 0) {
        circuit.chords.push_back(arc.chord);
      } else {
        circuit.opening += arc.length;
      }
    }
  }

  std::vector<Vec3d> places_;
  std::vector<std::vector<Arc>> arcs_;
  std::optional<Circuit> best_;
  double least_cost_ = kUnlimited;
};

// Half of Andrew's monotone chain.
double chain_length(std::span<const Vec3d> sorted) {
  std::vector<Vec3d> chain;
  for (const Vec3d& point : sorted) {
    while (chain.size() > 1 && cross(chain.back() - chain[chain.size() - 2], point - chain.back()).z <= 0) {
      chain.pop_back();
    }
    chain.push_back(point);
  }
  double length = 0;
  for (std::size_t at = 1; at < chain.size(); ++at) length += norm(chain[at] - chain[at - 1]);
  return length;
}

}  // namespace

Vec3d SectionPlane::flat(const Vec3d& point) const {
  const Vec3d side = render::across(normal);
  return {dot(point - centre, side), dot(point - centre, cross(normal, side)), 0};
}

Section section_of(std::span<const Vec3d> points, std::span<const Triangle> triangles, const SectionPlane& plane) {
  std::vector<double> heights(points.size());
  std::ranges::transform(points, heights.begin(),
                         [&](const Vec3d& point) { return dot(point - plane.centre, plane.normal); });
  Section section;
  // Edges are told apart by where they are, as a body's file may repeat its vertices.
  std::map<std::array<double, 6>, int> known;
  const auto point_on = [&](int a, int b) {
    if (heights[a] > heights[b]) std::swap(a, b);
    const std::array ends{points[a].x, points[a].y, points[a].z, points[b].x, points[b].y, points[b].z};
    const auto [entry, is_new] = known.try_emplace(ends, static_cast<int>(known.size()));
    if (is_new) section.points.push_back({{a, b}, heights[a] / (heights[a] - heights[b])});
    return entry->second;
  };
  for (int index = 0; index < std::ssize(triangles); ++index) {
    const Triangle& corners = triangles[index];
    const auto is_below = [&](int k) { return heights[corners[k % 3]] < 0; };
    if (is_below(0) == is_below(1) && is_below(0) == is_below(2)) continue;
    int lone = 0;
    while (is_below(lone + 1) != is_below(lone + 2)) ++lone;
    const Edge ends{point_on(corners[lone], corners[(lone + 1) % 3]), point_on(corners[lone], corners[(lone + 2) % 3])};
    section.chords.push_back({ends, index});
  }
  return section;
}

std::optional<Circuit> shortest_circuit(const Section& section, std::span<const Vec3d> points,
                                        const SectionPlane& plane) {
  std::vector<Vec3d> places(section.points.size());
  std::ranges::transform(section.points, places.begin(),
                         [&](const EdgePoint& point) { return plane.flat(point.at(points)); });
  return CircuitSearch(section, std::move(places)).shortest();
}

double hull_perimeter(std::vector<Vec3d> points) {
  std::ranges::sort(points, {}, [](const Vec3d& point) { return std::pair(point.x, point.y); });
  const double lower = chain_length(points);
  std::ranges::reverse(points);
  return lower + chain_length(points);
}

bool encloses(std::span<const Vec3d> polygon, const Vec3d& point) {
  bool is_inside = false;
  for (std::size_t at = 0; at < polygon.size(); ++at) {
    if (crosses_ray(polygon[at] - point, polygon[(at + 1) % polygon.size()] - point)) is_inside = !is_inside;
  }
  return is_inside;
}

}  // namespace sateen
