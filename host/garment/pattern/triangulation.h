#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "host/garment/pattern/flat.h"

namespace sateen {

// The constrained Delaunay triangulation of a polygon and of lines and points added inside it. Every decision is exact,
// being made in integers on a grid of 2^27 steps across the polygon.
//
// Triangle t has the half-edges 3t to 3t + 2, and is wound as the polygon is.
class Triangulation {
 public:
  // The polygon's corners become the first points. It may touch itself, as along a slit. Gives nothing if the polygon
  // encloses no area or is found to cross itself.
  static std::optional<Triangulation> of_polygon(const std::vector<Flat>& polygon);

  static int next(int half_edge) { return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1; }
  static int previous(int half_edge) { return next(next(half_edge)); }

  [[nodiscard]] const std::vector<Flat>& points() const { return points_; }
  [[nodiscard]] int corners() const { return corners_; }
  // The corners, and then the pins.
  [[nodiscard]] int fixed() const { return fixed_; }
  [[nodiscard]] const std::set<std::array<int, 2>>& lines() const { return lines_; }
  // Whether it is on the polygon or on a line.
  [[nodiscard]] bool is_fixed(int half_edge) const;
  [[nodiscard]] double winding() const { return winding_; }  // 1 if counter-clockwise, else -1
  [[nodiscard]] int half_edges() const { return static_cast<int>(origin_.size()); }
  [[nodiscard]] int origin(int half_edge) const { return origin_[half_edge]; }
  [[nodiscard]] Flat start(int half_edge) const { return points_[origin_[half_edge]]; }
  [[nodiscard]] int twin(int half_edge) const { return twin_[half_edge]; }  // -1 on the polygon

  // Adds a point that will stay, before any other is inserted. Returns whether it could.
  bool pin(Flat point);
  // Makes an edge between two fixed points, and keeps it. False if a point or a line is in the way.
  bool add_line(int a, int b);
  // Adds nothing for a point that is not strictly inside the polygon, or is there already.
  void insert(Flat point);
  // The same, but only for a point that can be reached from a half-edge's triangle without meeting the polygon.
  void insert_in_sight(Flat point, int half_edge);
  // Moves an inner point, given by a half-edge that leaves it, unless that would turn a triangle over.
  void move(int leaving, Flat to);
  // Makes it Delaunay again after moves.
  void flip_all();

 private:
  struct Node {
    std::int64_t x, y;
    bool operator==(const Node&) const = default;
  };

  explicit Triangulation(const std::vector<Flat>& polygon);
  static std::int64_t turn(Node a, Node b, Node c);
  [[nodiscard]] Node node_of(Flat point) const;
  [[nodiscard]] Node node(int half_edge) const { return nodes_[origin_[half_edge]]; }
  [[nodiscard]] bool is_ear(const std::vector<int>& ring, std::size_t tip) const;
  [[nodiscard]] int facing_away(int triangle, Node point) const;
  [[nodiscard]] int walk(Node point, int triangle) const;
  [[nodiscard]] bool is_delaunay(int half_edge) const;
  bool clip_ears();
  int add_triangle(int a, int b, int c);
  void split(int triangle, Flat point);
  void link(int a, int b);
  void flip(int a);
  [[nodiscard]] bool crosses(int half_edge, Node from, Node to) const;
  void flip_from(std::vector<int> suspects);

  std::vector<Flat> points_;
  std::vector<Node> nodes_;  // mirrored if need be, so that the polygon runs counter-clockwise
  std::vector<int> origin_;
  std::vector<int> twin_;
  std::set<std::array<int, 2>> lines_;  // the lower end first
  int corners_;
  int fixed_;
  double winding_ = 1;
  double size_ = 0;  // the furthest that a corner is from the first
};

}  // namespace sateen
