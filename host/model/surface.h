// All the cloths of one world as one mesh, in file order, with the rest shape of each triangle.
#pragma once

#include <string>
#include <vector>

#include "host/geometry/topology.h"
#include "host/scene/description.h"

namespace sateen {

// A triangle's corners at rest, with x along the warp and y along the weft, counter-clockwise.
using FlatTriangle = std::array<Vec3d, 3>;

// An edge touches things. A join only connects its ends, and a spring lies in a sheet that does both for it.
enum class LinkRole : std::uint8_t { kEdge, kJoin, kSpring };

struct Link {
  Edge ends;
  double length;     // m, at rest
  double stiffness;  // N/m
  LinkRole role = LinkRole::kEdge;
  bool in_strand = false;
};

// Three vertices in a row. The middle one is drawn to the point between the others that the weights give.
struct Bend {
  std::array<int, 3> vertices;
  std::array<double, 3> weights;
  double stiffness;  // N/m
};

struct SolidElement {
  Tetrahedron corners;
  std::array<Vec3d, 4> slopes;  // the gradient of each corner's weight
  double volume;                // m^3
};

struct Surface {
  std::vector<int> first_vertex;  // per cloth
  std::vector<const Cloth*> cloth;
  std::vector<Vec3d> points;       // as placed
  std::vector<Vec3d> rest_points;  // each cloth in its own frame; not the rest shape of one that rests flat
  std::vector<double> mass;        // kg; 0 for a vertex that nothing uses
  std::vector<double> area;        // m^2
  std::vector<Triangle> triangles;
  std::vector<FlatTriangle> flat;
  std::vector<const Fabric*> triangle_fabric;
  std::vector<const Fabric*> vertex_fabric;
  std::vector<std::shared_ptr<const Fabric>> mixed_fabrics;  // of the vertices between panels, and of all but sheets
  std::vector<int> listed;                                   // per triangle: its place in listed_triangles()
  std::vector<Link> links;
  std::vector<Bend> bends;
  std::vector<SolidElement> solids;
  std::vector<double> stiffness;  // N/m, per vertex: about what holds it in a strand, a spring grid or a solid
  std::vector<Vec3d> velocity;    // m/s, at the start
  Lists neighbours;               // by triangles, tetrahedra, edges and joins

  [[nodiscard]] int size() const { return static_cast<int>(points.size()); }
  [[nodiscard]] const Fabric& fabric(int vertex) const { return *vertex_fabric[vertex]; }
  [[nodiscard]] bool is_lone(int vertex) const { return mass[vertex] > 0 && neighbours[vertex].empty(); }
  [[nodiscard]] std::vector<Edge> link_ends(LinkRole role) const;
};

// Leaves out triangles with no area, with a warning. Throws if a cloth has nothing left.
Surface make_surface(const SceneDescription& scene, std::vector<std::string>& warnings);

// What a message about the scene starts with.
std::string place_of(const SceneDescription& scene);

double area_of(const FlatTriangle& flat);
// The gradient of each corner's barycentric weight.
FlatTriangle slopes_of(const FlatTriangle& flat);
// Of the edges at some vertices, as placed. A lone vertex counts with its thickness.
double median_edge(const Surface& surface, std::span<const int> vertices);

}  // namespace sateen
