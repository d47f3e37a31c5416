#include "host/results/parts.h"

#include <algorithm>

namespace sateen {
namespace {

// Linear colours: madder, indigo, saffron, teal and plum.
constexpr std::array<render::Colour, 5> kDyes{
    {{0.56, 0.06, 0.05}, {0.05, 0.15, 0.48}, {0.75, 0.42, 0.04}, {0.03, 0.36, 0.32}, {0.28, 0.08, 0.34}}};

// The indices that the cells use, and `more`, rising. The cells come to count within them.
template <class Cell>
std::vector<int> renumber(std::vector<Cell>& cells, std::vector<int> more = {}) {
  for (const Cell& cell : cells) more.insert(more.end(), cell.begin(), cell.end());
  std::ranges::sort(more);
  more.erase(std::ranges::unique(more).begin(), more.end());
  for (Cell& cell : cells) {
    for (int& index : cell) index = static_cast<int>(std::ranges::lower_bound(more, index) - more.begin());
  }
  return more;
}

template <class T>
std::vector<T> picked(const std::vector<T>& all, const std::vector<int>& indices) {
  std::vector<T> own;
  own.reserve(indices.size());
  for (const int index : indices) own.push_back(all[index]);
  return own;
}

// The vertices in no triangle and no segment.
struct Loose {
  std::vector<int> particles;
  std::vector<int> unused;  // with no radius either
};

Loose loose_vertices(const Mesh& cloth, const Strands& strands) {
  std::vector<bool> used(cloth.points.size());
  for (const auto& [a, b, c] : cloth.triangles) used[a] = used[b] = used[c] = true;
  // A vertex of cloth that has a radius is a sphere too.
  for (std::size_t vertex = 0; vertex < strands.radii.size(); ++vertex)
    used[vertex] = used[vertex] && strands.radii[vertex] == 0;
  for (const auto& [a, b] : strands.segments) used[a] = used[b] = true;
  Loose loose;
  for (int vertex = 0; vertex < std::ssize(used); ++vertex) {
    if (used[vertex]) continue;
    (!strands.radii.empty() && strands.radii[vertex] > 0 ? loose.particles : loose.unused).push_back(vertex);
  }
  return loose;
}

// A cloth keeps its unused vertices, so that its indices are those of its file.
void add_cloths(std::vector<Part>& parts, const SceneDescription& scene, const Mesh& cloth,
                const std::vector<int>& unused, const render::Looks& looks, std::span<const std::array<Uv, 3>> atlas) {
  std::ptrdiff_t first_triangle = 0;
  int first_vertex = 0;
  for (const Cloth& piece : scene.cloths) {
    const Mesh& own = *piece.source.mesh;
    const auto share_of = [&](const auto& all) {
      return std::vector(all.begin() + first_triangle, all.begin() + first_triangle + std::ssize(own.triangles));
    };
    const int end_vertex = first_vertex + static_cast<int>(own.points.size());
    Part part{piece.name};
    part.mesh.triangles = share_of(cloth.triangles);
    part.vertices = renumber(part.mesh.triangles, {std::ranges::lower_bound(unused, first_vertex),
                                                   std::ranges::lower_bound(unused, end_vertex)});
    if (!own.uv_triangles.empty()) {
      part.mesh.uv_triangles = share_of(cloth.uv_triangles);
      part.mesh.uvs = picked(cloth.uvs, renumber(part.mesh.uv_triangles));
      if (!atlas.empty()) part.atlas = share_of(atlas);
    }
    part.looks = looks.part(first_triangle, std::ssize(own.triangles));
    if (!own.triangles.empty()) parts.push_back(std::move(part));
    first_triangle += std::ssize(own.triangles);
    first_vertex = end_vertex;
  }
}

}  // namespace

render::Colour dye_of(std::size_t part) { return kDyes[part % kDyes.size()]; }

std::vector<Part> parts_of(const SceneDescription& scene, const Mesh& cloth, const Strands& strands,
                           const render::Looks& looks, std::span<const std::array<Uv, 3>> atlas) {
  const Loose loose = loose_vertices(cloth, strands);
  std::vector<Part> parts;
  add_cloths(parts, scene, cloth, loose.unused, looks, atlas);
  if (!strands.segments.empty()) {
    Part& part = parts.emplace_back(Part{"strands", Part::Kind::kStrands});
    part.strands.segments = strands.segments;
    part.vertices = renumber(part.strands.segments);
  }
  if (!loose.particles.empty())
    parts.emplace_back(Part{"particles", Part::Kind::kParticles}).vertices = loose.particles;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    Part& part = parts[index];
    part.colour = dye_of(index);
    part.mesh.points = picked(cloth.points, part.vertices);
    if (part.kind != Part::Kind::kSurface) part.strands.radii = picked(strands.radii, part.vertices);
  }
  return parts;
}

}  // namespace sateen
