// Where a plane cuts a mesh, and the way round that a tape measure would take.
#pragma once

#include <optional>
#include <span>

#include "host/geometry/topology.h"

namespace sateen {

struct SectionPlane {
  Vec3d centre{};  // in the plane; girths go round it
  Vec3d normal{0, 1, 0};

  // In the plane's own axes, from its centre, with z = 0.
  [[nodiscard]] Vec3d flat(const Vec3d& point) const;
};

// A point on an edge, which follows the mesh as it moves.
struct EdgePoint {
  Edge ends{};
  double share = 0;  // of the way from the first

  [[nodiscard]] Vec3d at(std::span<const Vec3d> points) const {
    return points[ends[0]] + share * (points[ends[1]] - points[ends[0]]);
  }
};

// A graph, since layers that are sewn together branch.
struct Section {
  struct Chord {
    Edge ends{};  // into `points`
    int triangle = 0;
  };

  std::vector<EdgePoint> points;
  std::vector<Chord> chords;
};

Section section_of(std::span<const Vec3d> points, std::span<const Triangle> triangles, const SectionPlane& plane);

struct Circuit {
  std::vector<int> points;  // of the section, in order
  std::vector<int> chords;
  double opening = 0;  // m of it that cross no surface, as between the fronts of a jacket
};

// The shortest way round the plane's centre. It takes one of several layers, and leaves sleeves and flaps aside. From a
// free edge it may step to a layer nearby, or to another free edge.
std::optional<Circuit> shortest_circuit(const Section& section, std::span<const Vec3d> points,
                                        const SectionPlane& plane);

// These take points with z = 0.
double hull_perimeter(std::vector<Vec3d> points);
bool encloses(std::span<const Vec3d> polygon, const Vec3d& point);

}  // namespace sateen
