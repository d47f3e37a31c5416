#include "host/garment/pattern/cutting_plan.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "host/geometry/welds.h"
#include "sateen/error.h"

namespace sateen {
namespace {

constexpr double kMaxVertices = 2e6;
constexpr double kMaxRimVertices = 2e4;    // in one panel
constexpr double kShortestSegment = 1e-6;  // m
// In spacings: an edge under the first length collapses, unless that takes away a run of outline over the second.
constexpr double kShortEdge = 0.3;
constexpr double kLongestRun = 0.5;
// The shares of the hems' length and of the area that collapses may cost.
constexpr double kHemBudget = 0.004;
constexpr double kAreaBudget = 0.005;
// The least ratio of chord to arc, over one segment (a turn of 40 degrees) and over a whole edge.
constexpr double kSegmentFit = 0.98;
constexpr double kEdgeFit = 0.996;
constexpr double kFinestCurve = 0.3;  // spacings
// The most that the slivers between chords and curves may add up to, as a share of the area.
constexpr double kAreaFit = 0.015;
// A segment is shortened, down to the second figure in spacings, while the panel is narrower than this share of it.
constexpr double kPinch = 0.25;
constexpr double kFinestPinch = 0.4;
constexpr double kSamePoint = 1e-5;  // m
constexpr int kMaxRepairs = 6;

class Planner {
 public:
  Planner(const Pattern& pattern, double spacing) : pattern_(pattern), spacing_(spacing) {
    for (const Panel& panel : pattern.panels) add_panel(panel);
    plan_.first_edge.push_back(edge_count());
    for (int panel = 0; panel < std::ssize(pattern.panels); ++panel) add_lines(panel);
    plan_.first_line.push_back(edge_count());
    for (const Stitch& stitch : pattern.stitches) {
      const std::vector<int> firsts = with_partners(plan_.edge_of(stitch.sides[0]));
      const int second = plan_.edge_of(stitch.sides[1]);
      for (const int first : firsts) plan_.edges[first].partners.push_back(second);
      plan_.edges[second].partners = firsts;
    }
  }

  CuttingPlan plan() {
    check_size();
    collapse_short_edges();
    for (int edge = 0; edge < rim_edges(); ++edge) close_up_after(edge);
    for (int edge = 0; edge < edge_count(); ++edge) {
      if (!collapsed(edge)) raise_segments(edge, segments_needed(edge));
    }
    lay_rims();
    for (int repair = 0; repair < kMaxRepairs; ++repair) {
      std::set<int> edges = faulty_edges();
      edges.merge(pinched_edges());
      if (edges.empty()) return plan_;
      subdivide(edges);
      lay_rims();
    }
    const std::set<int> faulty = faulty_edges();
    if (!faulty.empty()) fail(*faulty.begin(), "meets another edge or itself; redraw the panel as a simple loop");
    return plan_;
  }

 private:
  [[nodiscard]] int edge_count() const { return static_cast<int>(plan_.edges.size()); }
  [[nodiscard]] int rim_edges() const { return plan_.first_edge.back(); }
  [[nodiscard]] bool is_line(int edge) const { return edge >= rim_edges(); }
  [[nodiscard]] bool collapsed(int edge) const { return plan_.edges[edge].segments == 0; }
  [[nodiscard]] bool is_hem(int edge) const { return plan_.edges[edge].partners.empty(); }
  [[nodiscard]] double length(int edge) const { return plan_.edges[edge].to - plan_.edges[edge].from; }
  [[nodiscard]] const PanelOutline& outline(int edge) const { return plan_.outlines[plan_.edges[edge].panel]; }

  // The edge one place on (1) or back (-1) in its loop.
  [[nodiscard]] int beside(int edge, int step) const {
    const int first = plan_.first_edge[plan_.edges[edge].panel];
    const int count = outline(edge).edges();
    return first + (edge - first + step + count) % count;
  }

