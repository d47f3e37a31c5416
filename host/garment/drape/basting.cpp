#include "host/garment/drape/basting.h"

#include <algorithm>

#include "host/garment/drape/arrange.h"

namespace sateen {
namespace {

// `seam` has the lapel's vertex first.
void baste(const Garment& garment, const std::vector<std::array<int, 2>>& seam, std::span<const int> lapel,
           std::span<const int> body, double inwards, std::vector<std::array<int, 2>>& pairs) {
  const auto flat = [&](int vertex) { return flat_of(garment.mesh.uvs[vertex]); };
  for (const int vertex : lapel) {
    const auto nearest =
        std::ranges::min_element(seam, {}, [&](const auto& pair) { return norm(flat(pair[0]) - flat(vertex)); });
    if (nearest == seam.begin() || nearest + 1 == seam.end() || (*nearest)[0] == vertex) continue;
    const Flat along = flat((*(nearest + 1))[1]) - flat((*(nearest - 1))[1]);
    const Flat beneath =
        flat((*nearest)[1]) + inwards * norm(flat((*nearest)[0]) - flat(vertex)) / norm(along) * left_of(along);
    const int found = std::ranges::min(body, {}, [&](int other) { return norm(flat(other) - beneath); });
    if (norm(flat(found) - beneath) < norm(along) / 3) pairs.push_back({vertex, found});
  }
}

double winding_of(const Garment& garment, int panel) {
  const auto [a, b, c] = garment.mesh.uv_triangles[std::ranges::find(garment.panel, panel) - garment.panel.begin()];
  return std::copysign(
      1.0, shape_of(flat_of(garment.mesh.uvs[a]), flat_of(garment.mesh.uvs[b]), flat_of(garment.mesh.uvs[c])));
}

}  // namespace

std::vector<std::array<int, 2>> basting_of(const Garment& garment, const Pattern& pattern) {
  const std::vector<std::vector<int>> vertices = panel_vertices(garment);
  std::vector<std::array<int, 2>> pairs;
  for (const Seam& seam : garment.seams) {
    const Stitch& stitch = pattern.stitches[seam.stitch];
    for (int k = 0; k < 2; ++k) {
      const auto [body, edge] = stitch.sides[k];
      const Panel& panel = pattern.panels[body];
      if (panel.chart || !panel.edges[edge].finish.angle) continue;
      std::vector<std::array<int, 2>> lapel_first = seam.pairs;
      for (auto& pair : lapel_first) pair = {pair[1 - k], pair[k]};
      baste(garment, lapel_first, vertices[stitch.sides[1 - k].panel], vertices[body], winding_of(garment, body),
            pairs);
    }
  }
  return pairs;
}

}  // namespace sateen
