#include "host/model/layout.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "host/geometry/colouring.h"

namespace sateen {
namespace {

constexpr std::size_t kRunLength = std::size_t{16} * kBlock;

std::vector<int> indices(std::size_t count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::uint64_t morton_code(const Vec3d& unit) {
  constexpr int kBits = 20;
  const std::array<double, 3> parts{unit.x, unit.y, unit.z};
  std::uint64_t code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cell = static_cast<std::uint64_t>(parts[axis] * ((1 << kBits) - 1));
    for (int bit = 0; bit < kBits; ++bit) code |= (cell >> bit & 1U) << (3 * bit + axis);
  }
  return code;
}

// Cloth by cloth, in each one's own frame, so that moving a cloth does not reorder it.
std::vector<int> along_curve(const Surface& surface) {
  std::vector<int> order = indices(surface.size());
  std::vector<std::uint64_t> codes(surface.size());
  for (std::size_t cloth = 0; cloth < surface.first_vertex.size(); ++cloth) {
    const int begin = surface.first_vertex[cloth];
    const int end = cloth + 1 < surface.first_vertex.size() ? surface.first_vertex[cloth + 1] : surface.size();
    Vec3d low = surface.rest_points[begin];
    Vec3d high = low;
    for (int i = begin; i < end; ++i) {
      low = min(low, surface.rest_points[i]);
      high = max(high, surface.rest_points[i]);
    }
    const double scale = 1 / std::max(norm(high - low), 1e-30);
    for (int i = begin; i < end; ++i) codes[i] = morton_code(scale * (surface.rest_points[i] - low));
    std::stable_sort(order.begin() + begin, order.begin() + end, [&](int a, int b) { return codes[a] < codes[b]; });
  }
  return order;
}

// Empties `members`.
void add_run(Layout& layout, int colour, std::vector<int>& members, const Lists& neighbours) {
  std::ranges::stable_sort(members, std::greater(), [&](int vertex) { return neighbours[vertex].size(); });
  for (const int vertex : members) {
    const int slot = static_cast<int>(layout.vertex.size());
    if (slot % kBlock == 0) layout.colours[colour].push_back(slot / kBlock);
    layout.slot[vertex] = slot;
    layout.vertex.push_back(vertex);
  }
  layout.vertex.resize(padded(static_cast<int>(layout.vertex.size())), -1);
  members.clear();
}

}  // namespace

Layout make_layout(const Surface& surface) {
  const Lists neighbours = neighbours_of(surface.size(), surface.triangles);
  const std::vector<int> colours = colour_vertices(neighbours);
  const std::vector<int> order = along_curve(surface);
  std::vector<std::vector<int>> runs(std::ranges::max(colours) + 1);
  Layout layout{std::vector<int>(surface.size()), {}, runs, indices(surface.triangles.size())};
  std::vector<int> rank(order.size());
  for (int i = 0; i < std::ssize(order); ++i) {
    const int colour = colours[order[i]];
    runs[colour].push_back(order[i]);
    if (runs[colour].size() == kRunLength) add_run(layout, colour, runs[colour], neighbours);
    rank[order[i]] = i;
  }
  for (int colour = 0; colour < std::ssize(runs); ++colour) add_run(layout, colour, runs[colour], neighbours);

  std::ranges::stable_sort(layout.triangles, {}, [&](int index) {
    const Triangle& triangle = surface.triangles[index];
    return std::min({rank[triangle[0]], rank[triangle[1]], rank[triangle[2]]});
  });
  return layout;
}

}  // namespace sateen