  [[nodiscard]] std::vector<int> with_partners(int edge) const {
    std::vector<int> edges{edge};
    std::ranges::copy(plan_.edges[edge].partners, std::back_inserter(edges));
    return edges;
  }

  [[nodiscard]] const Curve& curve_of(int edge) const {
    const int panel = plan_.edges[edge].panel;
    const Panel& own = pattern_.panels[panel];
    return (is_line(edge) ? own.lines[edge - plan_.first_line[panel]] : own.edges[edge - plan_.first_edge[panel]])
        .curve;
  }

  [[noreturn]] void fail(int edge, std::string_view problem) const {
    const int panel = plan_.edges[edge].panel;
    if (pattern_.panels[panel].chart) {
      throw Error(fmt::format("{}: an edge of {}, {:.0f} mm long, {}", pattern_.file.string(),
                              pattern_.panels[panel].name, 1000 * length(edge), problem));
    }
    throw Error(fmt::format("{}: pattern.panels.{}.edges.{} {}", pattern_.file.string(), pattern_.panels[panel].name,
                            edge - plan_.first_edge[panel], problem));
  }

  void add_panel(const Panel& panel) {
    const int index = static_cast<int>(plan_.outlines.size());
    const PanelOutline& added = plan_.outlines.emplace_back(panel);
    plan_.first_edge.push_back(edge_count());
    for (int k = 0; k < added.edges(); ++k)
      plan_.edges.push_back({index, {}, added.corner(k), added.corner(k + 1), 1, {}});
    area_ += added.area();
    perimeter_ += added.perimeter();
  }

  void add_lines(int panel) {
    plan_.first_line.push_back(edge_count());
    for (const PanelEdge& line : pattern_.panels[panel].lines) {
      plan_.edges.push_back({panel, {}, 0, line.curve.length(), line.curve.length() > 0 ? 1 : 0, {}});
    }
  }

  void check_size() const {
    double longest = 0;
    for (const PanelOutline& each : plan_.outlines) longest = std::max(longest, each.perimeter());
    if (area_ / (spacing_ * spacing_) <= kMaxVertices && longest / spacing_ <= kMaxRimVertices) return;
    throw Error(
        fmt::format("{}: {:g} m^2 of fabric, with outlines of up to {:g} m, is too much to mesh at {:g} m; use a "
                    "wider spacing, or check properties.units_in_meter",
                    pattern_.file.string(), area_, longest, spacing_));
  }

  // The sewn corners, each known by the edges that start at it.
  [[nodiscard]] Welds sewn_corners() const {
    Welds corners(plan_.edges.size());
    for (const Stitch& stitch : pattern_.stitches) {
      const int a = plan_.edge_of(stitch.sides[0]);
      const int b = plan_.edge_of(stitch.sides[1]);
      if (is_line(a) || is_line(b)) continue;
      corners.join(a, stitch.same_direction ? b : beside(b, 1));
      corners.join(beside(a, 1), stitch.same_direction ? beside(b, 1) : b);
    }
    return corners;
  }

  // Collapsing a seam that runs from hem to hem would leave a strap hanging by a point.
  [[nodiscard]] bool is_bridge(int edge, Welds& corners) const {
    const auto on_hem = [&](int corner) {
      for (int other = 0; other < rim_edges(); ++other) {
        if (is_hem(other) && (corners.find(other) == corner || corners.find(beside(other, 1)) == corner)) return true;
      }
      return false;
    };
    const auto [start, end] = corners.edge(edge, beside(edge, 1));
    return !is_hem(edge) && start != end && on_hem(start) && on_hem(end);
  }

  [[nodiscard]] bool can_spare(int edge) const {
    int left = 0;
    for (int other = beside(edge, 1); other != edge; other = beside(other, 1)) {
      left += static_cast<int>(!collapsed(other) && std::ranges::count(plan_.edges[edge].partners, other) == 0);
    }
    if (left < 3) return false;
    double run = length(edge);
    for (const int step : {-1, 1}) {
      for (int other = beside(edge, step); collapsed(other); other = beside(other, step)) run += length(other);
    }
    return run < kLongestRun * spacing_;
  }

