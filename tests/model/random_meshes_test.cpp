// What must hold of the model on any mesh.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <sstream>

#include "host/geometry/colouring.h"
#include "host/model/collider_table.h"
#include "host/model/layout.h"
#include "host/model/patch_weights.h"
#include "kernels/geometry/face.h"
#include "tests/support/scenes.h"

namespace sateen::test {
namespace {

// RapidCheck's own entry point takes its seed from the clock.
template <class Property>
void check(const Property& property) {
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{},
                                                rc::detail::TestParams{.seed = 1, .maxSuccess = 60});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

int drawn(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

// An irregular sheet with mixed winding. Its holes may cut it into pieces, and leave vertices unused.
Mesh holed_sheet() {
  Mesh mesh = grid_mesh({drawn(2, 30), drawn(2, 30), 0.01, 0.3, 0, static_cast<unsigned>(drawn(0, 1'000'000))});
  for (int holes = drawn(0, static_cast<int>(mesh.triangles.size()) / 2); holes > 0; --holes) {
    mesh.triangles.erase(mesh.triangles.begin() + drawn(0, static_cast<int>(mesh.triangles.size()) - 1));
  }
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
  return mesh;
}

Surface surface_of(const SceneDescription& scene) {
  std::vector<std::string> warnings;
  return make_surface(scene, warnings);
}

std::vector<Edge> edges_of(const std::vector<Triangle>& triangles) {
  std::vector<Edge> edges;
  for (const auto& [a, b, c] : triangles) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  return edges;
}

TEST(Colouring, SeparatesNeighboursInAnyTriangleSoup) {
  check([] {
    const int count = drawn(3, 60);
    std::vector<Triangle> triangles(drawn(0, 150));
    for (Triangle& triangle : triangles) {
      const int first = drawn(0, count - 3);
      const int second = drawn(first + 1, count - 2);
      triangle = {first, second, drawn(second + 1, count - 1)};
    }
    const std::vector<int> colours = colour_vertices(neighbours_of(count, triangles));
    for (const auto& [a, b] : edges_of(triangles)) RC_ASSERT(colours[a] != colours[b]);
  });
}

TEST(Colouring, UsesFewColoursOfLikeSizeOnSheets) {
  check([] {
    const Mesh mesh = holed_sheet();
    const int count = static_cast<int>(mesh.points.size());
    const std::vector<int> colours = colour_vertices(neighbours_of(count, mesh.triangles));
    for (const auto& [a, b] : edges_of(mesh.triangles)) RC_ASSERT(colours[a] != colours[b]);
    std::vector<int> sizes(std::ranges::max(colours) + 1);
    for (const int colour : colours) ++sizes[colour];
    RC_ASSERT(std::ssize(sizes) <= 6);
    RC_ASSERT(std::ranges::max(sizes) - std::ranges::min(sizes) <= 2 + count / 20);
  });
}

TEST(Layout, StoresEachVertexOnceAndNoNeighboursInOneColour) {
  check([] {
    const SceneDescription scene = scene_of({cloth_of(holed_sheet())});
    const Surface surface = surface_of(scene);
    const Layout layout = make_layout(surface);
    std::map<int, std::size_t> colour_of_block;
    for (std::size_t colour = 0; colour < layout.colours.size(); ++colour) {
      for (const int block : layout.colours[colour]) RC_ASSERT(colour_of_block.emplace(block, colour).second);
    }
    const auto colour_of = [&](int vertex) { return colour_of_block.at(layout.slot[vertex] / kBlock); };
    for (int vertex = 0; vertex < surface.size(); ++vertex) RC_ASSERT(layout.vertex[layout.slot[vertex]] == vertex);
    for (const auto& [a, b] : edges_of(surface.triangles)) RC_ASSERT(colour_of(a) != colour_of(b));
  });
}

// `owners` holds the piece of each patch met so far.
void check_piece(const PatchLevel& level, std::span<const int> vertices, int piece, std::map<int, int>& owners) {
  const bool on_level = level.shares[vertices[0]].patches[0] >= 0;
  for (const int vertex : vertices) {
    const Shares& shares = level.shares[vertex];
    RC_ASSERT(std::ranges::min(shares.weights) >= 0.F);
    const double sum = std::accumulate(shares.weights.begin(), shares.weights.end(), 0.0);
    RC_ASSERT(std::abs(sum - (on_level ? 1 : 0)) < 1e-6);
    for (const int patch : shares.patches) {
      if (patch >= 0) RC_ASSERT(owners.try_emplace(patch, piece).first->second == piece);
    }
  }
}

TEST(PatchWeights, SumToOneAndStayWithinAPiece) {
  check([] {
    // The second cloth lies nearer to the first than its own vertices do to each other.
    const SceneDescription scene = scene_of({cloth_of(holed_sheet()), square(12, 0.01, 0.001)});
    const Surface surface = surface_of(scene);
    const Lists pieces = pieces_of(surface.neighbours);
    const std::vector<PatchLevel> levels = patch_levels(surface, pieces);
    RC_ASSERT(!levels.empty());
    for (const PatchLevel& level : levels) {
      std::map<int, int> owners;
      for (int piece = 0; piece < pieces.size(); ++piece) check_piece(level, pieces[piece], piece, owners);
      RC_ASSERT(owners.rbegin()->first < level.patch_count);
    }
  });
}

// By a feature's lowest and highest vertex.
std::map<Edge, int> count_owners(const std::vector<Face>& faces) {
  std::map<Edge, int> owners;
  for (const Face& face : faces) {
    for (int feature = 0; feature < kInside; ++feature) {
      const Vec3<int> ends = corners_of(face, feature);
      if (owns(face, feature)) ++owners[{std::min(ends.x, ends.y), std::max(ends.x, ends.y)}];
    }
  }
  return owners;
}

TEST(Faces, OwnEachVertexAndEdgeOnce) {
  check([] {
    const Mesh mesh = holed_sheet();
    const int count = static_cast<int>(mesh.points.size());
    const std::vector<Edge> links{{drawn(0, count - 1), count}, {count, count + 1}};
    std::vector<Edge> edges = edges_of(mesh.triangles);
    edges.insert(edges.end(), links.begin(), links.end());
    std::map<Edge, int> once;
    for (const auto& [a, b] : edges) once[{a, a}] = once[{b, b}] = once[{std::min(a, b), std::max(a, b)}] = 1;
    RC_ASSERT(count_owners(faces_of(count + 2, mesh.triangles, links)) == once);
  });
}

void check_node(const ColliderTable& table, int index) {
  const TreeNode& node = table.nodes[index];
  RC_ASSERT(node.skip > index);
  for (int below = index; below < node.skip; ++below) {
    const Range faces = table.nodes[below].faces;
    for (const Face& face : std::span(table.faces).subspan(faces.first, faces.count)) {
      for (const int corner : face.corners) RC_ASSERT(within(node.box, box_around(xyz(table.points[corner])), 0));
    }
  }
}

TEST(ColliderTree, HoldsEveryFaceOnceInsideAllItsBoxes) {
  check([] {
    const Mesh mesh = holed_sheet();
    ColliderTable table;
    append(table, *mesh_of(box({1, 1, 1}, {})));
    const int first = append(table, *mesh_of(mesh_collider(mesh))).node;
    const Range tree{first, size_of(table.nodes) - first};
    std::vector<int> leaves(mesh.triangles.size());
    for (int index = tree.first; index < tree.first + tree.count; ++index) {
      check_node(table, index);
      const Range faces = table.nodes[index].faces;
      for (int i = 0; i < faces.count; ++i) ++leaves.at(faces.first + i - 12);
    }
    RC_ASSERT(table.nodes[tree.first].skip == tree.first + tree.count);
    RC_ASSERT(leaves == std::vector(leaves.size(), 1));
  });
}

}  // namespace
}  // namespace sateen::test
