#include "host/scene/file/fold_reader.h"

#include <algorithm>

#include "host/geometry/topology.h"
#include "host/scene/elements.h"

namespace sateen {
namespace {

constexpr Limits kFoldAngle{-179, 179};  // degrees; a half turn has no direction

std::vector<Edge> read_mesh_edges(const Field& list, const Lists& neighbours) {
  std::vector<Edge> edges;
  for (const Field& field : list.elements()) {
    const std::vector<Field> ends = field.elements();
    if (ends.size() != 2) field.fail("write the two vertices of an edge, as in [0, 1]");
    const Edge edge{ends[0].integer(0, neighbours.size() - 1), ends[1].integer(0, neighbours.size() - 1)};
    if (!std::ranges::binary_search(neighbours[edge[0]], edge[1]))
      field.fail("no triangle has this edge; name two corners of one");
    edges.push_back(edge);
  }
  if (edges.empty()) list.fail("list at least one pair of vertices, as in [[0, 1]]");
  return edges;
}

}  // namespace

void read_folds(const Field& entry, Cloth& cloth) {
  const std::vector<Field> folds = entry["folds"].elements();
  const std::vector<Field> stiffeners = entry["stiffeners"].elements();
  if (folds.empty() && stiffeners.empty()) return;
  if (!is_sheet(cloth)) entry.fail(R"(only a sheet of fabric has "folds" or "stiffeners"; remove them)");
  const Mesh& mesh = *cloth.source.mesh;
  const Lists neighbours = neighbours_of(static_cast<int>(mesh.points.size()), mesh.triangles);
  for (const Field& fold : folds) {
    fold.allow_keys({"edges", "angle", "stiffness"});
    cloth.folds.push_back({read_mesh_edges(fold["edges"], neighbours), fold["angle"].number(kFoldAngle),
                           fold["stiffness"].number_or(0, kStiffness)});
  }
  for (const Field& stiffener : stiffeners) {
    stiffener.allow_keys({"edges", "rigidity"});
    cloth.stiffeners.push_back(
        {read_mesh_edges(stiffener["edges"], neighbours), stiffener["rigidity"].number(kStiffness)});
  }
}

}  // namespace sateen