  // The most that the hems' length can change when the neighbours take an edge over.
  [[nodiscard]] double hem_cost(int edge) const {
    const bool alike = is_hem(beside(edge, -1)) == is_hem(edge) && is_hem(beside(edge, 1)) == is_hem(edge);
    return alike ? 0 : length(edge);
  }

  void collapse_short_edges() {
    std::set<std::pair<double, int>> shortest_first;
    double hem_left = 0;
    for (int edge = 0; edge < rim_edges(); ++edge) {
      const bool is_on_line =
          std::ranges::any_of(plan_.edges[edge].partners, [&](int other) { return is_line(other); });
      if (length(edge) < kShortEdge * spacing_ && !is_on_line) shortest_first.emplace(length(edge), edge);
      if (is_hem(edge)) hem_left += kHemBudget * length(edge);
    }
    double area_left = kAreaBudget * area_;
    Welds corners = sewn_corners();
    for (const auto& [edge_length, edge] : shortest_first) {
      bool allowed = !collapsed(edge) && !is_bridge(edge, corners);
      double hem = 0;
      double area = 0;
      for (const int side : with_partners(edge)) {
        allowed = allowed && can_spare(side);
        hem += hem_cost(side);
        area += length(side) * spacing_ / 2;
      }
      if (!allowed || hem > hem_left || area > area_left) continue;
      hem_left -= hem;
      area_left -= area;
      for (const int side : with_partners(edge)) plan_.edges[side].segments = 0;
      corners.join(edge, beside(edge, 1));
    }
  }

  // Lets an edge meet the next that is left, at the point of the run between them that cuts least from the outline.
  void close_up_after(int edge) {
    if (collapsed(edge) || !collapsed(beside(edge, 1))) return;
    int next = beside(edge, 1);
    double run = 0;
    for (; collapsed(next); next = beside(next, 1)) run += length(next);
    const double start = plan_.edges[edge].to;
    const Flat before = outline(edge).at(start - spacing_ / 2);
    const Flat after = outline(edge).at(start + run + spacing_ / 2);
    const auto reach = [&](double share) {
      const Flat point = outline(edge).at(start + share * run);
      return norm(point - before) + norm(after - point);
    };
    const double end = reach(0) > reach(1) ? 0 : 1;
    const double share = reach(end) > reach(0.5) + 0.05 * run ? end : 0.5;
    plan_.edges[edge].to += share * run;
    plan_.edges[next].from -= (1 - share) * run;
  }

  [[nodiscard]] bool follows_curve(int edge, int segments) const {
    const Curve& curve = curve_of(edge);
    const double arc = curve.length() / segments;
    if (arc < kFinestCurve * spacing_ && segments >= 3) return true;
    double chords = 0;
    double slivers = 0;
    for (int k = 0; k < segments; ++k) {
      const Flat start = curve.at((k + 0.0) / segments);
      const Flat chord = curve.at((k + 1.0) / segments) - start;
      if (norm(chord) < kSegmentFit * arc) return false;
      chords += norm(chord);
      slivers += 2 * std::abs(cross(chord, curve.at((k + 0.5) / segments) - start)) / 3;
    }
    return chords >= kEdgeFit * curve.length() && slivers <= kAreaFit * area_ * curve.length() / perimeter_;
  }

  [[nodiscard]] int segments_needed(int edge) const {
    if (length(edge) < kShortestSegment) fail(edge, "has no length; remove it, or move one of its ends");
    int segments = std::max(1, static_cast<int>(std::ceil(length(edge) / spacing_ - 0.35)));
    while (!follows_curve(edge, segments)) ++segments;
    return segments;
  }

