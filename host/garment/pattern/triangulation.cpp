#include "host/garment/pattern/triangulation.h"

#include <functional>
#include <numeric>
#include <utility>

namespace sateen {
namespace {

// Differences then take 29 bits, and the circle test's terms 118 of its 128.
constexpr double kGridSteps = 1U << 27U;
constexpr int kMostLineSweeps = 200;

}  // namespace

Triangulation::Triangulation(const std::vector<Flat>& polygon)
    : points_(polygon), corners_(static_cast<int>(polygon.size())), fixed_(corners_) {
  for (const Flat point : polygon) size_ = std::max(size_, norm(point - polygon[0]));
  const double area = signed_area(polygon);
  winding_ = area < 0 ? -1 : 1;
  if (std::abs(area) <= 1e-6 * size_ * size_) return;
  for (const Flat point : polygon) nodes_.push_back(node_of(point));
}

std::optional<Triangulation> Triangulation::of_polygon(const std::vector<Flat>& polygon) {
  Triangulation result(polygon);
  if (result.nodes_.empty() || !result.clip_ears()) return std::nullopt;
  result.flip_all();
  return result;
}

// Twice the area, positive for a left turn.
std::int64_t Triangulation::turn(Node a, Node b, Node c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

Triangulation::Node Triangulation::node_of(Flat point) const {
  const Flat steps = kGridSteps / size_ * (point - points_[0]);
  return {std::llround(winding_ * steps.x), std::llround(steps.y)};
}

int Triangulation::add_triangle(int a, int b, int c) {
  origin_.insert(origin_.end(), {a, b, c});
  twin_.resize(origin_.size(), -1);
  return half_edges() - 3;
}

void Triangulation::link(int a, int b) {
  twin_[a] = b;
  if (b >= 0) twin_[b] = a;
}

bool Triangulation::is_ear(const std::vector<int>& ring, std::size_t tip) const {
  const Node a = nodes_[ring[(tip + ring.size() - 1) % ring.size()]];
  const Node b = nodes_[ring[tip]];
  const Node c = nodes_[ring[(tip + 1) % ring.size()]];
  return turn(a, b, c) > 0 && std::ranges::none_of(ring, [&](int vertex) {
           const Node p = nodes_[vertex];
           return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c;
         });
}

bool Triangulation::clip_ears() {
  std::vector<int> ring(corners_);
  std::iota(ring.begin(), ring.end(), 0);
  std::vector<int> outside(corners_, -1);  // the twin of the ring's edge that leaves each vertex
  std::size_t tip = 0;
  for (std::size_t misses = 0; ring.size() > 2; tip = (tip + 1) % ring.size()) {
    if (!is_ear(ring, tip)) {
      if (++misses > ring.size()) return false;
      continue;
    }
    const int a = ring[(tip + ring.size() - 1) % ring.size()];
    const int c = ring[(tip + 1) % ring.size()];
    const int first = add_triangle(a, ring[tip], c);
    link(first, outside[a]);
    link(first + 1, outside[ring[tip]]);
    if (ring.size() == 3) link(first + 2, outside[c]);
    outside[a] = first + 2;
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
    misses = 0;
  }
  return true;
}

// Uses the circle of the twin's triangle, so the half-edge's own may have no area.
bool Triangulation::is_delaunay(int half_edge) const {
  if (is_fixed(half_edge)) return true;
  const int other = twin_[half_edge];
  const Node apex = node(previous(half_edge));
  __int128_t inside = 0;
  for (const int side : {other, next(other), previous(other)}) {
    const std::int64_t x = node(side).x - apex.x;
    const std::int64_t y = node(side).y - apex.y;
    inside += static_cast<__int128_t>(x * x + y * y) * turn(apex, node(next(side)), node(previous(side)));
  }
  return inside <= 0;
}

bool Triangulation::is_fixed(int half_edge) const {
  const auto [low, high] = std::minmax(origin_[half_edge], origin_[next(half_edge)]);
  return twin_[half_edge] < 0 || (high < fixed_ && lines_.contains({low, high}));
}

void Triangulation::flip(int a) {
  const int b = twin_[a];
  const int beyond_a = twin_[previous(a)];
  const int beyond_b = twin_[previous(b)];
  origin_[a] = origin_[previous(b)];
  origin_[b] = origin_[previous(a)];
  link(a, beyond_b);
  link(b, beyond_a);
  link(previous(a), previous(b));
}

bool Triangulation::crosses(int half_edge, Node from, Node to) const {
  const auto are_apart = [](std::int64_t a, std::int64_t b) { return std::min(a, b) < 0 && std::max(a, b) > 0; };
  const Node a = node(half_edge);
  const Node b = node(next(half_edge));
  return are_apart(turn(from, to, a), turn(from, to, b)) && are_apart(turn(a, b, from), turn(a, b, to));
}

bool Triangulation::pin(Flat point) {
  const int before = fixed_;
  insert(point);
  fixed_ = static_cast<int>(points_.size());
  return fixed_ > before;
}

// Edges that cross it are flipped, as their quadrilaterals become convex (Sloan 1993).
bool Triangulation::add_line(int a, int b) {
  for (int sweep = 0; sweep < kMostLineSweeps; ++sweep) {
    bool flipped = false;
    for (int edge = 0; edge < half_edges(); ++edge) {
      if (origin_[edge] == a && origin_[next(edge)] == b) {
        lines_.insert({std::min(a, b), std::max(a, b)});
        return twin_[edge] >= 0;
      }
      if (twin_[edge] < edge || !crosses(edge, nodes_[a], nodes_[b]) || is_fixed(edge)) continue;
      if (!crosses(edge, node(previous(edge)), node(previous(twin_[edge])))) continue;
      flip(edge);
      flipped = true;
    }
    if (!flipped) break;
  }
  return false;
}

void Triangulation::flip_from(std::vector<int> suspects) {
  while (!suspects.empty()) {
    const int a = suspects.back();
    suspects.pop_back();
    if (is_delaunay(a)) continue;
    const int b = twin_[a];
    flip(a);
    suspects.insert(suspects.end(), {a, next(a), b, next(b)});
  }
}

void Triangulation::flip_all() {
  std::vector<int> suspects;
  for (int half_edge = 0; half_edge < half_edges(); ++half_edge) {
    if (twin_[half_edge] > half_edge) suspects.push_back(half_edge);
  }
  flip_from(std::move(suspects));
}

// A side of the triangle that has the point on its outside, an inner one for choice, or -1.
int Triangulation::facing_away(int triangle, Node point) const {
  int found = -1;
  for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
    if (turn(node(side), node(next(side)), point) >= 0) continue;
    if (twin_[side] >= 0) return side;
    found = side;
  }
  return found;
}

// The triangle that holds the point, or -1 if the polygon is in the way.
int Triangulation::walk(Node point, int triangle) const {
  for (int step = 0; step < half_edges() / 3; ++step) {
    const int side = facing_away(triangle, point);
    if (side < 0) return triangle;
    if (twin_[side] < 0) break;
    triangle = twin_[side] / 3;
  }
  return -1;
}

void Triangulation::insert(Flat point) {
  if (!(norm(point - points_[0]) < size_)) return;
  const Node added = node_of(point);
  const int last = half_edges() / 3 - 1;
  int triangle = walk(added, last);
  for (int trial = last; triangle < 0 && trial >= 0; --trial) {
    if (facing_away(trial, added) < 0) triangle = trial;
  }
  if (triangle >= 0) split(triangle, point);
}

void Triangulation::insert_in_sight(Flat point, int half_edge) {
  if (!(norm(point - points_[0]) < size_)) return;
  if (const int triangle = walk(node_of(point), half_edge / 3); triangle >= 0) split(triangle, point);
}

void Triangulation::split(int triangle, Flat point) {
  const Node added = node_of(point);
  const int first = 3 * triangle;
  for (int side = first; side < first + 3; ++side) {
    if (node(side) == added || (is_fixed(side) && turn(node(side), node(next(side)), added) == 0)) return;
  }
  const int vertex = static_cast<int>(points_.size());
  points_.push_back(point);
  nodes_.push_back(added);
  const int second = add_triangle(origin_[first + 1], origin_[first + 2], vertex);
  const int third = add_triangle(origin_[first + 2], origin_[first], vertex);
  origin_[first + 2] = vertex;
  link(second, twin_[first + 1]);
  link(third, twin_[first + 2]);
  link(first + 1, second + 2);
  link(second + 1, third + 2);
  link(third + 1, first + 2);
  // A point on an edge has left a triangle with no area, which must be flipped away before any other meets it.
  std::vector<int> suspects{first, second, third};
  std::ranges::sort(suspects, std::greater(), [&](int side) { return turn(node(side), node(next(side)), added); });
  flip_from(std::move(suspects));
}

void Triangulation::move(int leaving, Flat to) {
  const Node moved = node_of(to);
  int spoke = leaving;
  do {
    if (turn(moved, node(next(spoke)), node(previous(spoke))) <= 0) return;
    spoke = twin_[previous(spoke)];
  } while (spoke != leaving);
  points_[origin_[leaving]] = to;
  nodes_[origin_[leaving]] = moved;
}

}  // namespace sateen