  void raise_segments(int edge, int segments) {
    for (const int side : with_partners(edge))
      plan_.edges[side].segments = std::max(plan_.edges[side].segments, segments);
  }

  void subdivide(const std::set<int>& edges) {
    const std::vector<PlannedEdge> before = plan_.edges;
    for (const int edge : edges) raise_segments(edge, before[edge].segments + 1 + before[edge].segments / 4);
  }

  void lay_rims() {
    plan_.rims.assign(plan_.outlines.size(), {});
    plan_.pins.assign(plan_.outlines.size(), {});
    plan_.first_vertex = {0};
    for (std::size_t panel = 0; panel < plan_.rims.size(); ++panel) {
      std::vector<Flat>& rim = plan_.rims[panel];
      const int first = plan_.first_vertex.back();
      int count = 0;
      for (int k = plan_.first_edge[panel]; k < plan_.first_edge[panel + 1]; ++k) count += plan_.edges[k].segments;
      for (int k = plan_.first_edge[panel]; k < plan_.first_edge[panel + 1]; ++k) {
        PlannedEdge& edge = plan_.edges[k];
        edge.vertices.clear();
        for (int i = 0; i <= edge.segments; ++i)
          edge.vertices.push_back(first + (static_cast<int>(rim.size()) + i) % count);
        for (int i = 0; i < edge.segments; ++i) rim.push_back(outline(k).at(edge.place(i)));
      }
      for (int k = plan_.first_line[panel]; k < plan_.first_line[panel + 1]; ++k) lay_line(k, first + count);
      plan_.first_vertex.push_back(first + count + static_cast<int>(plan_.pins[panel].size()));
    }
    plan_.pairs.clear();
    for (const Stitch& stitch : pattern_.stitches) plan_.pairs.push_back(pairs_of(stitch));
  }

  // Its ends share the vertices of the corners and of the other lines that they meet.
  void lay_line(int index, int first_pin) {
    PlannedEdge& line = plan_.edges[index];
    std::vector<Flat>& pins = plan_.pins[line.panel];
    const auto vertex_at = [&](Flat point) {
      const auto is_there = [&](Flat other) { return norm(other - point) < kSamePoint; };
      for (int k = plan_.first_edge[line.panel]; k < plan_.first_edge[line.panel + 1]; ++k) {
        if (is_there(curve_of(k).at(0))) return plan_.edges[k].vertices.front();
      }
      const auto pin = static_cast<int>(std::ranges::find_if(pins, is_there) - pins.begin());
      if (pin == std::ssize(pins)) pins.push_back(point);
      return first_pin + pin;
    };
    line.vertices.clear();
    for (int i = 0; i <= line.segments; ++i)
      line.vertices.push_back(vertex_at(curve_of(index).at(i / std::max<double>(line.segments, 1))));
  }

  [[nodiscard]] std::vector<std::array<int, 2>> pairs_of(const Stitch& stitch) const {
    const std::vector<int>& a = plan_.edges[plan_.edge_of(stitch.sides[0])].vertices;
    const std::vector<int>& b = plan_.edges[plan_.edge_of(stitch.sides[1])].vertices;
    std::vector<std::array<int, 2>> pairs(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) pairs[i] = {a[i], b[stitch.same_direction ? i : a.size() - 1 - i]};
    return pairs;
  }

  [[nodiscard]] std::set<int> faulty_edges() const {
    std::set<int> faulty = welded_by_accident();
    for (std::size_t panel = 0; panel < plan_.rims.size(); ++panel) {
      add_crossing_edges(panel, faulty);
      // Two panels of one triangle each could be sewn into the same triangle.
      if (plan_.rims[panel].size() <= 3) faulty.insert(edges_along(panel).front());
    }
    return faulty;
  }

  // Edges with a segment that sewing would shrink to a point, or lay on one that it is not stitched to.
  [[nodiscard]] std::set<int> welded_by_accident() const {
    Welds welds(plan_.first_vertex.back());
    for (const auto& pairs : plan_.pairs) {
      for (const auto& [a, b] : pairs) welds.join(a, b);
    }
    std::set<int> faulty;
    std::map<std::array<int, 2>, int> owner;
    for (int index = 0; index < edge_count(); ++index) {
      const PlannedEdge& edge = plan_.edges[index];
      if (std::ranges::max(with_partners(index)) > index) continue;
      for (int i = 0; i < edge.segments; ++i) {
        const auto ends = welds.edge(edge.vertices[i], edge.vertices[i + 1]);
        const auto [found, is_new] = owner.try_emplace(ends, index);
        if (!is_new || ends[0] == ends[1]) faulty.insert({index, found->second});
      }
    }
    return faulty;
  }

  // The edge of each segment of a rim.
  [[nodiscard]] std::vector<int> edges_along(std::size_t panel) const {
    std::vector<int> edges;
    for (int k = plan_.first_edge[panel]; k < plan_.first_edge[panel + 1]; ++k) {
      edges.insert(edges.end(), plan_.edges[k].segments, k);
    }
    return edges;
  }

  // Edges along a neck, as where two darts nearly meet. A sharp corner is no neck: finer segments would not help it.
  [[nodiscard]] std::set<int> pinched_edges() const {
    std::set<int> pinched;
    for (std::size_t panel = 0; panel < plan_.rims.size(); ++panel) {
      const std::vector<Flat>& rim = plan_.rims[panel];
      const double winding = signed_area(rim);
      const std::vector<int> edge_at = edges_along(panel);
      for (std::size_t i = 0; i < rim.size(); ++i) {
        const Flat a = rim[i];
        const Flat b = rim[(i + 1) % rim.size()];
        const double segment = norm(b - a);
        for (std::size_t j = 0; j < rim.size() && segment > kFinestPinch * spacing_; ++j) {
          if (norm(rim[j] - a) > 2 * segment || winding * cross(b - a, rim[j] - a) <= 0) continue;
          const bool adjoins =
              touches(edge_at[i], edge_at[j]) && touches(edge_at[i], edge_at[(j + rim.size() - 1) % rim.size()]);
          if (!adjoins && distance_to_segment(rim[j], a, b) < kPinch * segment) pinched.insert(edge_at[i]);
        }
      }
    }
    return pinched;
  }

  [[nodiscard]] bool touches(int edge, int other) const {
    const std::vector<int>& a = plan_.edges[edge].vertices;
    const std::vector<int>& b = plan_.edges[other].vertices;
    return edge == other || a.front() == b.back() || a.back() == b.front();
  }

  // Chords can cross where curves only come close.
  void add_crossing_edges(std::size_t panel, std::set<int>& faulty) const {
    const std::vector<Flat>& rim = plan_.rims[panel];
    const std::vector<int> edge_at = edges_along(panel);
    // The two sides of a slit lie on each other, and must not count.
    const auto straddle = [&](std::size_t i, std::size_t j) {
      const Flat along = rim[(i + 1) % rim.size()] - rim[i];
      const double a = cross(along, rim[j] - rim[i]);
      const double b = cross(along, rim[(j + 1) % rim.size()] - rim[i]);
      return a * b < 0 && std::min(std::abs(a), std::abs(b)) > 1e-9 * dot(along, along);
    };
    for (std::size_t i = 0; i < rim.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (straddle(i, j) && straddle(j, i)) faulty.insert({edge_at[i], edge_at[j]});
      }
    }
  }

  const Pattern& pattern_;
  double spacing_;
  double area_ = 0;
  double perimeter_ = 0;
  CuttingPlan plan_;
};

}  // namespace

CuttingPlan plan_cutting(const Pattern& pattern, double spacing) { return Planner(pattern, spacing).plan(); }

}  // namespace sateen
